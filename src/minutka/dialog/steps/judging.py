"""Whether a step's condition holds; None if it stays undecided."""

import operator
import re
from contextlib import suppress
from datetime import date
from decimal import Decimal, InvalidOperation

from minutka import spoken, understanding
from minutka.agent.definition import Variable
from minutka.agent.plan.moves import Comparison, Condition
from minutka.agent.plan.vocabulary import CALLERS_WORDS
from minutka.agent.words import stems
from minutka.dialog import values
from minutka.dialog.call import Call
from minutka.dialog.state import OPENING
from minutka.exact_json import Json, as_text

_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")
_ORDER = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}


async def verdict_on(call: Call, condition: Condition) -> bool | None:
    verdict = await _verdict(call, condition)
    return None if verdict is None else verdict != condition.negated


async def _verdict(call: Call, condition: Condition) -> bool | None:
    if outcome := condition.outcome:
        succeeded = call.state.succeeded.get(outcome.request)
        # A response with no `save` may itself say that nothing was found.
        is_open = outcome.of_a_search and (condition.any_of or not call.agent.requests[outcome.request].save)
        if not (succeeded and is_open):
            return succeeded == outcome.succeeded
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
    facts = {ref.path: variables.in_prompt(str(ref)) for ref in visible}
    # A response can't testify to what the caller wants, whatever is written in it.
    if not CALLERS_WORDS.match(condition.text):
        facts |= call.state.responses
    job = understanding.condition_holds(
        call.model,
        agent.language,
        condition=variables.in_prompt(condition.text),
        transcript=call.state.dialogue,
        facts=facts,
        wish=variables.in_prompt(condition.wish),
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
    holds = (
        _falls_on(value, comparison.operands)
        if comparison.operator == "weekday"
        else _is_in_order(call, comparison, value)
    )
    return None if holds is None else holds != comparison.negated


def _falls_on(value: Json, weekdays: tuple[str, ...]) -> bool | None:
    with suppress(ValueError):
        return str(date.fromisoformat(as_text(value)).weekday()) in weekdays
    return None


def _is_in_order(call: Call, comparison: Comparison, value: Json) -> bool | None:
    in_order, bound = _ORDER[comparison.operator], call.variables.filled(comparison.operands[0])
    text = str(len(value)) if isinstance(value, list) else as_text(value)
    if moment := _ISO_MOMENT.match(text):
        kind = Variable(type="date" if "-" in moment[0] else "time")
        stored = values.in_stored_form(kind, bound, call.variables.locale)
        limits = [stored] if stored else values.hear(kind, bound, call.variables.locale).values
        return bool(in_order(moment[0], limits[0])) if len(limits) == 1 else None
    size, limit = _number(call, text), _number(call, bound)
    if size is None and not re.search(r"\d", text):
        return _is_same(call, comparison, value, comparison.in_words)
    return None if size is None or limit is None else bool(in_order(size, limit))


def _number(call: Call, text: str) -> Decimal | None:
    """An author writes "5 thousand", and a variable with no type holds the caller's own words."""
    if re.fullmatch(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d{1,3})?", text):
        return Decimal(text)
    numbers = spoken.hear_number(text, call.variables.locale).values
    return Decimal(as_text(numbers[0])) if len(numbers) == 1 else None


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
