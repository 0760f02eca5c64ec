"""Makes the plan's moves, one after another, until one of them needs the caller."""

from minutka.agent.plan.moves import Ask, Branch, GoTo, Leave, Move, Plan, Say, Send
from minutka.dialog.call import Call
from minutka.dialog.errands import Errands
from minutka.dialog.phrases import Phrase
from minutka.dialog.steps.asking import ask
from minutka.dialog.steps.judging import holds
from minutka.dialog.steps.lines import wording_of
from minutka.dialog.steps.position import Position
from minutka.dialog.steps.sending import Sending


class Walker:
    def __init__(self, call: Call, errands: Errands, plan: Plan) -> None:
        self._call, self._plan, self._walk = call, plan, call.state.walk
        self.position = Position(call, plan)
        self.sending = Sending(call, errands, plan, self.position)
        self._jumps: set[int] = set()
        self._has_answered = False

    def next_variable(self) -> str | None:
        """The variable that the plan will ask for next, if no condition or request stands before it."""
        for move in self._plan.moves[self._walk.cursor :]:
            if isinstance(move, Ask) and self.position.is_open(move.variable):
                return move.variable
            if isinstance(move, Send):
                return self.sending.to_ask(move.request)
            if not isinstance(move, Ask | Say):
                break
        return None

    async def advance(self) -> None:
        self._jumps, self._walk.spoken_at, self._has_answered = set(), [], False
        while move := self.position.move:
            if not await self._make(move):
                return
        self._walk.awaiting, self._walk.asked, self._walk.misses = "more", None, 0
        if not self._has_answered:
            await self._call.say(self._unreported_write(), Phrase.ANYTHING_ELSE)

    async def _make(self, move: Move) -> bool:
        """Returns whether the walk goes on in this turn."""
        call, position = self._call, self.position
        match move:
            case Ask(variable=name, question=question) if position.is_open(name):
                await ask(call, name, question)
                return False
            case Send(request=request):
                return await self._send(request)
            case Say():
                return await self._say(move)
            case Branch():
                await self._branch(move)
            case GoTo(target=target):
                await self._go_to(self._plan.starts[target])
            case Leave(reason=reason):
                position.step()
                farewell = Phrase.TRANSFERRING if reason == "transfer" else Phrase.GOODBYE
                await call.leave(reason, *([] if self._has_answered else [self._unreported_write(), farewell]))
            case _:
                position.step()
        return True

    async def _send(self, request: str) -> bool:
        if name := self.sending.to_ask(request):
            await ask(self._call, name, self._plan.questions[name])
            return False
        spoken = len(self._walk.spoken_at)
        goes_on = await self.sending.send(request)
        self._has_answered = len(self._walk.spoken_at) > spoken
        return goes_on

    async def _say(self, move: Say) -> bool:
        text = await wording_of(self._call, move)
        await self.position.say(await self._call.speech.filled(text))
        self.position.step()
        self._has_answered = True
        if move.waits or text.endswith("?"):
            self._walk.awaiting, self._walk.asked, self._walk.answer = "answer", None, None
            return False
        return True

    async def _branch(self, move: Branch) -> None:
        applies = self._walk.taken.isdisjoint(move.unless)
        if applies and move.condition:
            applies = await holds(self._call, move.condition)
        if applies:
            self._walk.taken.add(self._walk.cursor)
        self.position.step(None if applies else move.skip_to, holds=applies)

    async def _go_to(self, target: int) -> None:
        origin = self._walk.cursor
        if origin in self._jumps:
            # The plan has come full circle with no question, so it would never stop.
            await self._call.leave("failed", Phrase.GIVE_UP, Phrase.GOODBYE)
        self._jumps.add(origin)
        self.position.step(target)
        if target <= origin:
            self.position.start_again(target)

    def _unreported_write(self) -> Phrase | str:
        state = self._call.state
        return Phrase.DONE if any(write.turn == state.turn and write.outcome.ok for write in state.writes) else ""
