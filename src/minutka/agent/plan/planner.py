"""Builds an agent's plan from its instruction."""

import re

from minutka.agent.agent import Agent
from minutka.agent.mistakes import Flaw
from minutka.agent.names import named_in
from minutka.agent.plan.answers import tie_answers
from minutka.agent.plan.builder import Builder
from minutka.agent.plan.matching import Matcher
from minutka.agent.plan.moves import (
    Plan,
)
from minutka.agent.plan.outcomes import tie_outcomes
from minutka.agent.plan.outline import Line, read_outline
from minutka.agent.plan.sources import questions_of, response_variables, with_question
from minutka.agent.plan.stores import misfit_stores
from minutka.agent.plan.vocabulary import MENTIONS_TRANSFER, NEVER

_PERSON = re.compile(r"\b(?:human|person|operator|manager|оператор|человек|менеджер|администратор|специалист)", re.I)
_DENIAL = re.compile(r"\b(?:not|never|cannot|no|не|нет|нельзя|невозможно|запрещено)\b|n['’]t", re.IGNORECASE)


def make_plan(agent: Agent) -> Plan:
    """Raises Flaw if steps mode can't run the agent."""
    outline = read_outline(agent.instruction)
    steps = _choose_list(agent, outline.lists)
    builder = Builder(agent)
    builder.add_lines(steps, parent="")
    builder.resolve_jumps()
    tie_answers(agent, builder.moves)
    doubts = builder.doubts + tie_outcomes(agent, builder.moves) + misfit_stores(agent.variables, builder.moves)
    other_lines = [text for lines in outline.lists if lines is not steps for line in lines for text in line.texts()]
    questions = questions_of(agent, builder.moves, response_variables(agent, builder.moves))
    moves = [with_question(agent, move, questions) for move in builder.moves]
    matcher = Matcher({name: agent.variables[name] for name in questions})
    background = "\n".join(outline.prose + other_lines)
    return Plan(
        moves, builder.starts, builder.ends, background, questions, matcher, doubts, _allows_transfer(background)
    )


def _allows_transfer(background: str) -> bool:
    """Whether some sentence says to transfer a caller who asks for a person."""
    sentences = re.split(r"[.\n]", background)
    return any(
        MENTIONS_TRANSFER.search(text) and _PERSON.search(text) and not _DENIAL.search(text) for text in sentences
    )


def _choose_list(agent: Agent, lists: list[list[Line]]) -> list[Line]:
    def sends(lines: list[Line]) -> bool:
        return any(named_in(text, agent.requests) and not NEVER.search(text) for line in lines for text in line.texts())

    if not lists:
        raise Flaw("no_list")
    candidates = lists if len(lists) == 1 else [lines for lines in lists if sends(lines)]
    if len(candidates) != 1:
        raise Flaw("several_lists")
    return candidates[0]
