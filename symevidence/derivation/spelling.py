"""Terms from a file were never parsed, so their names must be checked: a variable called `pi` would mislead."""

from collections.abc import Iterator

from ..errors import InputError
from ..syntax.binders import AVERAGES
from ..syntax.chance import is_about_chance
from ..syntax.events import EventSpace, is_about_events
from ..syntax.names import DRAWN, SEQUENCE, is_name
from ..syntax.parser import RESERVED, Signature, parse
from ..syntax.substitution import Lambda
from ..syntax.terms import NOTATION, SIDES, Term, subterms, variable
from .gate import Submission
from .report import Report

_EVENT_OPERATORS = ("ᶜ", "∪", "∩", "|")


def refuse_misleading(report: Report, submission: Submission) -> None:
    """Each name that would be printed must read as a name."""
    atoms = set(EventSpace(report.events).atoms.values())
    heads = [*report.functions, *(definition.head for definition in report.definitions)]
    if len({(head.name, bool(head.args)) for head in heads}) < len(heads) or not all(map(_is_head, heads)):
        raise InputError("a definition or a function is declared twice, or not on distinct variables")
    for term in (*heads, *_displayed(report, submission)):
        for part in subterms(term, under_binders=True):
            if part.name and part not in atoms and not _reads_as_a_name(part):
                raise InputError(f"{part.name[:40]!a} cannot be a name")
        if is_about_chance(term) or term.ops & {"given", "law", "keyword"}:
            _refuse_misshapen(
                term, {head.name: Signature(len(head.args), head.is_statement) for head in heads if head.args}
            )
    asserted = {submission.statement, *(item.shown for item in report.given)} - {d.shown for d in report.definitions}
    if not all(_prints_truly(term, term in asserted) for term in _displayed(report, submission)):
        raise InputError("a condition stands where the claim syntax cannot show its meaning")


def _refuse_misshapen(term: Term, functions: dict[str, Signature]) -> None:
    """Statistics and laws have forms that only the parser knows. It must find the same ones in the printed term."""

    def skeleton(whole: Term) -> list[tuple[str, str, int]]:
        kept = NOTATION - SIDES.keys() | AVERAGES
        own = [(whole.op, whole.name, len(whole.args))] if whole.op in kept else []
        return [*own, *(found for arg in whole.args for found in skeleton(arg))]

    if skeleton(parse(repr(term), functions)) != skeleton(term):
        raise InputError("a statistic or a law is not as the claim syntax writes it")


def refuse_undeclared(report: Report, statements: list[Term]) -> None:
    """In the kernel's terms, a function that is left is an unknown one, and a reader must have been told so."""
    declared = {head.name for head in report.functions}
    for part in (part for statement in statements for part in subterms(statement, under_binders=True)):
        if (
            part.op == "predicate"
            or part.op == "call"
            and not (part.name in declared or part.name.endswith(SEQUENCE) or DRAWN in part.name)
        ):
            raise InputError(f"the function {part.name[:40]!a} is not declared")


def _prints_truly(term: Term, is_asserted: bool) -> bool:
    """A bare `when` is printed as `implies`. They are true together, but differ in where they have a value."""
    if "when" not in term.ops:
        return True
    if term.op == "when" or term.op == "forall" and term.args[0].op == "when":
        condition, claim = (term if term.op == "when" else term.args[0]).args
        return (
            (is_asserted or term.op == "forall")
            and _prints_truly(condition, False)
            and _prints_truly(claim, is_asserted)
        )
    return all(_prints_truly(arg, is_asserted and term.op in ("and", "or", "forall")) for arg in term.args)


def _is_head(head: Term) -> bool:
    is_named = head.op in ("variable", "call", "predicate") and is_name(head.name)
    return is_named and all(arg.op == "variable" for arg in head.args) and len(set(head.args)) == len(head.args)


def _reads_as_a_name(part: Term) -> bool:
    if part.op not in ("call", "predicate"):
        return is_name(part.name) or part.name[0] == "#" and part.name[1:].rstrip("_").isdecimal()
    is_plain = is_name(part.name.removesuffix(SEQUENCE)) and part.name not in RESERVED
    return is_plain or is_about_events(part) or part.name in _EVENT_OPERATORS


def _displayed(report: Report, submission: Submission) -> Iterator[Term]:
    yield from (submission.statement, *map(variable, report.events))
    yield from (item.shown for item in report.given)
    yield from (item.shown for item in report.definitions)
    if submission.value is not None:
        yield submission.value
    if submission.family is not None:
        yield from (submission.family.x, *submission.family.member.parameters.values())
    for name, meaning in (submission.witness or {}).items():
        if isinstance(meaning, Lambda):
            yield from (Term("call", tuple(map(variable, meaning.parameters)), name.removesuffix(DRAWN)), meaning.body)
        else:
            yield from (variable(name), meaning)
