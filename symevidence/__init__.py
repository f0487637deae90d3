"""Derive results on statistical evidence, and check every step."""
