"""Where each variable's value is to come from: a question to the caller, or a response that the model reads."""

import re
from dataclasses import replace

from minutka.agent.agent import Agent
from minutka.agent.names import named_in
from minutka.agent.plan.builder import MAX_LINE
from minutka.agent.plan.matching import Matcher
from minutka.agent.plan.moves import (
    Ask,
    Branch,
    Move,
    Send,
    Store,
)
from minutka.agent.plan.wording import question_for

_FROM_RESPONSE = re.compile(r"\b(?:ответ[ае]|сервер[ае]|response|server|api)\b", re.IGNORECASE)


def response_variables(agent: Agent, moves: list[Move]) -> dict[str, list[str]]:
    """For each request, the described variables that its prompt mentions and the caller has not given."""
    described = {name: kept for name, kept in agent.variables.items() if agent.can_be_told(name) and not kept.ask}
    matcher = Matcher(described)
    first_sent = {move.request: index for index, move in reversed(list(enumerate(moves))) if isinstance(move, Send)}
    first_asked = {move.variable: index for index, move in reversed(list(enumerate(moves))) if isinstance(move, Ask)}
    found: dict[str, list[str]] = {}
    for name, request in agent.requests.items():
        prompt = request.spec.prompt[:MAX_LINE]
        alike = [variable for sentence in re.split(r"[.\n]", prompt) for variable in matcher.about(sentence)]
        # Likeness alone is not enough for a variable that some line asks the caller for.
        alike = [
            kept for kept in alike if kept not in first_asked or _FROM_RESPONSE.search(described[kept].description)
        ]
        found[name] = [
            variable
            for variable in dict.fromkeys([*named_in(prompt, described), *alike])
            if variable not in agent.sends[name]
            and variable not in agent.picks
            and first_asked.get(variable, len(moves)) > first_sent.get(name, -1)
        ]
    return found


def questions_of(agent: Agent, moves: list[Move], from_response: dict[str, list[str]]) -> dict[str, str]:
    fetched = {variable for variables in from_response.values() for variable in variables}
    stored = {move.variable for move in moves if isinstance(move, Store)}
    fetched |= {name for name in stored if agent.variables[name].default is not None}  # never lacking, so never asked
    own = {move.variable: move.question for move in reversed(moves) if isinstance(move, Ask)}
    needed: list[str] = []
    for move in moves:
        if isinstance(move, Ask):
            needed.append(move.variable)
        elif isinstance(move, Send):
            needed += [name for name in agent.sends[move.request] if name not in fetched]
        elif isinstance(move, Branch) and move.condition:
            needed += sorted(move.condition.variables - fetched)
    return {
        name: agent.variables[name].ask or own.get(name) or _default_question(agent, name)
        for name in dict.fromkeys(needed)
        if name in agent.variables and agent.can_be_told(name)
    }


def _default_question(agent: Agent, name: str) -> str:
    return "" if name in agent.picks else question_for(name, agent.variables[name], agent.language)


def with_question(agent: Agent, move: Move, questions: dict[str, str]) -> Move:
    if isinstance(move, Ask) and (agent.variables[move.variable].ask or not move.question):
        return replace(move, question=questions[move.variable])
    return move
