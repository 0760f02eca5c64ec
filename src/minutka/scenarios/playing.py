"""One run of one scenario."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial
from time import perf_counter
from typing import TypeAlias

from minutka.dialog import events
from minutka.dialog.call import MODEL_DOWN
from minutka.dialog.conversation import Conversation
from minutka.exact_json import as_text
from minutka.models import Model
from minutka.scenarios.caller import next_line
from minutka.scenarios.comparing import Comparer, Seen
from minutka.scenarios.definition import Expected, Scenario, Turn
from minutka.scenarios.messages import worded
from minutka.scenarios.report import Difference, Run
from minutka.scenarios.stand_in import StandIn

Hear: TypeAlias = Callable[[str], Awaitable[str]]
"""From a caller's line to the text that the agent gets."""


class Play:
    def __init__(self, call: Conversation, api: StandIn, model: Model, hear: Hear | None) -> None:
        self._call, self._api, self._model, self._hear = call, api, model, hear
        self._language = call.agent.language
        self._say = partial(worded, self._language)
        self._run = Run()
        self._dialogue: list[tuple[str, str]] = []
        self._where = self._say("opening")

    async def run(self, scenario: Scenario) -> Run:
        started, turns = perf_counter(), list(scenario.turns)
        await self._step(self._call.start(), turns.pop(0) if turns and turns[0].caller is None else Expected())
        for number, turn in enumerate(turns, 1):
            self._where = self._say("turn", number=number)
            if self._call.end_reason:
                self._differs(self._say("over", reason=self._call.end_reason))
                break
            await self._turn(turn)
        if scenario.goal:
            await self._pursue(scenario.goal, range(len(turns) + 1, len(turns) + scenario.max_turns + 1))
        self._where = self._say("end")
        await self._step(self._call.finish(), Expected())
        self._compare(scenario.expect, " ".join(text for role, text in self._dialogue if role == "agent"), 0)
        self._run.seconds = perf_counter() - started
        return self._run

    async def _pursue(self, goal: str, numbers: range) -> None:
        for number in numbers:
            self._where = self._say("turn", number=number)
            if self._call.end_reason:
                return
            try:
                line = await next_line(self._model, self._language, goal, self._dialogue)
            except MODEL_DOWN as error:
                return self._differs(self._say("model", cause=error))
            if line is None:
                return
            await self._turn(Turn(caller=line))

    async def _turn(self, turn: Turn) -> None:
        line = turn.caller or ""
        heard = await self._hear(line) if self._hear and line else line
        shown = line if heard == line else self._say("heard", text=line, heard=heard)
        self._dialogue.append(("caller", line))
        self._run.transcript.append(f"{self._say('caller')}: {shown}")
        await self._step(self._call.reply(heard), turn)

    async def _step(self, happening: AsyncGenerator[events.Event], expected: Expected) -> None:
        speech, sent_before = "", len(self._api.sent)
        async for event in happening:
            if isinstance(event, events.Said):
                speech += event.text
            elif isinstance(event, events.RequestSent):
                body = "" if event.body is None else f" {as_text(event.body)[:500]}"
                self._run.transcript.append(f"→ {event.name} {event.method} {event.url}{body}")
            elif isinstance(event, events.ResponseRead):
                self._run.transcript.append(f"← {event.name} {event.error or event.status}")
            elif isinstance(event, events.ModelAsked) and event.error:
                self._differs(self._say("model", cause=event.error))
        if speech := speech.strip():
            self._dialogue.append(("agent", speech))
            self._run.transcript.append(f"{self._say('agent')}: {speech}")
        for sent in (sent for sent in self._api.sent[sent_before:] if not sent.answered):
            self._differs(self._say("unanswered", name=sent.name))
        self._compare(expected, speech, sent_before)

    def _compare(self, expected: Expected, speech: str, sent_before: int) -> None:
        call = self._call
        seen = Seen(speech, self._api.sent[sent_before:], call.variables, call.results, call.end_reason)
        for text in Comparer(self._language).differences(expected, seen):
            self._differs(text)

    def _differs(self, text: str) -> None:
        if (difference := Difference(self._where, text)) not in self._run.differences:
            self._run.differences.append(difference)
