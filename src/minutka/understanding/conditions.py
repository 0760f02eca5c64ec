"""Whether a step's condition holds. A small model answers a plain question better than it checks a condition."""

import re
from collections.abc import Mapping

from minutka.agent.definition import Language, language_of
from minutka.agent.plan.vocabulary import ON_REQUEST
from minutka.models import Model
from minutka.understanding.asking import Task, one_line, pick
from minutka.understanding.reading import Transcript, script

_LONGEST_FACT = 2_000
_LATEST_LINES = 8
_IF = re.compile(r"^(only |только )?(if|when|если|когда) ", re.IGNORECASE)
_QUESTIONS = {
    "en": ("Is it true that {}?", "Did the caller say that they want to {}?"),
    "ru": ("Верно ли, что {}?", "Говорил ли клиент, что хочет {}?"),
}


def _case(facts: str, dialogue: str, condition: str) -> str:
    claim = _IF.sub("", one_line(condition))
    is_true, is_wanted = _QUESTIONS[language_of(claim)]
    action = ON_REQUEST.sub("", claim).strip(" ,.")
    question = is_wanted.format(action[:1].lower() + action[1:]) if ON_REQUEST.search(claim) else is_true.format(claim)
    return "\n".join(filter(None, [f"Facts: {facts or 'none'}", dialogue, f"Question: {question}"]))


_EXAMPLES = [
    (_case("stage = finished", "Caller: Is my coat ready?", "the repair is done"), "yes"),
    (_case("", "Caller: Сколько стоит урок?", "клиент просит скидку"), "no"),
    (_case("", "Caller: I'm Ada. Could it come any sooner?", "the customer is in a hurry"), "yes"),
    (_case("сумма = 300", "Caller: Спасибо.", "сумма больше 1000"), "no"),
    (_case("", "Caller: Запишите меня на среду.", "Отправить чек только по просьбе клиента"), "no"),
    (_case("name = Ada", "Caller: I'd like some tulips.", "the caller complains"), "no"),
    (_case("", "Caller: А можно чек на почту?", "Отправить чек только по просьбе клиента"), "yes"),
]
_TASK = Task(
    "Answer whether a condition holds in a phone call, from the facts and from what was said. Go by the meaning, not "
    'the exact words. If nothing shows it, answer "no".',
    {"en": _EXAMPLES, "ru": _EXAMPLES},
)


async def condition_holds(
    model: Model, language: Language, *, condition: str, transcript: Transcript, facts: Mapping[str, str]
) -> bool | None:
    """None when the model is torn."""
    known = "; ".join(f"{name} = {one_line(value)[:_LONGEST_FACT]}" for name, value in facts.items())
    case = _case(known, script(transcript[-_LATEST_LINES:]), condition)
    return {"yes": True, "no": False}.get(await pick(model, language, _TASK, case, ["yes", "no"]) or "")
