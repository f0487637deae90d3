"""Certified integrals and zeros in one variable, over finite and infinite ranges."""
