"""Writes files whole or not at all."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from rules.errors import InputError


class StorageError(InputError):
    """The disk would not take it. The same may succeed later."""


def write_file(path: Path, content: bytes) -> None:
    """A failure, or a crash part-way, leaves an earlier file of that name as it was."""
    partial = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise StorageError(
            f"{path} cannot be written ({error.strerror or error}); check the folder and its free space."
        ) from None
