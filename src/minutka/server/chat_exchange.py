"""One chat completions request, as a turn of the conversation that it continues."""

import asyncio
from contextlib import suppress

from pydantic import BaseModel, Field

from minutka.dialog.conversation import MAX_MESSAGE
from minutka.exact_json import Json
from minutka.server.chat_threads import ChatThreads, Thread, digest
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

    model: str = Field(description="The agent's name")
    messages: list[ChatMessage]
    stream: bool | None = False
    user: str | None = None
    metadata: dict[str, Json] | None = Field(None, description="Starting variables")


class Exchange:
    ending: "asyncio.Task[str]"
    """Done once the turn and its link are stored. Gives what to append to the reply."""

    def __init__(self, service: Service, asked: Completion, holder: str) -> None:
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
        self._thread = Thread(scope, earlier, self._words, spoken[replies[-1]].text if replies else None)

    async def begin(self, named: str | None, key: str | None) -> RunningTurn:
        thread, link = self._thread, None
        if named:
            turn = await self._open(digest(thread.scope, named), key)
        else:
            link, by_token = await self._threads.find(thread)
            # With a token the thread is known for sure, so the same words again are a retry, and not a new turn.
            key = key or (digest(link.token, thread.history) if link and by_token else None)
            continued = await self._continue(link, key) if link else None
            if link is None and await self._threads.is_plain(thread):
                # An edited or regenerated message: nothing was sent yet, so the earlier words can be heard again.
                self._words = f"{thread.earlier} {self._words or ''}"[-MAX_MESSAGE:]
            turn = continued or await self._open(key and digest(thread.scope, thread.history, key), key)
        self.ending = self._service.turns.outlive(self._link(turn, link, needed=not named))
        return turn

    async def _continue(self, link: Link, key: str | None) -> RunningTurn | None:
        """None if that conversation is over, so that writing on in a chat window starts a new one."""
        turn = self._service.turns.reply(link.conversation, self._words or "", key)
        with suppress(Exception):  # the route meets it again, and answers with it
            await turn.begun()
        return None if turn.held and turn.held.end_reason and not turn.events else turn

    async def _open(self, id: str | None, key: str | None) -> RunningTurn:
        service, asked = self._service, self._asked
        if id is not None and await service.history.exists(id):
            return service.turns.reply(id, self._words or "", key)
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
        return await self._threads.remember(self._thread, answer.id, answer.text, is_private)
