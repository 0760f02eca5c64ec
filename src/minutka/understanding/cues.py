"""What plain words tell about a span, with no model: its direction, its vagueness, whether it was taken back."""

import re
from typing import Literal, TypeAlias

from minutka.agent.words import stem, stems
from minutka.understanding.form import Field
from minutka.understanding.spans import Span, Utterance
from minutka.understanding.turn import Turn

Side: TypeAlias = Literal["start", "end"]

_LABEL_SIDES: dict[Side, re.Pattern[str]] = {
    "end": re.compile(
        r"\b(destination|end(s|ing)?|return\w*|arriv\w+|drop\w*|check.?out|last|final|until|recipient|receiv\w+|to$"
        r"|(go\w*|travel\w*|sent|head\w+) to)\b"
        r"|назначени|прибыти|куда\b(?<!откуда)|окончани|возвра|обратн|выезда из|получател"
    ),
    "start": re.compile(
        r"\b(origin\w*|source|start\w*|begin\w*|from|depart\w*|leav\w+|pick.?up|check.?in|first|sender|outbound)\b"
        r"|отправлени|откуда|начал|заезд|вылет|отправител"
    ),
}
_LEAD_INS: dict[Side, re.Pattern[str]] = {
    "end": re.compile(
        r"(\b(to|till?|until|through|towards?|into|reach|visit(ing)?|(head\w+|leav\w+|bound) for|до|по)"
        r"|\b(back|return\w*|end\w*|arriv\w+|drop\w*|destination|обратно|верн\w+)"
        r"( (it|them|off|is|will|be|date|on|in|at|by))*)$"
    ),
    "start": re.compile(
        r"(\b(from|out of|из|с|со|от)"
        r"|\b(start\w*|begin\w*|leav\w+|depart\w*|pick\w*|origin)( (it|them|up|out|is|will|be|date|on|in|at))*)$"
    ),
}
_ARTICLES = frozenset({"the", "this", "next", "coming"})
_VAGUE = frozenset(
    stems(
        "a an the my our your me i it this that one some any other another new good nice great cool best interesting "
        "something anything somewhere anywhere someone here there near nearby around close local area place town city "
        "of in at to for out yes no ok okay sure please thanks not know idea don t "
        "мой моя наш это этот тут здесь там рядом поблизости где что какой нибудь то любой другой хороший город место "
        "в на у да нет не знаю спасибо пожалуйста"
    )
)
_CORRECTING = re.compile(
    r"\b(no|not|sorry|actually|instead|rather|change|wait|meant?|make (it|that)|wrong|mistake"
    r"|нет?|ой|лучше|вернее|точнее|то есть|ошиб\w+|перепута\w+|поменя\w+|замени\w+|измени\w+|вместо)\b"
)
_GOVERNING = re.compile(r"\b(во?|на|из|до|от|ко?|со?|у|для|под|около|возле|по|на имя)$")
_TAKES_AN_OBJECT = re.compile(r"\b(?!зовут|фамилию|меня|это)\w{2,}(ю|чу|[еи]т|[еи]м|ть|[юя]т|те|л[аи]?)$")
_REFUSING = re.compile(
    r"\b((?<!why )not|instead of|rather than|except|не|вместо|кроме)( (in|to|from|at|on|the|в|во|на|из))*$"
)


def side_of_field(field: Field) -> Side | None:
    text = f"{field.label}\n{field.name.replace('_', ' ')}".lower()
    sides = [side for side, pattern in _LABEL_SIDES.items() if any(map(pattern.search, text.splitlines()))]
    return sides[0] if len(sides) == 1 else None


def side_of_span(utterance: Utterance, span: Span) -> Side | None:
    lead_in = _lead_in(utterance, span)
    if re.search(r"\bво?$", lead_in) and span.text[0].isupper():  # «в Самару» is where to, and «в Самаре» is where
        return None if span.text.endswith(("е", "и", "ах", "ях")) else "end"
    return next((side for side, pattern in _LEAD_INS.items() if pattern.search(lead_in)), None)


def is_vague(utterance: Utterance, span: Span, field: Field) -> bool:
    """Such as "somewhere nearby", or the field's own name said back. A capital suggests a real name."""
    own = set(stems(field.label))
    is_title = is_name(utterance, span) and span.last > span.first
    return not is_title and all(word in _VAGUE or word in own for word in stems(span.text))


def is_name(utterance: Utterance, span: Span) -> bool:
    """Whether it has a capital that the start of a sentence does not explain."""
    opens = span.first == 0 or utterance.gap_after(span.first - 1) not in ("", ",")
    return not opens and span.text[0].isupper() and utterance.words[span.first].partition("'")[0] != "i"


def is_the_topic(turn: Turn, span: Span) -> bool:
    """A caller who says the instruction's own word for the service is seldom giving a value."""
    return set(stems(span.text)) - _VAGUE <= set(stems(turn.background))


def is_refused(utterance: Utterance, span: Span) -> bool:
    return _REFUSING.search(_lead_in(utterance, span)) is not None


def russian_preposition(utterance: Utterance, span: Span) -> str | None:
    """The preposition that puts the span in another case."""
    found = _GOVERNING.search(_lead_in(utterance, span))
    return found[0] if found else None


def russian_verb(utterance: Utterance, span: Span) -> str | None:
    """The verb that puts a name in the accusative: «выбираю Самару»."""
    found = _TAKES_AN_OBJECT.search(_lead_in(utterance, span))
    return found[0] if found and is_name(utterance, span) and span.text.endswith(("у", "ю")) else None


def sounds_like_correction(turn: Turn) -> bool:
    return _CORRECTING.search(" ".join(turn.utterance.words)) is not None


def disowned(turn: Turn) -> list[Field]:
    """The fields whose known value the caller has just refused: "not Derby"."""
    return [field for field in turn.form if is_disowned(turn.utterance, turn.known.get(field.name, ""))]


def is_disowned(utterance: Utterance, value: str) -> bool:
    sought, said = stems(value), list(map(stem, utterance.words))
    starts = (at for at in range(len(said)) if sought and said[at : at + len(sought)] == sought)
    return any(is_refused(utterance, utterance.span(at, at + len(sought) - 1)) for at in starts)


def _lead_in(utterance: Utterance, span: Span) -> str:
    """The few words before the span, back to a pause."""
    start = span.first
    while start > max(span.first - 6, 0) and not utterance.gap_after(start - 1):
        start -= 1
    return " ".join(word for word in utterance.words[start : span.first] if word not in _ARTICLES)
