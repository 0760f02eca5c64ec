"""What the rest of Minutka knows about a language model."""

import secrets
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, runtime_checkable

from minutka.agent.definition import Language
from minutka.exact_json import Json

Message: TypeAlias = dict[str, Json]
"""A message in the format of OpenAI's chat completions."""


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[Message]
    tools: Sequence[Json] = ()
    speak_only: bool = False
    """The tools stay in the prompt, so that its cache holds, but may not be called."""
    schema: Json = None
    """A JSON Schema that the reply must follow."""
    max_tokens: int | None = None
    language: Language = "en"
    """Picks the embedded engine's default model."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON text as the model wrote it, so possibly broken."""


def new_call_id() -> str:
    # Nine letters and digits: the only form that Mistral accepts.
    return secrets.token_hex(5)[:9]


@dataclass(frozen=True)
class Usage:
    prompt_tokens: int
    completion_tokens: int


Piece: TypeAlias = str | ToolCall | Usage


class Model(Protocol):
    def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        """Yield speakable text, each call once it is whole, then any words that followed one. Raises ModelError."""


class OpenedModel(Model, Protocol):
    embedded: bool

    async def prepare(self, language: Language) -> None:
        """Download and load now what would otherwise wait for the first use."""

    async def aclose(self) -> None: ...


@dataclass(frozen=True)
class Fork:
    """The start of a reply, and the ways in which it may go on. No ending may be the start of another."""

    start: str
    endings: Sequence[str]


@runtime_checkable
class Weigher(Protocol):
    async def weigh(self, prompt: Prompt, forks: Sequence[Fork]) -> list[list[float]]:
        """For each fork, the shares of the model's belief that its endings get. Raises ModelError."""
