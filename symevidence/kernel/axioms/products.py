"""Finite products."""

from .axiom import Axiom

AXIOMS: dict[str, Axiom] = {}
