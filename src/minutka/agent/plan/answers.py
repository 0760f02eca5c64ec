"""Ties a condition such as "if yes" to the question that it is about."""

from dataclasses import replace

from minutka.agent.agent import Agent
from minutka.agent.plan.echoes import echoed_answer
from minutka.agent.plan.matching import gist
from minutka.agent.plan.moves import Ask, Branch, Comparison, Condition, Move, Say, Send
from minutka.agent.plan.vocabulary import CONSENT
from minutka.agent.template import Ref


def tie_answers(agent: Agent, moves: list[Move]) -> None:
    """A question inside a branch that has closed is not the one that a later condition means."""
    scopes: list[tuple[int, int | None, int | None]] = []
    question = statement = None
    branch_before: dict[int, int] = {}
    for index, move in enumerate(moves):
        while scopes and scopes[-1][0] <= index:
            _, question, statement = scopes.pop()
        if isinstance(move, Ask) or (isinstance(move, Say) and move.waits):
            question, statement = index, None
        elif isinstance(move, Say):
            statement = index
        elif isinstance(move, Branch):
            condition = move.condition
            if condition and _is_otherwise(moves, condition, branch_before.get(index)):
                moves[index] = replace(move, condition=None, unless=(branch_before[index],))
            elif condition:
                if condition.answer is None and statement is None:
                    condition = _as_an_answer(condition, _question_text(agent, moves, index, question))
                    moves[index] = replace(move, condition=condition)
                if condition.answer is not None:
                    question = _tie(agent, moves, index, question, statement)
            branch_before[move.skip_to] = index
            scopes.append((move.skip_to, question, statement))


def _is_otherwise(moves: list[Move], condition: Condition, before: int | None) -> bool:
    """After "if the order is late, …", a bare "if not" is about that, and not about anything that the caller said."""
    branch = None if before is None else moves[before]
    if not (isinstance(branch, Branch) and branch.condition and branch.condition.answer is None):
        return False
    inside = moves[(before or 0) + 1 : branch.skip_to]
    asks = any(isinstance(move, Say) and move.waits for move in inside)
    return condition.text.lower() in ("not", "нет") and not asks


def _question_text(agent: Agent, moves: list[Move], index: int, question: int | None) -> str:
    """Empty unless only other branches stand between the question and the one at `index`."""
    if question is None:
        return (agent.definition.greeting or "") if index == 0 else ""
    at = question + 1
    while at < index and isinstance(branch := moves[at], Branch):
        at = branch.skip_to
    if not isinstance(moves[question], Say) or at != index:
        return ""
    # "Tell the address and ask if it is right" is one question.
    return " ".join(move.text for move in moves[max(question - 1, 0) : question + 1] if isinstance(move, Say))


def _as_an_answer(condition: Condition, question: str) -> Condition:
    answer = None if condition.any_of and not condition.guessed else echoed_answer(condition.text, question)
    return condition if answer is None else Condition(condition.text, answer=answer, negated=condition.negated)


def _tie(agent: Agent, moves: list[Move], index: int, question: int | None, statement: int | None) -> int | None:
    branch, asking = moves[index], None if question is None else moves[question]
    assert isinstance(branch, Branch) and branch.condition
    if statement is not None and not _takes_yes_or_no(agent, asking) and isinstance(said := moves[statement], Say):
        # "Tell the price. If the caller agrees..." has to let the caller answer.
        moves[statement], question, asking = replace(said, waits=True), statement, said
    elif branch.condition.answer and not _takes_yes_or_no(agent, asking) and _confirms(agent, moves[index + 1 :]):
        # In "if the caller agrees, use BOOK", nothing has asked them but BOOK's own confirmation.
        moves[index] = replace(branch, condition=None)
        return question
    condition = replace(branch.condition, question=question)
    if isinstance(asking, Ask) and agent.variables[asking.variable].type == "boolean":
        comparison = Comparison(Ref(asking.variable), "true", negated=not condition.answer)
        condition = replace(condition, any_of=((comparison,),))
    moves[index] = replace(branch, condition=condition)
    return question


def _confirms(agent: Agent, moves: list[Move]) -> bool:
    first = next(iter(moves), None)
    return isinstance(first, Send) and agent.requests[first.request].spec.needs_confirming("steps")


def _takes_yes_or_no(agent: Agent, asking: Move | None) -> bool:
    if isinstance(asking, Ask):
        variable = agent.variables[asking.variable]
        return variable.type == "boolean" or bool(CONSENT.search(gist(variable.description)))
    return asking is not None or (agent.definition.greeting or "").endswith("?")
