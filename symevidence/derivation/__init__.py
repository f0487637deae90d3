"""Steps, calculation chains, results, and loading them from files."""
