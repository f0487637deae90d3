"""One pass through the formulas, which tells definitions, declarations and conditions from the rest."""

from contextlib import suppress
from typing import NamedTuple

from ..mathtex.arithmetic import Depth
from ..mathtex.chance import Reader, symbols_of
from ..mathtex.choices import Choices
from ..mathtex.families import family_of
from ..mathtex.grammar import NOTHING, Node
from ..mathtex.layout import ORDERS, Side, Statement
from ..mathtex.patterns import is_pattern
from ..mathtex.symbols import bracket, label, legal, letters, name_of, names_in, symbol
from ..mathtex.tokens import Unreadable
from ..mathtex.vocabulary import UNDONE, Declaration, Definition, Usage, Vocabulary
from ..syntax.names import GREEK
from ..syntax.sequences import is_element
from ..syntax.substitution import replace
from ..syntax.terms import Term, lift, subterms, variable
from . import cues
from .context import Context, Link, Meaning
from .mentions import mentions, note_descriptions
from .survey import Formula

EQUALITIES = ("==", ":=", "=:", "≡", "=?", "=!")
_CONDITIONAL = cues.Cue(r"if\b|for\b|when|provided|given|whenever|on\b|subject")
_LOGIC = ("implies", "iff")
# A term of the wrong shape is a ValueError. No formula, however odd, may stop the reading of the rest.
FAILURES = (Unreadable, ValueError, RecursionError, ArithmeticError, LookupError)


class Subject(NamedTuple):
    """A side that is only a name, perhaps with arguments, a square or a logarithm."""

    key: str
    head: Definition  # without its body
    is_bare: bool = False


def subject_of(side: Side, usage: Usage) -> Subject | None:
    reader = Reader(Vocabulary(usage.without_matrices()), Depth.NAMES, Choices())
    try:
        term = reader.term(side.read())
    except FAILURES:
        return None
    through, term = _unwrapped(term)
    if term.op == "variable":
        is_bare = term.name not in reader.unknown
        is_an_equation = is_bare and through not in ("", "x**2") and term.name.split("_")[0] not in (*GREEK, "p")
        return None if is_an_equation else Subject(term.name, Definition(NOTHING, through=through), is_bare)
    if term.op != "call":
        return None
    parameters = [arg.args[0] if _squared(arg) else arg for arg in term.args]
    names = tuple(p.name for p in parameters if p.op == "variable")
    if is_element(term) and not set(names) & usage.counters:
        name = name_of(side.node)
        return (
            Subject(name, Definition(NOTHING), True)
            if name and len(names) + sum(not p.free for p in parameters) == len(parameters)
            else None
        )
    if len(set(names)) < len(parameters) or any(name.endswith(("_hat", "_star")) for name in names):
        return None
    squared = tuple(arg.args[0].name for arg in term.args if _squared(arg))
    return Subject(term.name, Definition(NOTHING, names, squared, through), is_element(term))


def _unwrapped(term: Term) -> tuple[str, Term]:
    """Such as ("1/x**2", sigma)."""
    for name in (part for part in subterms(term) if part.op in ("variable", "call")):
        if (through := repr(replace(term, name, variable("x")))) in UNDONE:
            return through, name
    return "", term


def _squared(term: Term) -> bool:
    return term.op == "pow" and term.args[1] is lift(2) and term.args[0].op in ("variable", "call")


def learned(formulas: list[Formula], context: Context) -> list[Link]:
    links = context.links
    seen: set[str] = set()
    equation: Link | None = None
    note_descriptions(formulas)
    for formula in formulas:
        _describe(formula, context)
        for name, mention in mentions(formula):
            context.mentions.setdefault(name, []).append(mention)
        before = links[-1].formula if links else None
        is_next = (
            equation and before and before.place == formula.place and formula.display - equation.formula.display <= 1
        )
        equation = equation if is_next and equation and equation.formula is before else None
        for position, statement in enumerate(formula.statements):
            chain = [Link(formula, statement, index, len(links) + index) for index in range(len(statement.relations))]
            links += chain
            is_condition, is_supposed = _mood(formula, position)
            for link in chain:
                link.is_condition, link.is_supposed = is_condition, is_supposed
            if chain and equation and not is_condition and _may_follow(chain[0], equation):
                chain[0].follows = equation
            for link in chain:
                _learn(link, context, seen)
                seen |= link.names
            if chain and not is_condition:
                is_restated = (
                    chain[0].subject
                    and chain[0].subject not in chain[0].names_in(chain[-1].right)
                    and chain[-1].right.node.kind != "number"
                )
                is_equation = (
                    chain[-1] in context.ties
                    and not (is_restated and len(chain) == 1)
                    or chain[0].follows
                    and len(chain) == 1
                )
                equation = chain[-1] if is_equation and chain[-1].sign in EQUALITIES else None
    return links


def _may_follow(link: Link, equation: Link) -> bool:
    """Whether it is the next stage in solving that equation."""
    stems = [{name.removesuffix("_hat") for name in one.names} for one in (link, equation)]
    subject = subject_of(link.left, link.formula.usage)
    if (
        link.sign != "=="
        or not stems[0] & stems[1]
        or subject
        and not subject.is_bare
        and link.right.node.kind != "number"
        and link.statement.lead not in _LOGIC
    ):
        return False
    if link.formula is not equation.formula:
        is_inferred = cues.SOLVING(link.formula.lead_in) or cues.INFERRING(link.formula.lead_in)
        is_inferred = (
            is_inferred
            and not cues.EXPLAINING(link.formula.lead_in.rpartition("$")[2][-30:])
            or cues.SOLVING(link.formula.lead_in)
        )
        return is_inferred and subject is not None and subject.key.removesuffix("_hat") in stems[1]
    is_solving = (
        cues.SOLVING(link.formula.before)
        or equation.follows is not None
        or "0" in (equation.left.node.text, equation.right.node.text)
    )
    return link.statement.lead.split()[:1] in (["implies"], ["iff"]) or link.statement.lead == "row" and is_solving


def _describe(formula: Formula, context: Context) -> None:
    if formula.passage.is_display or len(formula.statements) != 1:
        return
    words = " ".join([*formula.lead_in.rpartition("$")[2].split()[-4:], "$", *formula.sequel.split()[:8]])
    for entry in formula.statements[0].sides[0].node.entries:
        if found := symbol(entry):
            name = found.stem if formula.usage.arities(found.stem) else found.name
            said = context.descriptions.setdefault(name, {})
            said[formula.place] = f"{said.get(formula.place, '')} {words}"


def _mood(formula: Formula, position: int) -> tuple[bool, bool]:
    """Whether a statement is a condition, and whether it is only supposed."""
    statement, later = formula.statements[position], formula.statements[position + 1 :]
    is_premise = any(part.lead.split()[:1] in (["implies"], ["iff"]) for part in later[:2]) or statement.lead == "iff"
    is_bound = bool(statement.signs) and all(sign in (*ORDERS, "!=", "in") for sign in statement.signs)
    is_range = statement.signs == ["=="] and statement.sides[1].node.kind == "list"
    has_name = any(
        all(symbol(e.parts[0] if e.text == "abs" else e) for e in side.node.entries) for side in statement.sides
    )
    is_short = any(side.node.kind == "number" for side in statement.sides)
    goes_on = statement.lead in ("and", ",", "gap") and position > 0 and _mood(formula, position - 1)[0]
    is_alternative = "or" in (statement.lead, *(part.lead for part in later[:1]))
    is_premise |= is_alternative or cues.EQUIVALENT(formula.sequel[:24] + formula.lead_in[-24:])
    if formula.stands_alone:
        is_premise |= cues.SUPPOSING(formula.lead_in)
        is_aside = position > 0 and statement.lead not in ("row", *_LOGIC)
        is_condition = (
            _CONDITIONAL(statement.lead)
            or goes_on
            or is_range
            or is_bound
            and ((is_aside or is_short) and has_name or is_premise)
        )
        return is_condition, is_premise or statement.title is not NOTHING
    is_assumed = cues.CASE(formula.lead_in.rpartition(",")[2] + "$") or cues.CASE(formula.lead_in) and is_bound
    is_assumed |= (
        is_bound
        and cues.RESTRICTING(formula.lead_in)
        and not cues.INFERRING(formula.lead_in.rpartition("with")[2])
        and "have" not in formula.lead_in.rpartition("with")[2]
    )
    is_a_case = (
        cues.BRIEF_CASE(formula.lead_in)
        if is_bound
        else is_assumed
        or cues.SUPPOSING(formula.lead_in)
        and not statement.signs[1:]
        and not name_of(statement.sides[0].node)
    )
    is_compared = has_name and (
        len(statement.sides) > 2
        or min(len(side.tokens) for side in statement.sides) < 6
        and max(len(side.tokens) for side in statement.sides) < 9
    )
    return is_range or is_bound and (
        is_compared or is_assumed or has_name and not cues.UNIVERSAL(formula.sequel)
    ), is_a_case or is_premise or statement.title is not NOTHING


def _learn(link: Link, context: Context, seen: set[str]) -> None:
    _note_parts(link, context)
    is_in_passing = not link.formula.stands_alone and link.statement.title is NOTHING
    if is_in_passing and cues.UNASSERTED(link.formula.lead_in) and not link.index:
        link.is_supposed = True
    elif link.sign == "~":
        _declare(link, context)
    elif link.sign in (*ORDERS, "!=", "in") or link.right.node.kind == "list":
        context.conditions += [link] * (link.is_condition or link.sign == "in")
    elif link.sign in EQUALITIES:
        _equate(link, context, seen)
    elif link.sign == "∝" and (subject := subject_of(link.left, link.formula.usage)):
        link.subject = subject.key
        context.shapes.append(link)


def _note_parts(link: Link, context: Context) -> None:
    for part in (part for side in (link.left, link.right) for part in side.node.walk() if part.kind == "run"):
        is_integral = any(item.scripts[0].text == "Integral" for item in part.parts)
        for item, following in zip(part.parts, part.parts[1:], strict=False):
            if is_integral and item[:2] == ("letter", "d") and name_of(following):
                context.dummies.append((name_of(following), link))
            inner = bracket(following)
            if (
                inner
                and family_of(item.scripts[0].text)
                and inner.text.split()[:1] == [";"]
                and (at := symbol(inner.parts[0]))
            ):
                name = at.stem if letters(at.below) & link.formula.usage.counters else at.name
                context.densities.append((name, Node("run", "", (item, following.scripts[0])), link))


def _declare(link: Link, context: Context) -> None:
    node, usage = link.left.node, link.formula.usage
    law, doubt = link.right.node, ""
    if "given" in node.text.split():
        if not names_in(node._replace(parts=node.parts[1:])) <= names_in(law):
            link.defines = "a conditional law"
            return
        node, doubt = node.parts[0], "the law is a conditional one"
    found = [symbol(entry) for entry in node.entries if entry.kind != "dots"]
    known = context.vocabulary(link, ahead=False)
    if link.index or not all(one and one.power is NOTHING for one in found):
        return
    if cues.ALTERED(link.formula.sequel):
        link.defines = "a law that the text then alters"
        return
    if link.is_supposed and link.statement.title is not NOTHING or cues.INEXACT(link.formula.lead_in):
        doubt = "the law holds only in one case, or approximately"
    is_sample = any(entry.kind == "dots" for entry in node.entries)
    for one in filter(None, found):
        index = "i" if is_sample else name_of(one.below) * (name_of(one.below) in usage.counters)
        name = one.stem if index else one.name
        if (defined := known.definitions.get(name + "[]" * bool(index))) and not defined.is_special:
            return
        link.defines = name
        titled = name_of(link.statement.title)
        for key in (titled,) if titled in ("P", "Q") else (name,):
            context.laws.append((key, Declaration(law, index, "" if key == titled else doubt), link))


def _equate(link: Link, context: Context, seen: set[str]) -> None:
    usage, known = link.formula.usage, context.vocabulary(link, ahead=False)
    left, right = subject_of(link.left, usage), subject_of(link.right, usage)
    link.subject = left.key if left else ""
    if link.is_declared_new and is_pattern(link.left.node) and (not left or not left.head.through):
        shape = (left.head if left else Definition(NOTHING))._replace(pattern=link.left.node)
        left = Subject(left.key if left else legal(label(link.left.node)), shape)
        link.subject = link.defines = left.key
        context.meanings.append(Meaning(left.key, shape._replace(body=link.right.node), link, link.right, True))
        return
    is_left_new = left is not None and (link.is_declared_new or _is_new(left, link.left, known))
    if right and link.left.node.kind != "number":
        is_fresh = not right.is_bare or not link.names_in(link.right) & seen
        if link.sign == "=:" or is_fresh and not is_left_new and _is_new(right, link.right, known):
            link.defines = right.key if _give(right, link.left, link, context, known) else ""
            context.ties += [link] * (not left and right.is_bare)
            return
    if left and (is_left_new or link.sign == ":=") and not (link.index and left.is_bare and left.key in seen):
        link.defines = left.key if _give(left, link.right, link, context, known) else ""
    elif left and not link.index:
        _give(left, link.right, link, context, known)
    if not right and link.right.node.kind != "number" and set(link.statement.signs[: link.index]) <= {*EQUALITIES}:
        for head in filter(None, (subject_of(side, usage) for side in link.statement.sides[: link.index])):
            _give(head, link.right, link, context, known)  # the names earlier in the chain follow it
    context.ties += [link] * _is_a_tie(link, left, known)


def _is_a_tie(link: Link, left: Subject | None, known: Vocabulary) -> bool:
    """Whether it may restrict its symbols, as a definition or a later link of a calculation does not."""
    is_value = "number" in (link.left.node.kind, link.right.node.kind)
    last = known.definitions.get(link.subject)
    if _is_inexact(link) or last and last.body == link.right.node or left and left.is_bare and is_value:
        return False
    is_open = not link.defines and not link.index
    if left and not left.is_bare:
        return is_value or is_open and is_a_moment(left.key)
    return is_open or is_value and not link.defines or link.sign == "=!"


def _is_inexact(link: Link) -> bool:
    """An expansion, or an equation between differentials."""
    last = link.right.node.parts[-1].items[0].scripts[0] if link.right.node.kind == "sum" else NOTHING
    return (
        last.text in ("O", "o", "cal_O", "dots")
        or link.left.node.kind == "run"
        and len(link.left.node.parts) == 2
        and link.left.node.parts[0].text == "d"
    )


def _is_new(subject: Subject, side: Side, known: Vocabulary) -> bool:
    """Whether nothing so far gives it a meaning."""
    if (found := known.definitions.get(subject.key)) and not found.is_special:
        return False
    if subject.is_bare:
        return True
    reader = Reader(known, Depth.WRITTEN, Choices())
    try:
        term = reader.term(side.read())
    except FAILURES:
        return True
    return bool(reader.unknown) or bool(reader.declarations(term)[1]) or term.op == "call" and term.name == "P"


def _give(subject: Subject, side: Side, link: Link, context: Context, known: Vocabulary) -> bool:
    """Record a meaning, unless it leads back to the name itself."""
    name, node = subject.key.removesuffix("[]"), side.node
    reader, is_closed, is_constant = Reader(known, Depth.DEFINED, Choices()), False, False
    with suppress(*FAILURES), reader.binding("parameter", *subject.head.parameters):
        term = reader.term(side.read())
        calls = {part.name for part in subterms(term, under_binders=True) if part.op == "call"}
        is_circular = subject.key in {*term.free, *calls, *reader.substituted} - {*subject.head.parameters}
        has_moments = "statistic" in term.ops or "P" in calls or bool(reader.unknown)
        if not subject.is_bare and is_a_moment(subject.key) and has_moments and all(map(is_a_moment, reader.unknown)):
            return False  # one moment in terms of others is a claim
        if is_circular and (subject.is_bare or subject.key not in known.definitions):
            return False
        is_closed = not reader.unknown and not reader.doubts and not reader.declarations(term)[1]
        is_constant = not symbols_of(term) and not reader.substituted or _is_alias(subject, node) and not reader.unknown
    is_value = (
        subject.is_bare
        and not subject.head.parameters
        and is_constant
        and link.sign == "=="
        and not name.endswith("_hat")
    )
    is_case = link.is_condition or link.is_supposed and (link.statement.title is not NOTHING or is_constant)
    is_case |= cues.RESTRICTING(link.formula.lead_in) and not link.formula.stands_alone
    is_model = subject.is_bare and node.kind == "sum" and _is_noise(node.parts[-1])  # it says what the noise is
    is_special = is_value or is_case or is_model or bool(link.follows) and subject.is_bare and not name.endswith("_hat")
    doubt = f"{name} has this meaning only in one case" if _has_cases(link.formula.statements) else ""
    if link.is_declared_new:
        is_special = False
    elif (earlier := known.definitions.get(subject.key)) and earlier.pattern is not NOTHING:
        return False  # what the text then finds for it is a claim about that definition
    definition = subject.head._replace(body=node, is_special=is_special, doubt=doubt)
    context.meanings.append(Meaning(subject.key, definition, link, side, is_closed))
    return True


def is_a_moment(name: str) -> bool:
    return name.startswith(("E_", "Var_", "Cov_", "Corr_", "P_"))


def _is_alias(subject: Subject, node: Node) -> bool:
    """Such as theta = theta_0."""
    return bool(name_of(node)) and subject.head.through in ("", "x**2")


def _is_noise(node: Node) -> bool:
    found = symbol(node)
    return (
        found is not None
        and found.power is NOTHING
        and (found.stem in ("epsilon", "varepsilon") or found.stem in "eu" and bool(letters(found.below)))
    )


def _has_cases(parts: list[Statement]) -> bool:
    return any(part.lead.startswith(("if", "when")) or part.is_cut for part in parts)
