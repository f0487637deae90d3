"""What LaTeX's commands in running text put on the page. pylatexenc knows their arguments and their symbols."""

import re
from functools import cache

from pylatexenc import latex2text, latexwalker

from .stream import Stream
from .tokens import SPACE, Token, spelled
from .vocabulary import commands

_REFERENCES = commands("ref eqref cref Cref autoref")
_ACCENTS = commands("' ` \" ^ ~ = . c H k b d r u v")
# Arguments that are not prose, where pylatexenc does not list them or lists the prose too.
_SETTINGS = {
    r"\textcolor": "[{",
    r"\colorbox": "[{",
    r"\multicolumn": "{{",
    r"\multirow": "[{{",
    r"\parbox": "[{",
    r"\resizebox": "*{{",
    r"\scalebox": "{",
    r"\rule": "[{{",
    r"\index": "{",
    r"\todo": "[{",
    r"\sout": "{",  # struck out
    r"\deleted": "[{",
    r"\DIFdel": "{",
    r"\cline": "{",
    r"\cmidrule": "[({",
    r"\pageref": "{",
    r"\pagestyle": "{",
    r"\thispagestyle": "{",
    r"\bibliographystyle": "{",
    r"\begin{minipage}": "[{",
    r"\begin{multicols}": "{",
    r"\begin{multicols*}": "{",
    **{rf"\begin{{{name}{star}}}": "[" for name in ("figure", "table") for star in ("", "*")},
}
_PROSE_HOLDERS = re.compile(r"\\(text..|text|emph|mbox|underline|texorpdfstring|keywords|hint|exercise)")
_symbols = latex2text.get_default_latex_context_db()
_signatures = latexwalker.get_default_latex_context_db()


@cache
def _known(name: str) -> tuple[str, str]:
    """The arguments to pass over, and the text."""
    signature, symbol = _signatures.get_macro_spec(name[1:]), _symbols.get_macro_spec(name[1:])
    arguments = "" if _PROSE_HOLDERS.fullmatch(name) or not signature else signature.args_parser.argspec
    text = symbol.simplify_repl if symbol and isinstance(symbol.simplify_repl, str) and not arguments else ""
    return _SETTINGS.get(name, arguments), name[1:] if name[1:] in "%&$#_{}" else "" if "%" in text else text


@cache
def _accented(accent: str, letter: str) -> str:
    is_letter = len(letter) == 1 and letter.isalpha()
    return str(latex2text.LatexNodes2Text().latex_to_text(f"{accent}{{{letter}}}")) if is_letter else letter


def printed(token: Token, stream: Stream) -> str:
    """The words of a token. This takes those of its arguments that are no part of the prose."""
    name = token.text
    if not token.is_command:
        return SPACE if name in "~&" else name
    if name in _REFERENCES:
        stream.accept("*")
        return f"{name}{{{spelled(stream.argument())}}}"
    if name in _ACCENTS:
        return _accented(name, spelled(stream.argument()).removeprefix("\\"))
    arguments, text = _known(name)
    pass_over(arguments, stream)
    return SPACE if name in ("\\\\", r"\newline") else text


def pass_over(arguments: str, stream: Stream) -> None:
    for argument in arguments:
        if argument == "*":
            stream.accept("*")
        elif argument == "{":
            stream.argument()
        else:
            stream.optional(argument, ")" if argument == "(" else "]")
