"""Tells a voice line whether the caller has finished giving the value that was asked for."""

from typing import Literal, TypeAlias

from minutka.agent.plan.matching import Matcher
from minutka.dialog import values
from minutka.dialog.call import Call
from minutka.dialog.consent import answer_to
from minutka.dialog.speech import SENTENCE_END

Progress: TypeAlias = Literal["complete", "incomplete", "unknown"]


def progress(call: Call, words: str) -> Progress:
    if call.state.question:
        return "unknown" if answer_to(call, call.state.question, words) is None else "complete"
    name = _asked(call)
    if name is None:
        return "unknown"
    variable = call.agent.variables[name]
    hearing = values.hear(variable, words, call.variables.locale, call.state.walk.partial)
    if hearing.partial:
        return "incomplete"
    # "Twenty" may go on as "twenty-five", so only a value with a known end counts.
    has_known_end = variable.type in ("phone", "boolean", "choice") or variable.length
    return "complete" if has_known_end and len(hearing.values) == 1 else "unknown"


def _asked(call: Call) -> str | None:
    state = call.state
    if state.mode == "steps" and state.walk.awaiting != "opening":
        return state.walk.asked if state.walk.awaiting == "value" else None
    askable = {name: kept for name, kept in call.agent.variables.items() if call.variables.can_be_told(name)}
    mentioned = Matcher(askable).mentioned(SENTENCE_END.split(call.last_words)[-1])
    return mentioned[0] if len(mentioned) == 1 else None
