"""Results as LaTeX, Markdown, terminal text and pictures."""
