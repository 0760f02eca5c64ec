"""A step that sends a request: what it lacks, the caller's consent, and what follows a failure."""

from collections.abc import Iterable

from minutka.agent.plan.moves import Plan, Send
from minutka.dialog.call import Call
from minutka.dialog.consent import ask_consent, callers_values
from minutka.dialog.errands import Errands
from minutka.dialog.failures import has_failed, is_miss, tell_failure
from minutka.dialog.phrases import Phrase
from minutka.dialog.state import Question, Write
from minutka.dialog.steps.position import Position
from minutka.requests.outcome import Outcome

MAX_RETRIES = 3


class Sending:
    def __init__(self, call: Call, errands: Errands, plan: Plan, position: Position) -> None:
        self._call, self._errands, self._plan, self._position = call, errands, plan, position
        self._walk = call.state.walk
        self.approved: str | None = None
        """The fingerprint of the request that the caller has just said yes to."""

    def to_ask(self, request: str) -> str | None:
        """The first variable that the request lacks and the caller can give."""
        needed = {*self._errands.lacking(request), *self._walk.void.intersection(self._call.agent.sends[request])}
        return next((name for name in self._plan.questions if name in needed and self._position.can_ask(name)), None)

    async def send(self, request: str) -> bool:
        """Returns whether the walk goes on in this turn."""
        if self._position.has_sent(self._walk.cursor, self._errands.fingerprint(request)):
            self._position.step()
            return True
        if question := self._question(request):
            self._walk.awaiting, self._walk.asked = "answer", None
            await ask_consent(self._call, question)
            return False
        self.approved = None
        together = [request, *self._reads_after(request)]
        fingerprints = [self._errands.fingerprint(name) for name in together]
        outcomes = await self._errands.run(together)
        for name, fingerprint, outcome in zip(together, fingerprints, outcomes, strict=True):
            if not has_failed(outcome):
                await self._succeeded(name, fingerprint, outcome)
            elif self._call.agent.requests[name].spec.on_failure == "continue" and not outcome.unknown:
                await tell_failure(self._call, name, outcome, always=not outcome.empty)
                self._position.step()
            else:
                return await self._stopped(name, outcome)
        return True

    def _question(self, request: str) -> Question | None:
        spec, fingerprint = self._call.agent.requests[request].spec, self._errands.fingerprint(request)
        if fingerprint == self.approved or self._errands.lacking(request) or self._errands.standing_write(request):
            return None
        repeats = self.superseded(request) is not None
        return Question(request, fingerprint, repeats) if repeats or spec.needs_confirming("steps") else None

    def superseded(self, request: str) -> Write | None:
        """A write that has gone out, and that sending this request would correct or repeat."""
        fingerprint, since = self._errands.fingerprint(request), self._walk.writes_before
        for index, write in reversed(list(enumerate(self._call.state.writes))):
            went_out = write.request == request and (write.outcome.ok or write.outcome.unknown)
            if went_out and (index >= since or write.fingerprint == fingerprint):
                return write
        return None

    def _reads_after(self, request: str) -> Iterable[str]:
        together = [request]
        for index in range(self._walk.cursor + 1, len(self._plan.moves)):
            move = self._plan.moves[index]
            if not (isinstance(move, Send) and self._errands.can_join(together, move.request)):
                break
            if self._errands.lacking(move.request) or self.to_ask(move.request):
                break
            if self._position.has_sent(index, self._errands.fingerprint(move.request)):
                break
            together.append(move.request)
        return together[1:]

    async def _succeeded(self, name: str, fingerprint: str, outcome: Outcome) -> None:
        call, answer = self._call, self._call.agent.requests[name].spec.answer
        await self._errands.read_by_prompt(name, outcome.shown)
        self._walk.failures.pop(name, None)
        if answer:
            await self._position.say(await call.speech.filled(answer))
        self._walk.sent[self._walk.cursor] = fingerprint
        self._position.step()

    async def _stopped(self, name: str, outcome: Outcome) -> bool:
        call, walk = self._call, self._walk
        await tell_failure(call, name, outcome, always=True)
        if outcome.unknown:
            self._position.step(to=len(self._plan.moves))
            return True
        walk.failures[name] = walk.failures.get(name, 0) + 1
        if walk.failures[name] > MAX_RETRIES:
            await call.leave("failed", Phrase.GIVE_UP, Phrase.GOODBYE)
        own = [value for value in callers_values(call, name) if value in self._plan.questions]
        if is_miss(outcome) and own:
            self._ask_again(own)
            return True
        if is_miss(outcome):
            self._position.step(to=len(self._plan.moves))
            return True
        walk.awaiting, walk.asked = "retry", None
        await call.say(Phrase.TRY_AGAIN)
        return False

    def _ask_again(self, names: list[str]) -> None:
        """When a picked item is refused, it has been taken: its list is fetched again, and the rest is kept."""
        state, picks = self._call.state, self._call.agent.picks
        picked = [name for name in names if name in picks]
        for name in picked:
            state.responses.pop(state.filled_by.get(picks[name].name, ""), None)
        self._walk.void.update(picked or [name for name in names if name in state.values] or names)
        self._walk.awaiting = "answer"
        self._position.back_to_what_changed(set())
