"""Asking the caller to confirm a request, and judging the answer. No model has a say in either."""

import re
from collections.abc import Iterable

from minutka import spoken
from minutka.agent.plan.wording import label_for
from minutka.agent.template import Ref
from minutka.dialog.call import Call
from minutka.dialog.phrases import Phrase
from minutka.dialog.speech import SENTENCE_END
from minutka.dialog.state import Question, Write

_DEEDS = [
    re.compile(rf"(?:{verbs})(?: (?:it|that|my \w+|the \w+|е[её]|его|запись|заказ|бронь)\b)?", re.IGNORECASE)
    for verbs in (r"cancel|delete|remove|отмен\w*|удал\w*", r"\bmove|reschedule|перен[ео]с\w*")
]


def plain_answer(call: Call, words: str) -> bool | None:
    """True or False only when the words are a yes or a no and nothing more."""
    hearing = spoken.hear_yes_no(words, call.variables.locale)
    return hearing.values[0] if hearing.plain and len(hearing.values) == 1 else None


def answer_to(call: Call, question: Question, words: str) -> bool | None:
    """Words such as "yes, cancel it" are a yes only when cancelling is what the request does."""
    spec = call.agent.requests[question.request].spec
    opening = SENTENCE_END.split(str(spec.confirm))[0]
    about = f"{question.request} {opening} {'cancel' if spec.method == 'DELETE' else ''}"
    for deed in _DEEDS:
        if deed.search(about) and deed.search(words) and plain_answer(call, deed.sub("", words)):
            return True
    return plain_answer(call, words)


async def ask_consent(call: Call, question: Question) -> None:
    confirm = call.agent.requests[question.request].spec.confirm
    if isinstance(confirm, str) and call.speech.is_complete(confirm):
        text = await call.speech.filled(confirm)
    else:
        text = await read_back(call, callers_values(call, question.request))
    call.state.question = question
    await call.say(*([Phrase.ALREADY_SENT, Phrase.SEND_ANOTHER] if question.repeats else []), text)


def callers_values(call: Call, request: str) -> list[str]:
    """The caller's values that a request sends, or failing that, those behind the saved values that it sends."""
    names, seen = call.agent.sends[request], {request}
    while names:
        if own := [name for name in names if call.variables.can_be_told(name) and name not in call.state.filled_by]:
            return own
        sources = {call.state.filled_by[name] for name in names if name in call.state.filled_by} - seen
        seen |= sources
        names = list(dict.fromkeys(name for source in sorted(sources) for name in call.agent.sends[source]))
    return []


def undo_corrections(call: Call, write: Write) -> None:
    """Put back the caller's values as a write sent them, so that the results tell what was really sent."""
    values, behind = call.state.values, callers_values(call, write.request)
    if any(values.get(name) != write.values.get(name) for name in behind):
        call.variables.restore(write.values)


async def read_back(call: Call, names: Iterable[str]) -> str:
    parts = []
    for name in names:
        if call.variables.get(name, "") != "":
            variable, value = call.agent.variables[name], await call.speech.filled(str(Ref(name)))
            parts.append(f"{label_for(name, variable)} — {value}" if variable.description else value)
    return call.phrase(Phrase.READ_BACK, "; ".join(parts)) if parts else call.phrase(Phrase.GO_AHEAD)
