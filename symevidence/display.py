"""How results show themselves at a prompt and in Jupyter. The renderers load on first use, from above."""

from importlib import import_module


class Displayed:
    def __repr__(self) -> str:
        return str(import_module("symevidence.render.summaries").described(self))

    def _repr_markdown_(self) -> str:
        return str(import_module("symevidence.render.markdown").described(self))
