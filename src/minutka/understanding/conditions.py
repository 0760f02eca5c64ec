"""Whether a step's condition holds. A small model answers a plain question better than it checks a condition."""

import re
from collections.abc import Mapping

from minutka.agent.definition import Language, language_of
from minutka.agent.plan.vocabulary import CALLER
from minutka.models import Model, Weigher
from minutka.understanding.asking import Task, one_line, pick
from minutka.understanding.reading import Transcript, script

_LONGEST_FACT = 2_000
_LATEST_LINES = 8
_CALLERS_LINES = 12
_SURE = 0.9
_VETO = 0.7
_TRUTH: dict[str | None, bool] = {"yes": True, "no": False}
_ABOUT_THE_CALLER = re.compile(rf"(?:{CALLER}|they|он)\b", re.IGNORECASE)
_ASKS_FOR = {"en": "the caller asks for this: {}", "ru": "клиент просит именно об этом: {}"}
_IF = re.compile(r"^(only |только )?(if|when|если|когда) ", re.IGNORECASE)


def _claim(facts: str, dialogue: str, condition: str) -> str:
    claim = _IF.sub("", one_line(condition))
    question = f"Верно ли, что {claim}?" if language_of(claim) == "ru" else f"Is it true that {claim}?"
    return "\n".join(filter(None, [f"Facts: {facts or 'none'}", dialogue, f"Question: {question}"]))


def _wish(dialogue: str, action: str) -> str:
    return f"Action: {one_line(action)}\n{dialogue}\nQuestion: Has the caller asked for this action?"


_CLAIMS = [
    (_claim("stage = finished", "Caller: Is my coat ready?", "the repair is done"), "yes"),
    (_claim("", "Caller: Сколько стоит урок?", "клиент просит скидку"), "no"),
    (_claim("", "Caller: I'm Ada. Could it come any sooner?", "the customer is in a hurry"), "yes"),
    (_claim("сумма = 300", "Caller: Спасибо.", "сумма больше 1000"), "no"),
    (_claim("имя = Вера", "Caller: Хочу заказать торт.", "торт есть в наличии"), "unknown"),
    (_claim("name = Ada", "Caller: I'd like some tulips.", "the caller complains"), "no"),
    (_claim("", "Caller: А подешевле никак нельзя?", "клиент просит скидку"), "yes"),
    (_claim("price = 40", "Caller: It's a wool coat.", "the cleaning takes over a week"), "unknown"),
]
_CLAIM = Task(
    "Answer whether a condition holds in a phone call, from the facts and from what was said. Go by the meaning, not "
    'the exact words. If the caller shows no sign of it, answer "no". If it needs a missing fact, answer "unknown".',
    {"en": _CLAIMS, "ru": _CLAIMS},
)
_WISHES = [
    (_wish("Caller: Запишите меня на среду.\nCaller: Да, пожалуйста.", "Отправить чек"), "no"),
    (_wish("Caller: I won't be needing the flowers after all.\nCaller: 5512", "Use DROP_ORDER"), "yes"),
    (_wish("Caller: Can you tell me when my lesson is?\nCaller: Ada", "Move the lesson (use MOVE)"), "no"),
    (_wish("Caller: А можно чек на почту?\nCaller: Вера", "Отправить чек (вызвать ЧЕК)"), "yes"),
    (_wish("Caller: Что с моим ремонтом? Уже неделю жду.", "Вызвать REFUND"), "no"),
    (_wish("Caller: Don't move it, I only want to know the time.", "Move the lesson (use MOVE)"), "no"),
]
_WISH = Task(
    "An agent may take an action only if the caller asks for it. Answer whether that condition holds. Go by the "
    'meaning, not the exact words. If the caller asked for something else, answer "no".',
    {"en": _WISHES, "ru": _WISHES},
)


async def condition_holds(
    model: Model,
    language: Language,
    *,
    condition: str,
    transcript: Transcript,
    facts: Mapping[str, str],
    wish: str = "",
) -> bool | None:
    """None when it can't be told. With `wish`, the condition is that the caller has asked for that."""
    if wish:
        return await _is_asked_for(model, language, wish, transcript)
    known = "; ".join(f"{name} = {one_line(value)[:_LONGEST_FACT]}" for name, value in facts.items())
    dialogue = script([*_callers(transcript[:-_LATEST_LINES]), *transcript[-_LATEST_LINES:]])
    # All that is known of a caller is in the dialogue, so no fact about them can be missing.
    options = ["yes", "no"] if _ABOUT_THE_CALLER.match(condition) else ["yes", "no", "unknown"]
    return _TRUTH.get(await pick(model, language, _CLAIM, _claim(known, dialogue, condition), options))


async def _is_asked_for(model: Model, language: Language, wish: str, transcript: Transcript) -> bool | None:
    """A small model leans to yes, so its yes has to survive the question being put another way."""
    if not (dialogue := script(_callers(transcript))):
        return False
    verdict = _TRUTH.get(await pick(model, language, _WISH, _wish(dialogue, wish), ["yes", "no"], _SURE))
    if not (verdict and isinstance(model, Weigher)):
        return verdict
    case = _claim("", dialogue, _ASKS_FOR[language].format(wish))
    return None if await pick(model, language, _CLAIM, case, ["yes", "no"], _VETO) == "no" else True


def _callers(transcript: Transcript) -> Transcript:
    return [line for line in transcript if line[0] == "caller"][-_CALLERS_LINES:]
