"""Turns the sample values of a command into variables and secrets."""

import re
from contextlib import suppress
from datetime import date, datetime

from minutka.agent.template import PLACEHOLDER
from minutka.exact_json import Json, as_text
from minutka.importing.drafting import Draft
from minutka.importing.naming import is_credential, snake

# How documentation marks a value to fill in: a shell variable, {{name}}, {name} or <name>.
BLANK = re.compile(r"\ue000(\w+)\ue001|\{\{ ?([^\W\d][\w.$-]*) ?\}\}|\{([^\W\d][\w-]*)\}|<([^\W\d][\w -]*)>")
RANDOM = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])[A-Za-z0-9]{16,}")
_SURE_BLANK = re.compile(r"\ue000(\w+)\ue001|\{\{ ?([^\W\d][\w.$-]*) ?\}\}")
_NOT_A_VALUE = re.compile(r"(?i:your|ваш|put)[\W_].*|(?i:x{3,}|\*+|\.{3}|token|api[_-]?key)|[A-Z]+(_[A-Z]+)+|\*\*.*")
_SETTING = re.compile(
    r"(^|_)(format|limit|offset|page|size|top|skip|select|expand|fields|include|with|sort|sort_by|order_by|orderby|lang"
    r"|language|locale|version|v|model|role|mode|method|action|jsonrpc|operation_name|grant_type|scope|type|encoding"
    r"|temperature|stream|max_tokens|count|client_id)$"
)
_JWT = re.compile(r"eyJ[\w-]+\.[\w-]+\.")
_LONGEST_SAMPLE = 200
_MOST_VARIABLES = 100


def blank_name(blank: re.Match[str]) -> str:
    return blank[blank.lastindex or 0]


class Samples:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._blanks: dict[str, str] = {}

    def secret(self, name: str, value: str, hint: str) -> str:
        """A credential's placeholder; several, where its text has several blanks."""
        blanks = [blank for blank in BLANK.finditer(value) if blank.lastindex in (1, 2) or blank[0] == value]
        if blanks:
            return BLANK.sub(lambda blank: self._draft.secret(blank_name(blank), hint), value)
        return self._draft.secret(name, hint, None if _NOT_A_VALUE.fullmatch(value) else value)

    def blank(self, name: str) -> str:
        if name not in self._blanks:
            draft = self._draft
            self._blanks[name] = (
                draft.secret(name, draft.say("in_field", name=name))
                if is_credential(name)
                else draft.variable(name, {"description": snake(name).replace("_", " ")})
            )
        return self._blanks[name]

    def text(self, text: str) -> str:
        """Text that is sent as written, but for its blanks."""
        pieces, at = [], 0
        for blank in _SURE_BLANK.finditer(text):
            pieces += [self._draft.literal(text[at : blank.start()]), self.blank(blank_name(blank))]
            at = blank.end()
        return "".join([*pieces, self._draft.literal(text[at:])])

    def value(self, key: str, value: Json) -> Json:
        """What stands in the request for this field's sample."""
        if isinstance(value, dict):
            return {self._draft.literal(name): self.value(name, item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.value(key, item) for item in value]
        if value is None or value == "" or isinstance(value, bool):
            return value
        if isinstance(value, str) and (is_credential(key) or _JWT.match(value)):
            return self.secret(key, value, self._draft.say("in_field", name=key))
        if isinstance(value, str) and (blank := BLANK.fullmatch(value)) and key != "query":
            return self.blank(blank_name(blank))
        if self._is_fixed(key, as_text(value)):
            return self.text(value) if isinstance(value, str) else value
        return self.variable(key, value)

    def _is_fixed(self, key: str, text: str) -> bool:
        """Settings of the call itself, and structured text, are nothing to ask a caller for."""
        structured = len(text) > _LONGEST_SAMPLE or re.search(r"[{\ue000]", text) or key.startswith("$")
        crowded = len(self._draft.operation.variables) >= _MOST_VARIABLES
        return bool(structured or crowded or _SETTING.search(snake(key)) or text in ("true", "false"))

    def variable(self, key: str, value: Json) -> str:
        prefix, keys = _typed(key, value)
        about = self._draft.say("sample", name=snake(key).replace("_", " "), example=" ".join(as_text(value).split()))
        return prefix + self._draft.variable(key, {"description": PLACEHOLDER.sub(r"\1", about), **keys})


def _typed(key: str, value: Json) -> tuple[str, dict[str, Json]]:
    """A type that writes this sample back exactly as it is, and the text that has to go before it."""
    if not isinstance(value, str):
        return "", {"type": "integer" if isinstance(value, int) else "number", "example": value}
    if (value[0] == "+" or re.search("phone|tel|mobile|тел", key.lower())) and _is_stored_phone(value):
        return "+" * value.startswith("+"), {"type": "phone", "example": "+" + value.lstrip("+")}
    with suppress(ValueError):
        if re.fullmatch(r"[0-9]{2}\.[0-9]{2}\.[0-9]{4}", value):
            day = datetime.strptime(value, "%d.%m.%Y").date()
            return "", {"type": "date", "format": "DD.MM.YYYY", "example": day.isoformat()}
        if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value):
            return "", {"type": "date", "example": date.fromisoformat(value).isoformat()}
    shapes = {"digits": "[0-9]+", "time": "([01][0-9]|2[0-3]):[0-5][0-9]", "email": r"[\w.+-]+@[\w-]+(\.[\w-]+)+"}
    kind = next((kind for kind, shape in shapes.items() if re.fullmatch(shape, value)), "text")
    return "", {"type": kind, "example": value}


def _is_stored_phone(text: str) -> bool:
    from minutka.spoken import normalise_phone  # slow to import

    digits = text.removeprefix("+")
    return digits.isdecimal() and normalise_phone(f"+{digits}", "US") == digits
