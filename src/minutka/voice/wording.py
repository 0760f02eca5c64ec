"""What is said on a line, and how it is written for a synthesiser."""

import re
from collections.abc import Mapping
from enum import Enum

from minutka import spoken
from minutka.agent.agent import Agent
from minutka.agent.plan.moves import Say
from minutka.agent.template import refs
from minutka.dialog.phrases import Phrase
from minutka.dialog.speech import SENTENCE_END
from minutka.exact_json import Json
from minutka.spoken import Locale

_SHORTEST_CODE = 3
_PARTIAL = re.compile("|".join(rf"(?<={re.escape(text.partition('{}')[0])})\d+" for text in Phrase.PARTIAL.value))


class Notice(Enum):
    """None is a question: a yes to it would be taken for a yes to the agent's own."""

    CANNOT_HEAR = ("I can't hear you.", "Вас не слышно.")
    REPEAT = ("Please say that again.", "Повторите, пожалуйста.")
    NOT_TRANSFERRED = ("Sorry, I couldn't put you through.", "Извините, соединить не удалось.")


def in_language(agent: Agent, *phrases: Notice | Phrase) -> str:
    return " ".join(phrase.value[agent.language == "ru"] for phrase in phrases)


def locale_of(agent: Agent) -> Locale:
    return Locale(agent.language, agent.country, agent.now())


def pronounced(sentence: str, agent: Agent, variables: Mapping[str, Json]) -> str:
    """The figures alone can't tell order 1500 from a price, but the variable's type can."""
    locale = locale_of(agent)
    sentence = _PARTIAL.sub(lambda match: spoken.pronounce_digits(match[0], locale), sentence)
    for name, variable in agent.variables.items() if re.search(r"\d", sentence) else ():
        value = variables.get(name) if variable.type in ("digits", "phone") else None
        if not (isinstance(value, str) and value.isdecimal() and len(value) >= _SHORTEST_CODE):
            continue
        if variable.type == "phone":
            written = rf"{re.escape(spoken.write_phone(value, locale))}|\+?{value}"
            words = spoken.pronounce_phone(value, locale)
        else:
            written, words = value, spoken.pronounce_digits(value, locale)
        alone = rf"(?<![^\s(«\"])(?<!\d[-.,:/ ])(?:{written})(?![\w%]|[-.,:/ ]\d| ?(?:₽|руб|dollar))"
        sentence = re.sub(alone, words, sentence)
    return spoken.pronounce(sentence, locale)


def vocabulary(agent: Agent) -> str:
    """The choices as a caller says them. Figures are left out: a recogniser would lean towards them in any number."""
    labels = (kept.spoken.get(choice, choice) for kept in agent.variables.values() for choice in kept.listed_choices)
    words = ", ".join(dict.fromkeys(label for label in labels if not re.search(r"\d", label)))
    return words and f"{words[0].upper()}{words[1:]}."


def fixed_sentences(agent: Agent) -> list[str]:
    """Every sentence that is known before a call, the most urgent first."""
    texts: list[object] = [agent.definition.greeting]
    for request in agent.definition.requests.values():
        failed = request.failed_phrase.values() if isinstance(request.failed_phrase, dict) else [request.failed_phrase]
        texts += [request.phrase, request.delayed_phrase, request.confirm, request.answer, *failed]
    texts += [variable.ask for variable in agent.variables.values()]
    if agent.plan:
        texts += agent.plan.questions.values()
        texts += [move.text for move in agent.plan.moves if isinstance(move, Say) and not move.line]
    texts += [in_language(agent, phrase) for phrase in (Phrase.TROUBLE, Phrase.CALL_LATER, *Notice, *Phrase)]
    sentences = (part.strip() for text in texts if isinstance(text, str) for part in SENTENCE_END.split(text))
    return list(dict.fromkeys(part for part in sentences if part and not refs(part) and "{}" not in part))
