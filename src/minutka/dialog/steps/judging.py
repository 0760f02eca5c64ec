"""Whether a step's condition holds; None if it stays undecided."""

import operator
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from minutka import understanding
from minutka.agent.plan.moves import Comparison, Condition
from minutka.agent.plan.vocabulary import CALLERS_WORDS
from minutka.agent.words import stems
from minutka.dialog import values
from minutka.dialog.call import Call
from minutka.dialog.state import OPENING
from minutka.exact_json import Json, as_text

_ORDER = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}


async def verdict_on(call: Call, condition: Condition) -> bool | None:
    verdict = await _verdict(call, condition)
    return None if verdict is None else verdict != condition.negated


async def _verdict(call: Call, condition: Condition) -> bool | None:
    if condition.outcome:
        request, succeeded = condition.outcome
        return call.state.succeeded.get(request) == succeeded
    if condition.any_of:
        groups = [[_compare(call, comparison) for comparison in group] for group in condition.any_of]
        if any(map(all, groups)):
            return True
        if all(False in group for group in groups):
            return False
        if not condition.guessed:
            return None
    answer = call.state.walk.answers.get(OPENING if condition.question is None else condition.question)
    if condition.answer is not None and answer is not None:
        return answer == condition.answer
    return await _ask_the_model(call, condition)


async def _ask_the_model(call: Call, condition: Condition) -> bool | None:
    agent, variables = call.agent, call.variables
    visible = [ref for ref in agent.prompt_refs if call.speech.has_value(ref)]
    facts = {ref.path: as_text(variables.value_of(ref)) for ref in visible}
    # A response can't testify to what the caller wants, whatever is written in it.
    if not CALLERS_WORDS.match(condition.text):
        facts |= call.state.responses
    job = understanding.condition_holds(
        call.model,
        agent.language,
        condition=variables.filled(condition.text),
        transcript=call.state.dialogue,
        facts=facts,
        wish=variables.filled(condition.wish),
    )
    return await call.consult("judge a condition", job)


def _compare(call: Call, comparison: Comparison) -> bool | None:
    ref = comparison.ref
    value = call.variables.value_of(ref)
    if comparison.operator == "empty":
        is_at_default = ref.name not in call.state.values and not call.speech.has_value(ref)
        return (value in (None, "", [], {}) or is_at_default) != comparison.negated
    if value is None:
        is_flag = call.agent.variables[ref.name].type == "boolean"
        return comparison.negated if comparison.operator == "true" and not is_flag else None
    if comparison.operator == "true":
        return (bool(value) and as_text(value).lower() not in ("false", "no", "нет", "0")) != comparison.negated
    if comparison.operator == "is":
        operands = map(call.variables.filled, comparison.operands)
        return any(_is_same(call, comparison, value, operand) for operand in operands) != comparison.negated
    with suppress(InvalidOperation):
        size = Decimal(len(value) if isinstance(value, list) else as_text(value))
        return bool(_ORDER[comparison.operator](size, Decimal(comparison.operands[0]))) != comparison.negated
    return None


def _is_same(call: Call, comparison: Comparison, value: Json, operand: str) -> bool:
    with suppress(InvalidOperation):
        if not isinstance(value, str):
            return Decimal(as_text(value)) == Decimal(operand.replace(",", "."))
    forms, wanted = [as_text(value)], stems(operand)
    if variable := call.agent.variables.get(comparison.ref.path):
        forms.append(call.speech.written(variable, value))
        if variable.type in ("date", "time", "phone"):
            return values.hear(variable, operand, call.variables.locale).values == (value,)
    return any(form == operand or (wanted and stems(form) == wanted) for form in forms)
