"""A display as statements: chains of relations, with the words that join them."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from .fences import CLOSERS, ENDS_OPERAND, OPENERS, paired, trimmed
from .grammar import NOTHING, Node, tree
from .tokens import Token, Unreadable

_OPERATORS = ("SIGN", "TIMES", "SLASH")
_SPACE = ("AMP", "GAP", "ROW")
_LAYOUT = re.compile(r"\\\\(?:\[\w+\])?|&|\\(?:nonumber|notag)\b|\\(?:label|tag|hphantom)\{[^{}]*\}|(\\.)")
_JOINS = re.compile(r"[^a-z]|(and|or|for|if|where|with|when|since|because|by|so|hence|thus)\b")
ORDERS = ("<", "<=", ">", ">=")


@dataclass
class Side:
    tokens: list[Token] = field(default_factory=list)

    @cached_property
    def _parsed(self) -> Node | str:
        try:
            return tree(self.tokens) if self.tokens else "a side is missing"
        except Unreadable as error:
            return str(error)

    @property
    def node(self) -> Node:
        return self._parsed if isinstance(self._parsed, Node) else NOTHING

    def written(self, tex: str) -> str:
        """Its part of the formula, without the layout."""
        part = tex[min(t.start for t in self.tokens) : max(t.end for t in self.tokens)] if self.tokens else ""
        if not any(token.kind == "BEGIN" for token in self.tokens):
            part = _LAYOUT.sub(lambda found: found[1] or " ", part)
        missing = len(re.findall(r"\\left\b", part)) - len(re.findall(r"\\right\b", part))
        return " ".join([*[r"\left."] * -missing, *part.split(), *[r"\right."] * missing])

    def read(self) -> Node:
        if isinstance(self._parsed, str):
            raise Unreadable(self._parsed)
        return self._parsed


@dataclass
class Statement:
    lead: str = ""  # what stands before it: words, "implies", "iff", ",", "gap" or "row"
    sides: list[Side] = field(default_factory=lambda: [Side()])
    relations: list[Token] = field(default_factory=list)
    title: Node = NOTHING  # before a colon, such as H_0
    is_cut: bool = False  # what follows it may belong to it

    @property
    def tokens(self) -> list[Token]:
        return [token for side in self.sides for token in side.tokens]

    @property
    def signs(self) -> list[str]:
        return [relation.text for relation in self.relations]


def statements(tokens: list[Token]) -> list[Statement]:
    tokens = paired(tokens)
    found, main, depth, is_indent = [Statement()], None, 0, False
    current = found[0]
    for position, token in enumerate(tokens):
        side = current.sides[-1].tokens
        is_spaced_off = position > 0 and tokens[position - 1].kind in _SPACE
        is_indent = token.kind == "ROW" or is_indent and token.kind in _SPACE
        if depth or token.kind not in (*_SPACE, "REL", "COMMA", "PERIOD", "TEXT", "IMPLIES") or token.text == "given":
            depth = max(0, depth + (token.kind in OPENERS) - (token.kind in CLOSERS))
            is_repeated = token.kind in _OPERATORS and side and side[-1][:2] == token[:2]  # across a line break
            side += [] if is_repeated and tokens[position - 1].kind in _SPACE and token.text != "-" else [token]
        elif token.kind == "REL":
            if not side and current.relations and (is_spaced_off or token.text == current.signs[-1]):
                continue  # the sign is repeated after a line break
            if not side and main and not current.relations:
                current = main
            current.relations.append(token)
            current.sides.append(Side())
            main = current if main is None or current.lead in ("row", "implies", "iff") else main
        elif token.text == ":" and not current.relations:
            current.title, current.sides = Side(side).node, [Side()]
        elif token.kind in _SPACE and not side and not current.relations:
            current.lead = "row" if token.kind == "ROW" and current.lead in (",", "gap") else current.lead
        elif lead := _break(token, current, tokens[position + 1 :], is_indent):
            if side or current.relations:
                current.is_cut |= (
                    token.kind == "TEXT" and bool(side) and not _JOINS.match(token.text) and not is_spaced_off
                )
                found.append(current := Statement(lead))
            elif lead != ",":
                current.lead = lead if current.lead in ("", ",", "gap", "row") else f"{current.lead} {lead}"
    return _joined([part for statement in found if statement.tokens for part in _without_aside(statement)])


def _break(token: Token, current: Statement, after: list[Token], is_indent: bool) -> str:
    """The lead of the next statement, if this token ends the current one."""
    if token.kind not in _SPACE:
        return token.text if token.kind in ("TEXT", "IMPLIES") else ","
    side, rest = current.sides[-1].tokens, [t for t in after if t.kind not in _SPACE]
    if not side or side[-1].kind not in ENDS_OPERAND or not rest or rest[0].kind in ("REL", "TIMES", "SLASH"):
        return ""
    row = _row(after)
    if token.kind == "ROW":
        first = next((t for t in row if t.kind != "GAP"), rest[0])
        has_relation = any(t.kind == "REL" for t in row)
        return "row" if has_relation and not (rest[0].kind == "SIGN" and first.kind != "SIGN") else ""
    goes_on = rest[0].kind == "SIGN" and not any(t.text in ORDERS for t in row)
    return "" if goes_on or is_indent or not current.relations else "gap"


def _row(tokens: list[Token]) -> list[Token]:
    """Its tokens outside all brackets."""
    found, depth = [], 0
    for token in tokens:
        if not depth and token.kind in ("ROW", "TEXT", "IMPLIES"):
            break
        found += [] if depth else [token]
        depth = max(0, depth + (token.kind in OPENERS) - (token.kind in CLOSERS))
    return found


def _without_aside(statement: Statement) -> list[Statement]:
    """A relation in brackets at the end, as in f(x) = 1 (x > 0), is a condition."""
    tokens, depth = statement.sides[-1].tokens, 0
    for start in reversed(range(len(tokens) if tokens and tokens[-1][:2] == ("CLOSE", ")") else 0)):
        if not (depth := depth + (tokens[start].kind in CLOSERS) - (tokens[start].kind in OPENERS)):
            inner = tokens[start + 1 : -1]
            is_apart = tokens[start].is_spaced and statement.relations or not start and statement.lead
            if is_apart and any(t.kind in ("REL", "TEXT") for t in inner):
                statement.sides[-1] = Side(trimmed(tokens[:start]))
                asides = statements(inner)
                for aside in asides[:1]:
                    aside.lead = aside.lead or "for"
                return [statement] * bool(statement.tokens) + asides
            break
    return [statement]


def _joined(found: list[Statement]) -> list[Statement]:
    """Commas that join a list, as in `a, b > 0` and `i = 1, ..., n`, do not end a statement."""
    kept: list[Statement] = []
    for statement in found:
        last = kept[-1] if kept else None
        if last and statement.lead == "," and not last.relations:
            statement.sides[0], statement.lead = _listed(kept.pop().sides[0], statement.sides[0]), last.lead
        elif last and statement.lead == "," and not statement.relations and _goes_on(last, statement):
            last.sides[-1] = _listed(last.sides[-1], statement.sides[0])
            continue
        elif last and not statement.relations and statement.lead == "gap":
            last.is_cut = True
        kept.append(statement)
    return kept


def _goes_on(last: Statement, statement: Statement) -> bool:
    return statement.tokens[0].kind in ("NUMBER", "DOTS") or bool(last.tokens) and last.tokens[-1].kind == "DOTS"


def _listed(first: Side, second: Side) -> Side:
    return Side([*first.tokens, *(t._replace(kind="COMMA", text=",") for t in first.tokens[-1:]), *second.tokens])
