"""Picking one item from a saved list, by its label or its position."""

import re

from minutka import spoken
from minutka.dialog import values
from minutka.dialog.call import Call
from minutka.exact_json import Json, as_text
from minutka.spoken import Hearing

PAGE = 3
_MOST_LISTED = 60
_MOST_SEARCHED = 2000
"""In a longer list, a model can name only the items that it was shown: reading every label would stall other calls."""


class Pick:
    def __init__(self, call: Call, name: str) -> None:
        self._call, self._variable = call, call.agent.variables[name]
        self._locale = call.variables.locale
        items = call.variables.value_of(call.agent.picks[name])
        self.items: list[Json] = items if isinstance(items, list) else []
        self.listed = self.items[:_MOST_LISTED]
        """The items that a model is shown."""

    def labels(self, items: list[Json]) -> list[str]:
        return [self._call.speech.written(self._variable, item) for item in items]

    def page(self, number: int) -> list[Json]:
        return self.items[number * PAGE : (number + 1) * PAGE]

    def hear(self, words: str, offered: list[Json]) -> Hearing[Json]:
        """A position counts among the items just offered; a label can name any item."""
        return self._hear(words, self.items, offered)

    def _hear(self, words: str, items: list[Json], offered: list[Json]) -> Hearing[Json]:
        anywhere = self._hear_among(words, items, by_position=False)
        if len(anywhere.values) == 1 or not offered:
            return anywhere
        nearby = self._hear_among(words, offered, by_position=True)
        return nearby if nearby.values else anywhere

    def named(self, value: Json) -> Json:
        """The item that a model means. Raises Invalid."""
        text = as_text(value).strip()
        position = re.fullmatch(r"(#?)([0-9]{1,6})(?:\. .*)?", text)
        among = self.items if len(self.items) <= _MOST_SEARCHED else self.listed
        # A bare number may be a label, such as a room's.
        found = self._labelled(text, among) if not (position and position[1]) else []
        if position and not found:
            found = self.items[int(position[2]) - 1 : int(position[2])]
        if not found and value in self.items:
            found = [value]
        found = found or list(self._hear(text, among, among).values)
        if len(found) != 1:
            raise values.Invalid(
                "the position of one of the listed options, such as #2" if self.items else "picked later"
            )
        return found[0]

    def _labelled(self, text: str, items: list[Json]) -> list[Json]:
        labels = zip(items, self.labels(items), strict=True)
        return [item for item, label in labels if text in (label, self._plain_label(item))]

    def _hear_among(self, words: str, items: list[Json], by_position: bool) -> Hearing[Json]:
        labels = [self._plain_label(item) for item in items]
        hearing = spoken.hear_choice(words, labels, self._locale, by_position=by_position)
        return values.converted(hearing, items.__getitem__)

    def _plain_label(self, item: Json) -> str:
        label = self._call.speech.label(self._variable, item)
        if not values.is_only_a_day(label) and (moment := values.local_moment(label, self._locale)):
            return moment.replace(tzinfo=None).isoformat(timespec="minutes")
        return self._variable.spoken.get(label, label)
