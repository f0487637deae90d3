"""The second opinion: mpmath evaluation from the definitions, sharing no code with the kernel."""
