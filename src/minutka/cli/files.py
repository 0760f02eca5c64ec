"""Reads a file that a command was given."""

from pathlib import Path

from minutka.errors import UsageError


def read_file(path: Path, limit: int) -> bytes:
    """One byte past the limit is read, so that the caller can tell a file that is too large."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"{path} can't be read: {error.strerror}") from None
