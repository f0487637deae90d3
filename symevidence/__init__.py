"""Derive results on statistical evidence, and check every step. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .derivation.checking import verify
    from .derivation.claims import prove, prove_file
    from .derivation.derivation import Derivation, Refutation
    from .derivation.ledger import Step
    from .derivation.result import erratum, result
    from .errors import InputError
    from .verdict import Verdict

__all__ = [
    "Derivation",
    "InputError",
    "Refutation",
    "Step",
    "Verdict",
    "erratum",
    "prove",
    "prove_file",
    "result",
    "verify",
]
_HOMES = {
    "derivation.checking": ("verify",),
    "derivation.claims": ("prove", "prove_file"),
    "derivation.derivation": ("Derivation", "Refutation"),
    "derivation.ledger": ("Step",),
    "derivation.result": ("erratum", "result"),
    "errors": ("InputError",),
    "verdict": ("Verdict",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{home}", __name__), name)
    raise AttributeError(f"module 'symevidence' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
