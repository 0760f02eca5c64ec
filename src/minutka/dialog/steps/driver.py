"""One turn in steps mode: take in what the caller said, then walk on."""

from minutka import spoken
from minutka.agent.words import words as split_words
from minutka.dialog.call import Call
from minutka.dialog.consent import plain_answer
from minutka.dialog.errands import Errands
from minutka.dialog.phrases import Phrase
from minutka.dialog.state import Question
from minutka.dialog.steps import cues
from minutka.dialog.steps.listening import Heard, Listener
from minutka.dialog.steps.walker import Walker

MAX_MISSES = 5
_SHORT = 5


class StepsDriver:
    def __init__(self, call: Call, errands: Errands) -> None:
        assert call.agent.plan
        self._call, self._plan, self._walk = call, call.agent.plan, call.state.walk
        self._walker = Walker(call, errands, self._plan)
        self._position = self._walker.position

    async def open(self) -> None:
        await self._walker.advance()

    def unhear(self, characters: int) -> None:
        self._position.back_to_unheard(characters)

    async def respond(self) -> None:
        state = self._call.state
        # An interrupted turn may have left words that were never dealt with.
        words = " ".join(line.text for line in state.transcript[self._walk.listened :] if line.role == "caller").strip()
        question, state.question, self._walker.sending.approved = state.question, None, None
        if await (self._take_in(words, question) if words else self._repeat()):
            await self._walker.advance()

    def _dealt_with(self) -> None:
        self._walk.listened = len(self._call.state.transcript)

    async def _repeat(self) -> bool:
        """Each of these methods returns whether the walk goes on."""
        walk = self._walk
        if walk.spoken_at:
            self._position.back_to_unheard(0)
        elif walk.awaiting in ("change", "retry"):
            await self._call.say(Phrase.WHAT_TO_CHANGE if walk.awaiting == "change" else Phrase.TRY_AGAIN)
            return False
        return True

    async def _take_in(self, words: str, question: Question | None) -> bool:
        call, walk = self._call, self._walk
        answer = plain_answer(call, cues.GOODBYE.sub("", words))
        is_short = len(split_words(words)) <= _SHORT and not any(map(str.isdigit, words))
        leaves = bool(cues.GOODBYE.search(words))
        if question and answer is not None and (answer or not leaves):
            self._dealt_with()
            return await self._answered(question, answer)
        if is_short and leaves and (answer is None or walk.awaiting == "more"):
            await call.leave("goodbye", Phrase.GOODBYE)
        if is_short and cues.REPEAT.search(words):
            self._dealt_with()
            return await self._repeat()
        heard = await self._listen(words, question, answer, is_short)
        self._dealt_with()
        said_yes_or_no = spoken.hear_yes_no(words, call.variables.locale).values
        walk.answer = said_yes_or_no[0] if len(said_yes_or_no) == 1 else None
        changed = self._keep(heard, words)
        await call.say(heard.aside or "")
        if changed or (heard.values and walk.awaiting != "more"):
            return True
        if leaves:
            await call.leave("goodbye", Phrase.GOODBYE)
        return await self._without_values(words, heard, question, answer)

    async def _listen(self, words: str, question: Question | None, answer: bool | None, is_short: bool) -> Heard:
        walk = self._walk
        asked = walk.awaiting == "value"
        expected = walk.asked if asked else None if question else self._walker.next_variable()
        if walk.awaiting == "opening" and expected:
            asked = self._greeting_asks_for(expected)
        variable = self._call.agent.variables.get(expected or "")
        can_be_value = asked and variable and (variable.type in ("boolean", "choice") or walk.options)
        is_parting = walk.awaiting == "more" and is_short and cues.THAT_IS_ALL.search(words)
        if (answer is not None and not can_be_value) or is_parting:
            return Heard()
        return await Listener(self._call, self._plan, words, expected, asked).listen()

    def _greeting_asks_for(self, name: str) -> bool:
        greeting = self._call.state.last_said_by("agent")
        question = self._call.variables.filled(self._plan.questions[name])
        last_sentence = greeting.rstrip(".!? ").replace("!", ".").rpartition(". ")[2]
        return bool(question and question in greeting) or name in self._plan.matcher.mentioned(last_sentence)

    def _keep(self, heard: Heard, words: str) -> set[str]:
        walk, picks = self._walk, self._call.agent.picks
        walk.partial, walk.options, walk.doubt = heard.partial, heard.options, words if heard.options else ""
        changed: set[str] = set()
        # Picks go first, so that a new day in the same breath clears the old day's slot.
        for name in sorted(heard.values, key=lambda name: name not in picks):
            changed |= self._call.variables.assign(name, heard.values[name])
            walk.void.discard(name)
        if changed:
            walk.page, walk.misses = 0, 0
            self._position.back_to_what_changed(changed)
        return changed

    async def _answered(self, question: Question, consents: bool) -> bool:
        call, sending = self._call, self._walker.sending
        if consents:
            sending.approved = question.fingerprint
            return True
        if question.repeats and (sent := sending.superseded(question.request)):
            # The results must tell what was really sent.
            call.variables.restore(sent.values)
            return await self._drop_the_rest()
        self._walk.awaiting, self._walk.misses = "change", 0
        await call.say(Phrase.WHAT_TO_CHANGE)
        return False

    async def _drop_the_rest(self) -> bool:
        self._position.step(to=len(self._plan.moves))
        self._walk.awaiting, self._walk.misses = "more", 0
        await self._call.say(Phrase.LEFT_AS_IS, Phrase.ANYTHING_ELSE)
        return False

    async def _without_values(self, words: str, heard: Heard, question: Question | None, answer: bool | None) -> bool:
        call, walk = self._call, self._walk
        if call.model_failed:
            await call.say(Phrase.TROUBLE)
        if (question or walk.awaiting == "change") and not heard.aside:
            return await self._find_what_to_change(words, question, answer)
        if walk.awaiting == "more":
            return await self._after_the_last_step(words, heard, answer)
        if walk.awaiting == "retry" and answer is False:
            await call.leave("failed", Phrase.GOODBYE)
        if heard.partial or heard.options:
            walk.awaiting, walk.asked = "value", walk.asked or self._walker.next_variable()
            await call.say("" if heard.options else call.phrase(Phrase.PARTIAL, heard.partial))
        elif walk.awaiting == "value" and walk.asked and not heard.aside:
            await self._missed(walk.asked, words, answer)
        return True

    async def _missed(self, name: str, words: str, answer: bool | None) -> None:
        call, walk = self._call, self._walk
        if name in call.agent.picks and (answer is False or cues.OTHER_OPTIONS.search(words)):
            walk.page += 1
            return
        is_optional = call.agent.variables[name].default is not None and name in call.variables
        if is_optional and (answer is False or cues.NEVER_MIND.search(words) or walk.misses):
            walk.declined.add(name)
            walk.void.discard(name)
            call.variables.assign(name, None)
            return
        await self._count_miss()
        if not (call.model_failed or answer):
            await call.say(Phrase.DO_NOT_KNOW if words.endswith("?") else Phrase.NOT_UNDERSTOOD)

    async def _count_miss(self) -> None:
        self._walk.misses += 1
        if self._walk.misses >= MAX_MISSES:
            await self._call.leave("failed", Phrase.GIVE_UP, Phrase.GOODBYE)

    async def _find_what_to_change(self, words: str, question: Question | None, answer: bool | None) -> bool:
        call, walk = self._call, self._walk
        named = [name for name in self._plan.matcher.mentioned(words) if name in call.state.values]
        named = [name for name in named if name in self._plan.questions and self._position.can_ask(name)]
        if named and (not question or cues.CORRECTION.search(words) or walk.answer is False):
            walk.void.update(named)
            walk.awaiting = "answer"
            self._position.back_to_what_changed(set())
            return True
        if question and walk.answer is False:
            return await self._answered(question, consents=False)
        if not question and (answer is False or cues.NEVER_MIND.search(words)) and not walk.answer:
            return await self._drop_the_rest()
        await self._count_miss()
        return True

    async def _after_the_last_step(self, words: str, heard: Heard, answer: bool | None) -> bool:
        call, is_question = self._call, words.endswith("?")
        wants_more = not heard.aside and (cues.AGAIN.search(words) or heard.values)
        if not (wants_more or heard.aside or is_question) and (answer is False or cues.THAT_IS_ALL.search(words)):
            await call.leave("goodbye", Phrase.GOODBYE)
        was_offered = call.state.last_said_by("agent").endswith(call.phrase(Phrase.ANYTHING_ELSE))
        if wants_more or (was_offered and not (heard.aside or is_question or call.model_failed)):
            self._position.start_again(0)
            self._walk.void -= heard.values.keys()
            return True
        await call.say(Phrase.DO_NOT_KNOW if is_question and not heard.aside else "", Phrase.ANYTHING_ELSE)
        return False
