"""LaTeX formulas as terms of the claim syntax, with every reading that their notation allows."""
