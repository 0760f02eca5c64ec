"""Text turns. Each runs in a task of its own, so a client that disconnects can't leave one half stored."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager, aclosing
from dataclasses import dataclass

from minutka.dialog.events import Event
from minutka.exact_json import Json
from minutka.server.conversations import AlreadyDone, Conversations
from minutka.server.held import HeldConversation, event_as_json
from minutka.server.refusals import HasEnded, Refusal
from minutka.server.tasks import Tasks

Holding = AbstractAsyncContextManager[HeldConversation]
Act = Callable[[HeldConversation], AsyncGenerator[Event]]
_OPENING = "opening"


@dataclass
class Answer:
    id: str
    text: str
    end_reason: str | None
    events: list[Json]


class RunningTurn:
    def __init__(self, id: str, holding: Holding, act: Act, text: str | None, tasks: Tasks) -> None:
        self.id, self.events, self._text = id, list[Json](), text
        self._stirred = asyncio.Event()
        self._speaking: asyncio.Task[None] | None = None
        self.task = tasks.spawn(self._run(holding, act))
        self.task.add_done_callback(lambda _: self._stirred.set())

    async def stream(self) -> AsyncIterator[Json]:
        """The events as they come. It ends once the turn is stored, and raises what went wrong."""
        sent = 0
        while sent < len(self.events) or not self.task.done():
            if sent < len(self.events):
                yield self.events[sent]
                sent += 1
            else:
                self._stirred.clear()
                await self._stirred.wait()
        self.task.result()

    async def begun(self) -> None:
        """Wait for the first event, so that a refusal can still be answered with its own status."""
        while not (self.events or self.task.done()):
            self._stirred.clear()
            await self._stirred.wait()
        if not self.events:
            self.task.result()

    async def answer(self) -> Answer:
        await asyncio.shield(self.task)
        text = "".join(event["text"] for event in self.events if event["type"] == "say")
        reason = next((event["reason"] for event in self.events if event["type"] == "end"), None)
        return Answer(self.id, text, reason, self.events)

    def interrupt(self) -> None:
        """Cuts the speech short. What has happened is still stored, and a write still completes."""
        if self._speaking and not self._speaking.cancelling():
            self._speaking.cancel()

    async def _run(self, holding: Holding, act: Act) -> None:
        try:
            async with holding as held:
                self.id, held.one_turn = held.id, True
                self._speaking = asyncio.create_task(self._collect(act(held)))
                await asyncio.wait([self._speaking])
                if not self._speaking.cancelled():
                    self._speaking.result()
        except AlreadyDone as done:
            if done.turn.text != self._text:
                raise Refusal(422, "this Idempotency-Key was used for another message") from None
            self.events += [{key: event[key] for key in event if key != "at"} for event in done.turn.events]

    async def _collect(self, events: AsyncGenerator[Event]) -> None:
        async with aclosing(events):
            async for event in events:
                self.events.append(event_as_json(event))
                self._stirred.set()


class Turns:
    def __init__(self, conversations: Conversations) -> None:
        self._conversations = conversations
        self.tasks = Tasks()

    def start(
        self,
        agent: str,
        variables: Mapping[str, Json],
        *,
        channel: str = "api",
        draft: bool = False,
        id: str | None = None,
    ) -> RunningTurn:
        """Open a conversation and greet. With an `id`, doing so again gives the same conversation and greeting."""
        key = id and _OPENING
        holding = self._conversations.begin(agent, variables, channel=channel, draft=draft, id=id, key=key)
        return self.run(id or "", holding, lambda held: held.start(key))

    def reply(self, id: str, text: str, key: str | None = None) -> RunningTurn:
        key = key and f"key:{key}"

        def act(held: HeldConversation) -> AsyncGenerator[Event]:
            if held.end_reason:
                raise HasEnded(held.end_reason)
            return held.reply(text, key)

        return self.run(id, self._conversations.hold(id, key), act, text)

    def finish(self, id: str, reason: str = "hangup") -> RunningTurn:
        return self.run(id, self._conversations.hold(id), lambda held: held.finish(reason))

    def run(self, id: str, holding: Holding, act: Act, text: str | None = None) -> RunningTurn:
        """`text` is the caller's message, which a repeat under the same key must match."""
        return RunningTurn(id, holding, act, text, self.tasks)
