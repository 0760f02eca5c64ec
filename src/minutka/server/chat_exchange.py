"""One chat completions request, as a turn of the conversation that it continues."""

import asyncio
from contextlib import suppress

from pydantic import BaseModel, Field

from minutka.dialog.conversation import MAX_MESSAGE
from minutka.exact_json import Json
from minutka.server.chat_threads import ChatThreads, Thread, digest
from minutka.server.held import Resent
from minutka.server.refusals import Refusal
from minutka.server.service import Service
from minutka.server.turns import RunningTurn
from minutka.store.chat_links import Link

_CHANNEL = "openai"


class ChatMessage(BaseModel):
    role: str
    content: str | list[dict[str, Json]] | None = None

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [{"text": self.content}]
        return " ".join(str(part.get("text") or "") for part in parts).encode(errors="replace").decode().strip()


class Completion(BaseModel):
    """Other fields are ignored, and so are system messages: the agent has its own instruction."""

    model: str = Field(min_length=1, description="The agent's name")
    messages: list[ChatMessage]
    stream: bool | None = False
    user: str | None = None
    metadata: dict[str, Json] | None = Field(None, description="Starting variables")


class Exchange:
    ending: "asyncio.Task[str]"
    """Done once the turn and its link are stored. Gives what to append to the reply."""

    def __init__(self, service: Service, asked: Completion, holder: str, key: str | None, retried: bool) -> None:
        self._service, self._asked, self._threads = service, asked, ChatThreads(service.database)
        spoken = [message for message in asked.messages if message.role in ("user", "assistant")]
        replies = [index for index, message in enumerate(spoken) if message.role == "assistant"]
        since = replies[-1] + 1 if replies else 0
        self._words = " ".join(message.text for message in spoken[since:]) if spoken[since:] else None
        if len(self._words or "") > MAX_MESSAGE:
            raise Refusal(422, f"the message is longer than the limit of {MAX_MESSAGE} characters")
        scope = digest(holder, asked.model, asked.user and asked.user.encode(errors="replace").decode())
        said = [message.text for message in spoken if message.role == "user"]
        earlier = " ".join(said[: len(said) - len(spoken[since:])])
        last_reply = spoken[replies[-1]].text if replies else None
        self._thread = Thread(scope, earlier, self._words, last_reply, key, retried)
        self._position = digest(earlier, self._words, len(spoken), last_reply)

    async def begin(self, named: str | None) -> RunningTurn:
        thread, link, key = self._thread, None, self._thread.key
        if named:
            # A client may send its latest message alone, and then the same words again are not a retry.
            turn = await self._open(digest(thread.scope, named), key or (self._position if thread.earlier else None))
        else:
            link = await self._threads.find(thread)
            continued = await self._continue(link) if link else None
            if link is None and await self._threads.is_plain(thread):
                # An edited or regenerated message: nothing was sent yet, so the earlier words can be heard again.
                self._words = f"{thread.earlier} {self._words or ''}"[-MAX_MESSAGE:]
            turn = continued or await self._open(key and digest(thread.scope, thread.history, key), key)
        self.ending = self._service.turns.outlive(self._link(turn, link, needed=not named))
        return turn

    async def _continue(self, link: Link) -> RunningTurn | None:
        """None if that conversation is over, so that writing on in a chat window starts a new one."""
        # The same words in answer to the same reply are a retry, and not a new turn.
        turn = self._reply(link.conversation, self._thread.key or digest(link.token, self._words))
        with suppress(Exception):  # the route meets it again, and answers with it
            await turn.begun()
        return None if turn.held and turn.held.end_reason and not turn.events else turn

    def _reply(self, id: str, key: str | None) -> RunningTurn:
        resent = Resent(self._thread.earlier, is_keyed=bool(self._thread.key))
        return self._service.turns.reply(id, self._words or "", key, resent)

    async def _open(self, id: str | None, key: str | None) -> RunningTurn:
        service, asked = self._service, self._asked
        wants_greeting = self._words is None and self._thread.last_reply is None
        if id is not None and not wants_greeting and await service.history.exists(id):
            return self._reply(id, key)
        agent = (await service.agents.edition(asked.model)).agent
        declared = {*agent.variables, "call.from", "call.to"}
        variables = {name: value for name, value in (asked.metadata or {}).items() if name in declared}
        if self._words is None:
            return service.turns.start(asked.model, variables, channel=_CHANNEL, id=id)
        return service.turns.open_with(self._words, asked.model, variables, channel=_CHANNEL, id=id, key=key)

    async def _link(self, turn: RunningTurn, answered: Link | None, needed: bool) -> str:
        try:
            answer = await turn.answer()
        except Exception:
            if answered:
                await self._threads.give_back(answered)
            raise
        if not needed:
            return ""
        is_private = bool(
            self._asked.metadata
            or (answered and answered.private)
            or (self._thread.last_reply is not None and not answered)
            or any(event["type"] == "request" for event in answer.events)
        )
        return await self._threads.remember(self._thread, answer.id, answer.text, is_private, turn.held is None)
