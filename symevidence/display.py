"""How results show themselves at a prompt and in Jupyter. The package's top level says who writes them."""

from collections.abc import Callable
from typing import Any

writers: dict[str, Callable[[Any], str]] = {}


class InNotebook:
    def _repr_markdown_(self) -> str:
        return writers["markdown"](self)


class Displayed(InNotebook):
    def __repr__(self) -> str:
        return writers["text"](self)
