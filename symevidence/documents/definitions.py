"""Reading the commands that define macros. Each gives the names and their meanings."""

import re
from collections.abc import Callable, Iterator, Sequence

from .conditionals import TESTS
from .macros import NO_VALUE, Macro, Macros, Parameter
from .stream import Allowance, Stream
from .tokens import PARAGRAPH, SPACE, Token, spelled
from .vocabulary import commands

Meanings = Iterator[tuple[str, Macro | None]]

_REQUIRED, _STAR = Parameter("required"), Parameter("star")
# A macro that builds boxes or programs TeX is left unexpanded: its name says more than its body.
_PROGRAMMING = commands(
    "csname expandafter futurelet catcode setbox sbox mathpalette mathchoice ooalign ialign halign vbox advance "
    "loop ifcase ifnum ifdim mathchardef mathaccent tikz"
)
_BOXED = re.compile(r"\\[hms]box\d?\{\$\s*(\\displaystyle)?\s*#1\$\}")


def _macro(body: Sequence[Token], parameters: Sequence[Parameter] = ()) -> Macro | None:
    names = {token.text for token in body if token.is_command} - TESTS.keys() - {r"\@", r"\@empty"}
    uses = [place for place, token in enumerate(body) if token.text == "#"]
    if len(uses) == 1 and names & _PROGRAMMING and _BOXED.search("".join(token.text for token in body)):
        return Macro(body[uses[0] : uses[0] + 2], parameters)  # it only measures or scales its formula
    if names & _PROGRAMMING or any("@" in name for name in names):
        return None
    return Macro([token for token in body if not token.is_directive], parameters)


def _name(stream: Stream) -> str:
    stream.accept("*")
    return spelled(stream.argument())


def _count(stream: Stream) -> int:
    return int(count) if re.fullmatch("[0-9]", count := spelled(stream.optional() or ())) else 0


def _parameters(stream: Stream) -> list[Parameter]:
    parameters = [_REQUIRED] * _count(stream)
    if (default := stream.optional()) is not None:
        parameters[:1] = [Parameter("optional", default)]
    return parameters


def _within(tokens: Sequence[Token]) -> Stream:
    return Stream(iter(tokens), Allowance())


def _command(command: Token, stream: Stream, macros: Macros) -> Meanings:
    name, parameters = _name(stream), _parameters(stream)
    yield name, _macro(stream.argument(), parameters)


def _provided(command: Token, stream: Stream, macros: Macros) -> Meanings:
    return ((name, macro) for name, macro in _command(command, stream, macros) if not macros.get(name))


def _with_defaults(command: Token, stream: Stream, macros: Macros) -> Meanings:
    """As the package xargs has it: `[3][1=x, 3={a,b}]`."""
    name, parameters = _name(stream), [_REQUIRED] * _count(stream)
    settings = _within([*(stream.optional() or ()), *command.saying(",")])
    while (setting := settings.until([","], ())) is not None:
        parts = _within([*setting, *command.saying(",")])
        if (number := spelled(parts.until(["="], ()) or ())) in map(str, range(1, len(parameters) + 1)):
            default = parts.argument() if parts.peek() == "{" else parts.until([","], ())
            parameters[int(number) - 1] = Parameter("optional", default or ())
    yield name, _macro(stream.argument(), parameters)


def _document_command(command: Token, stream: Stream, macros: Macros) -> Meanings:
    """As xparse has it: `{s O{n} m}`."""
    name, letters, body = _name(stream), _within(stream.argument()), stream.argument()
    parameters = []
    while letter := letters.single():
        if letter.text in "ms":
            parameters.append(_STAR if letter.text == "s" else _REQUIRED)
        elif letter.text in "oOdDrR":
            brackets = "[]" if letter.text in "oO" else spelled(filter(None, (letters.single(), letters.single())))
            default = letters.argument() if letter.text.isupper() else command.saying(NO_VALUE)
            parameters.append(Parameter("optional", default, brackets if len(brackets) == 2 else "[]"))
        elif letter.text not in "+!":
            yield name, None
            return
    yield name, _macro(body, parameters)


def _primitive(command: Token, stream: Stream, macros: Macros) -> Meanings:
    name, marks = stream.single(), list[list[Token]]([[]])
    while (token := stream.take()) and token.text not in ("{", PARAGRAPH):
        if token.text == "#":
            stream.take()
            marks.append([])
        elif token.text != SPACE or len(marks) > 1 and not marks[-1]:
            marks[-1].append(token)
    stream.put_back([token] if token else [])
    parameters = [Parameter("literal", marks[0]), *(Parameter("delimited", m) if m else _REQUIRED for m in marks[1:])]
    body = stream.argument() if token and token.text == "{" else []
    if command.text in (r"\edef", r"\xdef"):  # it keeps the meanings of this moment
        body = [part for token in body for part in _present_meaning(token, macros)]
    if name:
        yield name.text, _macro(body, parameters[not marks[0] :])


def _present_meaning(token: Token, macros: Macros) -> Sequence[Token]:
    macro = macros.get(token.text)
    return macro.body if macro and not macro.parameters and 0 < len(macro.body) < 100 else [token]


def _alias(command: Token, stream: Stream, macros: Macros) -> Meanings:
    is_primitive, name = command.text == r"\let", _name(stream)
    stream.accept("=")
    for meant in [stream.single()] if is_primitive else stream.argument()[:1]:
        if meant is None or meant.text in (r"\relax", r"\undefined", r"\@undefined"):
            yield name, None
        else:
            yield name, macros.get(meant.text) or _macro([meant._replace(is_final=True)])


def _operator(command: Token, stream: Stream, macros: Macros) -> Meanings:
    yield _name(stream), _macro([*command.saying(r"\operatorname", "{"), *stream.argument(), *command.saying("}")])


def _paired(command: Token, stream: Stream, macros: Macros) -> Meanings:
    """Its star and its optional size come first, so the author's parameters move up by two."""
    name, has_body = _name(stream), command.text.endswith(("X", "XPP"))
    count, has_ends = _count(stream) if has_body else 1, command.text.endswith("PP")
    before, left, right, after = (stream.argument() if is_there else [] for is_there in (has_ends, 1, 1, has_ends))
    inside = stream.argument() if has_body else command.saying("#", "1")
    body = [*before, *command.saying(r"\left"), *(left or command.saying(".")), *inside]
    body += [*command.saying(r"\right"), *(right or command.saying(".")), *after]
    for position, token in enumerate(body):
        if position and body[position - 1].text == "#" and token.text in "1234567":
            body[position] = token._replace(text=str(int(token.text) + 2))
    body = [token for token in body if token.text != r"\delimsize"]
    yield name, _macro(body, [_STAR, Parameter("optional"), *[_REQUIRED] * count])


def _environment(command: Token, stream: Stream, macros: Macros) -> Meanings:
    name, parameters, opening = _name(stream), _parameters(stream), stream.argument()
    if command.text.endswith("Environ"):
        middle = next((at for at, token in enumerate(opening) if token.text == r"\BODY"), None)
        if middle is None:  # it hides its contents
            yield rf"\begin{{{name}}}", Macro((), [Parameter("delimited", command.saying(rf"\end{{{name}}}"))])
            return
        opening, closing = opening[:middle], opening[middle + 1 :]
    else:
        closing = stream.argument()
    first, last = _macro(opening, parameters), _macro(closing)
    yield rf"\begin{{{name}}}", last and first
    yield rf"\end{{{name}}}", first and last


DEFINERS: dict[str, Callable[[Token, Stream, Macros], Meanings]] = {
    name: definer
    for definer, names in {
        _command: "newcommand renewcommand DeclareRobustCommand newrobustcmd renewrobustcmd",
        _provided: "providecommand",
        _with_defaults: "newcommandx renewcommandx providecommandx",
        _document_command: "NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand",
        _primitive: "def gdef edef xdef",
        _alias: "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy",
        _operator: "DeclareMathOperator",
        _paired: "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP",
        _environment: "newenvironment renewenvironment NewEnviron RenewEnviron",
    }.items()
    for name in commands(names)
}
