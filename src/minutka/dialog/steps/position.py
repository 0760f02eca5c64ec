"""Where the walk is in the plan, and the ways in which it goes back."""

from collections.abc import Iterable

from minutka.agent.plan.describe import describe_move
from minutka.agent.plan.moves import Ask, Branch, Move, Plan, Say, Send, Store
from minutka.agent.template import refs
from minutka.dialog.call import Call
from minutka.dialog.events import StepTaken
from minutka.dialog.picks import Pick


class Position:
    def __init__(self, call: Call, plan: Plan) -> None:
        self._call, self._plan, self._moves, self._walk = call, plan, plan.moves, call.state.walk

    @property
    def move(self) -> Move | None:
        return self._moves[self._walk.cursor] if self._walk.cursor < len(self._moves) else None

    @property
    def following(self) -> Move | None:
        return self._moves[self._walk.cursor + 1] if self._walk.cursor + 1 < len(self._moves) else None

    def step(self, to: int | None = None, holds: bool | None = None) -> None:
        move = self._moves[self._walk.cursor]
        self._call.outbox.put(StepTaken(move.step, describe_move(self._call.agent, move), holds))
        self._walk.trail.append(self._walk.cursor)
        self._walk.cursor = self._walk.cursor + 1 if to is None else to
        left_out = {self._plan.starts[step]: self._plan.ends[step] for step in self._walk.left_out.values()}
        while left_out.get(self._walk.cursor, 0) > self._walk.cursor:
            self._walk.cursor = left_out[self._walk.cursor]

    def skip_the_rest(self) -> None:
        if self.move:
            self.step(to=len(self._moves))

    def can_ask(self, name: str) -> bool:
        is_offerable = name not in self._call.agent.picks or Pick(self._call, name).items
        return self._call.variables.can_be_told(name) and bool(is_offerable)

    def askable(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name in self._plan.questions and self.can_ask(name)]

    def is_open(self, name: str) -> bool:
        """Whether a line about this variable has still to ask for it."""
        has_value = name in self._call.state.values or name in self._walk.declined
        return (not has_value or name in self._walk.void) and self.can_ask(name)

    def has_sent(self, index: int, fingerprint: str) -> bool:
        move = self._moves[index]
        assert isinstance(move, Send)
        return self._stands(move.request) and self._walk.sent.get(index) == fingerprint

    def has_failed(self, request: str) -> bool:
        """Whether the walk has gone on past a failure of this request."""
        was_sent = any(isinstance(move := self._moves[at], Send) and move.request == request for at in self._walk.trail)
        return was_sent and self._call.state.succeeded.get(request) is False

    def ask_again(self, names: Iterable[str]) -> None:
        self._walk.void.update(names)
        self._walk.wait_for("nothing")
        self.back_to_what_changed(set())

    def back_to_what_changed(self, changed: set[str]) -> None:
        first = next((index for index in self._walk.trail if self._is_outdated(index, changed)), None)
        if first is not None:
            self.back_to(first)
            self._walk.told = [told for told in self._walk.told if told.move < first or not changed]
            self._walk.untold = [untold for untold in self._walk.untold if untold.move < first]

    def start_again(self, at: int) -> None:
        """A new round from an earlier move: its questions are asked, and its requests sent, afresh."""
        walk, state = self._walk, self._call.state
        redone = [self._moves[index] for index in walk.trail if index >= at]
        kept = _asked_in(self._moves[index] for index in walk.trail if index < at)
        sent = {name for move in redone if isinstance(move, Send) for name in self._call.agent.sends[move.request]}
        again = _asked_in(redone) | (sent - kept)
        walk.void |= {name for name in again if name in self._plan.questions and name in state.values}
        walk.void -= state.from_host | state.filled_by.keys()
        walk.declined -= again
        walk.sent = {index: fingerprint for index, fingerprint in walk.sent.items() if index < at}
        walk.writes_before = len(state.writes)
        walk.wait_for("nothing")
        self.back_to(at)

    def back_to(self, index: int) -> None:
        walk = self._walk
        walk.cursor, walk.trail = index, [made for made in walk.trail if made < index]
        walk.taken = {branch for branch in walk.taken if branch < index}
        walk.left_out = {move: step for move, step in walk.left_out.items() if move < index}

    def pass_by(self, branch: Branch) -> None:
        """Skip a branch. The optional answers that it gathered on an earlier visit no longer apply."""
        walk, start = self._walk, self._walk.cursor
        if start in walk.ever_taken:
            elsewhere = _asked_in([*self._moves[:start], *self._moves[branch.skip_to :]])
            for name in sorted(_asked_in(self._moves[start : branch.skip_to]) - elsewhere):
                if self._call.agent.variables[name].default is not None and name not in self._call.state.from_host:
                    self._call.variables.assign(name, None)
                    walk.void.discard(name)
            self._undo_stores(start, branch.skip_to)
        self.step(branch.skip_to, holds=False)

    def _undo_stores(self, start: int, end: int) -> None:
        standing = {move.variable for at in self._walk.trail if isinstance(move := self._moves[at], Store | Ask)}
        for move in self._moves[start:end]:
            if isinstance(move, Store) and move.variable not in standing | self._call.state.from_host:
                self._call.variables.assign(move.variable, None)

    def _stands(self, request: str) -> bool:
        return self._call.agent.requests[request].spec.writes or request in self._call.state.responses

    def _is_outdated(self, index: int, changed: set[str]) -> bool:
        match self._moves[index]:
            case Ask(variable=name):
                return self.is_open(name)
            case Send(request=name):
                sends, is_stale = self._call.agent.sends[name], index in self._walk.sent and not self._stands(name)
                return is_stale or not changed.isdisjoint(sends) or not self._walk.void.isdisjoint(sends)
            case Branch(condition=condition) if condition:
                return not changed.isdisjoint(condition.variables)
            case Say(text=text) | Store(text=text):
                return any(ref.name in changed for ref in refs(text))
        return False


def _asked_in(moves: Iterable[Move]) -> set[str]:
    return {move.variable for move in moves if isinstance(move, Ask)}
