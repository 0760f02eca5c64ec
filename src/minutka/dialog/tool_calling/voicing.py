"""Speaks the model's text as it streams, filling the placeholders that its prompts hold."""

import re

from minutka.dialog.call import Call
from minutka.dialog.speech import SENTENCE_END

_UNFINISHED_PLACEHOLDER = re.compile(r"\{[\w.-]{0,200}\Z")


class Voicing:
    def __init__(self, call: Call) -> None:
        self._call, self._allowed, self._held = call, frozenset(call.agent.model_mode_refs), ""
        # Only a placeholder with no value makes a sentence worth holding back: it would be replaced whole.
        self._by_sentence = not all(map(call.speech.has_value, self._allowed))
        self.spoke = False

    async def add(self, text: str) -> None:
        earlier, self._held = self._held, self._held + text
        if text.isspace():
            return
        if self._by_sentence:
            ends = SENTENCE_END.finditer(self._held, len(earlier.rstrip()))
            await self._speak_up_to(max((end.start() for end in ends), default=0))
        else:
            unfinished = _UNFINISHED_PLACEHOLDER.search(self._held)
            await self._speak_up_to(unfinished.start() if unfinished else len(self._held))

    async def close(self) -> None:
        await self._speak_up_to(len(self._held))

    async def _speak_up_to(self, end: int) -> None:
        """Spaces at the end wait for the word that follows them."""
        text = self._held[:end].rstrip()
        self._held = self._held[len(text) :]
        text = text if self.spoke else text.lstrip()
        if text and (filled := await self._call.speech.filled(text, only=self._allowed)):
            opens, self.spoke = not self.spoke, True
            await self._call.say_piece(filled, opens)
