"""The passages of LaTeX, also with Sweave's and knitr's chunks."""

from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass

from ..errors import InputError
from .columns import math_columns
from .expansion import Expander
from .folder import Folder
from .formulas import Formula
from .passages import Directive, Heading
from .source import Source, Trouble
from .stream import UNCLOSED_BRACE, UNOPENED_BRACE, Stream
from .tokens import PARAGRAPH, Token, spelled
from .transcript import Transcript
from .vocabulary import DISPLAYS, LISTS, SECTIONS, TABLES, THEOREMS, commands, environment_of
from .words import pass_over, printed

_ROW_ENDS = commands("\\ tabularnewline")
_RULES = commands("hline toprule midrule bottomrule cline cmidrule addlinespace endhead endfirsthead")
_STYLES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_INSTALLED = ("glyphtounicode", "xy", "epsf", "amssym", "amssym.def")  # they come with TeX, and hold no mathematics


@dataclass
class _Table:
    end: str
    is_math: list[bool]  # for each column
    column: int = 0


class TexReader:
    def __init__(self, transcript: Transcript, folder: Folder) -> None:
        self._transcript, self._folder = transcript, folder
        self._expander = Expander(transcript.report)
        self._theorems, self._column_types = dict(THEOREMS), dict[str, bool]()
        self._tables: list[_Table] = []
        self._groups: list[tuple[Token, bool]] = []  # of this file, and whether each is a note
        self._styles: set[str] = set()
        self._documents = 0  # how many are open: an included file may be a whole document
        self._actions: dict[str, Callable[[Token, Stream], None]] = {
            name: action
            for action, names in {
                self._dollars: ["$"],
                self._delimited: commands("( [ begin{math}"),
                self._ensured: [r"\ensuremath"],
                self._group: ["{", "}"],
                self._scope: commands("begingroup endgroup"),
                self._note: commands("footnote footnotetext caption marginpar"),
                self._section: SECTIONS,
                self._item: [r"\item"],
                self._next_cell: ["&", *_ROW_ENDS],
                self._paragraph: [PARAGRAPH, r"\par"],
                self._input: commands("input include subfile SweaveInput import subimport InputIfFileExists"),
                self._packages: _STYLES,
                self._document: commands("begin{document} end{document} endinput"),
                self._new_theorem: commands("newtheorem spnewtheorem"),
                self._new_column: [r"\newcolumntype"],
            }.items()
            for name in names
        }

    def read(self, source: Source, start: int = 0, text: str | None = None) -> None:
        stream, outer, self._groups = self._expander.stream(source, start, text), self._groups, []
        while True:
            try:
                if (token := self._expander.next(stream)) is None:
                    break
                self._actions.get(token.text, self._other)(token, stream)
            except Trouble as trouble:
                self._transcript.report(trouble.problem)
        for opening, _ in self._groups:
            self._transcript.report(opening.trouble(UNCLOSED_BRACE).problem)
        self._groups = outer

    def read_formula(self, source: Source, start: int, text: str, is_display: bool, label: str | None) -> None:
        """One that Markdown has cut out."""
        formula = Formula(Token("$", source, start, start), is_display, self._expander, self._tokens_of, label)
        self._write(formula, self._expander.stream(source, start, text), None)

    @contextmanager
    def including(self, name: str, suffix: str, source: Source, offset: int) -> Iterator[Source]:
        """A file that may not be read is a problem at this place."""
        with ExitStack() as stack:
            try:
                included = stack.enter_context(self._folder.including(name, suffix))
            except InputError as error:
                raise Trouble(source, offset, str(error)) from None
            yield included

    def _other(self, token: Token, stream: Stream) -> None:
        if token.is_directive:
            self._directive(token)
        elif environment_of(token.text) in DISPLAYS:
            self._delimited(token, stream)
        elif environment_of(token.text):
            self._begin(token, stream)
        elif environment_of(token.text, "end"):
            self._end(token)
        else:
            self._transcript.words(printed(token, stream), token.source, token.start)

    def _directive(self, token: Token) -> None:
        was_muted, self._transcript.is_muted = self._transcript.is_muted, False  # a preamble may hold them
        self._transcript.add(Directive(token.source.file, token.source.line_at(token.start), token.text[1:]))
        self._transcript.is_muted = was_muted

    def _paragraph(self, token: Token, stream: Stream) -> None:
        self._transcript.end_paragraph()

    # Formulas

    def _formula(self, opening: Token, stream: Stream, ends: Container[str], is_display: bool = False) -> Token | None:
        return self._write(Formula(opening, is_display, self._expander, self._tokens_of), stream, ends)

    def _write(self, formula: Formula, stream: Stream, ends: Container[str] | None) -> Token | None:
        with self._local():
            end = formula.read(stream, ends)
        for passage in formula.passages():
            self._transcript.add(passage)
        return end

    def _dollars(self, token: Token, stream: Stream) -> None:
        if self._transcript.is_muted:  # in a preamble it may be half of a column's type
            return
        is_display = _takes_dollar(stream)
        if self._formula(token._replace(text="$$") if is_display else token, stream, ["$"], is_display) and is_display:
            _takes_dollar(stream)

    def _delimited(self, token: Token, stream: Stream) -> None:
        end = {r"\(": r"\)", r"\[": r"\]"}.get(token.text) or token.text.replace(r"\begin", r"\end", 1)
        self._formula(token, stream, [end], is_display=end not in (r"\)", r"\end{math}"))

    def _ensured(self, token: Token, stream: Stream) -> None:
        stream.put_back([*token.saying(r"\("), *stream.argument(), *token.saying(r"\)")])

    # Groups and environments

    @contextmanager
    def _local(self) -> Iterator[None]:
        self._set_scope(True)
        yield
        self._set_scope(False)

    def _set_scope(self, enters: bool) -> None:
        """In a preamble most braces hold the arguments of unknown commands, and Markdown's macros are global."""
        if self._documents:
            (self._expander.macros.enter if enters else self._expander.macros.leave)()

    def _scope(self, token: Token, stream: Stream) -> None:
        self._set_scope(token.text == r"\begingroup")

    def _group(self, token: Token, stream: Stream) -> None:
        if token.text == "{":
            self._groups.append((token, False))
        elif not self._groups:
            raise token.trouble(UNOPENED_BRACE)
        elif self._groups.pop()[1]:
            self._transcript.mark("end", "note", token.source, token.start)
        self._set_scope(token.text == "{")

    def _note(self, token: Token, stream: Stream) -> None:
        pass_over("*[", stream)
        if stream.peek() == "{" and (opening := stream.single()):
            self._transcript.mark("note", token.text[1:], token.source, token.start)
            self._groups.append((opening, True))
            self._set_scope(True)

    def _section(self, token: Token, stream: Stream) -> None:
        pass_over("*[", stream)
        title = " ".join(spelled(t for t in stream.argument() if not t.is_command and t.text not in "{}$").split())
        self._transcript.add(Heading(token.source.file, token.source.line_at(token.start), title, SECTIONS[token.text]))

    def _item(self, token: Token, stream: Stream) -> None:
        self._transcript.mark("item", "", token.source, token.start)
        stream.put_back(stream.optional() or [])

    def _begin(self, token: Token, stream: Stream) -> None:
        name, place = environment_of(token.text), (token.source, token.start)
        self._set_scope(True)
        if name in self._theorems:
            self._transcript.open_theorem(self._theorems[name], *place)
            if title := stream.optional():
                stream.put_back([*token.saying("("), *title, *token.saying(")", PARAGRAPH)])
        elif name in LISTS:
            self._transcript.mark("list", name, *place)
            stream.optional()
        elif name in TABLES:
            self._transcript.mark("table", name, *place)
            pass_over("{" * TABLES.get(token.text[7:-1], 0) + "[", stream)
            columns = math_columns(stream.argument(), self._column_types)
            self._tables.append(_Table(token.text.replace(r"\begin", r"\end", 1), columns))
            self._start_cell(token, stream)
        else:
            printed(token, stream)

    def _end(self, token: Token) -> None:
        name, place = environment_of(token.text, "end"), (token.source, token.start)
        if name in DISPLAYS:
            return  # of a formula that was cut short, and reported
        self._set_scope(False)
        if name in self._theorems:
            self._transcript.close_theorem(self._theorems[name], *place)
        elif name in LISTS:
            self._transcript.mark("end", "list", *place)
        elif name in TABLES and self._tables:
            self._tables.pop()
            self._transcript.mark("end", "table", *place)

    def _new_theorem(self, token: Token, stream: Stream) -> None:
        stream.accept("*")
        name, _, title = spelled(stream.argument()), stream.optional(), spelled(stream.argument()).lower()
        self._theorems[name] = next((sort for sort in THEOREMS.values() if sort in title), THEOREMS.get(name, title))
        stream.optional()

    # Tables

    def _new_column(self, token: Token, stream: Stream) -> None:
        name, _ = spelled(stream.argument()), stream.optional()
        self._column_types[name] = any(math_columns(stream.argument(), self._column_types))

    def _next_cell(self, token: Token, stream: Stream) -> None:
        self._other(token, stream)
        if self._tables:
            self._tables[-1].column = self._tables[-1].column + 1 if token.text == "&" else 0
            self._start_cell(token, stream)

    def _start_cell(self, token: Token, stream: Stream) -> None:
        table = self._tables[-1]
        while stream.peek() in _RULES | {PARAGRAPH} and (rule := stream.take()):
            printed(rule, stream)
        if stream.peek() == table.end:
            return
        if not table.column:
            self._transcript.mark("row", "", token.source, token.end)
        self._transcript.mark("cell", "", token.source, token.end)
        if stream.accept(r"\multicolumn"):
            span = spelled(stream.argument())
            table.column += int(span) - 1 if span.isdecimal() and len(span) < 3 else 0
            stream.argument()
        elif any(table.is_math[table.column : table.column + 1]):
            end = self._formula(token._replace(text="&"), stream, ["&", table.end, *_ROW_ENDS])
            stream.put_back([end] if end else [])

    # Files

    def _document(self, token: Token, stream: Stream) -> None:
        if token.text == r"\begin{document}":
            self._transcript.is_muted = False
            self._documents += 1
        else:
            self._documents -= bool(self._documents) and token.text != r"\endinput"
            stream.close()

    def _file_name(self, token: Token, stream: Stream) -> str:
        """Its macros are expanded. Without braces it ends at a blank."""
        name, is_braced = "", stream.peek() == "{"
        stream.put_back([*stream.argument(), *token.saying(PARAGRAPH)] if is_braced else stream.item())
        while (part := self._expander.next(stream)) and part.text != PARAGRAPH and (is_braced or not part.is_blank):
            name += part.text
        return name.strip().strip('"')

    def _input(self, token: Token, stream: Stream) -> None:
        name = self._file_name(token, stream)
        if token.text.endswith("import"):
            name = f"{name.rstrip('/') or '.'}/{self._file_name(token, stream)}"
        if self._folder.find(name, ".tex") or token.text != r"\InputIfFileExists" and name not in _INSTALLED:
            with self.including(name, ".tex", token.source, token.start) as source:
                self.read(source)

    def _tokens_of(self, token: Token, stream: Stream) -> list[Token]:
        with self.including(self._file_name(token, stream), ".tex", token.source, token.start) as source:
            return token.saying(*(part.text for part in iter(self._expander.stream(source).take, None)))

    def _packages(self, token: Token, stream: Stream) -> None:
        self._transcript.is_muted |= token.text == r"\documentclass"
        stream.optional()
        # A copy of one of the AMS's packages would define the standard commands by their insides.
        for name in self._file_name(token, stream).split(","):
            file = name.strip() + _STYLES[token.text]
            if file not in self._styles and not file.startswith("ams") and self._folder.find(file, ""):
                self._styles.add(file)
                with self.including(file, "", token.source, token.start) as source:
                    self._read_style(source)

    def _read_style(self, source: Source) -> None:
        """Only its definitions count. A journal's style is a program, and its troubles are not the author's."""
        stream = self._expander.stream(source)
        wanted = (self._packages, self._new_theorem, self._new_column, self._input)
        with self._expander.apart():
            while True:
                with suppress(Trouble):
                    if (token := self._expander.next(stream, expands=False)) is None:
                        break
                    if token.text == r"\endinput" and not self._expander.is_in_doubt:
                        break
                    if (action := self._actions.get(token.text)) in wanted:
                        action(token, stream)


def _takes_dollar(stream: Stream) -> bool:
    """Whether a second one follows at once."""
    if (token := stream.take()) and token.text != "$":
        stream.put_back([token])
    return bool(token and token.text == "$")
