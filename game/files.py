"""Writes files whole or not at all."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from rules.errors import InputError


def write_file(path: Path, content: bytes | Callable[[BinaryIO], object]) -> None:
    """A failure, or a crash part-way, leaves an earlier file of that name as it was."""
    partial = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        with partial.open("wb") as file:
            _ = file.write(content) if isinstance(content, bytes) else content(file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise InputError(f"{path} cannot be written ({error.strerror or error}); check the folder and its free space.") from None
