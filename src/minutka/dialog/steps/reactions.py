"""What the agent does about words that gave no new value, by what it was waiting for."""

from typing import NoReturn

from minutka.agent.plan.moves import Plan
from minutka.dialog import values
from minutka.dialog.call import Call
from minutka.dialog.consent import callers_values
from minutka.dialog.failures import news_of_write
from minutka.dialog.phrases import Phrase
from minutka.dialog.picks import Pick
from minutka.dialog.state import Question
from minutka.dialog.steps import cues
from minutka.dialog.steps.remark import Remark
from minutka.dialog.steps.rules import Heard
from minutka.dialog.steps.walker import Walker

MAX_MISSES = 5


class Reactions:
    """A method that returns a bool tells whether the walk goes on in this turn."""

    def __init__(self, call: Call, plan: Plan, walker: Walker) -> None:
        self._call, self._plan, self._walk = call, plan, call.state.walk
        self._position, self._sending = walker.position, walker.sending

    async def part(self, reason: str = "goodbye") -> NoReturn:
        """A caller who cut off the outcome of a write still learns it before the call ends."""
        farewell = Phrase.TRANSFERRING if reason == "transfer" else Phrase.GOODBYE
        await self._call.leave(reason, news_of_write(self._call, failures=True), farewell)

    async def to_consent(self, question: Question, consents: bool) -> bool:
        if consents:
            self._sending.approved = question
            return True
        if self._walk.awaiting == "retry":
            await self.part("failed")
        return await (self._drop_the_rest() if question.repeats else self._ask_what_to_change())

    async def _ask_what_to_change(self) -> bool:
        self._walk.wait_for("change")
        await self._call.say(Phrase.WHAT_TO_CHANGE)
        return False

    async def to_no_values(self, remark: Remark, heard: Heard, question: Question | None) -> bool:
        call, walk = self._call, self._walk
        if remark.says_goodbye and not (walk.awaiting == "nothing" and remark.leaning):
            await self.part()
        if self._plan.transfers_on_request and remark.has(cues.WANTS_A_PERSON):
            await self.part("transfer")
        if remark.asks_to_wait:
            call.state.question = question
            await call.say(Phrase.TAKE_YOUR_TIME)
            return False
        if call.model_failed:
            await call.say(Phrase.TROUBLE)
        if walk.awaiting == "retry":
            return await self._to_an_offer_to_retry(remark, question)
        if walk.awaiting == "more":
            return await self._after_the_last_step(remark, heard)
        if walk.awaiting in ("consent", "change") and not heard.aside:
            return await self._find_what_to_change(remark, question)
        if heard.partial or heard.options:
            walk.awaiting, walk.asked = "value", heard.expected
            await call.say("" if heard.options else call.phrase(Phrase.PARTIAL, heard.partial))
        elif walk.awaiting == "value" and walk.asked and not heard.aside:
            await self._to_a_missing_value(walk.asked, remark)
        return True

    async def _to_an_offer_to_retry(self, remark: Remark, question: Question | None) -> bool:
        if remark.leaning is False or remark.has(cues.NEVER_MIND):
            await self.part("failed")
        if question and remark.has(cues.TRY_AGAIN):
            return await self.to_consent(question, consents=True)
        await self._count_miss()
        await self._sending.offer_retry()
        return False

    async def _to_a_missing_value(self, name: str, remark: Remark) -> None:
        call, walk = self._call, self._walk
        if name in call.agent.picks and (remark.answer is False or remark.has(cues.OTHER_OPTIONS)):
            return await self._offer_others(name)
        is_optional = call.agent.variables[name].default is not None and name in call.variables
        if is_optional and (remark.answer is False or remark.has(cues.NEVER_MIND) or walk.misses):
            walk.declined.add(name)
            walk.void.discard(name)
            self._position.back_to_what_changed(call.variables.assign(name, None))
            return None
        await self._count_miss()
        if (ends := values.scale(call.agent.variables[name])) and not remark.is_question:
            await call.say(call.phrase(Phrase.SCALE, *map(str, ends)))
        elif not (call.model_failed or remark.answer):
            await call.say(Phrase.DO_NOT_KNOW if remark.is_question else Phrase.NOT_UNDERSTOOD)

    async def _offer_others(self, name: str) -> None:
        """When the list runs out it is offered once more, and then the values behind it are asked for again."""
        call, walk = self._call, self._walk
        walk.page += 1
        if Pick(call, name).page(walk.page):
            return
        await self._count_miss()
        source = call.state.filled_by.get(call.agent.picks[name].name)
        if walk.misses > 1 and source and (behind := self._position.askable(callers_values(call, source))):
            self._position.ask_again(behind)
            await call.say(Phrase.NO_MORE_OPTIONS)

    async def _count_miss(self) -> None:
        self._walk.misses += 1
        if self._walk.misses >= MAX_MISSES:
            await self._call.leave("failed", Phrase.GIVE_UP, Phrase.GOODBYE)

    async def _find_what_to_change(self, remark: Remark, question: Question | None) -> bool:
        call, was_asked_what = self._call, self._walk.awaiting == "change"
        mentioned = self._plan.matcher.mentioned(remark.words)
        named = self._position.askable(name for name in mentioned if name in call.state.values)
        if named and (was_asked_what or remark.has(cues.CORRECTION) or remark.leaning is False):
            self._position.ask_again(named)
            return True
        if was_asked_what and remark.has(cues.ALL_IS_RIGHT):
            return True
        if remark.has(cues.CALL_IT_OFF) or (was_asked_what and (remark.answer is False or remark.has(cues.NEVER_MIND))):
            return await self._drop_the_rest()
        if remark.leaning is False and not was_asked_what:
            return await (self.to_consent(question, consents=False) if question else self._ask_what_to_change())
        await self._count_miss()
        await call.say(Phrase.YES_OR_NO if question and not remark.is_question else "")
        return True

    async def _drop_the_rest(self) -> bool:
        sent_before = self._sending.withdraw()
        self._position.skip_the_rest()
        self._walk.wait_for("more")
        await self._call.say(Phrase.LEFT_AS_IS if sent_before else Phrase.CALLED_OFF, Phrase.ANYTHING_ELSE)
        return False

    async def _after_the_last_step(self, remark: Remark, heard: Heard) -> bool:
        call = self._call
        if not heard.aside and (heard.values or remark.has(cues.AGAIN)):
            return self._start_again(heard)
        if not (heard.aside or remark.is_question):
            was_offered = call.last_words.endswith(call.phrase(Phrase.ANYTHING_ELSE))
            is_content = was_offered and remark.has(cues.UNDERSTOOD)
            if remark.answer is False or remark.has(cues.THAT_IS_ALL) or is_content:
                await self.part()
            if was_offered and not call.model_failed:
                return self._start_again(heard)
        await call.say(Phrase.DO_NOT_KNOW if remark.is_question and not heard.aside else "", Phrase.ANYTHING_ELSE)
        return False

    def _start_again(self, heard: Heard) -> bool:
        self._position.start_again(0)
        self._walk.void -= heard.values.keys()
        return True
