"""Models by their sampling laws: from the data to the analysis."""

import json
import tomllib
from decimal import Decimal
from fractions import Fraction

import pytest
from conftest import assert_close, assert_refused, flat, mp, rows, run

from symevidence import InputError, Model, compare, derive, evaluate, formula, load_model, plot
from symevidence.evidence.engine import likelihood_result
from symevidence.numeric.cases import case_of
from symevidence.numeric.observations import Source

STUDIES = {row["id"]: row for row in rows("studies.jsonl") if row["kind"] == "model"}
FRESH = {row["id"]: row for row in rows("studies-fresh.jsonl")}
SLEEP = STUDIES["normal-mean"]["data"]["x"]
NORMAL, GAMMA, BETA = "Normal(mean=0, sd=3)", "Gamma(shape=2, rate=1)", "Beta(a=2, b=2)"
TWO = Model(sample={"x": "Poisson(rate=r)", "y": "Poisson(rate=r*z[i])"}, prior={"r": GAMMA}, interest="r")


def model_of(row):
    return Model(**tomllib.loads(row["toml"], parse_float=Decimal))


def confirmed(row):
    result = evaluate(model_of(row), dict([row["at"].split("=")]), data=row["data"])
    for name in ("rb", "strength", "plausible_region", "plausible_content"):
        assert_close(result.text(name), row[name], 6.5)
    return result


@pytest.mark.parametrize(
    "row",
    [
        *(row for id, row in STUDIES.items() if id != "effect-size"),  # the next test has that
        *(FRESH[f"fresh-{id}"] for id in ("a-11", "b-05", "b-11", "b-16")),
    ],
    ids=lambda row: row["id"],
)
def test_a_study_to_7_digits(row):
    confirmed(row)


def test_the_effect_size_model_gives_the_jzs_bayes_factor():
    model, mean = model_of(STUDIES["effect-size"]), Fraction(158, 100)
    t = f"{mean}/sqrt({sum((Fraction(str(x)) - mean) ** 2 for x in SLEEP)}/90)"
    jzs = formula("jzs-t.two-sided")(t=t, n=10, scale="0.707")
    null = Model(sample={"x": "Normal(mean=0, precision=t)"}, prior={"t": "Improper(1/t, lower=0)"})
    assert_close([1 / confirmed(STUDIES["effect-size"]).rb, compare(model, null, data=SLEEP).bf], [jzs, jzs], 8)


@pytest.mark.parametrize(
    ("model", "values", "ways"),
    [
        (
            "normal-gamma",
            {"n": 10, "xbar": 1, "ss": 14, "mu0": 0, "tau0": 2, "alpha0": 2, "beta0": 2},
            [("t", "1/4", lambda t: t), ("sd", 2, lambda sd: sd**-2), ("u = log(t)", "-log(4)", mp.exp)],
        ),
        (
            "two-proportions",
            {"n_x": 9, "sum_x": 2, "n_y": 7, "sum_y": 5, "alpha0": 1, "beta0": 2},
            [("log_odds_ratio", "log(2)", mp.exp), ("r = (p/(1 - p))/(q/(1 - q))", "1/2", lambda r: 1 / r)],
        ),
    ],
    ids=["closed", "estimated"],
)
def test_a_one_to_one_change_leaves_the_evidence_alone(model, values, ways):
    def seen(interest, value, back):
        result = evaluate(model, values | {interest.split()[0]: value}, interest=interest)
        places = [sorted(back(mp.mpf(x)) for x in flat(part)) for part in (result.plausible_region, result.estimates)]
        return [result.rb, result.strength, result.plausible_content, *places]

    first, *others = (seen(*way) for way in ways)
    for other in others:
        assert_close(other, first, 7)


@pytest.mark.parametrize(
    ("law", "statistics"),
    [
        ("Normal(mean=m + b*z_i, sd=a)", "mean_x mean_z ss_x sp_x_z ss_z"),
        ("Binomial(n=k[i], p=p)", "sum_x sum_k h_x"),
        ("Gamma(shape=a, scale=p)", "sum_x sum_log_x"),
        ("Uniform(lower=m - 1, upper=m + a)", "min_x max_x"),
        ("Cauchy(location=m, scale=a)", ""),
    ],
)
def test_the_likelihood_is_proved_from_the_densities(law, statistics):
    priors = {
        name: text
        for name, text in {"m": NORMAL, "b": NORMAL, "a": GAMMA, "p": BETA}.items()
        if name in read_names(law)
    }
    model = Model(sample={"x": law}, prior=priors, interest=next(iter(priors)))
    assert {statistic.name for statistic in model.statistics} == {"n_x", *statistics.split()}
    assert likelihood_result(model).checked()[0].verdict == "proved"


def read_names(law):
    return "".join(c if c.isalnum() else " " for c in law.replace("p=", "").replace("a=", "")).split()


def test_a_wrong_likelihood_is_not_proved():
    model = Model(sample={"x": "Exponential(rate=r)"}, prior={"r": GAMMA}, interest="r")
    model.likelihood = model.likelihood * 2
    model.reductions = [model.reductions[0]._replace(likelihood=model.likelihood)]
    with pytest.raises(InputError, match="likelihood could not be proved"):
        evaluate(model, r=1, data=[1, 2])


def test_a_change_of_variables_gives_the_closed_form():
    reports = derive(Model(sample={"x": "Exponential(rate=r)"}, prior={"r": GAMMA}, interest="m = 1/r"))
    assert list(reports)[:2] == ["likelihood", "change"] and {r.verdict for r in reports.values()} == {"proved"}
    assert reports["posterior"].family[0] == "InverseGamma"
    assert_close(formula(reports["posterior"])(30, n_x=3, sum_x=4, m=2), 5**5 * mp.exp(-2.5) / (2**6 * mp.gamma(5)))


def test_the_bayes_factor_keeps_a_tied_nuisance_at_its_marginal_prior():
    priors = {"v": "InverseGamma(shape=3, scale=4)", "m": "Normal(mean=0, variance=v)"}
    result = evaluate(
        Model(sample={"x": "Normal(mean=m, variance=v)"}, prior=priors, interest="s = sqrt(v)"), s=2, data=[1]
    )

    def student(x, scale):
        return mp.gamma(3.5) / (mp.gamma(3) * mp.sqrt(6 * mp.pi) * scale) * (1 + (x / scale) ** 2 / 6) ** -3.5

    sharp = mp.quad(lambda m: mp.npdf(1, m, 2) * student(m, mp.sqrt(mp.mpf(4) / 3)), [-40, -5, 0, 5, 40])
    assert_close(
        [result.bf, result.rb], [x / student(1, mp.sqrt(mp.mpf(8) / 3)) for x in (sharp, mp.npdf(1, 0, mp.sqrt(8)))], 7
    )


def test_a_difference_of_proportions_has_a_bayes_factor_only_at_0():
    values = {"n_x": 2, "sum_x": 0, "n_y": 2, "sum_y": 2, "alpha0": 1, "beta0": 1}
    at_0, away = (
        evaluate("two-proportions", values, interest="difference", difference=d, content=0.5) for d in (0, 0.5)
    )
    assert_close([at_0.bf, away.rb], [0.3, 18 * mp.quad(lambda p: ((1 - p) * (p + 0.5)) ** 2, [0, 0.5])], 8)
    assert away.bf is None and away.is_complete and "no sharp-prior BF" in away.notes[0]
    ((low, high),) = away.gamma_region
    content = mp.quad(lambda d: 9 * mp.quad(lambda p: ((1 - p) * (p + d)) ** 2, [0, 1 - d]), [low, high])
    assert_close(content, 0.5, 6)


def test_there_is_no_bayes_factor_where_the_law_would_not_exist():
    priors = {"a": GAMMA, "b": "Uniform(lower=0, upper=a)"}
    result = evaluate(Model(sample={"x": "Bernoulli(p=b/a)"}, prior=priors, interest="a"), a=1, n_x=6, sum_x=4)
    assert (result.rb, result.bf) == (1, None)


def test_a_part_of_a_mixture_holds_the_end_of_its_support():
    mixed, known = (
        Model(sample={"x": law})
        for law in ("Exponential(rate=2)/2 + Normal(mean=0, sd=1)/2", "Laplace(location=0, scale=1)")
    )
    assert_close(compare(mixed, known, data=[0]).bf, 2 + mp.npdf(0), 14)


def test_peaks_of_rb_count_where_the_posterior_has_no_mass():
    data = [centre + step / 100 for centre, count in ((0, 10), (300, 15), (420, 19)) for step in range(count)]
    model = Model(sample={"x": "Cauchy(location=m, scale=1)"}, prior={"m": "Normal(mean=0, sd=10)"}, interest="m")
    result = evaluate(model, m=0, data=data)
    peak = mp.findroot(lambda m: sum((x - m) / (1 + (x - m) ** 2) for x in data), 420.05)
    assert_close(result.estimates, [peak], 7)


def test_a_hierarchy_says_why_its_bayes_factor_is_1():
    model = Model(sample={"x": "Normal(mean=a, sd=1)"}, prior={"m": NORMAL, "a": "Normal(mean=m, sd=2)"}, interest="m")
    result = evaluate(model, m=1, data=[2])
    assert result.bf == 1 and "does not mention m" in result.notes[0]
    assert result.family == "Normal"
    assert_close(
        [result.rb, *result.parameters.values()],
        [mp.npdf(2, 1, mp.sqrt(5)) / mp.npdf(2, 0, mp.sqrt(14)), "9/7", "45/14"],
    )


def test_an_interval_as_the_hypothesis():
    result = evaluate("location-normal", n=1, xbar=1, sigma=1, mu0=0, tau0=1, mu="0:1")
    before, after = mp.ncdf(1) - 0.5, 2 * mp.ncdf(mp.sqrt(0.5)) - 1
    assert_close([result.rb, result.bf], [after / before, after * (1 - before) / (before * (1 - after))], 14)
    counts = {"n_x": 1, "sum_x": 0, "n_y": 1, "sum_y": 1, "alpha0": 1, "beta0": 1}
    result = evaluate("two-proportions", counts, log_odds_ratio=(0, None))
    assert_close([result.prior_probability, result.posterior_probability, result.bf], [0.5, "5/6", 5], 7)
    assert len(plot(result).axes[1].lines[0].get_ydata()) > 50
    for interval, words in (("2:1", "upwards"), ("2:3", "no value"), ("0:", "every value")):
        with pytest.raises(InputError, match=words):
            evaluate("beta-binomial", n=2, successes=1, alpha0=1, beta0=1, theta=interval)


def test_two_models_are_compared_with_all_their_constants():
    counts, waits = (
        Model(sample={"x": law}, prior=prior, name=law[0])
        for law, prior in (("Poisson(rate=r)", {"r": GAMMA}), ("Geometric(p=p)", {"p": BETA}))
    )
    found = compare(counts, waits, data=[0, 3, 2])
    marginals = [mp.gamma(7) / 4**7 / 12, mp.beta(5, 7) / mp.beta(2, 2)]
    assert_close([found.bf, found.log_marginals], [marginals[0] / marginals[1], list(map(mp.log, marginals))], 14)
    assert found.favours == "P"
    flat_prior = Model(sample={"x": "Poisson(rate=r)"}, prior={"r": "Improper(1, lower=0)"})
    for other, words in (
        (flat_prior, "arbitrary"),
        (Model(sample={"x": "Exponential(rate=1)"}), "a density and the other a probability"),
        (TWO, "same samples"),
        ("gamma-poisson", "leave out constants"),
    ):
        with pytest.raises(InputError, match=words):
            compare(counts, other, data=[0, 3, 2])


@pytest.mark.parametrize(
    ("law", "priors", "interest", "data", "words"),
    [
        ("Normal(mean=m, precision=t)", {"t": "Improper(1/t, lower=0)", "m": NORMAL}, "m", [2, 2], "is improper"),
        ("Bernoulli(p=expit(a + m))", {"a": "Improper(1)", "m": NORMAL}, "m", [1, 1], "may be improper"),
        ("Normal(mean=m, sd=1)", {"m": "Improper(1)"}, "m", [1], "needs a proper prior"),
        (
            "Normal(mean=m, precision=t)",
            {"t": "Improper(1/t, lower=0)", "m": "Normal(mean=0, sd=t)"},
            "m",
            [1],
            "rests on an",
        ),
        ("Normal(mean=m, sd=s)", {"m": NORMAL, "s": NORMAL}, "m", [1], "needs s > 0"),
        ("Normal(mean=m, sd=sigam)", {"m": NORMAL, "sigma": GAMMA}, "m", [1], "Did you mean 'sigam'"),
        ("Normal(mean=a*z, sd=1)", {"a": NORMAL}, "m = 2*a", [1], r"z\[i\]"),
        ("Normal(mean=a + z[i - 1], sd=1)", {"a": NORMAL}, "a", [1], "own row"),
        ("Poisson(rate=exp(m*i))", {"m": NORMAL}, "m", [1], "only as an index"),
        ("Normal(mean=k*a, sd=1)", {"k": "Bernoulli(p=1/2)", "a": NORMAL}, "m = a/k", [1], "one to one"),
        ("Normal(mean=b, sd=1)", {"m": GAMMA, "b": "Improper(1, lower=0, upper=m)"}, "m", [1], "may not depend"),
        ("Normal(mean=m, sd=1)", {"m": NORMAL}, "m", {"x": {0: 5, 1: 7}}, "not dict"),
        ("Normal(mean=a, sd=1)", {"a": NORMAL}, "m = a**2", [1], "one to one"),
        ("Normal(mean=a, sd=1)", {"a": NORMAL}, "2*a", [1], "give it a name"),
        ("Uniform(lower=0, upper=m)", {"m": "Uniform(lower=0, upper=2)"}, "m", [3], "cannot occur under"),
        ("Gamma(shape=2, rate=m)", {"m": GAMMA}, "m", [1, 0], "index 1: x = 0 cannot occur"),
    ],
)
def test_a_model_that_has_no_answer_is_refused(law, priors, interest, data, words):
    with pytest.raises(InputError, match=words):
        evaluate(Model(sample={"x": law}, prior=priors, interest=interest), m=1, data=data)


def read(tmp_path, text, **options):
    (path := tmp_path / "data.csv").write_text(text, encoding="utf-8")
    source = Source(path, **{key: value for key, value in options.items() if key in Source._fields})
    inputs = case_of(TWO, {"r": 1} | {name: options[name] for name in "xyz" if name in options}, source, 15).inputs
    return [inputs[name] for name in ("n_x", "sum_x", "n_y", "sum_y", "sum_z")]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("x,y,z\n1,0,0.5\n2,4,2\n5,,\n", {}),
        ("Counts\n\nZ;Y;X\n0,5;0;1\n2;4;2\n;;5\n\n", {}),
        ("x,y,z\n1,0,0.5\nNA,7,\n2,4,2\n,,\n5,,\n", {"drop_missing": True}),
        ("a,b,years\n1,0,0.5\n2,4,2\n5,,\n", {"x": "a", "y": "b", "z": "years"}),
        ("k,g,z\n0,10,0.5\n1,2,\n2,2.0,\n4,10,2\n5,2,\n", {"column": "k", "group": "g"}),
        ("k;g;z\n0;10 mg;0,5\n1;5 mg;\n2;5 mg;\n4;10 mg;2\n5;5 mg;\n", {"column": "k", "group": "g"}),
        ("k,g,z\n0,Y,0.5\n1,x,\n2,x,\n4,Y,2\n5,x,\n", {"column": "k", "group": "g"}),
        ("k,g,z\n0,a,0.5\n1,c,\n9,b,1\n2,c,\n4,a,2\n5,c,\n", {"column": "k", "group": "g", "x": "c", "y": "a"}),
    ],
)
def test_samples_come_from_columns_or_groups(tmp_path, text, options):
    assert read(tmp_path, text, **options) == [3, 8, 2, 4, 2.5]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("x,y,z\n1,0,1\n2,-1,1\n", {}, "row 3: y = -1 cannot occur"),
        ("x,y,z\n1,0,1\n2,1,0\n", {}, "row 3: z = 0 cannot occur"),
        ("x,y,z\n1,,1\n2,1,1\n", {}, "row 2: the value in column 'y' is missing"),
        ("x,y,z\n1,1,1\n2,1,\n", {}, "row 3: the value in column 'z' is missing"),
        ("x,y,years\n1,0,1\n", {"z": "yaers"}, "Did you mean 'years'"),
        ("k,g,z\n0,a,1\n1,b,1\n2,c,1\n", {"column": "k", "group": "g"}, "x=a y=b"),
        ("k,g,z\n0,a,1\n1,A,1\n", {"column": "k", "group": "g"}, "letter case"),
        ("k,g,z\n0,a,1\n1,,1\n1,b,1\n", {"column": "k", "group": "g"}, "row 3: the value in column 'g' is missing"),
        ("k,g,z\n0,a,1\n1,b,1\n", {"group": "g"}, "--column"),
        ("k,g,z\n0,x,1\n1,y,1\n2,xx,1\n", {"column": "k", "group": "g"}, "Say which is which"),
        ("k,g,z\n0,Y,1\n1,Z,1\n", {"column": "k", "group": "g"}, "Say which is which"),
        ("x,y,z\n1,0,1\n", {"x": "y"}, "would serve twice"),
        ("x,y,z\nyes,0,1\nno,1,1\n", {}, "holds words"),
        ("x,y,z\n4,0,1\n5,1,1\n6,1,1\n15,2,3\n", {}, "row 5: 15 is the sum"),
    ],
)
def test_bad_data_are_refused_with_their_row(tmp_path, text, options, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, text, **options)


def test_the_commands(tmp_path):
    data = STUDIES["two-means"]["data"]
    (tmp_path / "sleep.csv").write_text(
        "extra,drug\n" + "".join(f"{v},{g}\n" for g in (2, 1) for v in data["xy"[g - 1]])
    )
    prior = "mu0=0 tau0=3 delta0=0 tau1=1 alpha0=2 beta0=4 delta=1 --data sleep.csv --column extra --group drug --json"
    answer = json.loads(run("eval", "two-means", *prior.split(), cwd=tmp_path).stdout)
    assert_close([answer["rb"], answer["posterior"]["parameters"]["df"]], [STUDIES["two-means"]["rb"], 24], 8)
    assert list(answer["conflict"]) == ["t", "delta", "mu"]
    assert_refused(run("compare", "two-means", "two-rates", "--data", "sleep.csv", cwd=tmp_path), "cannot be compared")


def test_progress_is_told():
    evaluate(load_model("gamma-poisson"), n=1, total=1, alpha0=1, beta0=1, rate=1, progress=(stages := []).append)
    assert stages[0] == "deriving the model" and "conflict" in stages[-1]
