"""Integrals and series that give special functions."""
