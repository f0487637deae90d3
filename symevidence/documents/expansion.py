"""The tokens that remain when the author's definitions, macros and conditionals have done their work."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from .conditionals import Conditionals
from .definitions import DEFINERS
from .macros import Macro, Macros
from .passages import Problem
from .source import Source
from .stream import Allowance, Stream
from .tokens import Token, spelled, tokenize
from .vocabulary import DISPLAYS, SKIPPED, commands, environment_of

_SILENT = commands("xspace protect relax long global outer makeatletter makeatother")
_SYNONYMS = {r"\bgroup": "{", r"\egroup": "}"}
_SYNONYMS |= {rf"\{name}": rf"\begin{{{name}}}" for name in DISPLAYS}
_SYNONYMS |= {rf"\end{name}": rf"\end{{{name}}}" for name in DISPLAYS}
_NEW_SKIPPED = commands("lstnewenvironment DefineVerbatimEnvironment excludecomment excludeversion newtcblisting")


class Expander:
    def __init__(self, report: Callable[[Problem], None]) -> None:
        self.macros, self.report = Macros(), report
        self._conditionals, self._allowance = Conditionals(self.macros), Allowance()
        self._skipped, self._is_defining = set(SKIPPED), False

    def _is_skipped(self, environment: str) -> bool:
        """A definition may open an environment and leave it to another to close."""
        return environment in self._skipped and not self._is_defining

    def stream(self, source: Source, start: int = 0, text: str | None = None) -> Stream:
        text = source.text if text is None else text
        self._allowance.add_for(text)
        return Stream(tokenize(source, start, text, self._is_skipped, self.report), self._allowance)

    def next(self, stream: Stream, in_math: bool = False, expands: bool = True) -> Token | None:
        while (token := stream.take()) and token.is_command:
            name = token.text
            if not token.is_final and (macro := self.macros.get(name)):
                if expands:
                    self.macros.expand(token, macro, stream)
            elif name in DEFINERS:
                self._read_definition(token, stream)
            elif environment_of(name) in self._skipped:  # it came from a macro
                stream.until([name.replace(r"\begin", r"\end", 1)], ())
            elif name in (r"\begin", r"\end"):  # the name came from a macro's argument
                stream.put_back(token.saying(f"{name}{{{spelled(stream.argument())}}}"))
            elif name in _NEW_SKIPPED:
                self._skipped.add(spelled(stream.argument()))
            elif name in _SYNONYMS:
                return token._replace(text=_SYNONYMS[name])
            elif name not in _SILENT and not self._conditionals.follow(token, stream, in_math):
                break
        return token

    @property
    def is_in_doubt(self) -> bool:
        return bool(self._conditionals.undecided)

    def apart(self) -> AbstractContextManager[None]:
        return self._conditionals.apart()

    def _read_definition(self, command: Token, stream: Stream) -> None:
        self._is_defining = True
        try:
            meanings = list(DEFINERS[command.text](command, stream, self.macros))
        finally:
            self._is_defining = False
        for name, macro in meanings:
            self._define(name, macro, is_global=command.text in (r"\gdef", r"\xdef"))
            opened = {environment_of(text) or text[1:] for text in (macro.spelling if macro else ())}
            if environment_of(name) and opened & self._skipped:
                self._skipped.add(environment_of(name))

    def _define(self, name: str, macro: Macro | None, is_global: bool) -> None:
        earlier = self.macros.get(name)
        if self.is_in_doubt and earlier and macro and earlier.spelling != macro.spelling:
            macro = Macro((), refusal=f"{name} has two definitions, and only TeX can tell which one holds.")
        if name.startswith("\\"):
            self.macros.define(name, macro, is_global)
