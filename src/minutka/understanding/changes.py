"""A found value as it is to be stored: in figures if it is a number, and changed as its description says."""

import re

from minutka.agent.definition import Language
from minutka.models import Model
from minutka.understanding.asking import Task, ask_text, one_line
from minutka.understanding.form import Field
from minutka.understanding.number_rules import apply_rules, read_rules

_ASKS_FOR_CHANGE = re.compile(
    r"\b(replace|change it|convert|translate|remove|drop|strip|add|prepend|prefix|write|store|save|keep only|format"
    r"|unchanged|(upper|lower) ?case|capital letters|capitals)\b"
    r"|\b(замен[иия]|поменя|добав[ьлия]|допиш|припиш|уб[еи]р[иа]|убра|удал[ия]|отбро|перевед|перевод[и]|преобраз"
    r"|запиш|записыва|сохран[ия]|привед|заглавн|строчн|в формате|падеж|латиниц)",
    re.IGNORECASE,
)
_CHANGE = Task(
    "Change the value as the rule says, and give only the result. If the rule does not apply, give the value as it is.",
    {
        "en": [
            ("Rule: Colour of the paint. Write it in capital letters.\nValue: dark green", "DARK GREEN"),
            ("Rule: The shelf. If it starts with B, remove the B.\nValue: C14", "C14"),
            ("Rule: The country. Store its two-letter code.\nValue: Norway", "NO"),
        ],
        "ru": [
            ("Rule: Цвет краски. Запиши заглавными буквами.\nValue: зелёный", "ЗЕЛЁНЫЙ"),
            ("Rule: Полка. Если начинается с буквы Б, убери её.\nValue: В14", "В14"),
            ("Rule: Страна. Сохрани её двухбуквенный код.\nValue: Норвегия", "NO"),
        ],
    },
)
_NUMBERS = ("digits", "phone", "integer")


async def changed(model: Model, language: Language, field: Field, text: str) -> str | None:
    """None when the change can't be trusted. Typed values are left to their type."""
    if field.variable.type not in (None, "text"):
        return text
    description = one_line(field.variable.description)
    sentences = [part for part in re.split(r"[.;](?: |$)", description) if _ASKS_FOR_CHANGE.search(part)]
    if not sentences:
        return text
    digits = re.sub(r"[\s()+.,-]", "", text)
    if digits.isdecimal() and (rules := read_rules(sentences)) is not None:
        return apply_rules(rules, digits)
    return await ask_text(model, language, _CHANGE, f"Rule: {description}\nValue: {one_line(text)}")
