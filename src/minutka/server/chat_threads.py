"""Finds the conversation that a chat completions request continues.

That API has no conversation id: a client resends the whole history. Two callers can have said the very same words,
so a reply is stored as a link that only one request can claim. Twin conversations are interchangeable until one
holds something that its words don't show, such as a response. From then on its replies end in an invisible token.
"""

import re
import secrets
from dataclasses import dataclass
from hashlib import sha256

from minutka import exact_json
from minutka.server.refusals import Refusal
from minutka.store import chat_links
from minutka.store.chat_links import Link
from minutka.store.database import Database

_INVISIBLE = "\u2061\u2062\u2063\u2064"
_TOKEN_LENGTH = 32
_TOKEN = re.compile(f"[{_INVISIBLE}]{{{_TOKEN_LENGTH}}}")


def digest(*parts: object) -> str:
    return sha256(exact_json.dumps(parts).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Thread:
    scope: str
    """Keeps apart the threads of different keys, users and agents."""
    earlier: str
    """All that the caller said before the last reply."""
    words: str | None
    last_reply: str | None
    key: str | None = None
    """The request's Idempotency-Key."""
    retried: bool = False
    """The client says that it has tried this request before."""

    @property
    def claimant(self) -> str:
        return digest(self.history, self.key)

    @property
    def history(self) -> str:
        return digest(self.scope, _letters(self.earlier + (self.words or "")))

    @property
    def history_before(self) -> str:
        return digest(self.scope, _letters(self.earlier))


class ChatThreads:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, thread: Thread) -> Link | None:
        """The reply that this request answers."""
        if thread.last_reply is None:
            return None
        if tokens := _TOKEN.findall(thread.last_reply):
            link = await self._database.read(chat_links.by_token, _visible(tokens[-1]))
            if link is None or link.scope != thread.scope:
                return None
            await self._database.write(chat_links.claim, link.token, thread.claimant)
            return link
        while True:
            if thread.key and (link := await self._claimed_before(thread)):
                return link
            link = await self._choose(thread, _letters(thread.last_reply))
            if link is None:
                return await self._claimed_before(thread) if thread.key or (thread.retried and thread.earlier) else None
            if await self._database.write(chat_links.claim, link.token, thread.claimant):
                return link

    async def _claimed_before(self, thread: Thread) -> Link | None:
        links = await self._database.read(chat_links.claimed, thread.history_before, thread.claimant)
        return links[0] if len(links) == 1 else None

    async def _choose(self, thread: Thread, heard: str) -> Link | None:
        links = await self._database.read(chat_links.unclaimed, thread.history_before)
        # A voice client keeps only the part of a reply that was spoken.
        links = [one for one in links if one.reply == heard] or [one for one in links if one.reply.startswith(heard)]
        private = [link for link in links if link.private]
        if plain := next((link for link in links if not link.private), None):
            if private:  # if this client strips tokens, the plain one's caller must not be left with one of these
                await self._database.write(chat_links.close, [link.token for link in private])
            return plain
        if not thread.earlier:  # any client can write a greeting into its history, so that proves nothing
            return None
        if len(private) > 1:
            raise Refusal(409, "several conversations have this history; send X-Conversation-Id to tell them apart")
        return next(iter(private), None)

    async def is_plain(self, thread: Thread) -> bool:
        """Whether this history is known to have made no request."""
        return bool(thread.earlier) and await self._database.read(chat_links.is_plain, thread.history_before)

    async def give_back(self, link: Link) -> None:
        await self._database.write(chat_links.claim, link.token, None)

    async def remember(self, thread: Thread, conversation: str, reply: str, private: bool, replayed: bool) -> str:
        """Returns what to append to the reply."""
        token = "".join(str(secrets.randbelow(len(_INVISIBLE))) for _ in range(_TOKEN_LENGTH))
        link = Link(token, conversation, thread.scope, thread.history, _letters(reply), private)
        link = await self._database.write(chat_links.add, link, replayed)
        return "".join(_INVISIBLE[int(digit)] for digit in link.token) if link.private else ""


def _visible(token: str) -> str:
    return "".join(str(_INVISIBLE.index(sign)) for sign in token)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
