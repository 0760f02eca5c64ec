"""Jobs in which the model writes something for the caller to hear."""

import re

from minutka.agent.definition import Language, language_of
from minutka.agent.plan.vocabulary import CALLER, FUNCTION_WORDS
from minutka.agent.template import PLACEHOLDER
from minutka.agent.words import stem, stems, words
from minutka.models import Model
from minutka.understanding.asking import Task, ask_speech, one_line
from minutka.understanding.reading import Transcript, script

_LINE = Task(
    "Turn a line of a phone agent's instruction into the short sentence that the agent says to the caller, in the "
    "same language. Keep every {placeholder} exactly as it is. Add no facts.",
    {
        "en": [
            ("Tell the caller the price: {price}.", "The price is {price}."),
            ("Wish the customer a good day", "Have a good day!"),
            ("Explain that {item} is ready and they can collect it", "{item} is ready, and you can collect it."),
            ("Report the name of the assigned worker: {who}", "The name of the assigned worker is {who}."),
        ],
        "ru": [
            ("Сообщить клиенту цену: {price}.", "Цена — {price}."),
            ("Пожелать собеседнику хорошего дня", "Хорошего вам дня!"),
            ("Объясни, что {товар} готов и клиент может его забрать", "{товар} готов, вы можете его забрать."),
            ("Назвать имя мастера {who} и время визита {час}", "Вашего мастера зовут {who}, время визита — {час}."),
        ],
    },
)
_PHRASE = Task(
    "You are a phone agent about to look something up. Write the one short sentence that the direction asks for, in "
    "the language of the call. You do not know the result yet, so state none, and ask nothing.",
    {
        "en": [
            ("Caller: Is my coat ready?\nDirection: Ask them to wait", "One moment please, I'm checking your coat.")
        ],
        "ru": [("Caller: Моё пальто готово?\nDirection: Попроси подождать", "Одну минуту, проверяю ваше пальто.")],
    },
)
_RESHAPE = Task(
    "Rewrite the value as the direction says, so that it can be read aloud. Keep its meaning. Give only the value.",
    {
        "en": [
            ("Direction: Say it without the abbreviations\nValue: 5 Mill Rd, apt. 2", "5 Mill Road, apartment 2"),
            ("Direction: Read it digit by digit\nValue: 407", "four, zero, seven"),
            ("Direction: Say only the day and the month\nValue: 2031-08-02", "August 2"),
        ],
        "ru": [
            ("Direction: Произнеси без сокращений\nValue: ул. Лесная, д. 5", "улица Лесная, дом 5"),
            ("Direction: Читай по одной цифре\nValue: 407", "четыре, ноль, семь"),
            ("Direction: Назови только день и месяц\nValue: 2031-08-02", "2 августа"),
        ],
    },
)
_ABOUT_THE_CALLER = re.compile(r"\bthe (caller|customer|client|user)\b|собеседник|клиент", re.IGNORECASE)
_IS_ONLY_GRAMMAR = re.compile("|".join([*FUNCTION_WORDS.split(), CALLER, "has|have|was|were|может"]))
_LONGEST_PHRASE = 200


async def word_line(model: Model, language: Language, *, line: str) -> str | None:
    """An instruction's line as the agent's own speech, with exactly the line's placeholders."""
    text = await ask_speech(model, language, _LINE, one_line(line))
    if not text or sorted(PLACEHOLDER.findall(text)) != sorted(PLACEHOLDER.findall(line)):
        return None
    echoed = stems(text) == stems(line) or _ABOUT_THE_CALLER.search(PLACEHOLDER.sub("", text))
    return text if not echoed and _fits(text, language, line) and _keeps_the_message(text, line) else None


def _keeps_the_message(text: str, line: str) -> bool:
    """In "say that…" the author has chosen the words, and a small model that swaps one may say something false."""
    message = re.search(r"(?:, что| that) (.+)", PLACEHOLDER.sub(" ", line))
    told = [word for word in words(message[1] if message else "") if not _IS_ONLY_GRAMMAR.fullmatch(word)]
    return {stem(word)[:4] for word in told} <= {word[:4] for word in stems(text)}


async def write_phrase(model: Model, language: Language, *, prompt: str, transcript: Transcript) -> str | None:
    case = f"{script(transcript[-2:])}\nDirection: {one_line(prompt)}".strip()
    text = await ask_speech(model, language, _PHRASE, case, room=60)
    if (
        not text
        or len(text) > _LONGEST_PHRASE
        or not set(PLACEHOLDER.findall(text)) <= set(PLACEHOLDER.findall(prompt))
    ):
        return None
    return text if _fits(text, language, case) else None


async def reshape_for_speech(model: Model, language: Language, *, prompt: str, value: str) -> str | None:
    case = f"Direction: {one_line(prompt)}\nValue: {one_line(value)}"
    text = await ask_speech(model, language, _RESHAPE, case, room=min(400, 60 + 4 * len(value)))
    if not text or PLACEHOLDER.search(text):
        return None
    # Figures and Latin names suit any language.
    is_sound = _has_only_numbers_of(text, case) if language_of(text) == "en" else _fits(text, language, case)
    return text if is_sound else None


def _fits(text: str, language: Language, source: str) -> bool:
    return language_of(text) in (language, language_of(source)) and _has_only_numbers_of(text, source)


def _has_only_numbers_of(text: str, source: str) -> bool:
    figures = re.sub(r"\D", "", source)
    return all(number in figures for number in re.findall(r"\d+", text))
