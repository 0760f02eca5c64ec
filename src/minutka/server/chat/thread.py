"""A chat completions request, and what its messages tell about the conversation that it belongs to."""

import re

from pydantic import BaseModel, Field

from minutka.dialog.conversation import MAX_MESSAGE
from minutka.exact_json import Json
from minutka.server.chat.marks import Mark
from minutka.server.digest import digest
from minutka.server.refusals import Refusal

_MOST_UNANSWERED = 10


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
    user: str | None = Field(None, min_length=0)
    metadata: dict[str, Json] | None = Field(None, description="Starting variables")


class Thread:
    def __init__(self, asked: Completion, metadata: dict[str, Json], holder: str, key: str | None) -> None:
        self.agent, self.metadata, self.key = asked.model, metadata, key
        self.scope = digest(holder, asked.model, asked.user)
        """Keeps apart the threads of different keys, agents and users."""
        answered, unanswered, replies = list[str](), list[str](), list[str]()
        for message in asked.messages:
            if message.role == "user":
                unanswered.append(message.text)
            elif message.role == "assistant":
                replies.append(message.text)
                answered += unanswered
                unanswered = []
        self.earlier = " ".join(answered)
        """All that the caller said before the last reply."""
        self.words = " ".join(unanswered) if unanswered else None
        if len(self.words or "") > MAX_MESSAGE:
            raise Refusal(422, f"the message is longer than the limit of {MAX_MESSAGE} characters")
        self.last_reply = replies[-1] if replies else None
        self.mark = next(filter(None, map(Mark.found_in, reversed(replies))), None)
        self.history_before = digest(self.scope, letters(self.earlier))
        counts = range(len(unanswered) + 1)[1:][-_MOST_UNANSWERED:] or [0]
        before = letters(self.earlier)
        self.histories = [digest(self.scope, before + letters("".join(unanswered[:count]))) for count in counts]
        """A hash of the caller's words up to each unanswered message. A client may have sent any of these before."""

    @property
    def requests(self) -> list[str]:
        """For each of `histories`, a hash that is the same when that request is repeated."""
        rest = digest(self.last_reply, self.metadata, self.key)
        return [digest(history, rest) for history in self.histories]


def letters(text: str) -> str:
    """What is left of a text once a voice client has spoken or heard it."""
    return re.sub(r"\W", "", text.lower())
