"""What a model takes each field's value to be, and how strongly."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from minutka.exact_json import Json, as_text, dumps
from minutka.models import Fork, Message, Model, Prompt, Weigher
from minutka.understanding.asking import ask_object, one_line, spaced
from minutka.understanding.form import Field
from minutka.understanding.listening_examples import EXAMPLES, INSTRUCTION, SORTING, SORTING_EXAMPLES
from minutka.understanding.spans import Span, Utterance
from minutka.understanding.turn import Turn

Value: TypeAlias = Span | str
"""Some of the caller's words, or one of a field's options."""
Belief: TypeAlias = dict[Value, float]
"""What is short of 1 is the belief that the caller gave no value."""

_MOST_WORDS_WEIGHED = 60
_MOST_FIELDS_AT_ONCE = 8
_FAINT = 0.005


def weigher_for(model: Model, turn: Turn) -> Weigher | None:
    return model if isinstance(model, Weigher) and len(turn.utterance.words) <= _MOST_WORDS_WEIGHED else None


async def weighed(model: Weigher, turn: Turn, fields: Sequence[Field]) -> dict[Field, Belief]:
    """Weighs every span of the caller's words, or every option, as each field's value."""
    spans: dict[str, Value] = {span.text: span for span in turn.utterance.spans()}
    prompt, beliefs = Prompt(_messages(turn), language=turn.language), {}
    for start in range(0, len(fields), _MOST_FIELDS_AT_ONCE):
        group = fields[start : start + _MOST_FIELDS_AT_ONCE]
        offers: list[dict[str, Value]] = [{option: option for option in field.options} or spans for field in group]
        forks = [
            Fork(f"{{{dumps(field.label)}:", [*(f" {dumps(text)}," for text in offer), " null,"])
            for field, offer in zip(group, offers, strict=True)
        ]
        for field, offer, shares in zip(group, offers, await model.weigh(prompt, forks), strict=True):
            pairs = zip(offer.values(), shares, strict=False)
            beliefs[field] = {value: share for value, share in pairs if share > _FAINT}
    return beliefs


async def sorted_into_fields(model: Weigher, turn: Turn, spans: Sequence[Span]) -> list[dict[Field, float]]:
    """The reverse question: which field is each span a value of? The agent's question is left out, as it misleads."""
    messages: list[Message] = [{"role": "system", "content": SORTING}]
    for labels, words, answers in SORTING_EXAMPLES[turn.language]:
        messages.append({"role": "user", "content": _case(labels, None, words)})
        messages.append({"role": "assistant", "content": spaced({**answers, "done": True})})
    labels = [field.label for field in turn.form]
    messages.append({"role": "user", "content": _case(labels, None, turn.utterance.text)})
    endings = [f" {dumps(label)}," for label in (*labels, None)]
    forks = [Fork(f"{{{dumps(span.text)}:", endings) for span in spans]
    rows = await model.weigh(Prompt(messages, language=turn.language), forks)
    return [dict(zip(turn.form, shares, strict=False)) for shares in rows]


async def written(model: Model, turn: Turn) -> dict[Field, Belief]:
    """For a model that can only write: its values count if they stand in the caller's words."""
    schemas: dict[str, Json] = {
        field.label: {"enum": [*field.options, None]} if field.options else {"type": ["string", "null"]}
        for field in turn.form
    }
    reply = await ask_object(model, turn.language, _messages(turn), schemas)
    values = {
        field: _grounded(reply.get(field.label, reply.get(field.name)), field, turn.utterance) for field in turn.form
    }
    return {field: {value: 1.0} if value else {} for field, value in values.items()}


def _grounded(value: Json, field: Field, utterance: Utterance) -> Value | None:
    if value is None or isinstance(value, dict | list):
        return None
    return field.option(value) if field.options else utterance.find(as_text(value))


def _messages(turn: Turn) -> list[Message]:
    messages: list[Message] = [{"role": "system", "content": INSTRUCTION}]
    for question, words, answers in EXAMPLES[turn.language]:
        filled = {re.sub(r" \(.*", "", line): value for line, value in answers.items()}
        messages.append({"role": "user", "content": _case(list(answers), question, words)})
        messages.append({"role": "assistant", "content": spaced({**filled, "done": True})})
    case = _case([field.line for field in turn.form], turn.question, turn.utterance.text)
    return [*messages, {"role": "user", "content": case}]


def _case(lines: Sequence[str], question: str | None, words: str) -> str:
    agent = f"Agent: {one_line(question)[-300:]}\n" if question else ""
    return f"Fields: {'; '.join(lines)}\n{agent}Caller: {one_line(words)}"
