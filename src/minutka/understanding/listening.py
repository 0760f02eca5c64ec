"""The values that a caller gives in one turn."""

from collections.abc import Mapping
from dataclasses import replace

from minutka.agent.definition import Language, Variable
from minutka.models import Model, Weigher
from minutka.spoken import Hearing, Locale, hear_digits
from minutka.understanding.beliefs import Value, sorted_into_fields, weighed
from minutka.understanding.changes import changed, changed_by_rule, in_dictionary_form
from minutka.understanding.cues import disowned, russian_preposition, russian_verb
from minutka.understanding.deciding import decide
from minutka.understanding.figures import NUMBER_KINDS, dictated, in_figures, spelled_number, stated_length
from minutka.understanding.form import Field, form_of
from minutka.understanding.spans import Span, Utterance
from minutka.understanding.turn import Turn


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
    turn = Turn(language, question, Utterance(words), form_of(wanted), asked, known, background)
    if not turn.form or not turn.utterance.words:
        return {}
    found = await decide(model, turn)
    for field in disowned(turn) if isinstance(model, Weigher) else ():
        if field not in found:  # the agent's own question has drawn the model away from the new value
            second = await decide(model, replace(turn, question=f"{field.label}?", asked=field.name, known={}))
            found |= {field: second[field]} if field in second and second[field] not in found.values() else {}
    texts = {field: await _text(model, turn, field, value) for field, value in found.items()}
    for field in turn.form:
        if field.name == asked and not texts.get(field):
            texts[field] = _awaited_number(turn, field, found)
    values = {
        field.name: text if field.options else await changed(model, language, field, text)
        for field, text in texts.items()
        if text
    }
    return {name: value for name, value in values.items() if value and value != known.get(name)}


def number_in_words(variable: Variable, words: str, locale: Locale, so_far: str) -> Hearing[str]:
    """For a variable with no type: a number said by itself, and changed as described, if that needs no model."""
    [field] = form_of({"": variable})
    hearing = dictated(field, words, locale, so_far)
    values = tuple(filter(None, (changed_by_rule(field, digits) for digits in hearing.values)))
    return Hearing(values, "", True, hearing.partial) if hearing.plain and (values or hearing.partial) else Hearing()


async def warm_up(model: Model, language: Language, wanted: Mapping[str, Variable]) -> None:
    """Have the embedded model read the fixed parts of its prompts before the caller's first turn."""
    if isinstance(model, Weigher) and wanted:
        turn = Turn(language, "", Utterance("a"), form_of(wanted), None, {}, "")
        await weighed(model, turn, turn.form[:1])
        await sorted_into_fields(model, turn, list(turn.utterance.spans()))


async def _text(model: Model, turn: Turn, field: Field, value: Value) -> str | None:
    if isinstance(value, str):
        return field.options[value]
    if field.variable.type is None and field.kind in NUMBER_KINDS:
        return in_figures(field, value.text, turn.locale, turn.utterance.text)
    if field.variable.type is None and field.kind == "text" and (figures := spelled_number(value.text, turn.locale)):
        return figures
    governor = russian_preposition(turn.utterance, value) or russian_verb(turn.utterance, value)
    if field.kind == "text" and governor:
        return await in_dictionary_form(model, governor, value.text)
    return value.text


def _awaited_number(turn: Turn, field: Field, found: Mapping[Field, Value]) -> str | None:
    """Small models overlook a number dictated in words. One of the right length, or one said alone, is the answer."""
    if field.variable.type is not None or field.kind not in NUMBER_KINDS:
        return None
    rest = turn.utterance.without(
        span for other, span in found.items() if other is not field and isinstance(span, Span)
    )
    is_telling = field.kind == "phone" or stated_length(field) or hear_digits(rest, turn.locale).plain
    return in_figures(field, rest, turn.locale) if is_telling else None
