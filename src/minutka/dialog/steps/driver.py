"""One turn in steps mode: take in what the caller said, then walk on."""

from minutka.dialog.call import Call
from minutka.dialog.errands import Errands
from minutka.dialog.phrases import Phrase
from minutka.dialog.state import OPENING, Question
from minutka.dialog.steps import cues
from minutka.dialog.steps.listening import listen
from minutka.dialog.steps.reactions import Reactions
from minutka.dialog.steps.remark import Remark
from minutka.dialog.steps.rules import Expectation, Heard
from minutka.dialog.steps.walker import Walker


class StepsDriver:
    """A method that returns a bool tells whether the walk goes on in this turn."""

    def __init__(self, call: Call, errands: Errands) -> None:
        assert call.agent.plan
        self._call, self._plan, self._walk = call, call.agent.plan, call.state.walk
        self._walker = Walker(call, errands, self._plan)
        self._position, self._statements = self._walker.position, self._walker.statements
        self._reactions = Reactions(call, self._plan, self._walker)

    async def open(self) -> None:
        await self._walker.advance()

    def unhear(self, characters: int) -> bool:
        if self._walk.awaiting == "reply":
            self._walk.wait_for("nothing")
        return self._statements.unhear(characters)

    async def respond(self) -> None:
        state = self._call.state
        # An interrupted turn may have left words that were never dealt with.
        words = " ".join(line.text for line in state.transcript[self._walk.listened :] if line.role == "caller")
        question, state.question = state.question, None
        self._walker.begin_turn()
        if await self._take_in(Remark(self._call, words.strip(), question), question):
            await self._walker.advance()

    async def _take_in(self, remark: Remark, question: Question | None) -> bool:
        if question and remark.answer is not None and (remark.answer or not remark.says_goodbye):
            self._dealt_with()
            return await self._reactions.to_consent(question, remark.answer)
        if self._is_parting(remark):
            await self._reactions.part()
        if not remark.words or remark.asks_to_repeat:
            self._dealt_with()
            return await self._say_again(everything=bool(remark.words))
        heard = await self._listen(remark, question)
        self._dealt_with()
        self._note_answer(remark, heard)
        changed = self._keep(heard, remark.words)
        await self._statements.retell()
        await self._call.say(heard.aside or "")
        if remark.says_goodbye and remark.answer is False:
            await self._reactions.part()
        if heard.refused:
            self._position.ask_again(heard.refused)
        if changed or heard.refused or (heard.values and self._walk.awaiting not in ("more", "retry")):
            return True
        return await self._reactions.to_no_values(remark, heard, question)

    def _dealt_with(self) -> None:
        self._walk.listened = len(self._call.state.transcript)

    def _is_parting(self, remark: Remark) -> bool:
        if self._walk.awaiting == "more":
            # "See you on Friday" names a day, but changes nothing.
            is_all = remark.is_short or not (remark.is_question or remark.has(cues.CORRECTION))
            return remark.says_goodbye and is_all
        return remark.says_goodbye and remark.is_short and remark.answer is None

    async def _say_again(self, everything: bool) -> bool:
        greeting = self._call.agent.definition.greeting
        if everything and greeting and self._walk.awaiting == "opening":
            await self._call.say(await self._call.speech.greeting(greeting))
            return False
        if everything:
            self._statements.recall()
        await self._statements.retell()
        if self._walk.awaiting == "change":
            await self._call.say(Phrase.WHAT_TO_CHANGE)
        elif self._walk.awaiting == "retry":
            await self._walker.sending.offer_retry()
        else:
            return True
        return False

    async def _listen(self, remark: Remark, question: Question | None) -> Heard:
        walk, expectation = self._walk, self._expectation(question)
        variable = self._call.agent.variables.get(expectation.name or "")
        takes_yes = expectation.asked and variable and (variable.type in ("boolean", "choice") or walk.options)
        is_all = walk.awaiting == "more" and remark.is_short and remark.has(cues.THAT_IS_ALL)
        if (remark.answer is not None and not takes_yes) or is_all or remark.asks_to_wait:
            return Heard()
        reviews = bool(question) or walk.awaiting in ("change", "more") or self._walker.insists_on_a_yes()
        words = remark.words if remark.answer is None else remark.before_goodbye
        return await listen(self._call, self._plan, words, expectation, reviews)

    def _expectation(self, question: Question | None) -> Expectation:
        if self._walk.awaiting == "value":
            return Expectation(self._walk.asked, asked=True)
        name = None if question else self._walker.next_variable()
        return Expectation(name, asked=bool(name and self._walk.awaiting == "opening" and self._greeting_asks(name)))

    def _greeting_asks(self, name: str) -> bool:
        greeting = self._call.last_words
        question = self._call.variables.filled(self._plan.questions[name])
        last_sentence = greeting.rstrip(".!? ").replace("!", ".").rpartition(". ")[2]
        return bool(question and question in greeting) or name in self._plan.matcher.mentioned(last_sentence)

    def _note_answer(self, remark: Remark, heard: Heard) -> None:
        """Keep a yes or a no for the conditions that ask about it, and move past a line's own question."""
        walk = self._walk
        if walk.awaiting in ("opening", "value", "reply"):
            walk.answers[OPENING if walk.awaiting == "opening" else walk.cursor] = remark.leaning
        if walk.awaiting != "reply" or remark.asks_to_wait:
            return
        if self._walker.insists_on_a_yes() and not remark.answer:
            walk.wait_for("consent")
        else:
            walk.wait_for("nothing")
            if remark.leaning is not None or not heard.aside:
                self._walker.pass_question()

    def _keep(self, heard: Heard, words: str) -> set[str]:
        walk = self._walk
        walk.partial, walk.options, walk.doubt = heard.partial, heard.options, words if heard.options else ""
        walk.void -= heard.values.keys()
        changed = self._call.variables.assign_all(heard.values)
        if walk.asked in heard.values or (changed and walk.awaiting != "value"):
            walk.wait_for("nothing")
        if changed:
            walk.page, walk.misses = 0, 0
            self._position.back_to_what_changed(changed)
        return changed
