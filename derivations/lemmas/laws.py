"""The mass, the distribution function and the moments of each named law."""
