"""Reading a file as text, and writing one whole or not at all."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from .errors import InputError, reading

_BLOCK_BYTES = 1 << 16


@contextmanager
def open_text(path: str | Path) -> Iterator[IO[str]]:
    """Stream a file in UTF-8, UTF-16 or Windows-1252. Any failure to read it is an InputError."""
    from charset_normalizer import from_bytes

    with reading(path), ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(open(path, "rb"))
        if not file.seekable():  # a pipe can be read only once
            shutil.copyfileobj(file, file := stack.enter_context(tempfile.TemporaryFile()))
        # With no text to score, the first encoding that fits wins. Scores take a short "µg/l" for noise.
        sample, candidates = _first_block_beyond_ascii(file), ["utf_8", "utf_16", "cp1252"]
        match = from_bytes(sample, steps=1, chunk_size=0, cp_isolation=candidates, preemptive_behaviour=False).best()
        if match is None:
            raise UnicodeError
        file.seek(0)
        yield stack.enter_context(io.TextIOWrapper(file, match.encoding.replace("utf_8", "utf_8_sig")))


def _first_block_beyond_ascii(file: IO[bytes]) -> bytes:
    """The part of a file that tells encodings apart, wherever it lies."""
    file.seek(0)
    while (block := bytearray(file.read(_BLOCK_BYTES))) and block.isascii():
        pass
    while not block[-1:].isascii() and (more := file.read(2)):  # end on a whole character
        block += more
    return bytes(block)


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
