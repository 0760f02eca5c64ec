"""A step that sends a request: what it lacks, the caller's consent, and what follows a failure."""

from minutka.agent.plan.moves import Branch, Plan, Send
from minutka.agent.plan.outcomes import failure_branch, leads_away
from minutka.dialog.call import Call
from minutka.dialog.consent import ask_consent, callers_values, undo_corrections
from minutka.dialog.errands import Errands
from minutka.dialog.failures import has_failed, is_miss, tell_failure
from minutka.dialog.phrases import Phrase
from minutka.dialog.state import Question, Write
from minutka.dialog.steps.position import Position
from minutka.dialog.steps.statements import Statements
from minutka.requests.outcome import Outcome

MAX_RETRIES = 3


class Sending:
    def __init__(self, call: Call, errands: Errands, plan: Plan, position: Position, statements: Statements) -> None:
        self._call, self._errands, self._plan, self._walk = call, errands, plan, call.state.walk
        self._position, self._statements = position, statements
        self.approved: Question | None = None
        """What the caller has just said yes to."""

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
            self._walk.wait_for("consent")
            await ask_consent(self._call, question)
            return False
        self.approved, self._statements.just_told = None, False
        self._walk.wait_for("nothing")
        together = self._with_the_reads_after(request)
        fingerprints = [self._errands.fingerprint(name) for name in together]
        outcomes = await self._errands.run(together)
        for name, fingerprint, outcome in zip(together, fingerprints, outcomes, strict=True):
            if not has_failed(outcome):
                await self._succeeded(name, fingerprint, outcome)
            elif not await self._gone_past(name, outcome):
                return await self._stopped(name, outcome)
        return True

    async def offer_retry(self) -> None:
        """A yes to it stands for a confirmation, since the values are the ones that were sent."""
        move = self._position.move
        assert isinstance(move, Send)
        self._walk.wait_for("retry")
        self._call.state.question = Question(move.request, self._errands.fingerprint(move.request))
        await self._call.say(Phrase.TRY_AGAIN)

    def withdraw(self) -> bool:
        """The caller wants nothing sent. Returns whether an earlier write of this request stands."""
        move = self._position.move
        sent = self._superseded(move.request) if isinstance(move, Send) else None
        if sent:
            undo_corrections(self._call, sent)
        return sent is not None

    def _question(self, request: str) -> Question | None:
        spec, fingerprint = self._call.agent.requests[request].spec, self._errands.fingerprint(request)
        is_approved = self.approved and (self.approved.request, self.approved.fingerprint) == (request, fingerprint)
        if is_approved or self._errands.lacking(request) or self._errands.standing_write(request):
            return None
        repeats = self._superseded(request) is not None
        return Question(request, fingerprint, repeats) if repeats or spec.needs_confirming("steps") else None

    def _superseded(self, request: str) -> Write | None:
        """A write that has gone out, and that sending this request would correct or repeat."""
        fingerprint, since = self._errands.fingerprint(request), self._walk.writes_before
        for index, write in reversed(list(enumerate(self._call.state.writes))):
            went_out = write.request == request and (write.outcome.ok or write.outcome.unknown)
            if went_out and (index >= since or write.fingerprint == fingerprint):
                return write
        return None

    def _with_the_reads_after(self, request: str) -> list[str]:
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
        return together

    async def _succeeded(self, name: str, fingerprint: str, outcome: Outcome) -> None:
        call, spec = self._call, self._call.agent.requests[name].spec
        await self._errands.read_by_prompt(name, outcome.shown)
        self._walk.failures.pop(name, None)
        if spec.answer:
            lacks_news = spec.writes and not call.speech.is_complete(spec.answer)
            answer = await call.speech.filled(spec.answer)
            await self._statements.tell(f"{call.phrase(Phrase.DONE)} {answer}" if lacks_news else answer)
        self._walk.sent[self._walk.cursor] = fingerprint
        self._position.step()

    async def _tell_failure(self, name: str, outcome: Outcome, always: bool) -> None:
        self._statements.note(await tell_failure(self._call, name, outcome, always=always))
        self._statements.just_told = False

    async def _gone_past(self, name: str, outcome: Outcome) -> bool:
        """Go on after a failure, if the author has asked for that."""
        spec, moves = self._call.agent.requests[name].spec, self._plan.moves
        at = failure_branch(moves, self._walk.cursor, name)
        # "If it is not found" would be untrue of an API that is down.
        misleads = at is not None and self._is_about_a_search(at) and not is_miss(outcome)
        is_handled = at is not None and not misleads and not spec.on_failure and leads_away(moves, at)
        if outcome.unknown or not (spec.on_failure == "continue" or is_handled):
            return False
        await self._tell_failure(name, outcome, always=not outcome.empty)
        branch = None if at is None else moves[at]
        self._position.step(branch.skip_to if misleads and isinstance(branch, Branch) else None)
        return True

    def _is_about_a_search(self, at: int) -> bool:
        branches = (move for move in self._plan.moves[self._walk.cursor + 1 : at + 1] if isinstance(move, Branch))
        outcomes = [branch.condition.outcome for branch in branches if branch.condition and branch.condition.outcome]
        return outcomes[-1].of_a_search

    async def _stopped(self, name: str, outcome: Outcome) -> bool:
        call, walk = self._call, self._walk
        await self._tell_failure(name, outcome, always=True)
        walk.failures[name] = walk.failures.get(name, 0) + 1
        if walk.failures[name] > MAX_RETRIES:
            await call.leave("failed", Phrase.GIVE_UP, Phrase.GOODBYE)
        if not (outcome.unknown or is_miss(outcome)):
            await self.offer_retry()
            return False
        own = [] if outcome.unknown else self._position.askable(callers_values(call, name))
        if own:
            self._ask_again(own)
        else:
            self._position.skip_the_rest()
        return True

    def _ask_again(self, names: list[str]) -> None:
        """When a picked item is refused, it has been taken: its list is fetched again, and the rest is kept."""
        state, picks = self._call.state, self._call.agent.picks
        picked = [name for name in names if name in picks]
        for name in picked:
            state.responses.pop(state.filled_by.get(picks[name].name, ""), None)
        self._position.ask_again(picked or [name for name in names if name in state.values] or names)
