"""One caller turn, with all that is known before a model reads it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from minutka.agent.definition import Language
from minutka.spoken import Locale
from minutka.understanding.form import Field
from minutka.understanding.spans import Utterance


@dataclass(frozen=True)
class Turn:
    language: Language
    question: str
    utterance: Utterance
    form: Sequence[Field]
    asked: str | None
    known: Mapping[str, str]
    background: str

    @cached_property
    def locale(self) -> Locale:
        """Enough to find where a value stands. What it means is worked out later, in the agent's own locale."""
        return Locale(self.language, "RU" if self.language == "ru" else "US", datetime.now().astimezone())
