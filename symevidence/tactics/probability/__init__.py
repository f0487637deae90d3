"""Expectations and laws of random variables."""
