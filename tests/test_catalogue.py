from fractions import Fraction

import pytest
import sympy
from conftest import ROOT, assert_close, mp, rows

from symevidence import derive, formula, gallery, recheck, write_proofs

pytestmark = pytest.mark.xdist_group("catalogue")
ERRATA = {
    "distance.same-minimiser",
    "pooling.commutes",
    "projection.commutes",
    "rb.any-transform",
    "rb.region-necessity",
}
IDS = {
    "odds": "bayes-theorem bayes-action known-cost geometric-mean worst-regret probability power-mean",
    "benford": "power-law density",
    "regret": "expected literal-limit catch-all",
    "bayes-factor": "geometric-mean special-cases",
    "distance": "metric caution-free bounds same-minimiser",
    "pooling": "bernoulli commutes commutes-two-states commutes-density-ratio logarithmic",
    "projection": "commutes",
    "entropy": "minimax-mixture minimax-order maximum-order",
    "rb": "principle symmetry complement bounds product partition subset town-example density-limit invariance"
    " any-transform increasing-transform likelihood savage-dickey region-content region-necessity strength-depends",
    "bf": "principle from-rb limit sharp-prior",
    "location-normal": "prior marginal posterior rb bf level-set conflict centre half-width bias-against bias-in-favour"
    " worst-delta",
    "normal-gamma": "likelihood prior prior-law summaries marginal posterior rb bf rb-vs-bf conditional-prior"
    " information lindley stationary-points",
}


def at(report, **values):
    function = formula(report)
    return function(30, **{name: values[name] for name in function.names})


def test_every_statement_has_its_verdict(catalogue):
    ids = [f"{prefix}.{name}" for prefix, names in IDS.items() for name in names.split()]
    assert len(ids) == 73
    assert {id: r.verdict for id, r in catalogue.items()} == {id: "refuted" if id in ERRATA else "proved" for id in ids}
    assert all(report.is_as_declared for report in catalogue.values())


def test_a_file_of_its_proofs_establishes_every_result(catalogue, tmp_path):
    write_proofs(catalogue.values(), tmp_path / "proofs.json")
    keys = ("id", "verdict", "given", "statement", "formula", "witness", "cited")
    for found, report in zip(recheck(tmp_path / "proofs.json"), catalogue.values(), strict=True):
        assert [found.to_json()[key] for key in keys] == [report.to_json()[key] for key in keys]


def test_mpmath_checked_every_step_but_multiple_integrals_and_events_whose_ends_it_cannot_find(catalogue):
    inside = "P(rb(Xbar) >= 1) == Phi((h - D)/s) - Phi(-(h + D)/s)"
    outside = "P(rb(Xbar) <= 1) == Phi((D - h)/s) + Phi(-(h + D)/s)"
    assert [
        repr(step.statement.shown) for report in catalogue.values() for step in report.steps if not step.points
    ] == [
        f"{inside} and {outside}",
        outside,
        f"{inside} and {outside}",
        inside,
        "mu ~ StudentT(df=2*alpha0, location=mu0, scale=tau0*sqrt(beta0/alpha0))",
        "Xbar ~ Normal(mean=mu, variance=1/(n*t))",
        "t*SS ~ ChiSquared(df=n - 1)",
    ]


def test_only_two_results_cite_a_theorem(catalogue):
    cited = {id: report.cited for id, report in catalogue.items() if report.cited}
    assert cited == dict.fromkeys(("rb.density-limit", "bf.limit"), ["Lebesgue differentiation"])


def test_each_erratum_has_a_witness_and_a_proved_repair(catalogue):
    for id in ERRATA:
        assert catalogue[id].witness and catalogue[id].remark
        assert {str(catalogue[repair].verdict) for repair in catalogue[id].repairs} == {"proved"}


def test_dependencies_are_inferred(catalogue):
    assert catalogue["regret.catch-all"].depends_on == ["benford.density", "regret.expected"]
    assert all("normal-gamma.likelihood" in catalogue[f"normal-gamma.{name}"].depends_on for name in ("marginal", "rb"))


@pytest.mark.parametrize(
    "row", [row for row in rows("evidence.jsonl") if row["model"] == "normal-gamma"], ids=lambda row: row["id"]
)
def test_normal_gamma_formulas(catalogue, row):
    values = {"mu": row["inputs"]["mu0"]} | row["inputs"]
    for name in ("marginal", "rb", "bf"):
        assert_close(at(catalogue[f"normal-gamma.{name}"], **values), row["expected"][name])
    densities = [mp.mpf(at(catalogue[f"normal-gamma.{name}"], **values)) for name in ("posterior", "prior")]
    assert_close(densities[0] / densities[1], row["expected"]["rb"])


@pytest.mark.parametrize(
    "inputs",
    [
        {"n": 5, "xbar": "0.3", "sigma": 1, "mu0": 1, "tau0": 1, "mu": 0},
        {"n": 10, "xbar": 3, "sigma": 2, "mu0": 0, "tau0": "1.5", "mu": "0.7"},
    ],
)
def test_location_normal_formulas_agree_with_quadrature(catalogue, inputs):
    def found(name, **more):
        return mp.mpf(at(catalogue[f"location-normal.{name}"], **inputs | more))

    def likelihood(x, mean):
        return mp.npdf(x, mean, sigma / mp.sqrt(n))

    def marginal(x):
        return mp.npdf(x, mu0, mp.sqrt(tau0**2 + sigma**2 / n))

    def favoured(truth):
        return mp.quad(lambda x: likelihood(x, truth), [low, high])

    with mp.workdps(20):
        n, xbar, sigma, mu0, tau0, mu = map(mp.mpf, inputs.values())
        rb, prior = likelihood(xbar, mu) / marginal(xbar), mp.npdf(mu, mu0, tau0)
        low, high = (mp.findroot(lambda x: mp.log(likelihood(x, mu) / marginal(x)), mu + step) for step in (-2, 2))
        expected = {
            "prior": prior,
            "marginal": mp.quad(lambda t: likelihood(xbar, t) * mp.npdf(t, mu0, tau0), [-mp.inf, xbar, mp.inf]),
            "posterior": rb * prior,
            "rb": rb,
            "bf": rb,
            "conflict": 1 - 2 * abs(mp.quad(marginal, [mu0, xbar])),
            "centre": (low + high) / 2,
            "half-width": (high - low) / 2,
            "bias-against": 1 - favoured(mu),
            "worst-delta": (low + high) / 2 - mu,
        }
        assert_close(list(map(found, expected)), list(expected.values()), 15)
        for delta in ("-0.5", "0.5", "4"):
            assert_close(found("bias-in-favour", delta=delta), favoured(mu + mp.mpf(delta)), 15)


def test_location_normal_biases_and_conflict_at_known_values(catalogue):
    design = {"n": 5, "sigma": 1, "mu0": 1, "tau0": 1, "mu": 0}
    assert_close(at(catalogue["location-normal.bias-against"], **design), "0.0946913076", 9)
    assert_close(at(catalogue["location-normal.bias-in-favour"], **design, delta="-0.5"), "0.870686417", 9)
    assert_close(at(catalogue["location-normal.conflict"], n=10, xbar=3, sigma=2, mu0=0, tau0=1), "0.0112298867", 8)


def test_location_normal_results_can_stand_for_those_of_the_model(catalogue):
    values = {"n": 7, "xbar": "1.3", "sigma": 2, "mu0": -1, "tau0": "0.6", "mu": "0.4"}
    for kind, derived in derive("location-normal").items():
        own = catalogue[f"location-normal.{kind}"]
        assert set(formula(own).names) == set(formula(derived).names)
        assert kind == "prior" or own.to_json()["given"] == derived.to_json()["given"]
        assert_close(at(own, **values), at(derived, **values))


@pytest.mark.parametrize("row", [row for row in rows("regret.jsonl") if row["id"] <= 12], ids=lambda row: row["id"])
def test_regret_formulas(catalogue, row):
    inputs, expected = row["inputs"], row["expected"]
    if row["kind"] == "catch_all_regret_rescaled":
        assert_close(at(catalogue["regret.catch-all"], **inputs), expected["value"])
    elif row["kind"] == "expected_regret_normalised":
        # Odds beyond the range of the cost ratio act like its end, which the formula approaches from inside.
        end = 1 / Fraction(inputs["epsilon"]) - Fraction(1, 10**40)
        omega = end if inputs["omega"] == "inf" else min(Fraction(inputs["omega"]), end)
        assert_close(at(catalogue["regret.expected"], **inputs | {"omega": omega}), expected["value"])
    else:
        values = list(map(Fraction, inputs.get("odds") or inputs["bayes_factors"]))
        id = "odds.geometric-mean" if "odds" in inputs else "bayes-factor.geometric-mean"
        found = [
            at(catalogue[i], lower=min(values), upper=max(values), kappa=inputs["kappa"])
            for i in (id, "odds.worst-regret")
        ]
        assert_close(found, list(expected.values()))


def test_a_formula_comes_back_as_sympy(catalogue):
    lower, upper, kappa, alpha = sympy.symbols("lower upper kappa alpha")
    assert catalogue["odds.power-mean"].formula.subs({lower: 1, upper: 7, kappa: 2, alpha: 0}) == 3
    assert_close(
        str(catalogue["odds.probability"].formula.subs({lower: "1/5", upper: "1/2", kappa: 1}).n(30)), mp.mpf(1) / 3
    )


def test_the_gallery_is_not_stale(catalogue):
    assert (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8") == gallery(list(catalogue.values())), (
        "run: make gallery"
    )
