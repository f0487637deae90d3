"""One formula, from its opening to its end, with the author's macros expanded."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field

from .expansion import Expander
from .passages import Directive, Mathematics, Passage, Problem
from .source import Trouble
from .stream import UNCLOSED_BRACE, UNOPENED_BRACE, Stream
from .tokens import PARAGRAPH, SPACE, Token, spelled
from .vocabulary import DISPLAYS, SECTIONS, TEXT_BOXES, commands, environment_of

_DISPLAY_ENDS = frozenset({r"\]", *(rf"\end{{{name}{star}}}" for name in DISPLAYS for star in ("", "*"))})
_FENCES = _DISPLAY_ENDS | {PARAGRAPH, r"\)", r"\end{document}"}
_OUTSIDE = frozenset(SECTIONS) | commands("item [ end{document}")  # a formula that meets one was never closed
# These take their arguments before expansion, so a bare macro is one argument however long it grows.
_ARITY = dict.fromkeys(commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom overset underset"), 2)
_ARITY |= dict.fromkeys(
    commands("sqrt hat widehat bar overline tilde widetilde vec dot ddot bm boldsymbol mathbf mathrm mathcal text"), 1
)


@dataclass
class Formula:
    opening: Token
    is_display: bool
    expander: Expander
    included: Callable[[Token, Stream], list[Token]]  # the tokens of the file that an \input names
    label: str | None = None
    environment: str = ""
    _tokens: list[Token] = field(default_factory=list)
    _open: list[tuple[Token, bool]] = field(default_factory=list)  # groups, and whether each lies in text
    _problem: Problem | None = None
    _previous: str = ""  # the last token that is not blank

    def read(self, stream: Stream, ends: Container[str] | None) -> Token | None:
        """Take tokens up to one of the ends, and return that. With no ends, take all: it is already cut out."""
        fences, stream.fences = stream.fences, () if ends is None else _FENCES
        try:
            self._enter(self.opening, stream)
            return self._read(stream, ends)
        finally:
            stream.fences = fences

    def _read(self, stream: Stream, ends: Container[str] | None) -> Token | None:
        while True:
            try:
                token = self.expander.next(stream, in_math=True)
                if token is None or ends is not None and self._leaves(token, ends):
                    break
                self._take(token, stream)
            except Trouble as trouble:
                self._fail(trouble)
        for opening, _ in self._open:
            self._fail(opening.trouble(UNCLOSED_BRACE if opening.text == "{" else f"{opening.text} is never closed."))
        if ends is not None and not (token and token.text in ends):
            self._fail(self.opening.trouble(f"The formula that starts with {self.opening.text} is never closed."))
            stream.put_back([token] if token else [])
            return None
        return token

    def _leaves(self, token: Token, ends: Container[str]) -> bool:
        text = token.text
        if text in ("$", r"\)"):
            return text in ends and not (self._open and self._open[-1][1])
        if text in ("&", "\\\\", r"\tabularnewline"):
            return text in ends and not self._open
        if text == PARAGRAPH:
            return "$" in ends or r"\)" in ends
        is_stray_end = text in _DISPLAY_ENDS or environment_of(text, "end") in ("proof", "itemize", "enumerate")
        return text in ends or text in _OUTSIDE or is_stray_end or environment_of(text) in DISPLAYS

    def _enter(self, token: Token, stream: Stream) -> None:
        name = environment_of(token.text)
        if name == "empheq":
            stream.optional()
            name = spelled(stream.argument()).partition("=")[0].rstrip("*")
        elif name.endswith("alignat") or name == "IEEEeqnarray":
            stream.optional()
            stream.argument()
        elif name.endswith("numcases"):
            self._tokens += [*stream.argument(), *token.saying(r"\begin{cases}")]
        self.environment = name if name in DISPLAYS else ""

    def _take(self, token: Token, stream: Stream) -> None:
        text = token.text
        if text == r"\ensuremath":
            stream.put_back(stream.argument())
            return
        if text == r"\input":
            stream.put_back(self.included(token, stream))
            return
        if environment_of(text) in DISPLAYS and not self._open and self._previous in ("", "\\\\", "}"):
            self._enter(token, stream)  # Markdown's dollars may stand around an environment
            return
        if text in _DISPLAY_ENDS and self.environment and not self._open:
            if environment_of(stream.peek()) in DISPLAYS:
                self._take(token._replace(text="\\\\"), stream)
            return
        self._tokens.append(token._replace(text=SPACE) if text == PARAGRAPH else token)
        previous, self._previous = self._previous, self._previous if token.is_blank or text == "*" else text
        if text == "{" or environment_of(text):
            self._open.append((token, previous in TEXT_BOXES or bool(self._open) and self._open[-1][1]))
        elif text == "}" or environment_of(text, "end"):
            self._close(token)
        elif text in _ARITY:
            self._brace_arguments(_ARITY[text], stream)

    def _close(self, token: Token) -> None:
        sought = "{" if token.text == "}" else token.text.replace(r"\end", r"\begin", 1)
        if self._open and self._open[-1][0].text == sought:
            self._open.pop()
        elif self._open and self._open[-1][0].text == "{":
            raise self._open.pop()[0].trouble(UNCLOSED_BRACE)
        else:
            raise token.trouble(UNOPENED_BRACE if token.text == "}" else f"{token.text} closes nothing.")

    def _brace_arguments(self, count: int, stream: Stream) -> None:
        taken: list[Token] = []
        try:
            for position in range(count):
                if position == count - 1 and not self.expander.macros.get(stream.peek()):
                    break
                item = stream.item()
                macro = self.expander.macros.get(item[0].text) if item else None
                is_bare = macro and all(parameter.kind == "optional" for parameter in macro.parameters)
                taken += [*item[0].saying("{"), *item, *item[0].saying("}")] if is_bare else item
        finally:
            stream.put_back(taken)

    def _fail(self, trouble: Trouble) -> None:
        if self._problem is None:  # the rest follow from the first
            self._problem = trouble.problem
            self.expander.report(trouble.problem)

    def passages(self) -> list[Passage]:
        source = self.opening.source
        found: list[Passage] = [
            Directive(source.file, source.line_at(token.start), token.text[1:])
            for token in self._tokens
            if token.is_directive
        ]
        tokens = [token for token in self._tokens if not token.is_directive]
        if self.environment.endswith("numcases"):
            tokens += tokens[-1].saying(r"\end{cases}")
        if not (filled := [position for position, token in enumerate(tokens) if token.text != SPACE]):
            return found
        tokens = tokens[filled[0] : filled[-1] + 1]
        parts, length, lines = [""], 0, [(0, source.line_at(tokens[0].start))]
        for token in tokens:
            if token.text == SPACE and parts[-1].endswith(SPACE):
                continue
            if token.text[0].isalpha() and parts[-1].startswith("\\") and parts[-1][-1].isalpha():
                parts.append(SPACE)
                length += 1
            if token.text != SPACE and (line := source.line_at(token.start)) != lines[-1][1]:
                lines.append((length, line))
            parts.append(token.text)
            length += len(token.text)
        tex = "".join(parts)
        written = source.text[min(token.start for token in tokens) : max(token.end for token in tokens)].strip()
        label = named[1] if (named := re.search(r"\\label\s*\{([^{}]*)\}", tex)) else self.label
        line, problem = source.line_at(self.opening.start), self._problem and self._problem.message
        formula = Mathematics(
            source.file, line, tex, written, self.is_display, self.environment, label, tuple(lines), problem
        )
        return [*found, formula]
