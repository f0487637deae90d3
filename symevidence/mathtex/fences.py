"""Which bars are brackets, and which arrays are cases."""

from .tokens import Token

OPENERS, CLOSERS = ("OPEN", "LBRACE", "BEGIN"), ("CLOSE", "RBRACE", "END")
ENDS_OPERAND = ("NUMBER", "LETTER", "WORD", "INFINITY", "DOTS", "PRIME", "BANG", *CLOSERS)
_BARS = ("abs", "norm")
_TAKES_NO_BAR = ("log", "ln", "exp", "max", "min", "sup")  # a bar after these opens


def paired(tokens: list[Token]) -> list[Token]:
    """With no BAR left: each opens, closes, separates, or evaluates what stands before it."""
    tokens = _with_cases(tokens)
    found: list[Token] = []
    opened: list[int] = []
    for position, token in enumerate(tokens):
        is_inside = bool(opened) and found[opened[-1]][:2] == ("OPEN", token.text)
        if token.kind == "BAR" or token.kind == "CLOSE" and token.text in _BARS and not is_inside:
            token = _bar(token, found, tokens[position + 1 :], is_inside)
        elif token.kind in CLOSERS:
            while opened and found[opened[-1]].text in _BARS and not is_inside:  # as in P(A \left| B \right.)
                found[opened[-1]] = found[opened[-1]]._replace(kind="COMMA", text="given")
                opened.pop()
        if token.kind in OPENERS:
            opened.append(len(found))
        elif token.kind in CLOSERS and opened:
            opened.pop()
        if not (token.text == "norm" and token.kind == "COMMA" and found[-1:] and found[-1].text == "given"):
            found.append(token)
        else:
            found[-1] = token
    return found


def _bar(token: Token, before: list[Token], after: list[Token], is_inside: bool) -> Token:
    last = before[-1] if before else token
    follows_operand = last.kind in ENDS_OPERAND and last.text not in _TAKES_NO_BAR
    if last[:2] == ("COMMA", "given"):
        return token._replace(kind="COMMA", text="norm")
    if follows_operand and is_inside:
        return token._replace(kind="CLOSE")
    if follows_operand and after and after[0].kind in ("SUB", "SUP"):
        return token._replace(kind="EVALUATE")
    is_doubled = bool(after) and after[0].kind == "BAR"
    if not follows_operand or not is_doubled and _bars_to_come(after) % 2:
        return token._replace(kind="OPEN")
    return token._replace(kind="COMMA", text="given" if token.text == "abs" else "norm")


def _bars_to_come(tokens: list[Token]) -> int:
    depth = count = 0
    for token in tokens:
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if depth < 0 or not depth and token.kind in ("REL", "ROW"):
            break
        count += not depth and token.kind == "BAR"
    return count


def _with_cases(tokens: list[Token]) -> list[Token]:
    """An array after a brace is cases, and one around the whole formula is layout."""
    if tokens and tokens[0][:2] == ("BEGIN", "array") and tokens[-1].kind == "END":
        tokens = tokens[1:-1]
    found: list[Token] = []
    starts: list[int] = []
    for token in tokens:
        if token.kind == "BEGIN":
            if token.text in ("array", "matrix") and found and found[-1][:2] == ("OPEN", "{"):
                token = found.pop()._replace(kind="BEGIN", text="cases")
            starts.append(len(found))
        elif token.kind == "END" and starts and found[start := starts.pop()].text == "cases":
            found[start + 1 :] = _rows(found[start + 1 :])
        found.append(token)
    return found


def _rows(tokens: list[Token]) -> list[Token]:
    """Each as `value & condition`, without the words and the punctuation."""
    rows: list[list[Token]] = [[]]
    for token in tokens:
        row, words = rows[-1], token.text.strip(" ,.;")
        if token.kind == "ROW":
            rows.append([])
        elif token.kind == "AMP" or token.kind == "TEXT" and words in ("if", "for", "when", "otherwise", "else"):
            if row and not any(t.kind == "AMP" for t in row):
                rows[-1] = row = [*trimmed(row), token._replace(kind="AMP")]
            row += [token._replace(kind="WORD", text="otherwise")] * (words in ("otherwise", "else"))
        elif token.kind == "TEXT" and words in ("and", "or"):
            row.append(token._replace(kind="COMMA", text=words))
        elif token.kind != "GAP" and not (token.kind == "COMMA" and row and row[-1].kind == "AMP"):
            row.append(token)
    kept = [row for row in map(trimmed, rows) if row]
    return [token for row in kept for token in (*row, row[-1]._replace(kind="ROW"))]


def trimmed(tokens: list[Token]) -> list[Token]:
    end = len(tokens)
    while end and tokens[end - 1].kind in ("COMMA", "PERIOD", "GAP", "AMP"):
        end -= 1
    return tokens[:end]
