"""TeX to tokens. Spacing, sizes and most fonts go; every argument gets braces."""

import re
import unicodedata
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from ..syntax.names import GREEK

MAX_DEPTH = 40
ACRONYMS = frozenset("BF SE MSE RSS OR KL SD LR".split())
BOLD, SCRIPT = "bold_", "cal_"  # start the names of such letters


class Unreadable(Exception):
    """The message says what was not understood."""


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    is_spaced: bool = False  # a wide space stands before it


def _table(**kinds: str) -> dict[str, tuple[str, str]]:
    """Each entry is `spelling spelling=meaning`; without a meaning, a command stands for its name."""
    found: dict[str, tuple[str, str]] = {}
    for kind, entries in kinds.items():
        for entry in entries.split(" | "):
            spellings, _, meaning = entry.partition(" : ")
            found |= {spelling: (kind, meaning or spelling.lstrip("\\")) for spelling in spellings.split()}
    return found


_SYMBOLS = _table(
    SIGN=r"+ | - − : - | \pm \mp ± : ± | \cup : ∪",
    TIMES=r"\cdot \times \cdotp × · : × | * \ast \star : * | \cap : ∩ | \otimes \circ \odot \setminus",
    SLASH=r"/ \div : /",
    REL=r"= : == | < \lt : < | > \gt : > | \le \leq \leqslant \leqq ≤ : <= | \ge \geq \geqslant \geqq ≥ : >= "
    r"| \ne \neq ≠ : != | \equiv : ≡ | \coloneqq \triangleq \coloneq : := | \eqqcolon : =: | \propto ∝ : ∝ "
    r"| \sim \thicksim : ~ | \in ∈ : in | \to \rightarrow \longrightarrow → \rightsquigarrow \leadsto : to "
    r"| \approx \simeq \cong \doteq \asymp \lesssim \gtrsim \ll \gg \approxeq ≈ : ≈ "
    r"| \downarrow \searrow : down | \uparrow \nearrow : up "
    r"| \notin \ni \subset \subseteq \supset \supseteq \perp \mapsto \leftarrow \gets \prec \succ \preceq \succeq",
    IMPLIES=r"\Rightarrow \Longrightarrow \implies \therefore ⇒ : implies "
    r"| \Leftrightarrow \Longleftrightarrow \iff : iff | \Leftarrow \Longleftarrow \impliedby : if",
    COMMA=r", | ; | \colon : : | \mid : given",
    OPEN=r"( | [ \lbrack : [ | \{ \lbrace : { | \lvert : abs | \lVert : norm | \lfloor : floor | \lceil : ceiling "
    r"| \langle : angle",
    CLOSE=r") | ] \rbrack : ] | \} \rbrace : } | \rvert : abs | \rVert : norm | \rfloor : floor | \rceil : ceiling "
    r"| \rangle : angle",
    BAR=r"\vert : abs | \| \Vert \parallel : norm",
    BIG=r"\sum ∑ : Sum | \prod ∏ : Product | \int ∫ : Integral | \lim : Limit | \iint \iiint \oint \bigcup \bigcap",
    DOTS=r"\dots \ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots … : dots",
    INFINITY=r"\infty ∞ : oo",
    LETTER=r"\ell \partial \nabla \top \dagger \emptyset \varnothing \neg \computed | \intercal : top "
    r"| \varepsilon \vartheta \varphi \varrho \varsigma \varpi \varkappa",
    WORD=r"\exp \log \ln \lg \sin \cos \tan \cot \sec \csc \arcsin \arccos \arctan \sinh \cosh \tanh \coth \max \min "
    r"\sup \inf \det \arg \Pr \dim \limsup \liminf \surd",
    INFIX=r"\choose \over",
    TEXT=r"\forall : for all | \wedge \land : and | \vee \lor : or | \exists : for some",
    GAP=r"\quad \qquad \hfill \enspace",
    AMP="&",
    BANG="!",
    PRIME=r"' \prime ′ : '",
    PERIOD=".",
) | {":": ("COMMA", ":"), "|": ("BAR", "abs")}
_SYMBOLS |= {spelling: ("LETTER", name) for name, letter in GREEK.items() for spelling in ("\\" + name, letter)}
_WIDE_SPACES = {r"\;", "\\ ", "~", r"\:", "\\\n"}
_IGNORED = {
    *r"\, \! \> \displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \nonumber \notag".split(),
    *r"\allowbreak \qedhere \qed \thinspace \strut \mathstrut \hline \small \footnotesize \displaybreak \it $".split(),
}
_DROPPED_WITH_ARGUMENT = set(
    r"\label \tag \hphantom \vphantom \phantom \color \vspace \eqref \ref \cref \cite \footnote \textcolor".split()
)
_TRANSPARENT = set(r"\smash \mathop \mathrel \mathbin \mathord \mathclap \lefteqn \substack".split())
_UPRIGHT = set(r"\mathrm \operatorname \mathsf \mathit \mathtt \mathnormal".split())
_TEXTS = set(r"\text \mbox \textrm \textsf \textsc \textit \textbf \texttt \textnormal \textup \hbox \emph".split())
_FONTS = {
    **dict.fromkeys(r"\mathbf \boldsymbol \bm \pmb \vec \bf".split(), BOLD),
    **dict.fromkeys(r"\mathcal \mathscr \mathfrak \cal".split(), SCRIPT),
    **dict.fromkeys(r"\mathbb \mathds \mathbbm \Bbb".split(), "bb_"),
}
_ACCENTS = _table(
    ACCENT=r"\hat \widehat : hat | \bar \overline : bar | \tilde \widetilde : tilde | \check \dot \ddot \breve "
    r"| \underline : under"
)
_FRACTIONS = _table(FRAC=r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac : div | \binom \dbinom \tbinom : binomial")
_SIZE = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)$")
_LEXEME = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_DECIMAL_COMMA = r"0\{,\}\d+|\d+\{,\}(?!\d{3}(?!\d))\d+"  # what cannot be thousands
_NUMBER = re.compile(r"\d{1,3}(?:(?:\{,\}|\\,)\d{3})+(?!\d)|\d+(?:(?:\.|\{\\cdot\})\d+)?|\.\d+")
# A subscript, perhaps after a superscript.
_SUBSCRIPT = re.compile(r"\s*(\^\s*(\{([^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|[^{\\])\s*)?_")
_LETTERS = re.compile("[A-Za-z]+")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:-[A-Za-z]+)*\.?")
_CONNECTIVES = set(
    "if for and or where with when otherwise else since because as so then by all thus hence given iff whenever but "
    "elsewhere at on in is under from to subject".split()
)
_BARE_WORDS = set(
    "exp log ln Var var Cov cov Corr Pr sin cos tan logit erf max min Beta Gamma Bin Exp Poisson const constant".split()
)
# What TeX prints otherwise than its author may mean. Each becomes a FAULT, which spoils only its own side.
_FAULTS = {
    r"[_^]\s*\d\.?\d": "a script without braces takes one digit. Write braces, as in 2^{10} or x^{2} 3",
    r"\d+(\.\d+)?[eE][-+]?\d": "e between digits may be a power of ten. Write \\times 10^{k}, or add spaces",
    r"\{\}\s*[_^](\w|\{[^{}]*\})\s*(?=(\\mathrm\{)?[CPFpq])": "a script before a letter is not read. Write it out",
    rf"\.\s*(?=[A-Za-z(]|\\(frac|sqrt|{'|'.join(GREEK)}))": "a point between factors may be a product. Write \\cdot",
}
_LAYOUTS = {"split", "aligned", "gathered", "alignedat", "multlined", "align", "equation", "eqnarray", "gather"}


def tokens(tex: str, words: Collection[str] = ()) -> list[Token]:
    """`words` are runs of plain letters that are one name, such as MSE."""
    return _Lexer(tex, words).until("")


class _Lexer:
    def __init__(self, tex: str, words: Collection[str]) -> None:
        self.tex, self.words, self.at, self.depth = tex, words, 0, 0

    def until(self, closer: str) -> list[Token]:
        found: list[Token] = []
        is_spaced = False
        lefts: list[int | None] = []  # where each \left stands, if it is blank
        while (lexeme := self._peek()) != closer:
            if lexeme in ("", "}"):
                raise Unreadable("its braces do not balance")
            if new := self._next():
                found += [new[0]._replace(is_spaced=is_spaced), *new[1:]]
            if lexeme == r"\left":
                lefts.append(None if new else len(found))
            elif lexeme == r"\right" and lefts and (first := lefts.pop()) is not None and new:
                self._close_evaluation(found, first)
            is_spaced = not new and (is_spaced or lexeme in _WIDE_SPACES)
        self.at += len(closer)
        return found

    def _close_evaluation(self, found: list[Token], first: int) -> None:
        """A blank bracket and a bar with a subscript enclose what is evaluated."""
        opening, bar = found[first], found[-1]
        goes_on = opening.kind == "SIGN" and first > 0 and found[first - 1].kind not in ("REL", "SIGN", "OPEN", "AMP")
        is_broken = any(token.kind == "ROW" for token in found[first:])
        if bar[:2] == ("CLOSE", "abs") and _SUBSCRIPT.match(self.tex, self.at) and not goes_on and not is_broken:
            found[-1] = bar._replace(text="at")
            found.insert(first, Token("OPEN", "at", opening.start, opening.start))

    def _peek(self) -> str:
        while self.tex[self.at : self.at + 1].isspace():
            self.at += 1
        return found[0] if (found := _LEXEME.match(self.tex, self.at)) else ""

    def _take(self, pattern: str) -> str:
        found = re.compile(pattern).match(self.tex, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def _raw(self) -> str:
        """The text of the next argument."""
        lexeme = self._peek()
        start, depth = self.at, int(lexeme == "{")
        self.at += len(lexeme)
        while depth and (inner := self._peek()):
            depth += (inner == "{") - (inner == "}")
            self.at += len(inner)
        return self.tex[start + 1 : self.at - 1] if lexeme == "{" else lexeme

    def _argument(self) -> list[Token]:
        if self._peek() in ("", "}"):
            raise Unreadable("a command lacks its argument")
        inner = self._next(is_alone=True)
        return inner[1:-1] if inner and inner[0].kind == "LBRACE" else inner

    def _braced(self, inner: list[Token], start: int) -> list[Token]:
        return [Token("LBRACE", "", start, start), *inner, Token("RBRACE", "", self.at, self.at)]

    def _next(self, is_alone: bool = False) -> list[Token]:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable("it is nested too deeply")
        lexeme, start = self._peek(), self.at
        found = (not is_alone and self._run(start)) or self._command(lexeme, start)
        self.depth -= 1
        return found

    def _one(self, kind: str, text: str, start: int) -> list[Token]:
        return [Token(kind, text, start, self.at)]

    def _run(self, start: int) -> list[Token]:
        """What takes several characters."""
        for pattern, fault in _FAULTS.items():
            if self._take(pattern):
                return self._one("FAULT", fault, start)
        if number := self._take(_DECIMAL_COMMA):
            return self._one("NUMBER", number.replace("{,}", "."), start)
        if number := self._take(_NUMBER.pattern):
            digits = re.sub(r"\{,\}|\\,", "", number).replace(r"{\cdot}", ".")
            is_percent = self._take(r"(\s|\\,)*\\%")
            return self._one("NUMBER", f"{Decimal(digits).scaleb(-2):f}" if is_percent else digits, start)
        if (run := _LETTERS.match(self.tex, start)) and (run[0] in self.words or run[0] in _BARE_WORDS):
            return self._one("WORD", self._take(run[0]), start)
        if written := self._take(r":=|=:|<=|>=|\.\.\."):
            return self._one("DOTS", "dots", start) if written == "..." else self._one("REL", written, start)
        if self._take(r"\\perp(\s*\\!)*\s*\\perp"):
            return self._one("REL", "perp", start)
        return []

    def _command(self, lexeme: str, start: int) -> list[Token]:
        self.at += len(lexeme)
        if lexeme in _SYMBOLS:
            kind, text = _SYMBOLS[lexeme]
            return self._one(kind, text, start)
        if lexeme in _IGNORED or lexeme in _WIDE_SPACES:
            return []
        if lexeme == "{":
            return self._group(start)
        if lexeme in ("^", "_", r"\_"):
            return self._script("SUP" if lexeme == "^" else "SUB", start)
        if lexeme in (r"\\", r"\cr", r"\newline"):
            self._take(r"\*?(\[[-\d. ]+[a-z]{2}\])?")
            return self._one("ROW", "", start)
        if _SIZE.match(lexeme):
            return self._sized(lexeme, start)
        if lexeme in _FRACTIONS or lexeme in _ACCENTS:
            kind, text = (_FRACTIONS | _ACCENTS)[lexeme]
            head = self._one(kind, text, start)
            arguments = [self._braced(self._argument(), start) for _ in range(1 + (lexeme in _FRACTIONS))]
            return [*head, *(token for argument in arguments for token in argument)]
        if lexeme == r"\sqrt":
            degree = self.until("]") if self._take(r"\s*\[") else self._one("NUMBER", "2", start)
            return [
                *self._one("FRAC", "root", start),
                *self._braced(degree, start),
                *self._braced(self._argument(), start),
            ]
        if lexeme in _UPRIGHT or lexeme in _TEXTS or lexeme == r"\intertext":
            return self._upright(lexeme, start)
        if lexeme in _FONTS:
            return [_in_font(token, _FONTS[lexeme])._replace(start=start, end=self.at) for token in self._argument()]
        if lexeme in (r"\begin", r"\end"):
            return self._environment(lexeme, start)
        return self._decoration(lexeme, start)

    def _decoration(self, lexeme: str, start: int) -> list[Token]:
        if lexeme in _DROPPED_WITH_ARGUMENT or lexeme == r"\hspace":
            self._take(r"\*")
            self._raw()
            return self._one("GAP", "", start) if lexeme == r"\hspace" else []
        if lexeme in _TRANSPARENT:
            inner = self._argument()
            return [t._replace(kind="COMMA", text=",") if t.kind == "ROW" else t for t in inner]
        if lexeme in (r"\boxed", r"\cancel"):
            inner = self._argument()
            is_operand = inner[1:] and inner[0].kind not in ("SIGN", "TIMES", "SLASH")
            is_statement = any(t.kind in ("REL", "IMPLIES", "TEXT", "ROW", "AMP", "PERIOD") for t in inner)
            return self._braced(inner, start) if is_operand and not is_statement else inner
        if lexeme in (r"\underbrace", r"\overbrace"):
            inner = self._braced(self._argument(), start)
            if self._take(r"\s*[_^]"):
                self._raw()
            return inner
        if lexeme in (r"\overset", r"\stackrel", r"\underset"):
            note, inner = self._raw(), self._argument()
            if len(inner) == 1 and inner[0].kind == "REL":
                return self._one("REL", _annotated(inner[0].text, note), start)
            if inner and inner[0].kind in ("IMPLIES", "WORD"):
                return inner if inner[0].kind == "IMPLIES" else self._one("WORD", "optimum", start)
        if lexeme in (r"\xrightarrow", r"\not"):
            self._take(r"\s*\[[^]]*\]")
            denied = "not" + "".join(self._raw().split())
            return self._one("REL", "to" if lexeme != r"\not" else "!=" if denied == "not=" else denied, start)
        if lexeme.isdecimal() and lexeme.isascii():
            return self._one("NUMBER", lexeme, start)
        if len(lexeme) == 1 and (plain := unicodedata.normalize("NFKC", lexeme)).isalpha() and plain.isascii():
            return self._one("LETTER", plain, start)
        return self._one("OTHER", lexeme, start)

    def _group(self, start: int) -> list[Token]:
        if word := self._take(r"\s*\\(rm|sf|tt)\s+[A-Za-z]+\s*\}"):
            return self._named(word.split()[1].rstrip("}"), start)
        inner = self.until("}")
        if not any(token.kind in ("LETTER", "NUMBER", "WORD", "INFINITY") for token in inner):
            return inner  # such as {}, or {=}
        return self._braced(inner, start)

    def _script(self, kind: str, start: int) -> list[Token]:
        head, inner = self._one(kind, "", start), self._argument()
        if all(token.kind == "PRIME" for token in inner):
            return inner
        marks = {"+": "plus", "-": "minus", "*": "star", "×": "dot", "perp": "perp"}
        marks |= {"'": "prime"} if kind == "SUP" else {}  # in a subscript it belongs to an index, as in k'
        if inner[-1].text in marks or inner[0].kind == "TIMES":
            kept = len(inner) - 1 if any(t.kind == "REL" and t.text != "perp" for t in inner) else 0  # x \to -1+
            inner[kept:] = [
                t._replace(kind="LETTER", text=marks[t.text]) if t.text in marks else t for t in inner[kept:]
            ]
        inner = [t._replace(kind="WORD") if t.kind == "TEXT" and len(inner) == 1 else t for t in inner]
        inner = [t._replace(kind="COMMA", text=",") if t.kind == "ROW" else t for t in inner]
        return [*head, *self._braced(inner, start)]

    def _sized(self, size: str, start: int) -> list[Token]:
        lexeme = self._peek()
        self.at += len(lexeme)
        kind, text = _SYMBOLS.get({"<": r"\langle", ">": r"\rangle"}.get(lexeme, lexeme), ("OTHER", lexeme))
        if kind == "PERIOD":
            return []
        if kind == "BAR" and size[-1] != "g":
            kind = "OPEN" if size == r"\left" or size[-1] == "l" else "CLOSE" if size[-1] in "rt" else "COMMA"
        return self._one(kind, "given" if kind == "COMMA" else text, start)

    def _named(self, word: str, start: int) -> list[Token]:
        return self._one("WORD" if word[1:] else "LETTER", word.rstrip(".").replace("-", ""), start)

    def _upright(self, command: str, start: int) -> list[Token]:
        self._take(r"\*")
        before, raw = self.at, self._raw()
        plain = re.sub(r"\\(?:math|text)[a-z]{2}\b|\\mbox|\\rm\b|\\[,;! ]|[{}~]", " ", raw).strip()
        plain = plain.replace(" ", "") if command == r"\operatorname" else plain
        is_apart = command in _TEXTS and raw != raw.strip() and len(plain) > 1
        if _WORD.fullmatch(plain) and plain not in _CONNECTIVES and not is_apart:
            return self._named(plain, start)
        if command in _UPRIGHT and plain not in _CONNECTIVES and not re.search(r"(?<![\\\w])[a-z]{2,} [a-z]{2}", plain):
            self.at = before
            return self._argument()
        found = []
        for position, part in enumerate(raw.split("$")):
            if position % 2:
                found += [token._replace(start=start, end=self.at) for token in tokens(part, self.words)]
            elif words := " ".join(part.replace("\\ ", " ").split()):
                found += self._one("TEXT", words.lower(), start)
        return found

    def _environment(self, lexeme: str, start: int) -> list[Token]:
        name = self._raw().rstrip("*")
        if lexeme == r"\begin" and name in ("aligned", "gathered"):
            self._take(r"\[[tcb]\]")
        if lexeme == r"\begin" and name in ("array", "alignedat"):
            self._take(r"\s*\[[a-z]\]")
            self._raw()
        return [] if name in _LAYOUTS else self._one(lexeme[1:].upper(), "cases" if "cases" in name else name, start)


def _in_font(token: Token, font: str) -> Token:
    is_lettered = token.kind == "LETTER" or token.kind == "NUMBER" and font != SCRIPT
    return token._replace(kind="LETTER", text=font + token.text) if is_lettered else token


def _annotated(relation: str, note: str) -> str:
    """A note above a sign may cite an equation, make it a definition, or weaken it."""
    words = "".join(re.findall(r"\\(?:Delta|triangle|cdot)|[!?.]|(?<![\\A-Za-z])[A-Za-z]+", note)).lower()
    if relation == "~":
        return "~" if re.fullmatch(r"(i\.?i\.?d|ind[a-z]*)\.?", words) else "≈"
    if relation != "==" or re.fullmatch(r"[\s(),]*((\\(eq|c)?ref\{[^}]*\}|\(\w+\)|\d)[\s(),]*)*", note):
        return relation
    if words.rstrip(".") in ("def", r"\delta", r"\triangle"):
        return ":="
    return "≈" if words in ("d", "l", ".", r"\cdot", "a", "p") else "=!" if words in ("!", "set", "?") else "=?"
