"""Lays an outline's lines out as one flat list of moves, with a branch before each conditional passage."""

import re
from dataclasses import replace

from minutka.agent.agent import Agent
from minutka.agent.mistakes import Flaw
from minutka.agent.names import named_in
from minutka.agent.plan.clauses import ClauseReader
from minutka.agent.plan.conditions import ConditionReader
from minutka.agent.plan.guards import Terms
from minutka.agent.plan.jumps import is_farewell
from minutka.agent.plan.moves import (
    NEXT,
    START,
    Ask,
    Branch,
    Condition,
    Doubt,
    GoTo,
    Leave,
    Move,
    Say,
    Send,
)
from minutka.agent.plan.outline import Line
from minutka.agent.plan.sentences import Clause, Passage, read_passages
from minutka.agent.plan.vocabulary import BARE_WISH, ON_REQUEST
from minutka.agent.template import refs

MAX_LINE = 2000
_DOUBTS_OF_A_HEADING = ("step_loops", "step_has_no_condition", "step_sends_anyway")


class Builder:
    def __init__(self, agent: Agent) -> None:
        self.moves: list[Move] = []
        self.starts = {START: 0}
        self.ends: dict[str, int] = {}
        self.doubts: list[Doubt] = []
        self._agent = agent
        self._clauses = ClauseReader(agent)
        self._conditions = ConditionReader(agent.variables)
        self._terms = Terms(
            self._is_name, self._conditions.is_choice, self._conditions.is_comparison, self._is_asked_choice
        )

    def add_lines(self, lines: list[Line], parent: str, guarded: bool = False) -> None:
        branches: list[int] = []
        for line in lines:
            step = line.number if line.number and (not parent or "." in line.number) else parent
            if len(line.text) > MAX_LINE:
                raise Flaw("long_step", number=step, limit=MAX_LINE)
            self.starts.setdefault(step, len(self.moves))
            passages = read_passages(line.text, self._terms) or [Passage()]
            for passage in passages:
                children = line.children if passage is passages[-1] else []
                branches = self._add_passage(step, passage, children, branches, guarded)
            self.ends[step] = len(self.moves)

    def resolve_jumps(self) -> None:
        for index, move in enumerate(self.moves):
            if isinstance(move, GoTo) and move.target == NEXT:
                later = (step for step, start in self.starts.items() if start >= self.ends[move.step])
                self.moves[index] = move = replace(move, target=next(later, NEXT))
            if isinstance(move, GoTo) and move.target not in self.starts:
                raise Flaw("no_such_step", number=move.target)

    def _is_asked_choice(self, text: str) -> bool:
        is_a_label = self._conditions.is_choice(text) and (" " not in text or Clause(text, []).verb is None)
        return is_a_label and self._conditions.by_choice(text)[0][0].ref.name in self._clauses.asked

    def _is_name(self, text: str) -> bool:
        return text in self._agent.variables or text in self._agent.requests

    def _add_passage(
        self, step: str, passage: Passage, children: list[Line], branches: list[int], in_a_branch: bool
    ) -> list[int]:
        """Returns the run of branches that an "otherwise" after this passage would refer to."""
        start, guarded = len(self.moves), passage.condition is not None or passage.otherwise
        if guarded:
            self.moves.append(Branch(step, None, 0))
        moves, doubts = self._clauses.read(step, passage.clauses, guarded or in_a_branch)
        self.doubts += [doubt for doubt in doubts if not children or doubt.warning in _DOUBTS_OF_A_HEADING]
        for move in moves:
            if isinstance(move, Send) and (line := _line_of_alternatives(move.request, passage, self._agent)):
                self.moves.append(Branch(step, _one_of(move.request, line, self._conditions), len(self.moves) + 2))
            if not (children and _is_heading(move, passage)):
                self.moves.append(move)
        known = len(self.doubts)
        self.add_lines(children, step, guarded or in_a_branch)
        if passage.clauses and passage.clauses[-1].verb == "say":  # the lines under "Tell them:" are what to tell
            self.doubts[known:] = [doubt for doubt in self.doubts[known:] if doubt.warning != "step_is_only_said"]
        if not guarded:
            return []
        if passage.otherwise and passage.condition is None and not branches:
            self.doubts.append(Doubt(step, "step_has_nothing_before", ""))
        if self._parts(start):
            self.moves.append(Leave(step, "completed"))  # or the next step would follow the goodbye
        condition = None if passage.condition is None else self._conditions.read(passage.condition, passage.negated)
        if condition and (BARE_WISH.fullmatch(condition.text) or ON_REQUEST.search(condition.text)):
            condition = replace(condition, wish=self._purpose(passage, children))
        self.moves[start] = Branch(step, condition, len(self.moves), tuple(branches) if passage.otherwise else ())
        return [*branches, start] if condition else []

    def _parts(self, branch: int) -> bool:
        """Whether the branch that is being closed says goodbye on every path, and does not say where to go next."""
        at, parts = branch + 1, False
        while at < len(self.moves):
            move = self.moves[at]
            parts = is_farewell(move) or (parts and not isinstance(move, Leave | GoTo | Ask))
            at = move.skip_to if isinstance(move, Branch) else at + 1
        return parts

    def _purpose(self, passage: Passage, children: list[Line]) -> str:
        """What a passage does. A request's name tells a model little, so its prompt stands beside it."""
        text = "; ".join([clause.text.rstrip(".") for clause in passage.clauses] or [line.text for line in children])
        prompts = (self._agent.requests[name].spec.prompt for name in named_in(text, self._agent.requests))
        gists = "; ".join(re.split(r"[.\n]", prompt)[0][:200] for prompt in prompts if prompt)
        return f"{gists} ({text})" if gists else text


def _line_of_alternatives(request: str, passage: Passage, agent: Agent) -> str | None:
    """The clause, if it says "use this request or that one"."""
    for clause in passage.clauses:
        parts = [named_in(part, agent.requests) for part in re.split(r"\b(?:or|или|либо)\b", clause.prose)]
        if sum(map(bool, parts)) > 1 and any(request in named for named in parts):
            return clause.text
    return None


def _one_of(request: str, line: str, conditions: ConditionReader) -> Condition:
    """A request that is named after a choice follows it; for any other, the model judges."""
    text = f"{request} ({line})"
    return Condition(text, conditions.by_choice(request.lower()), guessed=True)


def _is_heading(move: Move, passage: Passage) -> bool:
    """ "Collect the details:" only introduces the lines under it."""
    return isinstance(move, Say) and not refs(move.text) and not any(clause.quoted for clause in passage.clauses)
