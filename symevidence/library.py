"""Where the search gets its lemmas. They are derivations, which stand above it, so the top level names them."""

from collections.abc import Callable, Sequence
from typing import Any

shelves: list[Callable[[], Sequence[Any]]] = []
