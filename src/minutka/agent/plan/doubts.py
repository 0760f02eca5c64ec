"""Finds the clauses that say more, or other, than the moves made of them, so that the author is warned."""

import re

from minutka.agent.plan import vocabulary as words
from minutka.agent.plan.jumps import GOES_ON
from minutka.agent.plan.moves import Ask, GoTo, Leave, Move, Say, Send
from minutka.agent.plan.sentences import Clause
from minutka.agent.template import refs

LOOP = words.pattern(
    r"\b(?:for (?:each|every)|one by one|until|up to \w+ times|для кажд\w+|по кажд\w+|по очереди|до тех пор|пока\b.* не"
    r"|до \w+ раз)\b|^(?:while|пока)\b"
)
_CIRCUMSTANCE = words.pattern(
    r"^(?:(?:only|только) )?(?:for|on|in|at|during|для|во?|при) "
    r"(?!\w+(?:ing|ни[яи]|ки|ке)\b|этого|ответе|this|that|the end)"  # "for booking" and «для проверки» tell a purpose
    r"|^(?:after|после) \d|\b(?:except|only (?:for|on|in|during)|кроме|за исключением|только (?:для|в|на|при))\b"
    r"|\bи при\b|^(?-i:[a-zа-я])[\w ]*(?::| [—–→-]>?) "  # a case in a bullet, as in "unpaid: use CANCEL"
)
_WANTS_A_VALUE = words.pattern(
    r"(?:get|collect|obtain|gather|take|find out|ask(?: \w+){0,2} for"
    r"|(?:узна|выясн|получ|запрос|собер|собра|прими|приня|спрос|уточн)\w*(?= \w))\b"
)
_WAITS_FOR_A_REPLY = words.pattern(r"(?:wait for|дожд\w+)\b")
_ONLY_THEN = words.pattern(r"\b(?:but only|но только|only (?:on|for|to)|только (?:в|для))\b")
_EITHER = words.pattern(r"\b(?:or|или|либо|without|без)\b")
_OPTIONAL = words.pattern(r"\b(?:optional(?:ly)?|необязательн\w+|не обязательно)\b")
_ONLY_MENTIONS = words.pattern(
    rf"{words.OFFERS.pattern}|ask (?:\w+ ){{0,2}}(?:whether|if)\b|спрос\w+.* ли\b"
    r"|(?:tell|расска\w+).* (?:about|об?|про) |[\w-]+ (?:is|are|—|это) "
)


def doubt_about(clause: Clause, own: list[Move], passage_acts: bool) -> str | None:
    """The key of a warning. `own` are the clause's moves; `passage_acts`, whether a request or a jump is beside it."""
    prose, speaks = clause.prose, clause.verb in ("say", "greet") and not words.REPEATS.match(clause.prose)
    sends = any(isinstance(move, Send) for move in own)
    asks = [move for move in own if isinstance(move, Ask)]
    if words.NEVER.search(prose) or words.MANNER.match(prose) or GOES_ON.fullmatch(prose):
        return None
    if LOOP.search(prose) and not speaks and not (asks and clause.verb in ("ask", "question")):
        return "step_loops"
    if sends and _ONLY_MENTIONS.match(prose):
        return "step_sends_anyway"
    if _has_an_unread_condition(clause, speaks, own, passage_acts):
        return "step_has_no_condition"
    if (asks and _OPTIONAL.search(prose)) or (len(asks) > 1 and _EITHER.search(prose)):
        return "step_insists"
    is_a_check = asks and words.YES_OR_NO.search(prose)
    if clause.verb == "act" and not (passage_acts or is_a_check or clause.quoted):
        return "step_does_nothing"
    if clause.verb == "note" and not own and not passage_acts and not _WAITS_FOR_A_REPLY.match(prose):
        return "step_does_nothing"
    if not own or not all(isinstance(move, Say) for move in own) or refs(prose):
        return None
    if _WANTS_A_VALUE.match(prose) and not words.YES_OR_NO.search(prose):
        return "step_keeps_nothing"
    is_speech = clause.verb or clause.quoted or prose.endswith("?") or passage_acts
    return None if is_speech else "step_is_only_said"


def _has_an_unread_condition(clause: Clause, speaks: bool, own: list[Move], passage_acts: bool) -> bool:
    prose = clause.prose
    if speaks:
        return bool(_ONLY_THEN.search(prose)) and not re.search(r"\b(?:that|что)\b", prose)
    acts = any(isinstance(move, Send | GoTo | Leave) for move in own)
    is_a_lead_in = clause.verb is None and (passage_acts or not (refs(prose) or ":" in prose))
    return (acts or is_a_lead_in) and _CIRCUMSTANCE.search(prose) is not None
