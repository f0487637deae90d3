"""Print the figures of docs/figures.md. Name sections to run only those: python benchmarks/run.py claims check."""

import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections import Counter
from fractions import Fraction
from functools import partial
from itertools import zip_longest
from pathlib import Path

import mpmath
import plain_sympy

import symevidence as se
from symevidence import workers
from symevidence.codegen.forms import in_native_terms
from symevidence.codegen.writing import Writer
from symevidence.syntax.parser import parse

DATA = Path(__file__).parent.parent / "tests" / "data"
HEADLINE = (
    "benford regret.expected regret.catch-all odds.geometric-mean bayes-factor.geometric-mean"
    " normal-gamma.prior normal-gamma.marginal normal-gamma.posterior normal-gamma.rb normal-gamma.bf"
).split()
MODEL = """
likelihood = "t**(n/2) * exp(-t*(ss + n*(xbar - mu)**2)/2)"
interest = "mu"
given = ["n > 0", "ss >= 0", "tau0 > 0", "alpha0 > 0", "beta0 > 0"]
prior = { t = "Gamma(shape=alpha0, rate=beta0)", mu = "Normal(mean=mu0, variance=tau0**2/t)" }
"""
# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cold(*arguments, cache=None):
    """A new process: its seconds, the megabytes of the largest process under it, and its output."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"SYMEVIDENCE_CACHE": str(cache or empty)}
        line = [sys.executable, "-c", METER, *map(str, arguments)]
        done = subprocess.run(line, capture_output=True, text=True, env=environment)
    taken, kilobytes = map(float, done.stderr.split()[-2:])
    return taken, kilobytes / 1024, done.stdout


def command(label, *arguments, repeats=3, cache=None):
    taken, megabytes, output = min(cold("-m", "symevidence", *arguments, cache=cache) for _ in range(repeats))
    print(f"{label}: {taken:.2f} s = {taken / IMPORT:.1f} imports, {megabytes:.0f} MB", flush=True)
    return taken, output


def first_and_second(label, *arguments, repeats=3):
    """With an empty cache, and with the one that a first run leaves."""
    command(label, *arguments, repeats=repeats)
    with tempfile.TemporaryDirectory() as cache:
        cold("-m", "symevidence", *arguments, cache=cache)
        command(f"{label}, a second time", *arguments, cache=cache)


def scored(rows, answers):
    return dict(
        Counter(
            "open" if a is None else "right" if a == row["truth"] else "wrong"
            for row, a in zip(rows, answers, strict=True)
        )
    )


def claims(folder):
    """The project's own sets, or the files that the command line names."""
    meanings = {"proved": True, "refuted": False, "undefined": False, "vacuous": "vacuous"}
    own = ("claims", "tuning", "fresh", "statistics", "statistics-fresh", "sequences", "calculus-fresh")
    own += ("classical", "classical-fresh")
    named = [Path(word).resolve() for word in sys.argv[1:] if word.endswith(".jsonl")]
    for path in named or [DATA / f"{name}.jsonl" for name in own]:
        name, rows = path.stem, [json.loads(line) for line in path.read_text().splitlines()]
        taken, output = command(f"{name}, one job", "prove", "--file", path, "--jobs", 1, "--json", repeats=1)
        found = list(map(json.loads, output.splitlines()))
        print("  symevidence:", scored(rows, [meanings.get(answer["verdict"]) for answer in found]))
        print(f"  median: {statistics.median(answer['seconds'] for answer in found):.2f} s")
        if waits := [answer["seconds"] for answer in found if answer["verdict"] in ("supported", "unknown")]:
            print(f"  median of those left open: {statistics.median(waits):.2f} s")
        if name.startswith("classical-") or named:
            answers = []
            baseline = seconds(lambda rows=rows, answers=answers: answers.extend(map(ask_sympy, rows)))
            print(f"  plain SymPy: {scored(rows, answers)} in {baseline:.1f} s, {baseline / taken:.1f} times as long")


def ask_sympy(row):
    try:
        return workers.shared.call(10, plain_sympy.decide, row["claim"], row["given"])
    except workers.Died:
        return None


def scaling(folder):
    sys.path.append(str(DATA.parent))
    from campaign.making import made

    for count in (300, 3000):
        claims = (made(seed, "algebra" if seed % 3 else "slopes")[-1] for seed in range(count))
        (path := folder / "many.jsonl").write_text(
            "\n".join(json.dumps({"claim": c.plain, "given": c.given}) for c in claims)
        )
        command(
            f"{count} different claims, one job",
            "prove",
            "--file",
            path,
            "--jobs",
            1,
            "--timeout",
            2,
            "--json",
            repeats=1,
        )


def verify(folder):
    command("the headline results", "verify", *HEADLINE)
    first_and_second("the whole catalogue", "verify", repeats=2)
    cold("-m", "symevidence", "verify", "--proofs", proofs := folder / "proofs.json")
    command(f"recheck of the catalogue, {proofs.stat().st_size / 1000:.0f} kB", "recheck", proofs)
    command("--help", "--help")


def derive(folder):
    (folder / "model.toml").write_text(MODEL)
    for model in ("gamma-poisson", "beta-binomial", "location-normal", folder / "model.toml"):
        command(f"derive {Path(model).name}", "derive", model)


def rb_by_hand(n, xbar, ss, mu0, tau0, alpha0, beta0, mu):
    n, xbar, ss, mu0, tau0, alpha0, beta0, mu = (
        mpmath.mpf(v.numerator) / v.denominator for v in (n, xbar, ss, mu0, tau0, alpha0, beta0, mu)
    )
    k, a, gamma = 1 + n * tau0**2, alpha0 + n / 2, mpmath.gamma
    q, b0 = (ss + n * (xbar - mu) ** 2) / 2, beta0 + (mu - mu0) ** 2 / (2 * tau0**2)
    b, g = (
        beta0 + ss / 2 + n * (xbar - mu0) ** 2 / (2 * k),
        gamma(alpha0) * gamma(a + 0.5) / (gamma(alpha0 + 0.5) * gamma(a)),
    )
    return mpmath.sqrt(k) * g * beta0**-alpha0 * b**a * b0 ** (alpha0 + 0.5) / (b0 + q) ** (a + 0.5)


def evaluation(folder):
    texts = {
        "n": "11",
        "xbar": "1.58",
        "ss": "13.616",
        "mu0": "0",
        "tau0": "1.3",
        "alpha0": "2.3",
        "beta0": "1.7",
        "mu": "0.2",
    }
    values, rb = {name: Fraction(text) for name, text in texts.items()}, se.formula("normal-gamma.rb")
    with mpmath.workdps(30):
        ours, theirs = (
            min(timeit.repeat(f, number=500, repeat=7)) * 2000
            for f in (lambda: rb(30, **values), lambda: rb_by_hand(**values))
        )
    print(
        f"a 30-digit RB: {ours:.0f} µs certified, {theirs:.0f} µs by hand in mpmath, {theirs / ours:.1f} times as long"
    )
    first_and_second("eval normal-gamma", "eval", "normal-gamma", *(f"{name}={text}" for name, text in texts.items()))
    for count in (10**5, 10**6):
        (path := folder / "data.csv").write_text(
            "id,x\n" + "".join(f"{i},{random.gauss(0, 1):.6f}\n" for i in range(count))
        )
        command(
            f"eval with {count:,} rows",
            "eval",
            "normal-gamma",
            "mu0=0",
            "tau0=1",
            "alpha0=1",
            "beta0=1",
            "--data",
            path,
            "--column",
            "x",
            repeats=1,
        )


def studies(folder):
    """Each model from its file and a CSV of its data, and whether its numbers are right to 6 digits."""
    for name in ("studies", "studies-fresh"):
        times, right = [], 0
        rows = [row for row in map(json.loads, (DATA / f"{name}.jsonl").open()) if row["kind"] == "model"]
        for row in rows:
            (model := folder / "study.toml").write_text(row["toml"])
            lines = [row["data"], *zip_longest(*row["data"].values(), fillvalue="")]
            (data := folder / "study.csv").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
            repeats = 3 if name == "studies" else 1
            taken, output = command(row["id"], "eval", model, row["at"], "--data", data, "--json", repeats=repeats)
            keys = ("rb", "strength", "plausible_region", "plausible_content")
            found, wanted = (flat([answer[key] for key in keys]) for answer in (json.loads(output), row))
            right += len(found) == len(wanted) and all(map(partial(math.isclose, rel_tol=1e-6), found, wanted))
            times.append(taken / IMPORT)
        middle, most = statistics.median(times), max(times)
        print(f"{name}: {right} of {len(rows)} right; median {middle:.1f} imports, most {most:.1f}")
    command("elicit normal-gamma", "elicit", "normal-gamma", "mu=-5:5", "sd=0.5:5")
    command(
        "bias, the least n", "bias", "beta-binomial", *"alpha0=4 beta0=4 theta=0.5 --delta 0.1 --target 0.1".split()
    )
    command("bias normal-gamma", "bias", "normal-gamma", *"n=10 mu0=0 tau0=1 alpha0=2 beta0=2 --delta 1".split())


def flat(values):
    return [x for value in values for x in flat(value)] if isinstance(values, list) else [float(values or "nan")]


def combine(folder):
    def weights(count):
        return [random.randint(1, 1000) for _ in range(count)]

    for count in (10**4, 10**5):
        print(f"a distance on {count:,} states: {seconds(lambda n=count: se.distance(weights(n), weights(n))):.2f} s")
    command(
        "the minimax of 5 distributions on 20 states",
        "combine",
        "distributions",
        *(",".join(map(str, weights(20))) for _ in range(5)),
    )


def check(folder):
    command(
        "check at 10,000 points",
        "check",
        f"{DATA / 'faults.py'}:good_rb",
        "--against",
        "normal-gamma.rb",
        "--points",
        10_000,
    )


def _nanoseconds(folder, source, count):
    """For one call of the C function f, at inputs between 0 and 1."""
    arguments = ", ".join(f"(x[(i + {k}) % 997])" for k in range(count))
    main = f"""
#include <stdio.h>
#include <time.h>
int main(void) {{
    static double x[997];
    for (int i = 0; i < 997; i++) x[i] = (i + 1) / 1000.0;
    volatile double total = 0;
    clock_t start = clock();
    for (int i = 0; i < 3000000; i++) total += f({arguments});
    printf("%g", 1e9 * (clock() - start) / CLOCKS_PER_SEC / 3000000);
}}"""
    (folder / "timed.c").write_text(source + main)
    subprocess.run(["cc", "-O2", "timed.c", "-o", "timed", "-lm"], cwd=folder, check=True)
    return min(float(subprocess.run([folder / "timed"], capture_output=True, check=True).stdout) for _ in range(3))


def code(folder):
    for name in ("formulas.jsonl", "formulas-hard.jsonl", "formulas-fresh.jsonl"):
        for row in map(json.loads, (DATA / name).read_text().splitlines()):
            given, path = [word for h in row["given"] for word in ("--given", h)], folder / f"{row['id']}.c"
            took = cold("-m", "symevidence", "code", row["formula"], *given, "--language", "c", "-o", path)[0]
            outcome = "no accurate form"
            if path.exists():
                term, writer = in_native_terms(parse(row["formula"])), Writer("c")
                plain = writer.source("f", writer.parameters(se.formula(row["formula"]).names), term, [])
                ours, theirs = (_nanoseconds(folder, text, len(term.free)) for text in (path.read_text(), plain))
                outcome = f"{ours / theirs:.1f} times the cost of the plain C"
            print(f"{row['id']}: {took / IMPORT:.1f} imports, {outcome}")


if __name__ == "__main__":
    random.seed(0)
    os.environ["SYMEVIDENCE_CACHE"] = "off"  # for the work in this process
    IMPORT = min(cold("-c", "import sympy")[0] for _ in range(9))
    print(f"import sympy: {IMPORT:.2f} s")
    with tempfile.TemporaryDirectory() as scratch:
        for section in (verify, derive, evaluation, studies, combine, check, code, claims, scaling):
            if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
                section(Path(scratch))
