"""One turn in model mode: passes of the model until it has answered the caller."""

from contextlib import aclosing
from functools import cached_property

from minutka.dialog.call import Call
from minutka.dialog.consent import answer_to
from minutka.dialog.errands import Errands
from minutka.dialog.failures import has_failed, news_of_write, tell_failure
from minutka.dialog.phrases import Phrase
from minutka.dialog.state import Question
from minutka.dialog.tool_calling.acting import Acting
from minutka.dialog.tool_calling.history import History
from minutka.dialog.tool_calling.model_pass import ModelPass
from minutka.dialog.tool_calling.tools import Toolbox
from minutka.models import Prompt

MAX_PASSES = 6


class ModelDriver:
    def __init__(self, call: Call, errands: Errands) -> None:
        self._call, self._errands, self._history = call, errands, History(call)

    @cached_property
    def _toolbox(self) -> Toolbox:
        return Toolbox(self._call)

    async def open(self) -> None:
        self._history.begin()
        self._history.note("The call is connected. Open the conversation.")
        async with self._pass(speak_only=True) as reply:
            await reply.speak()
        if not reply.spoke:
            await self._call.say(Phrase.HELLO)

    def unhear(self, characters: int) -> bool:
        """Nothing to undo: a reply reaches the messages only when the next turn starts."""
        return True

    async def respond(self) -> None:
        chat = self._call.state.chat
        was_interrupted, chat.answering = chat.answering, True
        await self._respond(was_interrupted)
        chat.answering, chat.untold_write = False, None

    async def _respond(self, was_interrupted: bool) -> None:
        call, history = self._call, self._history
        words, question, call.state.question = call.state.transcript[-1].text, call.state.question, None
        history.begin()
        if await self._close_open_write():
            return None
        history.catch_up()
        if not words and was_interrupted and not question:
            history.note("A noise interrupted you. Go on with your answer.")
        elif not words and (call.state.unheard or history.messages[-1]["role"] in ("assistant", "system")):
            call.state.question = question
            return await call.say(call.state.unheard or Phrase.SAY_AGAIN)
        if question and await self._judge(question, words):
            return None
        for remaining in reversed(range(MAX_PASSES + 1)):
            async with self._pass(speak_only=not remaining) as reply:
                if not (await reply.speak() and remaining):
                    return None if reply.spoke and reply.is_whole else await self._apologise()
                if await self._acting().follow(reply):
                    return None
            if not reply.is_whole:
                return await self._apologise()

    def _pass(self, speak_only: bool) -> aclosing[ModelPass]:
        prompt = Prompt(self._history.messages, self._toolbox.tools, speak_only, language=self._call.agent.language)
        return aclosing(ModelPass(self._call, prompt))

    def _acting(self) -> Acting:
        return Acting(self._call, self._errands, self._history, self._toolbox)

    async def _close_open_write(self) -> bool:
        """Give an interrupted write its result. Returns whether telling of its failure ends this turn."""
        chat = self._call.state.chat
        place, fingerprint = chat.open_write or (0, "")
        write, chat.open_write = self._errands.last_write(fingerprint), None
        if write is None:
            return False
        self._history.answer_with(place, write.request, write.outcome)
        if not (has_failed(write.outcome) and (write.outcome.unknown or write.outcome.failure == "timeout")):
            return False
        await tell_failure(self._call, write.request, write.outcome, always=True)
        return True

    async def _judge(self, question: Question, words: str) -> bool:
        """Returns whether the answer to a confirmation ends the turn."""
        consents = answer_to(self._call, question, words)
        if consents is None:
            self._history.note(
                f"That was not a plain yes, so {question.request} was not sent. Call it again if wanted."
            )
            return False
        if not consents:
            await self._call.say(Phrase.WHAT_TO_CHANGE)
            return True
        return await self._acting().send_confirmed(question)

    async def _apologise(self) -> None:
        """The model has said nothing of use, but a caller whose write went through must know it."""
        done = news_of_write(self._call)
        await self._call.say(*([done] if done else [Phrase.TROUBLE, Phrase.SAY_AGAIN]))
