"""A found value as it is to be stored: in figures if it is a number, and changed as its description says."""

import asyncio
import re
from difflib import SequenceMatcher

from minutka.agent.definition import Language
from minutka.agent.words import words
from minutka.models import Model
from minutka.understanding.asking import Task, ask_text, one_line
from minutka.understanding.form import Field
from minutka.understanding.number_rules import apply_rules, read_rules
from minutka.understanding.places import known_place

_ASKS_FOR_CHANGE = re.compile(
    r"(^|[,:(] ?|\b(then|and|always|it) )"
    r"(replace|change|convert|translate|remove|drop|strip|add|prepend|prefix|write|store|save|keep|leave|format) "
    r"(?!(off|of|date|time|name|address|location|number of)\b)"
    r"|\b((upper|lower) ?case|capital letters|in capitals|format:|in the format)"
    r"|\b(замен[ия](й?те|й|ть)?|поменя(й|ть)|добав(ь|ить|ляй|лять)|[дп]\w+пиши|убери|убирай|убрать|удал(и|ить|яй)|отбрось"
    r"|переве(ди|сти)|преобраз\w+|запиши|записыва(й|ть)|записать|сохран(и|ить|яй|ять)|приве(ди|сти)|оставь|оставляй)(те)?\b"
    r"|заглавн|строчн|в формате|падеж|латиниц",
    re.IGNORECASE,
)
_LETTER_CASE = re.compile(
    r"(?:(?:always )?(?:write|store|save|keep|convert)(?: it)? (?:in|to|as)(?: all)?"
    r"|(?:запи[сш]|сохран|переве|приве)\w+(?: е[её]| его)?(?: в| к)?) "
    r"(?:(?P<upper>upper ?case|capitals?|заглавн\w+|прописн\w+|большими|верхн\w+)|lower ?case|строчн\w+|нижн\w+)"
    r"(?: letters| букв\w+| регистр\w*)?\.?",
    re.IGNORECASE,
)
_NOMINATIVE = Task(
    "Убери предлог или глагол и поставь слова в именительный падеж.",
    {
        "ru": [
            ("в Вологде", "Вологда"),
            ("из Великого Устюга", "Великий Устюг"),
            ("в Псков", "Псков"),
            ("выбираю Рязанскую область", "Рязанская область"),
            ("люблю Баку", "Баку"),
            ("на имя Веры Ильиной", "Вера Ильина"),
            ("для Олега Зуева", "Олег Зуев"),
        ]
    },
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


async def in_dictionary_form(model: Model, governor: str, text: str) -> str:
    """A Russian name as an API knows it: «в Самару» gives «Самара». Only endings may change."""
    if not re.fullmatch(r"(?:[А-ЯЁа-яё-]+ ?){1,3}", text):
        return text
    if place := await asyncio.to_thread(known_place, text):
        return place
    plain = await ask_text(model, "ru", _NOMINATIVE, f"{governor} {text}", room=40) or text
    before, after = words(text), words(plain)
    is_same = len(before) == len(after) and all(map(_differ_in_ending, before, after))
    return plain if is_same and before != after else text


def _differ_in_ending(first: str, second: str) -> bool:
    root = max(2, len(first) - 3, len(second) - 3)
    return first[:root] == second[:root]


async def changed(model: Model, language: Language, field: Field, text: str) -> str | None:
    """None when the change can't be trusted."""
    if (result := changed_by_rule(field, text)) is not None:
        return result
    case, digits = f"Rule: {one_line(field.variable.description)}\nValue: {one_line(text)}", _bare(text)
    result = await ask_text(model, language, _CHANGE, case)
    return None if result and digits.isdecimal() and _is_garbled(digits, re.sub(r"\D", "", result)) else result


def changed_by_rule(field: Field, text: str) -> str | None:
    """None when the change needs a model. Typed values are left to their type."""
    parts = re.split(r"[.;](?: |$)", one_line(field.variable.description))
    sentences = [part for part in parts if _ASKS_FOR_CHANGE.search(part)]
    if field.variable.type not in (None, "text") or not sentences:
        return text
    if _bare(text).isdecimal() and (rules := read_rules(sentences)) is not None:
        return apply_rules(rules, _bare(text))
    if len(sentences) == 1 and (case := _LETTER_CASE.fullmatch(sentences[0])):
        return text.upper() if case["upper"] else text.lower()  # a small model misspells words in capitals
    return None


def _bare(text: str) -> str:
    return re.sub(r"[\s()+.,-]", "", text)


def _is_garbled(before: str, after: str) -> bool:
    """A rule adds, cuts or replaces a number's ends. Any other difference is the model's slip."""
    kept = SequenceMatcher(None, before, after, autojunk=False).find_longest_match().size
    return kept < min(len(before), len(after)) - 2
