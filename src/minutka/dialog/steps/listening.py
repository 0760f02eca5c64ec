"""Finds values in a caller's turn: by rule where the type allows it, and by one model pass for the rest."""

import re
from collections import Counter
from dataclasses import dataclass, field

from minutka import spoken, understanding
from minutka.agent.definition import Variable
from minutka.agent.plan.moves import Plan
from minutka.dialog import values
from minutka.dialog.call import Call
from minutka.dialog.consent import plain_answer
from minutka.dialog.picks import Pick
from minutka.dialog.steps import cues
from minutka.exact_json import Json, as_text
from minutka.spoken import Hearing

_UNMISTAKABLE = ("phone", "email", "digits")
_RECOGNISABLE = (*_UNMISTAKABLE, "date", "time")


@dataclass
class Heard:
    values: dict[str, Json] = field(default_factory=dict)
    partial: str = ""
    options: list[Json] = field(default_factory=list)
    """What the expected value could be, when the words leave it open."""
    aside: str | None = None
    """The answer to a side question."""


class Listener:
    """For one turn. `expected` is the variable that comes next, whether or not it has been `asked` for yet."""

    def __init__(self, call: Call, plan: Plan, words: str, expected: str | None, asked: bool) -> None:
        self._call, self._plan, self._words, self._expected, self._asked = call, plan, words, expected, asked
        self._walk, self._locale = call.state.walk, call.variables.locale
        self._wanted = {name: call.agent.variables[name] for name in plan.questions if call.variables.can_be_told(name)}
        self._known = {name for name in self._wanted if name in call.state.values and name not in self._walk.void}
        self._heard = Heard()

    async def listen(self) -> Heard:
        heard = self._heard
        if not self._by_rule():
            await self._by_model()
            await self._side_question()
        if self._expected in heard.values:
            heard.partial, heard.options = "", []
        return heard

    def _by_rule(self) -> bool:
        """Returns whether the words are plainly just the values that were found."""
        heard, expected = self._heard, self._expected
        first = self._hear_expected(expected) if expected in self._wanted and expected else Hearing(rest=self._words)
        # A value with a partial one beside it fits only if a pause split a number, so it is read back.
        if expected and len(first.values) == 1 and not first.partial:
            heard.values[expected] = first.values[0]
        elif self._asked:
            heard.partial, heard.options = first.partial, list(first.values)
        if first.plain and (heard.values or heard.options or (heard.partial and not self._points_elsewhere())):
            return True
        rest = first.rest if heard.values else self._words
        for name in (name for name in self._wanted if name != expected):
            hearing = self._hear_unasked(name, rest)
            if len(hearing.values) == 1 and not hearing.partial and self._is_meant(name, hearing):
                heard.values[name], heard.partial, rest = hearing.values[0], "", hearing.rest
                if hearing.plain:
                    return True
        if expected and len(first.values) > 1 and len((second := self._hear(expected, rest)).values) == 1:
            heard.values[expected] = second.values[0]
        return False

    def _hear(self, name: str, words: str, so_far: str = "") -> Hearing[Json]:
        if name not in self._call.agent.picks:
            return values.hear(self._wanted[name], words, self._locale, so_far)
        pick = Pick(self._call, name)
        offered = pick.page(self._walk.page) if self._asked and name == self._expected else []
        if len(pick.items) == len(offered) == 1 and plain_answer(self._call, words):
            return Hearing((offered[0],), plain=True)
        return pick.hear(words, offered)

    def _hear_expected(self, name: str) -> Hearing[Json]:
        walk, variable = self._walk, self._wanted[name]
        hearing = self._hear(name, self._words, walk.partial)
        if walk.options and len(hearing.values) != 1:
            return self._settle_doubt(name) or hearing
        if self._asked:
            # "Yes, but..." and "no idea" are for the model to weigh.
            is_hedged = variable.type == "boolean" and not hearing.plain
            return Hearing(rest=self._words) if is_hedged else hearing
        fits_unasked = variable.type != "boolean" and (hearing.plain or self._tells_itself(name))
        return hearing if fits_unasked else Hearing(rest=self._words)

    def _settle_doubt(self, name: str) -> Hearing[Json] | None:
        """After "7:00 or 19:00?" the caller says "in the evening" or "the second"."""
        options = self._walk.options
        if len(options) == 1:
            return Hearing((options[0],), plain=True) if plain_answer(self._call, self._words) else None
        joined = self._hear(name, f"{self._walk.doubt.rstrip('.!? ')} {self._words}")
        if len(joined.values) == 1 and joined.values[0] in options:
            return Hearing(joined.values, plain=True)
        labels = [self._call.speech.written(self._wanted[name], option) for option in options]
        picked = spoken.hear_choice(self._words, labels, self._locale)
        return values.converted(picked, options.__getitem__) if len(picked.values) == 1 else None

    def _hear_unasked(self, name: str, words: str) -> Hearing[Json]:
        return self._hear(name, words) if self._tells_itself(name) or self._is_named_number(name) else Hearing()

    def _tells_itself(self, name: str) -> bool:
        """Whether a value of this variable can be told from every other variable's by its form alone."""
        variable = self._wanted[name]
        others = [other for key, other in self._wanted.items() if key != name]
        if name in self._call.agent.picks:
            return True
        if variable.type == "choice":
            uses = Counter(choice for kept in self._wanted.values() for choice in kept.listed_choices)
            return all(uses[choice] == 1 and not choice.isdecimal() for choice in variable.listed_choices)
        if variable.type == "digits" and not variable.length:
            return False
        twins = any((other.type, other.length) == (variable.type, variable.length) for other in others)
        return variable.type in _RECOGNISABLE and not twins

    def _is_named_number(self, name: str) -> bool:
        return self._wanted[name].type == "digits" and self._mentioned == [name]

    @property
    def _mentioned(self) -> list[str]:
        return self._plan.matcher.mentioned(self._words)

    def _points_elsewhere(self) -> bool:
        names_another = (
            any(name != self._expected for name in self._mentioned) and self._expected not in self._mentioned
        )
        return names_another or bool(cues.CORRECTION.search(self._words))

    def _is_meant(self, name: str, hearing: Hearing[Json]) -> bool:
        """A street may be named after a date, and an address holds six digits that are no order number."""
        waiting_for = self._wanted.get(self._expected or "") if self._asked else None
        if name in self._mentioned or waiting_for is None:
            return True
        takes_anything = waiting_for.type in (None, "text", "list")
        if name in self._known:
            is_new_day = self._expected in self._call.agent.picks
            return is_new_day or bool(cues.CORRECTION.search(self._words)) or (hearing.plain and not takes_anything)
        return not takes_anything or (self._wanted[name].type in _UNMISTAKABLE and not hearing.plain)

    async def _by_model(self) -> None:
        call, heard = self._call, self._heard
        wanted = {name: kept for name in self._wanted if name not in heard.values and (kept := self._for_model(name))}
        may_correct = not (heard.values or heard.partial) or cues.CORRECTION.search(self._words)
        if not wanted or not (may_correct or wanted.keys() - self._known):
            return
        job = understanding.values_in_words(
            call.model,
            call.agent.language,
            words=self._words,
            question=call.state.last_said_by("agent"),
            asked=self._expected if self._asked and self._expected in wanted else None,
            wanted=wanted,
            known={name: as_text(call.variables[name]) for name in wanted if name in self._known},
            background=call.variables.filled(self._plan.background),
        )
        found = await call.consult("listen", job) or {}
        heard.values |= call.variables.only_valid(found, wanted.keys() - call.agent.picks.keys())
        for name in found.keys() & wanted.keys() & call.agent.picks.keys():
            pick = Pick(call, name)
            same = [item for item in pick.page(self._walk.page) if pick.labels([item]) == [found[name]]]
            heard.values |= {name: same[0]} if len(same) == 1 else {}

    def _for_model(self, name: str) -> Variable | None:
        """The variable as the model should see it; None if the model has nothing to add to the rules."""
        variable, is_asked = self._wanted[name], self._asked and name == self._expected
        if is_asked and self._heard.options:
            return None
        if name in self._call.agent.picks:
            pick = Pick(self._call, name)
            labels = pick.labels(pick.page(self._walk.page))
            wants_others = cues.OTHER_OPTIONS.search(self._words) or plain_answer(self._call, self._words) is False
            return variable.model_copy(update={"choices": labels}) if is_asked and labels and not wants_others else None
        if variable.type == "boolean" and not (is_asked or name in self._known):
            return None
        if variable.type in (*_RECOGNISABLE, "integer", "number"):
            # The model only says whose value it is; if the rules find none, there is none.
            is_there = values.hear(variable, self._words, self._locale).values
            is_ruled_on = self._tells_itself(name) and len(is_there) == 1 and (name in self._known or not self._asked)
            if not is_there or is_ruled_on:
                return None
        if "{" in variable.description:
            return variable.model_copy(update={"description": self._call.variables.filled(variable.description)})
        return variable

    async def _side_question(self) -> None:
        call, heard = self._call, self._heard
        if not (self._plan.background and cues.QUESTION.search(self._words)) or call.model_failed:
            return
        has_more = re.search(r"[.!?]\s+\w|,\s+(?:а|и|and|but)\s", self._words)
        # "Are you open tomorrow?" holds a date, but does not choose one.
        only_moments = all(self._wanted[name].type in ("date", "time") for name in heard.values)
        if has_more or only_moments:
            background = call.variables.filled(self._plan.background)
            job = understanding.answer_aside(call.model, call.agent.language, background=background, words=self._words)
            heard.aside = await call.consult("answer a side question", job)
            if heard.aside and not has_more:
                heard.values, heard.options = {}, []
