"""Makes the plan's moves, one after another, until one of them needs the caller."""

from collections import Counter
from contextlib import suppress

from minutka.agent.plan.moves import Ask, Branch, Condition, GoTo, Leave, Move, Plan, Say, Send, Store
from minutka.dialog import values
from minutka.dialog.call import Call
from minutka.dialog.consent import read_back
from minutka.dialog.errands import Errands
from minutka.dialog.failures import news_of_write
from minutka.dialog.phrases import Phrase
from minutka.dialog.speech import SENTENCE_END
from minutka.dialog.steps.asking import ask, take_early_pick
from minutka.dialog.steps.judging import verdict_on
from minutka.dialog.steps.lines import wording_of
from minutka.dialog.steps.position import Position
from minutka.dialog.steps.sending import Sending
from minutka.dialog.steps.statements import Statements

MAX_LAPS = 3
MAX_REPEATS_OF_A_QUESTION = 2


class Walker:
    """A method that returns a bool tells whether the walk goes on in this turn."""

    def __init__(self, call: Call, errands: Errands, plan: Plan) -> None:
        self._call, self._plan, self._walk = call, plan, call.state.walk
        self.position, self.statements = Position(call, plan), Statements(call)
        self.sending = Sending(call, errands, plan, self.position, self.statements)
        self._jumps = Counter[int]()
        self._just_answered: int | None = None

    def begin_turn(self) -> None:
        self._jumps, self._just_answered = Counter(), None
        self.sending.approved, self.statements.just_told = None, False

    def next_variable(self) -> str | None:
        """The variable that the plan will ask for next, if no condition or request stands before it."""
        for move in self._plan.moves[self._walk.cursor :]:
            if isinstance(move, Ask) and self.position.is_open(move.variable):
                return move.variable
            if isinstance(move, Send):
                return self.sending.to_ask(move.request)
            if not isinstance(move, Ask | Say | Store):
                break
        return None

    def pass_question(self) -> None:
        """The caller has replied to the line's own question, at which the walk stood."""
        self._just_answered = self._walk.cursor
        self.position.step()

    async def advance(self) -> None:
        while move := self.position.move:
            if not await self._make(move):
                return
        self._walk.wait_for("more")
        if not self.statements.just_told:
            await self.statements.tell(self._news())
            await self._call.say(Phrase.ANYTHING_ELSE)

    async def _make(self, move: Move) -> bool:
        match move:
            case Ask(variable=name, again=True) if self.position.can_ask(name):
                await self._ask_again(name)
            case Store(variable=name, text=text):
                self._store(name, text)
            case Ask(variable=name, question=question) if self.position.is_open(name):
                return await self._ask(name, question)
            case Send(request=request) if lacking := self.sending.to_ask(request):
                return await self._ask(lacking, self._plan.questions[lacking])
            case Send(request=request):
                return await self.sending.send(request)
            case Say(checks=True):
                return await self._check_the_values()
            case Say():
                return await self._say(move)
            case Branch():
                await self._branch(move)
            case GoTo(target=target, skips=True):
                self._walk.left_out[self._walk.cursor] = target
                self.position.step()
            case GoTo(target=target):
                await self._go_to(self._plan.starts[target])
            case Leave(reason=reason):
                await self._leave(reason)
            case _:
                self.position.step()
        return True

    async def _ask(self, name: str, question: str) -> bool:
        if take_early_pick(self._call, name):
            return True
        await ask(self._call, name, question)
        return False

    async def _ask_again(self, name: str) -> None:
        """The walk goes back to where the value was asked for, and comes here afresh."""
        origin = self._walk.cursor
        await self._count_lap(origin, most=1)
        self.position.ask_again([name])
        if self._walk.cursor == origin:
            self.position.step()

    def _store(self, name: str, text: str) -> None:
        variable, variables = self._call.agent.variables[name], self._call.variables
        if self._call.speech.is_complete(text):
            with suppress(values.Invalid):
                variables.assign(name, values.validated(variable, variables.filled(text), variables.locale))
        self.position.step()

    async def _say(self, move: Say) -> bool:
        call = self._call
        self._walk.wait_for("nothing")
        wording = self._still_fitting(move, await wording_of(call, move))
        if not wording:
            self.position.step(holds=False)
            return True
        text = await call.speech.filled(wording)
        if not (call.speech.is_complete(wording) or self.statements.just_told):
            # The sentence that would have reported a write may be the one that lacks a value.
            text = f"{self._news()} {text}".strip()
        # "Ask them to call back, and hang up" awaits no reply.
        if wording.endswith("?") or (move.waits and not isinstance(self.position.following, Leave)):
            await call.say(text)
            self._walk.wait_for("reply")
            return False
        await self.statements.tell(text)
        self.position.step()
        return True

    def _still_fitting(self, move: Say, wording: str) -> str:
        """Without a second hello, or statements that take a failed write for done."""
        if wording == self._call.phrase(Phrase.HELLO) and self._has_greeted():
            return ""
        if any(map(self.position.has_failed, move.presumes)):
            return "".join(sentence for sentence in SENTENCE_END.split(wording) if sentence.endswith("?")).strip()
        return wording

    def _has_greeted(self) -> bool:
        hello = self._call.phrase(Phrase.HELLO)
        return any(role == "agent" and hello in text for role, text in self._call.state.dialogue)

    async def _check_the_values(self) -> bool:
        call, following = self._call, self.position.following
        if isinstance(following, Send) and call.agent.requests[following.request].spec.needs_confirming("steps"):
            self.position.step()  # its own confirmation reads them back
            return True
        self._walk.wait_for("consent")
        await call.say(await read_back(call, [name for name in self._plan.questions if name in call.state.values]))
        self._walk.wait_for("reply")
        return False

    def insists_on_a_yes(self) -> bool:
        """Whether the walk stands at a check of the values, and no line says what a no leads to."""
        move, following = self.position.move, self.position.following
        is_handled = isinstance(following, Branch) and following.condition and following.condition.answer is not None
        return isinstance(move, Say) and move.checks and not is_handled

    async def _branch(self, move: Branch) -> None:
        walk, condition = self._walk, move.condition
        applies: bool | None = walk.taken.isdisjoint(move.unless)
        if applies and condition:
            applies = await verdict_on(self._call, condition)
            if applies is None and self._go_back_to_the_question(condition):
                return await self._call.say(Phrase.NOT_UNDERSTOOD)
        if not applies:
            return self.position.pass_by(move)
        walk.taken.add(walk.cursor)
        walk.ever_taken.add(walk.cursor)
        self.position.step(holds=True)

    def _go_back_to_the_question(self, condition: Condition) -> bool:
        """A reply that was neither yes nor no is no ground for choosing a branch."""
        question, repeats = condition.question, self._walk.repeats
        if question is None or question != self._just_answered:
            return False
        repeats[question] = repeats.get(question, 0) + 1
        if repeats[question] > MAX_REPEATS_OF_A_QUESTION:
            return False
        self.position.back_to(question)
        return True

    async def _go_to(self, target: int) -> None:
        origin = self._walk.cursor
        # With no question on the way round, only a new response can end the circling.
        polls = any(isinstance(move, Send) for move in self._plan.moves[target:origin])
        await self._count_lap(origin, MAX_LAPS if polls else 1)
        self.position.step(target)
        if target <= origin:
            self.position.start_again(target)

    async def _count_lap(self, origin: int, most: int) -> None:
        self._jumps[origin] += 1
        if self._jumps[origin] > most:
            await self._call.leave("failed", Phrase.GIVE_UP, Phrase.GOODBYE)

    def _news(self) -> str:
        """After a failed booking and a sent SMS, "your request has gone through" would mislead."""
        writes = (write.request for write in self._call.state.writes)
        return "" if any(map(self.position.has_failed, writes)) else news_of_write(self._call)

    async def _leave(self, reason: str) -> None:
        self.position.step()
        farewell = Phrase.TRANSFERRING if reason == "transfer" else Phrase.GOODBYE
        if self.statements.just_told:
            await self._call.leave(reason)
        await self._call.leave(reason, self._news(), farewell)
