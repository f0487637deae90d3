"""Text and SymPy expressions to statements, and back."""
