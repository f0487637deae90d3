"""Proofs of identities and inequalities, and the shapes and spellings of formulas."""
