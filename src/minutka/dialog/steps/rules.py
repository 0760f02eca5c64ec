"""Finds values in a caller's turn with no model, where their types allow it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

from minutka import spoken, understanding
from minutka.agent.plan.moves import Plan
from minutka.dialog import values
from minutka.dialog.call import Call
from minutka.dialog.consent import plain_answer
from minutka.dialog.picks import Pick
from minutka.dialog.steps import cues
from minutka.exact_json import Json
from minutka.spoken import Hearing
from minutka.understanding.labels import is_said

UNMISTAKABLE = ("phone", "email", "digits")
RECOGNISABLE = (*UNMISTAKABLE, "date", "time")
NUMBERS = ("integer", "number")
_YES_AND_NO = (("true", "false"), ("yes", "no"), ("да", "нет"))


@dataclass(frozen=True)
class Expectation:
    name: str | None
    """The variable that comes next."""
    asked: bool
    """Whether the caller has been asked for it yet."""


@dataclass
class Heard:
    expected: str | None = None
    values: dict[str, Json] = field(default_factory=dict)
    partial: str = ""
    """The start of the expected number."""
    options: list[Json] = field(default_factory=list)
    """What the expected value could be, when the words leave it open."""
    refused: list[str] = field(default_factory=list)
    """Variables whose value the caller has taken back, with no new one heard."""
    aside: str | None = None
    """The answer to a side question."""
    plain: bool = False
    """The words are just these values, so a model has nothing to add."""


class Rules:
    """For one turn."""

    def __init__(self, call: Call, plan: Plan, words: str, expectation: Expectation) -> None:
        self._call, self._plan, self._words = call, plan, words
        self._expected, self._asked = expectation.name, expectation.asked
        self._walk, self._locale = call.state.walk, call.variables.locale
        self.wanted = {name: call.agent.variables[name] for name in plan.questions if call.variables.can_be_told(name)}
        self.known = {name for name in self.wanted if name in call.state.values and name not in self._walk.void}

    def hear(self) -> Heard:
        expected, heard = self._expected, Heard(self._expected)
        first = self._hear_expected(expected) if expected in self.wanted and expected else Hearing(rest=self._words)
        # A value with a partial one beside it fits only if a pause split a number, so it is read back.
        if expected and len(first.values) == 1 and not first.partial:
            heard.values[expected] = first.values[0]
        elif self._asked:
            heard.partial, heard.options = first.partial, list(first.values)
        if first.plain and (heard.values or heard.options or (heard.partial and not self._points_elsewhere())):
            heard.plain = True
            return heard
        rest = self._hear_the_others(heard, first.rest if heard.values else self._words)
        is_narrowed = expected and not heard.plain and len(first.values) > 1
        if expected and is_narrowed and len((second := self._hear(expected, rest)).values) == 1:
            heard.values[expected] = second.values[0]
        return heard

    def corrected_number(self) -> dict[str, Json]:
        """A new number for a known variable: "no, five guests", or just "five" after "what should I change?"."""
        numbers = [name for name in self.known if self.wanted[name].type in NUMBERS]
        named = [name for name in numbers if name in self._mentioned]
        was_asked_what = self._walk.awaiting == "change"
        if len(named or numbers) != 1 or not (was_asked_what or cues.CORRECTION.search(self._words)):
            return {}
        name = (named or numbers)[0]
        hearing = self._hear(name, self._words)
        is_meant = named or (hearing.plain and self._walk.awaiting != "more")
        return {name: hearing.values[0]} if len(hearing.values) == 1 and is_meant else {}

    def opening_yes_or_no(self, heard: Heard) -> dict[str, Json]:
        """ "No, Friday is better" answers the question, even if the model has made nothing of it."""
        name = self._expected
        if not (name in self.wanted and name and self._asked and self.wanted[name].type == "boolean"):
            return {}
        opening = plain_answer(self._call, self._words.partition(",")[0])
        # "No, the number is 15" corrects an earlier value instead.
        is_about_it = heard.values and self.known.isdisjoint(heard.values) and name not in heard.values
        return {name: opening} if is_about_it and self._hear(name, self._words).values == (opening,) else {}

    def _hear_the_others(self, heard: Heard, rest: str) -> str:
        """Returns the words that are left."""
        for name in (name for name in self.wanted if name != self._expected):
            hearing = self._hear_unasked(name, rest)
            if len(hearing.values) == 1 and not hearing.partial and self._is_meant(name, hearing):
                heard.values[name], heard.partial, heard.plain, rest = (
                    hearing.values[0],
                    "",
                    hearing.plain,
                    hearing.rest,
                )
                if heard.plain:
                    break
        return rest

    def _hear(self, name: str, words: str, so_far: str = "") -> Hearing[Json]:
        if self.wanted[name].listed_choices:
            return self._hear_choice(name, words)
        if name not in self._call.agent.picks:
            return values.hear(self.wanted[name], words, self._locale, so_far)
        pick = Pick(self._call, name)
        offered = pick.page(self._walk.page) if self._asked and name == self._expected else []
        if len(pick.items) == len(offered) == 1 and plain_answer(self._call, words):
            return Hearing((offered[0],), plain=True)
        return pick.hear(words, offered)

    def _hear_choice(self, name: str, words: str) -> Hearing[Json]:
        """Whatever could be a chance word ("check my balance", "find me one") is left to the model."""
        variable, is_asked = self.wanted[name], self._asked and name == self._expected
        by_text = {choice.lower(): choice for choice in variable.listed_choices}
        pair = next((pair for pair in _YES_AND_NO if by_text.keys() == set(pair)), None)
        if pair and is_asked and (answer := plain_answer(self._call, words)) is not None:
            return Hearing((by_text[pair[not answer]],), plain=True)
        hearing = values.hear(variable, words, self._locale)
        # In "one night, in a tent", what passes for filler is another choice's value.
        others = (other for other in self.wanted.values() if other is not variable and other.listed_choices)
        if hearing.plain and not any(values.hear(other, hearing.rest, self._locale).values for other in others):
            return hearing
        hearing = replace(hearing, plain=False)
        if pair or any(map(str.isdecimal, hearing.values)):
            return Hearing(rest=words)
        said = tuple(choice for choice in hearing.values if is_said(variable.spoken.get(choice) or choice, words))
        return replace(hearing, values=said) if said else hearing if is_asked else Hearing(rest=words)

    def _hear_expected(self, name: str) -> Hearing[Json]:
        walk, variable = self._walk, self.wanted[name]
        if variable.type is None and self._asked:
            number = understanding.number_in_words(variable, self._words, self._locale, walk.partial)
            if number.plain and len(number.values) + bool(number.partial) == 1:
                return number
        hearing = self._hear(name, self._words, walk.partial)
        if walk.options and len(hearing.values) != 1:
            return self._settle_doubt(name) or hearing
        if self._asked:
            # "Yes, but..." and "no idea" are for the model to weigh.
            is_hedged = variable.type == "boolean" and not hearing.plain
            return Hearing(rest=self._words) if is_hedged else hearing
        fits_unasked = variable.type != "boolean" and (hearing.plain or self.tells_itself(name))
        return hearing if fits_unasked else Hearing(rest=self._words)

    def _settle_doubt(self, name: str) -> Hearing[Json] | None:
        """After "7:00 or 19:00?" the caller says "in the evening" or "the second"."""
        options = self._walk.options
        if len(options) == 1:
            return Hearing((options[0],), plain=True) if plain_answer(self._call, self._words) else None
        joined = self._hear(name, f"{self._walk.doubt.rstrip('.!? ')} {self._words}")
        if len(joined.values) == 1 and joined.values[0] in options:
            return Hearing(joined.values, plain=True)
        labels = [self._call.speech.written(self.wanted[name], option) for option in options]
        picked = spoken.hear_choice(self._words, labels, self._locale)
        return values.converted(picked, options.__getitem__) if len(picked.values) == 1 else None

    def _hear_unasked(self, name: str, words: str) -> Hearing[Json]:
        return self._hear(name, words) if self.tells_itself(name) or self._is_named_number(name) else Hearing()

    def tells_itself(self, name: str) -> bool:
        """Whether a value of this variable can be told from every other variable's by its form alone."""
        variable = self.wanted[name]
        others = [other for key, other in self.wanted.items() if key != name]
        if name in self._call.agent.picks:
            return True
        if variable.type == "choice":
            uses = Counter(choice for kept in self.wanted.values() for choice in kept.listed_choices)
            return all(uses[choice] == 1 and not choice.isdecimal() for choice in variable.listed_choices)
        if variable.type == "digits" and not variable.length:
            return False
        twins = any((other.type, other.length) == (variable.type, variable.length) for other in others)
        return variable.type in RECOGNISABLE and not twins

    def _is_named_number(self, name: str) -> bool:
        return self.wanted[name].type == "digits" and self._mentioned == [name]

    @cached_property
    def _mentioned(self) -> list[str]:
        return self._plan.matcher.mentioned(self._words)

    def _points_elsewhere(self) -> bool:
        names_another = (
            any(name != self._expected for name in self._mentioned) and self._expected not in self._mentioned
        )
        return names_another or bool(cues.CORRECTION.search(self._words))

    def _is_meant(self, name: str, hearing: Hearing[Json]) -> bool:
        """A street may be named after a date, and an address holds six digits that are no order number."""
        waiting_for = self.wanted.get(self._expected or "") if self._asked else None
        if name in self._mentioned or waiting_for is None:
            return True
        takes_anything = waiting_for.type in (None, "text", "list")
        if name in self.known:
            is_new_day = self._expected in self._call.agent.picks
            return is_new_day or bool(cues.CORRECTION.search(self._words)) or (hearing.plain and not takes_anything)
        return not takes_anything or (self.wanted[name].type in UNMISTAKABLE and not hearing.plain)
