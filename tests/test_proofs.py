"""A file of proofs establishes what its calls prove, whatever else it says."""

import json
import random
import subprocess
import sys
from copy import deepcopy
from fractions import Fraction

import pytest
from conftest import DATA, assert_refused, run

from symevidence import InputError, derive, erratum, recheck, result, verify, write_proofs
from symevidence.crosscheck.agreement import agreement
from symevidence.derivation import proof_files
from symevidence.derivation.proof_files import checksum, established_by
from symevidence.kernel import smt, theorem as kernel, witnesses
from symevidence.kernel.calls import Call, Table
from symevidence.kernel.replay import Malformed, Replay
from symevidence.syntax.parser import Signature, parse
from symevidence.syntax.terms import TRUE, Term, conjuncts, lift, make, variable

STORED = DATA / "format-1" / "proofs.json"


def written(tmp_path, *reports):
    write_proofs(reports, tmp_path / "proofs.json")
    return json.loads((tmp_path / "proofs.json").read_text())


def of_script(tmp_path, script, declare=result):
    return written(tmp_path, declare("mine")(script).cross_checked())


def sealed(file):
    """With the checksum that a forger would give it."""
    return json.dumps(file | {"checksum": checksum(file["rows"])}).encode()


def with_parts(file, **parts):
    """What the file establishes once some parts of its first result are replaced."""
    table, entry = Table(), deepcopy(file["results"][0])
    table.merge(file["rows"])
    entry["parts"] |= {name: table.add(kernel.recorded(part)) for name, part in parts.items()}
    return established_by(sealed(file | {"rows": table.rows, "results": [entry]}))[0]


def part(file, name):
    return Replay().values(file["rows"])[file["results"][0]["parts"][name]]


@pytest.fixture(scope="module")
def stored():
    return json.loads(STORED.read_text())


def test_the_command_line(tmp_path):
    assert run("verify", DATA / "format-1" / "derivation.py", "--proofs", tmp_path / "p.json").returncode == 0
    done = run("recheck", tmp_path / "p.json", "--json")
    assert done.returncode == 0
    assert [entry["verdict"] for entry in json.loads(done.stdout)["results"]] == ["proved", "refuted"]


def test_proofs_are_not_written_over_a_source(tmp_path):
    assert_refused(run("verify", "--proofs", tmp_path / "paper.py"), "names the file to write")


def test_replay_needs_no_search_and_no_sympy():
    script = (
        "import sys; from symevidence.derivation.proof_files import established_by\n"
        f"assert established_by(open({str(STORED)!r}, 'rb').read())[0].verdict == 'proved'\n"
        "assert not {'sympy', 'symevidence.tactics', 'symevidence.derivations'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_replay_gives_z3_no_time_limit(monkeypatch):
    goal = parse("x**4 + y**4 + 1 >= 3*x*y - 1/4")
    table, settings = Table(), []
    table.add(Call("Facts.solve", (Call("Facts", ((),)), goal, (), False, False, 1)))
    monkeypatch.setattr("z3.Solver.set", lambda _, name, value: settings.append(name))
    assert Replay().values(list(map(list, table.rows)))[-1].conclusion is goal
    assert "rlimit" in settings and "timeout" not in settings


@pytest.mark.parametrize("fact", ["2*x > 1 + f(y)**2", "1 < 0"])
def test_a_spot_check_does_not_stop_a_replay(fact):
    goal, table = parse("Abs(x) == x"), Table()
    facts = Call("Facts", ((Call("assume", (parse(fact, {"f": Signature(1)}),)),),))
    table.add(Call("Facts.solve", (facts, goal, (), True, False, 1)))
    assert Replay().values(list(map(list, table.rows)))[-1].conclusion is goal


def test_what_z3_gave_up_on_with_little_effort_is_tried_again_with_more():
    source = "(declare-const x Real) (declare-const y Real) (assert (< (+ (* x x x x) (* y y) 9) (* x y)))"
    for effort in (1, 10**7):
        with smt.without_clock(effort):
            assert smt.unsatisfiable(source, 1) == (effort > 1)


def changed_calls(file, count):
    """Copies with one call changed: its rule, an argument, or the order or number of its arguments."""
    rows, chance = file["rows"], random.Random(0)
    calls = [number for number, row in enumerate(rows) if row[0] == "call"]
    while count:
        number = chance.choice(calls)
        row, place = list(rows[number]), chance.randrange(2, len(rows[number]))
        alike = [other for other in range(number) if rows[other][0] == rows[row[place]][0]]
        match chance.randrange(6):
            case 0:
                row[1] = chance.choice(sorted(kernel.RULES))
            case 1:
                row.append(row.pop(place))
            case 2:
                del row[place]
            case _:
                row[place] = chance.choice(alike)
        if row != rows[number]:
            count -= 1
            yield file | {"rows": [*rows[:number], row, *rows[number + 1 :]]}


def test_changing_any_call_is_noticed(stored):
    honest, spoiled = established_by(sealed(stored)), 0
    for file in changed_calls(stored, 60):
        with pytest.raises(Malformed):
            established_by(json.dumps(file).encode())
        # With a new checksum it is the kernel that judges. A change may then leave another proof of the same thing.
        found = established_by(sealed(file))
        assert all(a == b or a.verdict == "unknown" and a.exit_status == 1 for a, b in zip(found, honest, strict=True))
        spoiled += found != honest
    assert spoiled > 45


def test_changing_a_term_throughout_never_proves_a_falsehood(tmp_path):
    def script(d):
        d.given("x > 1")
        return d.calc("(x + 2)**2 - 3*x").eq("x**2 + x + 4").gt("5")

    file, verdicts = of_script(tmp_path, script), []
    swaps = {"add": "mul", "mul": "add", ">": "<", "==": "!=", "pow": "div"}
    for number, (kind, label, *parts) in enumerate(file["rows"]):
        for other in ["number 0", "number 7"] if label.startswith("number ") else [swaps.get(label, label)]:
            if kind == "term" and other != label:
                rows = [*file["rows"][:number], [kind, other, *parts], *file["rows"][number + 1 :]]
                verdicts.append((found := established_by(sealed(file | {"rows": rows}))[0]).verdict)
                claim = make("implies", parse(found.given[0]), parse(found.statement))
                points = [{"x": lift(Fraction(k, 3))} for k in range(-9, 30, 2)]
                assert found.verdict != "proved" or agreement(claim, points, 5).disagreement is None
    assert {"proved", "unknown"} == set(verdicts)


@pytest.mark.parametrize(
    "parts",
    [
        {"statement": parse("Integral(x*r*exp(-r*x), (x, 0, oo)) == r")},
        {"given": []},
        {"given": [parse("r > 0"), parse("r < 0")]},
        {"example": {"r": lift(-1)}},
        {"example": None},
        {"proofs": []},
        {"definitions": [(make("call", variable("x"), name="f"), parse("exp(-x)"))]},
    ],
    ids=lambda parts: next(iter(parts)),
)
def test_nothing_in_the_file_is_believed(stored, parts):
    found = with_parts(stored, **parts)
    assert (found.verdict, found.formula, found.exit_status) == ("unknown", None, 1)


def test_a_formula_is_not_believed(stored):
    found = with_parts(stored, formula=variable("r"))
    assert (found.verdict, found.formula, found.exit_status) == ("proved", None, 1)


def test_a_witness_is_not_believed(stored):
    file = stored | {"results": stored["results"][1:]}
    assert with_parts(file).verdict == "refuted"
    assert with_parts(file, witness={"r": lift(1)}).verdict == "unknown"
    assert with_parts(file, given=[parse("r > 2")]).verdict == "unknown"


def test_a_family_is_not_believed(tmp_path):
    file = written(tmp_path, derive("gamma-poisson")["posterior"])
    (family, parameters), *support = part(file, "family")
    assert with_parts(file).family.startswith("Gamma(shape=")
    swapped = {"shape": parameters["rate"], "rate": parameters["shape"]}
    assert with_parts(file, family=((family, swapped), *support)).family is None
    given, example = [*part(file, "given"), make("<", support[0], 1000)], part(file, "example")
    proofs = [*part(file, "proofs"), kernel.evaluate(meets(given, example))]
    on_a_part = with_parts(file, given=given, proofs=proofs)
    assert (on_a_part.verdict, on_a_part.family) == ("proved", None)


def meets(given, example):
    return witnesses.meets([piece for hypothesis in given for piece in conjuncts(hypothesis)], example)


def test_a_citation_comes_from_the_proof(tmp_path):
    (found,) = established_by(sealed(written(tmp_path, *verify("rb.density-limit"))))
    assert found.cited == ["Lebesgue differentiation"]


def supposing(hypothesis, claim):
    return lambda d: (d.given(hypothesis), d.have(claim))[1]


@pytest.mark.parametrize(
    ("script", "declare", "verdict", "status"),
    [
        (supposing("x**5 + x == 1", "x > 0"), result, "proved", 0),
        (supposing("x**2 < 0", "x > 0"), result, "vacuous", 1),
        (supposing("x > 0", "x > 1"), result, "refuted", 1),
        (lambda d: d.have("forall(y, y > 0, y > 1)"), result, "refuted", 1),
        (lambda d: d.have("log(e) == 2"), result, "refuted", 1),
        (lambda d: d.refute("x/x == 1", x=0), erratum, "undefined", 1),
        (lambda d: d.refute("Integral(x**a, (x, 0, 1)) == 1/(a + 1)", a=-2), erratum, "refuted", 0),
        (lambda d: 1 / 0, result, "unknown", 3),
    ],
)
def test_each_verdict_is_established_again(tmp_path, script, declare, verdict, status):
    (found,) = established_by(sealed(of_script(tmp_path, script, declare)))
    assert (found.claimed, found.verdict, found.exit_status) == (verdict, verdict, status)


@pytest.mark.parametrize(
    "subject",
    [variable("pi"), variable("1 + 1"), make("call", 1, name="exp"), make("call", 1, name="g"), Term("pi", name="x")],
    ids=repr,
)
def test_a_name_cannot_pass_for_something_else(stored, subject):
    with pytest.raises(Malformed):
        with_parts(stored, statement=make("==", subject, 3))


def test_a_name_that_is_defined_twice_is_refused(stored):
    definitions = [
        (variable("k"), parse("2")),
        (variable("m"), parse("k + 1")),
        (make("call", variable("x"), name="k"), parse("x")),
    ]
    with pytest.raises(Malformed, match="defined twice"):
        with_parts(stored, definitions=definitions)


@pytest.mark.parametrize("op", ["not", "defined"])
def test_a_statement_that_would_be_printed_with_another_meaning_is_refused(stored, op):
    with pytest.raises(Malformed, match="cannot show its meaning"):
        with_parts(stored, statement=make(op, make("when", parse("1 > 0"), parse("1/0 > 0"))))


def test_a_statement_with_two_readings_is_refused(stored):
    with pytest.raises(Malformed, match="holds it fixed"):
        with_parts(stored, given=[parse("y == x**2")], statement=parse("Derivative(y, x) == 0"))


def test_text_from_the_file_stays_text(stored, tmp_path):
    entry = stored["results"][0] | {"id": "a\x1b[2J\nproved    b\u2028c"}
    (tmp_path / "p.json").write_bytes(sealed(stored | {"results": [entry]}))
    lines = run("recheck", tmp_path / "p.json").stdout.splitlines()
    assert "\x1b" not in lines[0] and lines[1].split() == ["given", "r", ">", "0"]


def tower(op, width, height):
    return [["term", "variable x"], *(["term", op, *[below] * width] for below in range(height))]


DAMAGE = {
    "not JSON": lambda file: sealed(file)[:-40],
    "nested too deeply": lambda _: b"[" * 200_000,
    "not written by": lambda _: b"[]",
    "version 2": lambda file: sealed(file | {"version": 2}),
    "no results": lambda file: sealed(file | {"results": []}),
    "lacks its id": lambda file: sealed(file | {"results": [7]}),
    "no row for": lambda file: sealed(file | {"rows": []}),
    "not an earlier row": lambda file: sealed(file | {"rows": [["list", "", 0]]}),
    "500 deep": lambda file: sealed(file | {"rows": tower("neg", 1, 5000)}),
    "too large": lambda file: sealed(file | {"rows": tower("add", 2, 100)}),
    "well-formed": lambda file: sealed(file | {"rows": [["term", "number 1e999999999"]]}),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_file(stored, message):
    with pytest.raises(Malformed, match=message):
        established_by(DAMAGE[message](stored))


def test_any_row_in_any_part_gives_an_answer_or_a_message(stored):
    chance, outcomes = random.Random(1), set()
    for _ in range(40):
        entry = deepcopy(chance.choice(stored["results"]))
        entry["parts"][chance.choice(sorted(entry["parts"]))] = chance.randrange(len(stored["rows"]))
        try:
            outcomes.add(established_by(sealed(stored | {"results": [entry]}))[0].verdict)
        except Malformed:
            outcomes.add("malformed")
    assert "malformed" in outcomes


def test_a_damaged_file_gets_one_message(tmp_path):
    (tmp_path / "p.json").write_bytes(b"\xff\xfe\x00")
    assert_refused(run("recheck", tmp_path / "p.json"), "cannot be read as proofs")


def test_a_file_that_is_too_large(monkeypatch):
    monkeypatch.setattr(proof_files, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        recheck(STORED)


def test_a_call_that_never_ends_is_stopped(stored, tmp_path):
    table = Table()
    table.add(Call("subdivide", (parse("exp(x) - exp(x) < 1/10**12"), {"x": (0, 1)}, 10**15)))
    (tmp_path / "p.json").write_bytes(sealed(stored | {"rows": table.rows}))
    with pytest.raises(InputError, match="the time ran out"):
        recheck(tmp_path / "p.json", timeout=0.3)


def test_a_long_proof_needs_no_recursion():
    theorem, table = kernel.assume(TRUE), Table()
    for _ in range(5000):
        theorem = kernel.cut(theorem, theorem)
    table.add(theorem.call)
    assert len(table.rows) == 5002 and Replay().values(list(map(list, table.rows)))[-1].conclusion is TRUE
