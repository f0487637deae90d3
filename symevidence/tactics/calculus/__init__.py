"""Proofs about integrals, sums, limits and derivatives."""
