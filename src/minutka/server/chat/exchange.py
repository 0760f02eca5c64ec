"""One chat completions request, as a turn of the conversation that it continues."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from functools import partial

from minutka.agent.definition import Language
from minutka.dialog.events import Event, Said
from minutka.server.chat.links import Found, Links
from minutka.server.chat.repeats import AlreadyWritten, Client, Repeats
from minutka.server.chat.thread import Thread
from minutka.server.digest import digest
from minutka.server.held import HeldConversation
from minutka.server.refusals import HasEnded, NoConversation
from minutka.server.service import Service
from minutka.server.turns import RunningTurn

_CHANNEL = "openai"
_ALREADY_SENT: dict[Language, str] = {
    "en": "A request just like this was already sent. If you need another, please say it again.",
    "ru": "Точно такой же запрос уже отправлен. Если нужен ещё один, повторите, пожалуйста.",
}


class Exchange:
    turn: RunningTurn

    def __init__(self, service: Service, thread: Thread, name: str | None, client: Client) -> None:
        """With a `name` from the client, replies need no marks."""
        self._service, self._thread, self._name = service, thread, name
        self._links, self._mark = Links(service.database, thread), ""
        self._client, self._repeats = client, Repeats(service.database, thread.requests, client)
        self._remembering: asyncio.Task[None] | None = None

    async def begin(self) -> None:
        """Returns once the reply has begun, so that a refusal can still be answered with its own status."""
        thread, links = self._thread, self._links
        if self._name:
            return await self._run(digest(thread.scope, self._name))
        if found := await links.find():
            with suppress(HasEnded):  # writing on in a chat window starts a new conversation
                return await self._continue(found)
        await self._run(digest(thread.scope, links.new_mark.name))
        await links.add(self.turn.id)
        self._mark = str(links.new_mark)
        self._remember(is_private=bool(thread.earlier))

    async def pieces(self) -> AsyncIterator[str]:
        """The reply as it comes. It ends once the turn is stored."""
        mark = self._mark
        async for event in self.turn.stream():
            if event["type"] == "say":
                yield mark + event["text"]
                mark = ""
        if self._remembering:
            await asyncio.shield(self._remembering)
        await self._repeats.note_answer()

    async def _continue(self, found: Found) -> None:
        await self._run(found.conversation)
        self._mark = str(found.mark)
        if found.by_words:
            self._remember(found.by_words.private)

    async def _run(self, id: str) -> None:
        thread = self._thread
        # The same words in answer to the same reply are a retry, unless the client sends each message alone.
        comes_alone = self._name and thread.last_reply is None and thread.words is not None and not thread.key
        key = None if comes_alone else digest(thread.key or [thread.earlier, thread.last_reply, thread.words])
        self.turn = self._service.turns.run(id, self._holding(id, key), partial(self._act, key=key), thread.words)
        await self.turn.begun()

    @asynccontextmanager
    async def _holding(self, id: str, key: str | None) -> AsyncIterator[HeldConversation]:
        conversations, thread = self._service.conversations, self._thread
        async with AsyncExitStack() as stack:
            try:
                held = await stack.enter_async_context(conversations.hold(id, key))
            except NoConversation:
                agent = (await self._service.agents.edition(thread.agent)).agent
                declared = {*agent.variables, "call.from", "call.to"}
                variables = {name: value for name, value in thread.metadata.items() if name in declared}
                opening = conversations.begin(thread.agent, variables, channel=_CHANNEL, id=id, key=key)
                held = await stack.enter_async_context(opening)
            yield held

    async def _act(self, held: HeldConversation, key: str | None) -> AsyncGenerator[Event]:
        thread = self._thread
        if held.end_reason:
            raise HasEnded(held.end_reason)
        try:
            if not self._name:
                await self._guard(held)
            if thread.words is None and (thread.last_reply is None or not held.call.transcript):
                events = held.start(key)
            else:
                # Unless the client chose the key, a turn that was cut short is made again when it is asked for again.
                events = held.reply(_not_yet_heard(held, thread), key, keyed_if_cut=bool(thread.key))
            async with aclosing(events):
                async for event in events:
                    yield event
        except AlreadyWritten:
            has_spoken = any(event["type"] == "say" for event in self.turn.events)
            yield Said(" " * has_spoken + _ALREADY_SENT[held.agent.language])

    async def _guard(self, held: HeldConversation) -> None:
        # A second caller with a history of their own would have come to a conversation that has it.
        if not held.call.transcript and (self._client.is_retrying or self._thread.earlier):
            await self._repeats.refuse_if_written(held.id)
        held.before_writing = partial(self._repeats.claim, held.id)

    def _remember(self, is_private: bool) -> None:
        async def remember() -> None:
            answer = await self.turn.answer()
            has_asked = any(event["type"] == "request" for event in answer.events)
            await self._links.remember(answer.text, is_private or has_asked or bool(self._thread.metadata))

        self._remembering = self._service.turns.tasks.spawn(remember())


def _not_yet_heard(held: HeldConversation, thread: Thread) -> str:
    """A client that got no reply to some words sends them again, in front of the next ones."""
    heard = " ".join(line.text for line in held.call.transcript if line.role == "caller")
    whole = f"{thread.earlier} {thread.words or ''}".strip()
    is_resent = len(heard) > len(thread.earlier) and whole.startswith(f"{heard} ")
    return whole[len(heard) + 1 :] if is_resent else thread.words or ""
