"""What a model takes each field's value to be, and how strongly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from minutka.agent.definition import Language
from minutka.exact_json import Json, as_text, dumps
from minutka.models import Fork, Message, Model, Prompt, Weigher
from minutka.understanding.asking import ask_object, one_line, spaced
from minutka.understanding.form import Field
from minutka.understanding.listening_examples import EXAMPLES, INSTRUCTION
from minutka.understanding.spans import Span, Utterance

Value: TypeAlias = Span | str
"""Some of the caller's words, or one of a field's options."""
Belief: TypeAlias = dict[Value, float]
"""What is short of 1 is the belief that the caller gave no value."""

_MOST_WORDS_WEIGHED = 60
_MOST_FIELDS_AT_ONCE = 8


@dataclass(frozen=True)
class Turn:
    language: Language
    question: str
    utterance: Utterance
    form: Sequence[Field]

    def messages(self) -> list[Message]:
        messages: list[Message] = [{"role": "system", "content": INSTRUCTION}]
        for question, words, answers in EXAMPLES[self.language]:
            filled = {re.sub(r" \(.*", "", line): value for line, value in answers.items()}
            messages.append({"role": "user", "content": _case(list(answers), question, words)})
            messages.append({"role": "assistant", "content": spaced({**filled, "done": True})})
        case = _case([field.line for field in self.form], self.question, self.utterance.text)
        return [*messages, {"role": "user", "content": case}]


def _case(lines: Sequence[str], question: str, words: str) -> str:
    return f"Fields: {'; '.join(lines)}\nAgent: {one_line(question)[-300:]}\nCaller: {one_line(words)}"


def options_of(field: Field) -> tuple[str, ...]:
    return ("yes", "no") if field.kind == "boolean" else field.options


async def believe(model: Model, turn: Turn) -> list[Belief]:
    if isinstance(model, Weigher) and len(turn.utterance.words) <= _MOST_WORDS_WEIGHED:
        groups = [turn.form[at : at + _MOST_FIELDS_AT_ONCE] for at in range(0, len(turn.form), _MOST_FIELDS_AT_ONCE)]
        return [belief for fields in groups for belief in await _weighed(model, turn, fields)]
    return await _written(model, turn)


async def _weighed(model: Weigher, turn: Turn, fields: Sequence[Field]) -> list[Belief]:
    spans: dict[str, Value] = {span.text: span for span in turn.utterance.spans()}
    offers = [{option: option for option in options_of(field)} or spans for field in fields]
    forks = [
        Fork(f"{{{dumps(field.label)}:", [" null,", *(f" {dumps(text)}," for text in offer)])
        for field, offer in zip(fields, offers, strict=True)
    ]
    shares = await model.weigh(Prompt(turn.messages(), language=turn.language), forks)
    return [
        {value: share for value, share in zip(offer.values(), row[1:], strict=True) if share > 0.005}
        for offer, row in zip(offers, shares, strict=True)
    ]


async def _written(model: Model, turn: Turn) -> list[Belief]:
    schemas: dict[str, Json] = {
        field.label: {"enum": [*options_of(field), None]} if options_of(field) else {"type": ["string", "null"]}
        for field in turn.form
    }
    reply = await ask_object(model, turn.language, turn.messages(), schemas)
    values = [_grounded(reply.get(field.label, reply.get(field.name)), field, turn.utterance) for field in turn.form]
    return [{value: 1.0} if value else {} for value in values]


def _grounded(written: Json, field: Field, utterance: Utterance) -> Value | None:
    if written is None or isinstance(written, dict | list):
        return None
    if field.kind == "boolean" and isinstance(written, bool):
        return "yes" if written else "no"
    if options := options_of(field):
        return next((option for option in options if option.lower() == as_text(written).lower()), None)
    return utterance.find(as_text(written))
