"""A yes or a no given in the question's own words: «не готов» after «готовы ли вы?»."""

import re

from minutka.agent.plan.vocabulary import APPROVAL, DISAPPROVAL, FUNCTION_WORDS, YES_OR_NO, pattern
from minutka.agent.words import stem, stems, words

_NEGATIONS = frozenset({"not", "t", "не"})
_IDLE = frozenset(words(f"{FUNCTION_WORDS} don doesn isn aren won did didn has have all everything все"))
_OPENS_YES_OR_NO = pattern(r"(?:do|does|did|is|are|was|would|will|shall|should|can|have|has|may)\b")
_WANTS_MORE_THAN_A_YES = pattern(
    r"\b(?:or|not|what|which|when|where|who|why|how|или|не|что|когда|где|куда|кто|почему|сколько|как\w*)\b"
)


def echoed_answer(text: str, question: str) -> bool | None:
    """None if the text says anything that the question did not."""
    if not _is_a_yes_or_no_question(question):
        return None
    asked, is_yes = stems(question), True
    for word in words(text):
        is_negated = word.startswith("не") and _is_among(word[2:], asked)  # «неудобно» after «удобно ли»
        if word in _NEGATIONS or DISAPPROVAL.fullmatch(word) or is_negated:
            is_yes = not is_yes
        elif not (word in _IDLE or APPROVAL.fullmatch(word) or _is_among(word, asked)):
            return None
    return is_yes


def echoed_reply(reply: str, question: str) -> bool | None:
    """A caller's words count only if they repeat what «ли» asks about."""
    asked = re.findall(r"(\w+) ли\b", re.split(r"[.!?] ", question)[-1])
    said = [word.removeprefix("не") for word in words(reply)]
    repeats_it = (
        asked and "?" not in reply and "ли" not in said and any(_is_among(word, stems(asked[-1])) for word in said)
    )
    return echoed_answer(reply, question) if repeats_it else None


def _is_a_yes_or_no_question(text: str) -> bool:
    question = re.split(r"[.!?] ", text)[-1]
    has_the_form = YES_OR_NO.search(question) or _OPENS_YES_OR_NO.match(question) or not question.isascii()
    return bool(has_the_form and question.endswith("?") and not _WANTS_MORE_THAN_A_YES.search(question))


def _is_among(word: str, asked: list[str]) -> bool:
    """The stemmer cuts «готов» shorter than «готовы»."""
    pairs = (sorted((stem(word), other), key=len) for other in asked)
    return any(
        short == long or (len(short) > 2 and long.startswith(short) and len(long) - len(short) < 3)
        for short, long in pairs
    )
