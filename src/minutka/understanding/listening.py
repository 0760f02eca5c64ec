"""The values that a caller gives in one turn."""

from collections.abc import Mapping

from minutka.agent.definition import Language, Variable
from minutka.models import Model, Weigher
from minutka.understanding.beliefs import Turn, Value, believe
from minutka.understanding.changes import changed
from minutka.understanding.deciding import decide
from minutka.understanding.form import Field, form_of
from minutka.understanding.spans import Utterance


async def values_in_words(
    model: Model,
    language: Language,
    *,
    words: str,
    question: str,
    asked: str | None,
    wanted: Mapping[str, Variable],
    known: Mapping[str, str],
    background: str,
) -> dict[str, str]:
    """Only what the caller really gave: a span of their words, one of the choices, or "true" or "false"."""
    turn = Turn(language, question, Utterance(words), form_of(wanted))
    if not turn.form or not turn.utterance.words:
        return {}
    found = decide(turn, await believe(model, turn), asked, known)
    values = {
        field.name: await _stored(model, turn, field, found[field.name]) for field in turn.form if field.name in found
    }
    return {name: value for name, value in values.items() if value and value != known.get(name)}


async def warm_up(model: Model, language: Language, wanted: Mapping[str, Variable]) -> None:
    """Have the embedded model read the fixed part of the prompt before the caller's first turn."""
    if isinstance(model, Weigher) and wanted:
        await believe(model, Turn(language, "", Utterance("?"), form_of(wanted)))


async def _stored(model: Model, turn: Turn, field: Field, value: Value) -> str | None:
    if isinstance(value, str):
        return {"yes": "true", "no": "false"}[value] if field.kind == "boolean" else value
    return await changed(model, turn.language, field, value.text)
