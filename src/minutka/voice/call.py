"""One voice call: who has the floor, and how the call ends."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field

from minutka.dialog.events import Ended, Event, Leaving, RequestSent, Said
from minutka.dialog.phrases import Phrase
from minutka.dialog.speech import SENTENCE_END
from minutka.errors import MinutkaError
from minutka.voice import cues
from minutka.voice.detector import Detector
from minutka.voice.events import Interrupted, Noticed, Recognised, VoiceEvent
from minutka.voice.listener import Listener, Utterance
from minutka.voice.mouth import Mouth
from minutka.voice.phrasebook import Phrasebook
from minutka.voice.seams import Line, Recogniser, Talk
from minutka.voice.sentences import Sentences
from minutka.voice.settings import Limits
from minutka.voice.stopwatch import Stopwatch
from minutka.voice.wording import Notice, in_language, pronounced

# An answer that begins this close to the end of a question does not interrupt it.
_ALMOST_SAID = 0.8
# Words that follow this soon, while the agent has done nothing yet, are the rest of the caller's turn.
_AFTERTHOUGHT = 1.5
_PROMPTS = _DEAF_TRIES = 2
# The far end's jitter buffer still holds the last word.
_LINGER = 0.3
_log = logging.getLogger(__name__)


@dataclass
class _Turn:
    began: float
    stopwatch: Stopwatch | None
    task: asyncio.Task[None] = field(init=False)
    text: str = ""
    acted: bool = False
    taken_back: bool = False
    accounted: bool = False
    """The conversation has been told how much of the text was heard."""


class VoiceCall:
    def __init__(
        self,
        talk: Talk,
        line: Line,
        recogniser: Recogniser,
        phrasebook: Phrasebook,
        limits: Limits,
        report: Callable[[VoiceEvent], None],
    ) -> None:
        self._talk, self._line, self._limits, self._report = talk, line, limits, report
        self._loop, self._changed = asyncio.get_running_loop(), asyncio.Event()
        self._mouth = Mouth(line, phrasebook, self._audio_went_out, self._changed.set)
        self._sentences = Sentences(self._say, lambda text: self._pronounced(text) in phrasebook)
        self._listener = Listener(line.rate, Detector(line.rate), recogniser, talk, self)
        self._turn = _Turn(0, None)
        self._utterances: list[tuple[Utterance, bool]] = []
        self._overlaps = self._doubted = False
        self._prompts = self._deaf = 0
        self._reason: str | None = None

    async def run(self) -> None:
        """However the call ends, cancellation included, the line is hung up and the results are kept."""
        self._begin(self._talk.start(), None)
        tasks = [self._loop.create_task(work) for work in (self._listen(), self._converse())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
            self._reason = self._reason or "hangup"
        except asyncio.CancelledError:
            self._reason = self._reason or "stopped"
            raise
        finally:
            self._listener.close()
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            await self._close_turn()
            await self._line.hang_up()
            async for event in self._talk.finish(self._reason or "failed"):
                self._report(event)

    def caller_began(self) -> None:
        turn, is_thinking = self._turn, not self._turn.task.done()
        if is_thinking and turn.stopwatch and not turn.acted and self._loop.time() < turn.began + _AFTERTHOUGHT:
            turn.taken_back, is_thinking = True, False
            self._loop.call_soon(turn.task.cancel)  # not before it has passed the earlier words on
        self._overlaps = is_thinking or self._mouth.seconds_left > (_ALMOST_SAID if self._mouth.audible else 0)
        if self._overlaps and not self._mouth.audible:
            self._mouth.pause()
        self._changed.set()

    def caller_insists(self) -> None:
        if self._overlaps:
            self._mouth.pause()

    def caller_finished(self, utterance: Utterance) -> None:
        self._utterances.append((utterance, self._overlaps))
        self._changed.set()

    async def _listen(self) -> None:
        async for arrived in self._line.incoming():
            if isinstance(arrived, str):
                self._listener.press(arrived)
            else:
                self._listener.hear(arrived)

    async def _converse(self) -> None:
        deadline = self._loop.time() + self._limits.call
        while not self._reason:
            self._changed.clear()
            if self._turn.task.done() and not self._turn.task.cancelled():
                self._turn.task.result()
            if self._mouth.error:
                await self._give_up(self._mouth.error)
            elif self._loop.time() >= deadline:
                await self._run_out_of_time()
            elif self._utterances:
                await self._answer(*self._utterances.pop(0))
            elif not await self._something_happens(deadline):
                await self._prompt()
        await self._leave()

    async def _something_happens(self, deadline: float) -> bool:
        """False if the line has been silent for too long instead."""
        is_silent = self._turn.task.done() and not (self._mouth.busy or self._listener.active)
        until = min(self._loop.time() + self._limits.silence, deadline) if is_silent else deadline
        with suppress(TimeoutError):
            async with asyncio.timeout_at(until):
                await self._changed.wait()
        return self._changed.is_set() or until == deadline

    async def _answer(self, utterance: Utterance, overlapped: bool) -> None:
        words = "" if overlapped and cues.is_nod(utterance.words) else utterance.words
        self._deaf = self._deaf + 1 if utterance.error else 0
        # Words are doubted only once in a row, or a caller with an accent would never get on.
        is_believed = self._doubted or not utterance.doubtful
        self._doubted |= bool(words) and utterance.doubtful
        if self._deaf > _DEAF_TRIES:
            await self._give_up(MinutkaError(utterance.error))
        elif self._turn.taken_back or (words and is_believed):
            await self._reply(words, utterance.ended_at, overlapped)
        elif overlapped or not (words or utterance.error):
            self._mouth.resume()
        else:
            await self._mouth.finish()
            apology = Phrase.TROUBLE if utterance.error else Phrase.NOT_UNDERSTOOD
            await self._notify(in_language(self._talk.agent, apology, Notice.REPEAT), utterance.error)

    async def _reply(self, words: str, ended_at: float, overlapped: bool) -> None:
        if not overlapped:
            await self._mouth.finish()
        await self._close_turn()
        if words:
            self._prompts, self._doubted = 0, False
            self._report(Recognised(words))
        self._begin(self._talk.reply(words), Stopwatch(ended_at))
        if self._listener.active:
            self.caller_began()

    def _begin(self, events: AsyncGenerator[Event], stopwatch: Stopwatch | None) -> None:
        turn = self._turn = _Turn(self._loop.time(), stopwatch)
        turn.task = self._loop.create_task(self._follow(turn, events))
        turn.task.add_done_callback(lambda _: self._changed.set())

    async def _follow(self, turn: _Turn, events: AsyncGenerator[Event]) -> None:
        async with aclosing(events):
            async for event in events:
                self._report(event)
                if turn.stopwatch:
                    turn.stopwatch.see(event)
                turn.acted |= isinstance(event, Said | RequestSent | Leaving)
                if isinstance(event, Said):
                    turn.text += event.text
                    self._sentences.add(event.text)
                elif isinstance(event, RequestSent | Leaving | Ended):
                    self._sentences.flush()
                if isinstance(event, Leaving | Ended):
                    self._reason = self._reason or event.reason
                    self._changed.set()
        self._sentences.flush()

    def _pronounced(self, sentence: str) -> str:
        return pronounced(sentence, self._talk.agent, self._talk.variables)

    def _say(self, sentence: str) -> None:
        if self._turn.stopwatch:
            self._turn.stopwatch.sentence_ready()
        self._mouth.add(sentence, self._pronounced(sentence))

    def _audio_went_out(self) -> None:
        if stopwatch := self._turn.stopwatch:
            self._turn.stopwatch = None
            self._report(stopwatch.stop())

    async def _close_turn(self) -> None:
        turn = self._turn
        turn.task.cancel()
        self._sentences.drop()
        heard, turn.stopwatch = self._mouth.drop(), None
        await asyncio.wait([turn.task])
        if not turn.accounted and len(heard) < len(turn.text.rstrip()):
            self._talk.heard(len(heard))
            self._report(Interrupted(heard))
        turn.accounted = True

    async def _notify(self, text: str, error: str | None = None) -> None:
        """The conversation never learns of these words, so a question that awaits its answer still stands."""
        if error:
            _log.error("%s", error)
        await self._close_turn()
        self._report(Noticed(text, error))
        self._sentences.add(text)
        self._sentences.flush()

    async def _prompt(self) -> None:
        agent, self._prompts = self._talk.agent, self._prompts + 1
        if self._prompts > _PROMPTS:
            self._reason = "silence"
            return await self._notify(in_language(agent, Notice.CANNOT_HEAR, Phrase.GOODBYE))
        question = SENTENCE_END.split(self._turn.text.strip())[-1].strip()
        await self._notify(f"{in_language(agent, Notice.CANNOT_HEAR)} {question}".strip())

    async def _run_out_of_time(self) -> None:
        """The reply under way is finished first: it may be the outcome of a booking."""
        self._listener.close()
        await asyncio.wait([self._turn.task])
        await self._mouth.finish()
        if not self._reason:
            self._reason = "limit"
            await self._notify(in_language(self._talk.agent, Phrase.TOO_LONG, Phrase.GOODBYE))

    async def _give_up(self, error: BaseException) -> None:
        if not isinstance(error, MinutkaError):
            raise error
        self._reason = "failed"
        await self._notify(in_language(self._talk.agent, Phrase.TROUBLE, Phrase.CALL_LATER), str(error))

    async def _leave(self) -> None:
        self._listener.close()
        await self._mouth.finish()
        await asyncio.sleep(_LINGER)
        target = self._talk.agent.definition.transfer_to
        if self._reason == "transfer" and not (target and await self._line.transfer(target)):
            text = in_language(self._talk.agent, Notice.NOT_TRANSFERRED, Phrase.CALL_LATER)
            await self._notify(text, "The call could not be transferred.")
            await self._mouth.finish()
            await asyncio.sleep(_LINGER)
