"""Model files, and the built-in models."""

import tomllib
from decimal import Decimal
from inspect import signature
from pathlib import Path

from ..errors import InputError, reading, suggestion, within_part
from .model import Model

BUILT_IN_MODELS = {path.stem: path for path in sorted(Path(__file__).with_name("models").glob("*.toml"))}
MAX_FILE_BYTES = 1_000_000
_KEYS = [key for key in signature(Model).parameters if key != "name"]


def load_model(source: str | Path | Model) -> Model:
    """A built-in model by name, or a TOML file."""
    if isinstance(source, Model):
        return source
    path = BUILT_IN_MODELS.get(str(source).lower(), Path(source))
    if not path.suffix and not path.is_file():
        raise InputError(
            f"There is no model '{source}'.{suggestion(str(source), BUILT_IN_MODELS)} Give a .toml "
            f"file or one of {', '.join(BUILT_IN_MODELS)}."
        )
    with reading(path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"'{path}' is larger than the limit of {MAX_FILE_BYTES:,} bytes for a model.")
        text = path.read_text(encoding="utf-8-sig")
    with within_part(f"'{path}'"):
        try:
            content = {key.lower(): value for key, value in tomllib.loads(text, parse_float=Decimal).items()}
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"this is not valid TOML: {error}.") from None
        for key in content.keys() - set(_KEYS):
            raise InputError(f"unknown key '{key}'.{suggestion(key, _KEYS)}")
        return Model(**content, name=path.stem)
