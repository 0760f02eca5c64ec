"""The ways to put a task to a model: for a JSON object, for a value, for speech, or for a pick."""

import re
from collections.abc import Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from minutka.agent.definition import Language
from minutka.exact_json import Json, dumps, json_or_none
from minutka.models import Fork, Message, Model, Prompt, Weigher

_SURE = 0.6


@dataclass(frozen=True)
class Task:
    instruction: str
    examples: Mapping[Language, Sequence[tuple[str, Json]]]

    def messages(self, language: Language, case: str, key: str | None = None) -> list[Message]:
        """With `key`, each example's answer is put in an object under it. Without, a text stays plain."""
        messages: list[Message] = [{"role": "system", "content": self.instruction}]
        for given, answer in self.examples.get(language, ()):
            reply = spaced({key: answer}) if key else answer if isinstance(answer, str) else spaced(answer)
            messages += [{"role": "user", "content": given}, {"role": "assistant", "content": reply}]
        return [*messages, {"role": "user", "content": case}]


def spaced(fields: Mapping[str, Json]) -> str:
    """JSON with the spaces that models are used to."""
    return "{" + ", ".join(f"{dumps(key)}: {dumps(value)}" for key, value in fields.items()) + "}"


def one_line(text: str) -> str:
    """So that quoted words can't pose as another line of the prompt."""
    return " ".join(text.split())


async def _reply(model: Model, prompt: Prompt) -> str:
    async with aclosing(model.stream(prompt)) as pieces:
        return "".join([piece async for piece in pieces if isinstance(piece, str)])


async def ask_object(
    model: Model, language: Language, messages: Sequence[Message], fields: Mapping[str, Json], room: int = 300
) -> dict[str, Json]:
    """The fields that the model filled. `fields` holds the schema of each."""
    schema = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    # A hosted model may reason first, and that counts against the limit.
    prompt = Prompt(messages, schema=schema, max_tokens=room if isinstance(model, Weigher) else None, language=language)
    text = await _reply(model, prompt)
    reply = json_or_none(text[text.find("{") : text.rfind("}") + 1])
    return {name: value for name, value in reply.items() if value is not None} if isinstance(reply, dict) else {}


async def ask_text(model: Model, language: Language, task: Task, case: str, room: int = 120) -> str | None:
    messages = task.messages(language, case, "text")
    text = (await ask_object(model, language, messages, {"text": {"type": "string"}}, room)).get("text")
    return one_line(text) or None if isinstance(text, str) else None


async def ask_speech(model: Model, language: Language, task: Task, case: str, room: int = 120) -> str | None:
    """A schema keeps the embedded model to the point. Some endpoints have none, so they are asked for plain text."""
    if isinstance(model, Weigher):
        return await ask_text(model, language, task, case, room)
    text = one_line(await _reply(model, Prompt(task.messages(language, case), language=language)))
    if quoted := re.fullmatch(r'["«“]([^"«»“”]*)["»”]', text):
        text = quoted[1]
    return text if re.search(r"\w", text) else None


async def pick(
    model: Model, language: Language, task: Task, case: str, options: Sequence[str], sure: float = _SURE
) -> str | None:
    """One of the options, or None when the model is torn."""
    messages = task.messages(language, case, "answer")
    if isinstance(model, Weigher):
        fork = Fork('{"answer":', [f" {dumps(option)}}}" for option in options])
        [shares] = await model.weigh(Prompt(messages, language=language), [fork])
        share, best = max(zip(shares, options, strict=True))
        return best if share >= sure else None
    reply = await ask_object(model, language, messages, {"answer": {"type": "string", "enum": list(options)}})
    return reply["answer"] if reply.get("answer") in options else None
