"""The wanted variables as the fields of a form that a model fills in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from minutka.agent.definition import ValueType, Variable
from minutka.exact_json import Json, as_text
from minutka.understanding.asking import one_line

_HINTS: dict[ValueType, str] = {
    "boolean": r"^(whether|boolean|flag)\b|^\w+ ли\b",
    "phone": r"\b(tele)?phone number|номер (\w+ )?телефона|^(\w+ )?телефон\b",
    "integer": r"\b(number|quantity) of (\w+ )?(\w+s|people|children)\b|^how many|^сколько|количество",
    "digits": r"\w+значн|\bdigits?\b|\bцифр|\bномер\b|\b(number|code|id)\b|\bкод\b",
    "date": r"\bdates?\b|^(the )?day\b|\bдат[аыу]\b|^день\b",
    "time": r"^(the )?(\w+ ){0,2}time\b(?! (zone|period|frame))|^время\b",
}

_MOST_OPTIONS = 100
"""A longer list would swamp the prompt, so the model finds the caller's words and the rules match them to it."""
# A full stop after a shorter word is likely an abbreviation's.
_SENTENCE_END = re.compile(r"(?:(?<=\w{3})|(?<=[\d)»])|(?<=\b(?:to|in|on|at|of|is|it|by|be|up|go|ID)))[.;] ")


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    variable: Variable
    label: str
    """What the value is: the first sentence of the description."""
    kind: ValueType
    """The variable's type, or the one that its description suggests."""
    options: Mapping[str, str]
    """What the model is offered, and the value that each stands for."""

    @property
    def line(self) -> str:
        return f"{self.label} ({' / '.join(self.options)})" if self.options else self.label

    def option(self, written: Json) -> str | None:
        """The option that a model meant."""
        text = as_text(written).lower()
        return next((shown for shown, value in self.options.items() if text in (shown.lower(), value.lower())), None)


def form_of(wanted: Mapping[str, Variable]) -> list[Field]:
    fields: list[Field] = []
    for name, variable in wanted.items():
        label = _SENTENCE_END.split(one_line(variable.description))[0].rstrip(".") or name.replace("_", " ")
        options = {choice: choice for choice in variable.listed_choices}
        kind = "choice" if options else variable.type or _suggested_kind(label)
        if len(options) > _MOST_OPTIONS:
            kind, options = "text", {}
        truths = {choice.lower(): choice for choice in options or ("true", "false")}
        if kind == "boolean" or (options and set(truths) == {"true", "false"}):
            kind, options = "boolean", {"yes": truths["true"], "no": truths["false"]}
        if any(field.label == label for field in fields):
            label = f"{label}, {name}"
        fields.append(Field(name, variable, label, kind, options))
    return fields


def _suggested_kind(label: str) -> ValueType:
    kinds = [kind for kind, hint in _HINTS.items() if re.search(hint, label.lower())]
    both = re.search(r"date and time|time and date|дат\w и время|время и дат", label.lower())
    return kinds[0] if kinds and not both else "text"
