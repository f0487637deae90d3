"""One LaTeX formula by itself, in the claim syntax."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise

from ..errors import InputError
from ..syntax.names import GREEK
from ..syntax.parser import is_latex
from ..syntax.terms import RELATIONS, Term, all_of, any_of, make, subterms
from .arithmetic import Depth
from .chance import Reader
from .choices import Choices, Rereading, every_reading
from .conditions import unmarked
from .fences import trimmed
from .grammar import NOTHING, Node
from .layout import Statement, statements
from .strictness import unclear_names, unclear_notation
from .symbols import name_of, names_in, symbol
from .tokens import Unreadable, tokens
from .vocabulary import Usage, Vocabulary

_DELIMITED = re.compile(r"\s*(?:\$\$?(.*?)\$\$?|\\\[(.*)\\\]|\\\((.*)\\\))\s*", re.DOTALL)
_MOST_READINGS = 16
_UNEQUAL_OR_FACTORIAL = re.compile(r"\s!=|!=\s*0(?![\d.!])")
_NAME = re.compile(r"\b[^\W\d]\w*\b(?!\s*[(\[]|=[^=])")  # of a variable, in the claim syntax
_SOLVED = re.compile(r"\s*(\w+)\s*=")
_SPELLED = {letter: name for name, letter in GREEK.items()}
_WORDS = "the words in it are not understood. Give each condition as a hypothesis"


def _statements(tex: str) -> list[Statement]:
    delimited = _DELIMITED.fullmatch(tex)
    found = tokens("".join(delimited.groups("")) if delimited else tex)
    if any(token.kind in ("TEXT", "IMPLIES") for token in trimmed(found)[-1:]):
        raise Unreadable(_WORDS)
    if _UNEQUAL_OR_FACTORIAL.search(tex):
        raise Unreadable("'!=' may hold a factorial. Write \\ne, or n! = m with a space")
    return statements(found)


def in_claim_syntax(
    tex: str, beside: Sequence[object] = (), functions: Iterable[str] = (), is_claim: bool = False
) -> str:
    """A statement or an expression. One that has two readings is refused, with both.

    A name means the same in it as `beside` it, where the claim comes first and then its hypotheses. `functions` are
    the heads of the unknown functions, such as "f(x)".
    """
    try:
        parts = _statements(tex)
        vocabulary = _vocabulary([tex, *beside[:1]], beside[1:], functions)
        readings = every_reading(lambda choices: repr(_whole(parts, vocabulary, choices, is_claim)), only_likely=True)
        found = list(dict.fromkeys(text for text, _ in islice(readings, _MOST_READINGS)))
    except (Unreadable, ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"This LaTeX cannot be read: {cause}.") from None
    if found[1:]:
        raise InputError(
            f"This LaTeX has two readings:\n    {found[0]}\n    {found[1]}\nAdd brackets, or give one of these instead."
        )
    return found[0]


def rereadings(tex: str, beside: Sequence[object], functions: Iterable[str], is_claim: bool) -> dict[str, str]:
    """What else a formula that `in_claim_syntax` accepts may mean, under the advice that would settle it."""
    parts, vocabulary = _statements(tex), _vocabulary([tex, *beside[:1]], beside[1:], functions)
    found: dict[str, str] = {}
    for rereading in Rereading:
        with suppress(Unreadable, ValueError):
            whole = _whole(parts, vocabulary, choices := Choices.taking(rereading), is_claim)
            found |= {rereading.value: repr(whole)} if choices.is_far_fetched else {}
    return found


def _vocabulary(claims: Sequence[object], hypotheses: Sequence[object], heads: Iterable[str]) -> Vocabulary:
    """What a claim and its hypotheses show of their names, in either syntax."""
    usage, supposed = Usage(prose="bessel"), list(_readable(hypotheses))
    parts = [*_readable(claims), *supposed]
    for part in parts:
        usage.note_scalars([side.node for side in part.sides], part.signs)
    for side in (side for part in parts for side in part.sides):
        usage.note(side.node)
    usage.numbers.update(*(_NAME.findall(str(source)) for source in (*claims, *hypotheses) if not is_latex(source)))
    texts = [str(hypothesis) for hypothesis in hypotheses if not is_latex(hypothesis)]
    stated = {name for text in texts for name in _NAME.findall(text)}
    usage.scalars |= {Node("letter", name) for name in stated}
    stated |= {name for part in supposed for side in part.sides for name in names_in(side.node)}
    functions = frozenset(_SPELLED.get(name := head.partition("(")[0].strip(), name) for head in heads)
    usage.own |= {solved[1] for text in texts if (solved := _SOLVED.match(text))} | functions
    usage.own |= {name_of(part.sides[0].node) for part in supposed if part.signs == ["=="]} - {"", "pi_"}
    if any(re.search(r"\be\b", text) for text in texts) or any(map(_has_plain_e, supposed)):
        usage.own.add("e")  # it may be a variable, so the prover must see it as written
    nodes = (node for part in parts for side in part.sides for node in side.node.walk())
    spellings = {found.look: found._replace(power=NOTHING) for node in nodes if (found := symbol(node))}
    return Vocabulary(usage, is_strict=True, stated=frozenset(stated), spellings=spellings, functions=functions)


def _readable(sources: Iterable[object]) -> Iterator[Statement]:
    """Each of the others is refused in its own turn."""
    for source in filter(is_latex, sources):
        with suppress(Unreadable):
            yield from _statements(str(source))


def _has_plain_e(hypothesis: Statement) -> bool:
    nodes, e = [node for side in hypothesis.sides for node in side.node.walk()], Node("letter", "e")
    return nodes.count(e) > sum(node.scripts[:2].count(e) for node in nodes if node.kind == "scripted")


def _whole(parts: list[Statement], vocabulary: Vocabulary, choices: Choices, is_claim: bool) -> Term:
    reader = Reader(vocabulary, Depth.WRITTEN, choices)
    if not parts or any(part.title.kind != "nothing" for part in parts):
        raise Unreadable("it is not one statement")
    terms, leads = [_statement(part, reader) for part in parts], {part.lead for part in parts[1:]}
    if parts[0].lead or len(leads) > 1 or not leads <= {"and", "or", ",", "row", "implies", "iff", "if"}:
        raise Unreadable(_WORDS)
    if any(
        a.signs and b.lead == "," and name_of(a.sides[-1].node) and name_of(b.sides[0].node) for a, b in pairwise(parts)
    ):
        raise Unreadable("a comma between two names may join them or two statements. Write each statement by itself")
    is_listed = leads == {","} or leads == {"row"} and any(term.op != "==" for term in terms)
    if is_claim and is_listed or leads == {","} and terms[0].op == "==":
        raise Unreadable(
            "what follows the first statement may be a condition or a claim. "
            "Give a condition as a hypothesis, and join claims with \\land"
        )
    if leads == {"if"}:
        terms, leads = terms[::-1], {"implies"}
    if leads & {"implies", "iff"} and terms[2:]:
        raise Unreadable("a chain of implications is not read. Give each link by itself")
    whole = make(min(leads), *terms) if leads & {"implies", "iff"} else (any_of if leads == {"or"} else all_of)(*terms)
    whole = unmarked(whole, choices, everywhere=True)[0]
    if reader.doubts:
        raise Unreadable(f"{reader.doubts[0]}. Write it in the claim syntax")
    if inverses := reader.unknown & {part.name for part in subterms(whole, under_binders=True)}:
        function = min(inverses).removesuffix("_inverse")
        raise Unreadable(f"the inverse of {function} is not built in. Name its value z, and give {function}(z) = p")
    if hidden := whole.ops & vocabulary.functions:
        raise Unreadable(f"{min(hidden)} would mean both your function and the built-in one. Give yours another name")
    return whole


def _statement(part: Statement, reader: Reader) -> Term:
    nodes = tuple(side.read() for side in part.sides)
    for sign, node in zip(("", *part.signs), nodes, strict=True):
        for complaint in (*unclear_notation(node, sign == "in"), *unclear_names(node, reader.usage, sign == "in")):
            raise Unreadable(complaint)
    if part.signs == ["~"]:
        return make("~", reader.term(nodes[0]), reader.law(nodes[1]).term)
    if odd := [sign for sign in part.signs if sign not in (*RELATIONS, "in")]:
        raise Unreadable(f"the relation '{odd[0]}' makes no exact claim")
    return reader.condition(Node("chain", " ".join(part.signs), nodes)) if part.signs else reader.term(nodes[0])
