"""Estimates of integrals in up to three dimensions, in floating point. Nothing here is certified."""
