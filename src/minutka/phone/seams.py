"""What a host sees of a telephone call, whichever way it comes."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

from minutka.errors import MinutkaError
from minutka.voice.seams import Line

RATE = 8000


class Ringing(Line, Protocol):
    """An incoming call. Hanging up before answering refuses it."""

    caller: str | None
    called: str | None

    async def answer(self) -> bool:
        """False if the caller has given up."""


OnRing: TypeAlias = Callable[[Ringing], None]


class NotConnected(MinutkaError):
    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
        """The conversation's end reason: busy, no_answer or not_connected."""
