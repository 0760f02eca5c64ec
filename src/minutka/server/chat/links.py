"""Finds the conversation that a thread continues: by the mark on a reply, or else by its words.

Words prove little, since two callers can say the very same ones. So a conversation that is found by them gets a new
mark, and no twin can follow it there. Twins are interchangeable until one holds something that its words don't show.
"""

import secrets
from dataclasses import dataclass, replace

from minutka.server.chat.marks import NAME_LENGTH, Mark
from minutka.server.chat.thread import Thread, letters
from minutka.server.refusals import Refusal
from minutka.store import chat_links
from minutka.store.chat_links import Link
from minutka.store.database import Database


@dataclass(frozen=True)
class Found:
    conversation: str
    mark: Mark
    """For the reply."""
    by_words: Link | None = None
    """Its link as it was, if no mark proved whose it is."""


class Links:
    def __init__(self, database: Database, thread: Thread) -> None:
        self._database, self._thread = database, thread
        # With a key, the repeat of a request comes to the same mark.
        self.new_mark = Mark((thread.requests[-1] if thread.key else secrets.token_hex())[:NAME_LENGTH])

    async def find(self) -> Found | None:
        thread = self._thread
        if thread.key and (link := await self._database.read(chat_links.marked, self.new_mark.name, thread.scope)):
            return Found(link.conversation, self.new_mark)
        return await self._by_mark() or await self._by_words()

    async def add(self, conversation: str) -> None:
        thread = self._thread
        link = Link(conversation, self.new_mark.name, thread.scope, thread.histories[-1])
        await self._database.write(chat_links.add, link)

    async def remember(self, reply: str, is_private: bool) -> None:
        history = self._thread.histories[-1]
        await self._database.write(chat_links.answer, self.new_mark.name, history, letters(reply), is_private)

    async def _by_mark(self) -> Found | None:
        thread, mark = self._thread, self._thread.mark
        if not (mark and (link := await self._database.read(chat_links.marked, mark.name, thread.scope))):
            return None
        if link.history == thread.history_before and not (thread.earlier or link.private):
            return await self._take(link)  # a client may fetch a plain greeting once, and show it to every caller
        if link.history and not await self._database.write(chat_links.hide, link):
            return None
        return Found(link.conversation, replace(mark, reply=mark.reply + 1))

    async def _by_words(self) -> Found | None:
        while link := await self._likeliest():
            if found := await self._take(link):
                return found
        return None

    async def _take(self, link: Link) -> Found | None:
        thread, mark = self._thread, self.new_mark
        is_taken = await self._database.write(
            chat_links.take, link, mark.name, thread.history_before, thread.histories[-1]
        )
        return Found(link.conversation, mark, link) if is_taken else None

    async def _likeliest(self) -> Link | None:
        thread = self._thread
        if thread.last_reply is None:
            return None
        links = await self._database.read(chat_links.open_at, [thread.history_before, *thread.histories])
        here = [link for link in links if link.history == thread.history_before]
        heard = letters(thread.last_reply)
        # A voice client keeps only the part of a reply that was spoken.
        answered = [link for link in here if link.reply == heard] or [
            link for link in here if link.reply and link.reply.startswith(heard)
        ]
        # Any client can write a greeting into its history, and one that keeps marks would have its own found by now.
        if thread.mark or not thread.earlier:
            return next((link for link in answered if not link.private), None)
        still_answering = [link for link in here if link.reply is None]
        asked_before = [link for link in links if link.previous == thread.history_before]
        matching = answered or still_answering or asked_before
        if len(matching) > 1 and any(link.private for link in matching):
            raise Refusal(409, "several conversations have this history; send X-Conversation-Id to tell them apart")
        return next(iter(matching), None)
