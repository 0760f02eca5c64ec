"""Where the walk is in the plan, and the ways in which it goes back."""

from minutka.agent.plan.describe import describe_move
from minutka.agent.plan.moves import Ask, Branch, Move, Plan, Say, Send
from minutka.agent.template import refs
from minutka.dialog.call import Call
from minutka.dialog.events import StepTaken
from minutka.dialog.picks import Pick


class Position:
    def __init__(self, call: Call, plan: Plan) -> None:
        self._call, self._moves, self._questions, self._walk = call, plan.moves, plan.questions, call.state.walk

    @property
    def move(self) -> Move | None:
        return self._moves[self._walk.cursor] if self._walk.cursor < len(self._moves) else None

    def step(self, to: int | None = None, holds: bool | None = None) -> None:
        move = self._moves[self._walk.cursor]
        self._call.outbox.put(StepTaken(move.step, describe_move(self._call.agent, move), holds))
        self._walk.trail.append(self._walk.cursor)
        self._walk.cursor = self._walk.cursor + 1 if to is None else to

    async def say(self, text: str) -> None:
        """Say a move's words, noting where they end in case the caller turns out not to have heard them."""
        await self._call.say(text)
        self._walk.spoken_at.append((len(self._call.state.reply), self._walk.cursor))

    def can_ask(self, name: str) -> bool:
        is_offerable = name not in self._call.agent.picks or Pick(self._call, name).items
        return self._call.variables.can_be_told(name) and bool(is_offerable)

    def is_open(self, name: str) -> bool:
        """Whether a line about this variable has still to ask for it."""
        has_value = name in self._call.state.values or name in self._walk.declined
        return (not has_value or name in self._walk.void) and self.can_ask(name)

    def has_sent(self, index: int, fingerprint: str) -> bool:
        move = self._moves[index]
        assert isinstance(move, Send)
        stands = self._call.agent.requests[move.request].spec.writes or move.request in self._call.state.responses
        return stands and self._walk.sent.get(index) == fingerprint

    def back_to_what_changed(self, changed: set[str]) -> None:
        first = next((index for index in self._walk.trail if self._is_outdated(index, changed)), None)
        if first is not None:
            self._back_to(first)

    def back_to_unheard(self, characters: int) -> None:
        first = next((index for end, index in self._walk.spoken_at if end > characters), None)
        if first is not None:
            self._back_to(first)
            self._walk.sent.pop(first, None)
            self._walk.awaiting, self._walk.asked = "opening", None

    def start_again(self, at: int) -> None:
        """A new round from an earlier move: its questions are asked, and its requests sent, afresh."""
        walk, agent = self._walk, self._call.agent
        redone = [self._moves[index] for index in walk.trail if index >= at]
        kept = {move.variable for index in walk.trail if index < at and isinstance(move := self._moves[index], Ask)}
        again = {move.variable for move in redone if isinstance(move, Ask)}
        again |= {name for move in redone if isinstance(move, Send) for name in agent.sends[move.request]} - kept
        walk.void |= {name for name in again if name in self._questions and name in self._call.state.values}
        walk.void -= self._call.state.from_host | self._call.state.filled_by.keys()
        walk.declined -= again
        walk.sent = {index: fingerprint for index, fingerprint in walk.sent.items() if index < at}
        walk.writes_before, walk.awaiting = len(self._call.state.writes), "answer"
        self._back_to(at)

    def _back_to(self, index: int) -> None:
        walk = self._walk
        walk.cursor, walk.trail = index, [made for made in walk.trail if made < index]
        walk.taken = {branch for branch in walk.taken if branch < index}

    def _is_outdated(self, index: int, changed: set[str]) -> bool:
        match self._moves[index]:
            case Ask(variable=name):
                return self.is_open(name)
            case Send(request=name):
                is_stale_read = (
                    not self._call.agent.requests[name].spec.writes and name not in self._call.state.responses
                )
                return (is_stale_read and index in self._walk.sent) or not changed.isdisjoint(
                    self._call.agent.sends[name]
                )
            case Branch(condition=condition) if condition:
                return not changed.isdisjoint(condition.variables)
            case Say(text=text):
                return any(ref.name in changed for ref in refs(text))
        return False
