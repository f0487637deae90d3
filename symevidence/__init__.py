"""Derive results on statistical evidence, and check every step. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .display import writers as _writers
from .library import shelves as _shelves

if TYPE_CHECKING:
    from .auditing.findings import Audit as Audit
    from .auditing.running import audit as audit
    from .codecheck.checking import assert_matches as assert_matches, check as check
    from .codecheck.references import formula as formula
    from .codecheck.tabulating import table as table
    from .codecheck.values import value_of as value_of
    from .codegen.generating import code as code
    from .derivation.claims import prove as prove, prove_file as prove_file
    from .derivation.derivation import Derivation as Derivation, Refutation as Refutation
    from .derivation.ledger import Step as Step
    from .derivation.lemma import lemma as lemma
    from .derivation.proof_files import recheck as recheck, write_proofs as write_proofs
    from .derivation.report import Report as Report
    from .derivation.result import erratum as erratum, result as result
    from .errors import InputError as InputError
    from .evidence.distributions import (
        distance as distance,
        logarithmic_pool as logarithmic_pool,
        relative_entropy as relative_entropy,
        update as update,
    )
    from .evidence.engine import derive as derive
    from .evidence.loading import load_model as load_model
    from .evidence.model import Model as Model
    from .evidence.priors import prior as prior
    from .evidence.targets import reports_of as reports_of, verify as verify, verifying as verifying
    from .explaining.working import explain as explain, with_working as with_working
    from .numeric.analysis import evaluate as evaluate
    from .numeric.biases import bias as bias
    from .numeric.combining import (
        combine as combine,
        combine_distributions as combine_distributions,
        project as project,
    )
    from .numeric.comparison import compare as compare
    from .numeric.elicitation import elicit as elicit
    from .render.latex import latex as latex
    from .render.markdown import gallery as gallery
    from .render.page import write_report as write_report
    from .render.plots import plot as plot
    from .verdict import Verdict as Verdict

_HOMES = {
    "auditing.findings": "Audit",
    "auditing.running": "audit",
    "codecheck.checking": "assert_matches check",
    "codecheck.references": "formula",
    "codecheck.tabulating": "table",
    "codecheck.values": "value_of",
    "codegen.generating": "code",
    "derivation.claims": "prove prove_file",
    "derivation.derivation": "Derivation Refutation",
    "derivation.ledger": "Step",
    "derivation.lemma": "lemma",
    "derivation.proof_files": "recheck write_proofs",
    "derivation.report": "Report",
    "derivation.result": "erratum result",
    "errors": "InputError",
    "evidence.distributions": "distance logarithmic_pool relative_entropy update",
    "evidence.engine": "derive",
    "evidence.loading": "load_model",
    "evidence.model": "Model",
    "evidence.priors": "prior",
    "evidence.targets": "reports_of verify verifying",
    "explaining.working": "explain with_working",
    "numeric.analysis": "evaluate",
    "numeric.biases": "bias",
    "numeric.combining": "combine combine_distributions project",
    "numeric.comparison": "compare",
    "numeric.elicitation": "elicit",
    "render.latex": "latex",
    "render.markdown": "gallery",
    "render.page": "write_report",
    "render.plots": "plot",
    "verdict": "Verdict",
}
__all__ = sorted(" ".join(_HOMES.values()).split())


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f".{home}", __name__), name)
    raise AttributeError(f"module 'symevidence' has no attribute '{name}'")


def _as_text(thing: Any) -> str:
    from .render.summaries import described

    return described(thing)


def _as_markdown(thing: Any) -> str:
    from .render.notebook import described

    return described(thing)


def _as_messages(thing: Any) -> str:
    from .render.messages import described

    return described(thing)


def _lemmas() -> list[Any]:
    from .derivation.result import library

    return [result.lemma for result in library().values() if result.lemma]


_shelves.append(_lemmas)
_writers.update(text=_as_text, markdown=_as_markdown, audit=_as_messages)


def __dir__() -> list[str]:
    return __all__
