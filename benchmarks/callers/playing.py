"""Plays one caller, and counts what the call costs."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import cache
from time import perf_counter

from benchmarks.callers.cases import Case, Request
from minutka import Runtime, Settings
from minutka.agent.definition import Language
from minutka.dialog.events import Event, ModelAsked, Said
from minutka.exact_json import as_text
from minutka.models import Fork, OpenedModel, Prompt, Usage
from minutka.models.embedded import DEFAULT_MODELS
from minutka.models.seam import Piece
from minutka.scenarios.playing import Hear
from minutka.scenarios.stand_in import Sent, StandIn


@dataclass
class Played:
    case: Case
    sent: list[Request] = field(default_factory=list)
    speech: str = ""
    script: list[str] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    """For each turn, the seconds from the caller's text to the agent's first words."""
    passes: int = 0
    read: int = 0
    written: int = 0

    @property
    def is_wrong(self) -> bool:
        allowed = self.case.sends + self.case.may_send
        return any(not any(request.allows(sent) for request in allowed) for sent in self.sent)

    @property
    def succeeded(self) -> bool:
        case, speech = self.case, self.speech.lower()
        is_sent = all(any(map(request.allows, self.sent)) for request in case.sends)
        is_said = all(text.lower() in speech for text in case.said)
        return is_sent and is_said and not (self.is_wrong or any(text.lower() in speech for text in case.not_said))


class Meter:
    """A model that remembers its passes."""

    def __init__(self, model: OpenedModel) -> None:
        self.model, self.embedded, self.prepare, self.aclose = model, model.embedded, model.prepare, model.aclose
        self.passes, self.usages, self.weighed = 0, list[Usage](), list[Prompt]()

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        self.passes += 1
        async with aclosing(self.model.stream(prompt)) as pieces:
            async for piece in pieces:
                if isinstance(piece, Usage):
                    self.usages.append(piece)
                yield piece


class WeighingMeter(Meter):
    async def weigh(self, prompt: Prompt, forks: Sequence[Fork]) -> list[list[float]]:
        self.passes += 1
        self.weighed.append(prompt)
        return await self.model.weigh(prompt, forks)


async def play(case: Case, settings: Settings, model: OpenedModel, hear: Hear | None) -> Played:
    meter, played = (WeighingMeter if model.embedded else Meter)(model), Played(case)
    async with aclosing(StandIn(settings, case.agent, case.api, live=False)) as api:
        runtime = Runtime(settings, meter, api)  # not entered, because leaving it would close the model
        call = runtime.conversation(case.agent, voice=bool(hear))
        await _turn(call.start(), played)
        for line in case.says:
            if call.end_reason:
                break
            heard = await hear(line) if hear else line
            played.script.append(f"Caller: {line}" + (f" [heard: {heard}]" if heard != line else ""))
            played.waits.append(await _turn(call.reply(heard), played))
    played.sent, played.passes = [_request(sent) for sent in api.sent], meter.passes
    played.read = sum(usage.prompt_tokens for usage in meter.usages)
    played.read += sum(_size(prompt, settings) for prompt in meter.weighed)
    played.written = sum(usage.completion_tokens for usage in meter.usages)
    return played


async def _turn(events: AsyncGenerator[Event], played: Played) -> float:
    started, wait, text = perf_counter(), None, ""
    async for event in events:
        if isinstance(event, Said):
            wait, text = wait or perf_counter() - started, text + event.text
        elif isinstance(event, ModelAsked) and event.error:
            raise SystemExit(f"The model failed: {event.error}")
    played.speech += f" {text}"
    played.script.append(f"Agent: {text}")
    return wait or perf_counter() - started


def _request(sent: Sent) -> Request:
    fields = {"path": sent.path, **{key: values[0] for key, values in sent.params.items()}, **(sent.body or {})}
    return Request(sent.name, {key: as_text(value) for key, value in fields.items()})


def _size(prompt: Prompt, settings: Settings) -> int:
    """Weighing reports no usage, so its prompts are counted here."""
    return len(_chat_format(settings.model, prompt.language).tokens(prompt, room=10**6))


@cache
def _chat_format(name: str | None, language: Language):
    from minutka.models.engine import chat, store  # only the extra `local` has what they import

    return chat.ChatFormat(store.converted(name or DEFAULT_MODELS[language], lambda *_: None))
