"""Speaks the model's text as it streams, filling the placeholders that its prompts hold."""

import re

from minutka.dialog.call import Call
from minutka.dialog.speech import SENTENCE_END

_UNFINISHED = re.compile(r"\s*(?:\{[\w.-]{0,200})?$")


class Voicing:
    def __init__(self, call: Call) -> None:
        self._call, self._allowed, self._held = call, frozenset(call.agent.prompt_refs), ""
        # Only a placeholder with no value makes a sentence worth holding back: it would be replaced whole.
        self._by_sentence = not all(map(call.speech.has_value, self._allowed))
        self.spoke = False

    async def add(self, text: str) -> None:
        self._held += text
        if self._by_sentence:
            ready = max((end.start() for end in SENTENCE_END.finditer(self._held)), default=0)
        else:
            unfinished = _UNFINISHED.search(self._held)
            ready = unfinished.start() if unfinished else len(self._held)
        text, self._held = self._held[:ready], self._held[ready:]
        await self._speak(text)

    async def close(self) -> None:
        text, self._held = self._held.rstrip(), ""
        await self._speak(text)

    async def _speak(self, text: str) -> None:
        text = text if self.spoke else text.lstrip()
        if text and (filled := await self._call.speech.filled(text, only=self._allowed)):
            opens, self.spoke = not self.spoke, True
            await self._call.say_piece(filled, opens)
