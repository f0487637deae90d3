"""Writing a file whole or not at all."""

import os
from pathlib import Path

from .errors import InputError


def write_whole(path: str | Path, content: bytes) -> None:
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        if target.exists() and not target.is_file():  # a device or a pipe cannot be swapped
            Path(path).write_bytes(content)
            return
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write '{path}': {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()
