"""How a scenario's failures are worded: (English, Russian)."""

from minutka.agent.definition import Language

MESSAGES: dict[str, tuple[str, str]] = {
    "opening": ("at the opening", "в начале"),
    "turn": ("in turn {number}", "на реплике {number}"),
    "end": ("at the end", "в конце"),
    "said": (
        "the agent should say “{text}”, but said “{speech}”",
        "агент должен сказать «{text}», а сказал «{speech}»",
    ),
    "not_said": (
        "the agent should not say “{text}”, but said “{speech}”",
        "агент не должен говорить «{text}», а сказал «{speech}»",
    ),
    "never_sent": ("{name} should be sent, but was not", "запрос {name} должен быть отправлен, но не отправлен"),
    "times": (
        "{name} should be sent {expected} time(s), but was sent {actual}",
        "запрос {name}: ожидалось отправок — {expected}, а было {actual}",
    ),
    "not_sent": ("{name} should not be sent, but was", "запрос {name} не должен быть отправлен, но отправлен"),
    "value": ("{name} should be {expected}, but is {actual}", "{name}: ожидалось {expected}, а получено {actual}"),
    "absent": ("absent", "пусто"),
    "unanswered": (
        "{name} was sent, and the scenario has no answer for it under “api”",
        "отправлен запрос {name}, а ответа на него в разделе «api» нет",
    ),
    "over": ("the call had already ended ({reason})", "разговор уже завершился ({reason})"),
    "model": ("the model failed: {cause}", "сбой модели: {cause}"),
    "caller": ("Caller", "Собеседник"),
    "agent": ("Agent", "Агент"),
    "heard": ("{text} (heard as “{heard}”)", "{text} (распознано как «{heard}»)"),
    "rate": ("{passes} of {runs} runs passed", "пройдено прогонов: {passes} из {runs}"),
}


def worded(language: Language, key: str, /, **details: object) -> str:
    english, russian = MESSAGES[key]
    return (russian if language == "ru" else english).format(**details)
