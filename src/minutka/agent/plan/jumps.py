"""Clauses that move the walk: go to a step, skip one, end the call or transfer it."""

import re

from minutka.agent.plan import vocabulary as words
from minutka.agent.plan.moves import NEXT, START, GoTo, Leave, Move, Say
from minutka.agent.plan.sentences import Clause

_NUMBER = r"[№#]?\s*(\d{1,4}(?:\.\d+)*)"
_STEP = r"(?:steps?|шаг\w*|пункт\w*|этап\w*|п\.)"
_GO = r"пере[йх]\w+|верн\w+|возвра\w+|go|return|jump|skip(?= \w* ?to\b)"
_RESUME = r"повтор\w+|начн\w+|продолж\w+|см\.|continue|proceed|repeat|start|back|see"
_GO_TO = words.pattern(
    rf"\b(?:{_GO}|{_RESUME})(?: \w+){{0,2}} (?:{_STEP}\s*{_NUMBER}|{_NUMBER}(?:-?(?:о?му|й|го))? {_STEP})"
    rf"|^(?:{_GO})(?: back)? (?:to|к) {_NUMBER}\W*$"
)
_START_OVER = words.pattern(
    r"(?:(?:go back|return) to the (?:start|beginning)|start (?:over|again)|верн\w+ (?:в начало|к началу)"
    r"|нач\w+ (?:сначала|заново))\W*"
)
_SKIP = words.pattern(rf"(?:skip|пропус\w+) {_STEP}\s*{_NUMBER}(?:\s*([-–]|to|and|и)\s*(\d{{1,4}}))?\W*")
_SKIP_NEXT = words.pattern(rf"(?:skip the next|пропус\w+ следующий) {_STEP}\W*")
GOES_ON = words.pattern(
    rf"(?:{_GO}|continue|proceed|move on|carry on|продолж\w+)(?: (?:on|to|with|the|к|на))* "
    rf"(?:(?:next|следующ\w+) {_STEP}|on|дальше|далее|разговор)\W*"
    r"|(?:continue|proceed|move on|carry on|продолж\w+|do nothing|ничего не дела\w+)\W*"
)
_FAREWELL = words.pattern(r"^(?:попроща|say good-?bye)|\b(?:good-?bye|до свидания|всего (?:доброго|хорошего))[.!]*$")


def jumps_in(step: str, clause: Clause) -> list[Move] | None:
    """None if the clause is about something else. Speaking or asking about the end of the call does not end it."""
    prose = clause.prose
    if (clause.verb in ("say", "question") or words.OFFERS.match(prose)) and not _GO_TO.match(prose):
        return None
    if target := _GO_TO.search(prose):
        return [GoTo(step, target[target.lastindex or 0])]
    if skipped := _SKIP.fullmatch(prose):
        return [GoTo(step, number, skips=True) for number in _listed(*skipped.groups())]
    if _SKIP_NEXT.fullmatch(prose):
        return [GoTo(step, NEXT, skips=True)]
    if _START_OVER.fullmatch(prose):
        return [GoTo(step, START)]
    if words.HANG_UP.search(prose):
        return [Leave(step, "completed")]
    if words.TRANSFER.search(prose):
        return [Leave(step, "transfer")]
    return [] if GOES_ON.fullmatch(prose) and not clause.quoted else None


def _listed(first: str, link: str | None, last: str | None) -> list[str]:
    if last is None:
        return [first]
    is_range = link not in ("and", "и") and first.isdecimal() and int(first) < int(last)
    return [str(number) for number in range(int(first), int(last) + 1)] if is_range else [first, last]


def is_farewell(move: Move) -> bool:
    texts = (move.text, move.line or "") if isinstance(move, Say) and not move.waits else ()
    return any(map(_FAREWELL.search, texts))


def asks_again(clause: Clause) -> bool:
    return re.search(r"\b(?:again|another|снова|заново|повторно|ещ[её] раз|друг\w+)\b", clause.prose) is not None
