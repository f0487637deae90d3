"""Proofs that a claim fails: the hunt for a witness, and its confirmation."""
