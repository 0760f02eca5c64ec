"""The keys of an agent file. One model gives validation and the JSON Schema."""

import re
from typing import Annotated, ClassVar, Literal, TypeAlias

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from minutka.exact_json import Json, as_text

Language: TypeAlias = Literal["ru", "en"]
Mode: TypeAlias = Literal["model", "steps"]
ValueType: TypeAlias = Literal[
    "text", "digits", "integer", "number", "boolean", "phone", "email", "date", "time", "choice", "list"
]


def _scalar_as_text(value: object) -> object:
    return as_text(value) if isinstance(value, int | float) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


_LOWER = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_UPPER = BeforeValidator(lambda value: value.strip().upper() if isinstance(value, str) else value)
Text: TypeAlias = Annotated[str, BeforeValidator(_scalar_as_text, json_schema_input_type=str | float | bool)]
Texts: TypeAlias = Annotated[list[Text], BeforeValidator(_listed, json_schema_input_type=Text | list[Text])]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)


class Generated(Section):
    prompt: Text
    """What the model is told to say."""


class Variable(Section):
    description: Text = ""
    """What to take from the dialogue or a response, and how to change it before saving."""
    default: Json = None
    """The value until a new one replaces it. An empty string makes the variable optional."""
    type: Annotated[ValueType, _LOWER] | None = None
    """How the value is checked, stored and spoken."""
    length: Annotated[int, Field(ge=1, le=64)] | None = None
    """How many digits a `digits` value has."""
    choices: list[Text] | Text | None = None
    """The allowed values, or one placeholder that holds a saved list."""
    label: Text | None = None
    """The field of a list's items that the caller hears."""
    ask: Text | None = None
    """The question, word for word."""
    spoken: dict[str, Text] = Field(default_factory=dict)
    """Words for values, or `prompt`: how the model should reshape the value for speech."""
    format: Text | None = None
    """How requests write a date or a time, such as DD.MM.YYYY or HH:mm:ss."""
    divide_by: Annotated[int, Field(ge=1, le=10**9)] | None = None
    """A saved number is divided by this, as 100 turns kopecks into roubles."""
    example: Json = None
    """Sent when a request is tried on its own with no value. A conversation never uses it."""

    @property
    def listed_choices(self) -> list[str]:
        return self.choices if isinstance(self.choices, list) else []

    @model_validator(mode="before")
    @classmethod
    def _imply_type(cls, keys: Json) -> Json:
        if isinstance(keys, dict) and "type" not in keys and (implied := {"choices", "length"} & keys.keys()):
            return keys | {"type": "choice" if "choices" in implied else "digits"}
        return keys


class Auth(Section):
    CREDENTIALS: ClassVar = ("password", "token", "value", "client_secret", "refresh_token")

    type: Annotated[Literal["basic", "bearer", "header", "query", "oauth2", "none"], _LOWER] = "none"
    user: Text = ""
    password: Text = ""
    token: Text = ""
    """For bearer."""
    name: Text = ""
    """The header or the query parameter that carries `value`."""
    value: Text = ""
    token_url: Text = ""
    client_id: Text = ""
    client_secret: Text = ""
    refresh_token: Text = ""
    """The first refresh token; later ones are stored. Without it, client credentials are used."""
    scope: Text = ""
    token_params: dict[str, Text] = Field(default_factory=dict)
    """More fields for the token request, such as audience or redirect_uri."""
    send_as: Annotated[Literal["basic", "form", "json"], _LOWER] = "basic"
    """How the token request carries the client's id and secret."""
    ca_bundle: Text = ""
    """More certificate authorities to trust: PEM text, or the path of a file."""

    def texts(self) -> list[tuple[str, str]]:
        """Each key with a text in which secrets can stand."""
        own = [(key, value) for key, value in self if isinstance(value, str)]
        return own + [("token_params", text) for text in self.token_params.values()]


class Request(Section):
    url: Text
    """The address. Placeholders can stand in its path and query."""
    prompt: Text = ""
    """What to do around the request, what to send and what to keep."""
    method: Annotated[Literal["GET", "POST", "PUT", "PATCH", "DELETE"], _UPPER] = "GET"
    read_only: bool | None = None
    """True marks a POST that changes nothing; false marks a GET that writes."""
    timeout: Annotated[float, Field(gt=0, le=300)] = 10
    """Seconds for everything, retries included."""
    on_timeout: Annotated[Literal["hang_up", "continue"], _LOWER] | None = None
    """Default: hang_up, or continue for an on_start request."""
    on_failure: Annotated[Literal["ask_again", "continue", "hang_up"], _LOWER] | None = None
    """Default: ask_again, or continue for an on_start request."""
    phrase: Text | Generated | None = None
    """Said as the request starts."""
    delayed_phrase: Text | Generated | None = None
    """Said if the response is slow."""
    failed_phrase: Text | dict[str, Text] | None = None
    """Said on failure: one text, or texts for a status, `empty`, `timeout`, `unknown` and `other`."""
    answer: Text | None = None
    """Said on success, in place of a model pass."""
    confirm: bool | Text | None = None
    """A question that the caller must answer with yes before the request is sent, or false."""
    run: Annotated[Literal["on_start", "on_end"], _LOWER] | None = None
    """Send the request without the instruction naming it."""
    params: dict[str, Texts] = Field(default_factory=dict)
    """Appended to the URL's query. A list repeats the key."""
    headers: dict[str, Text] = Field(default_factory=dict)
    body: Json = None
    """JSON text, or a YAML structure."""
    form: dict[str, Texts] = Field(default_factory=dict)
    """A body of form fields, in place of JSON. A list repeats the key."""
    text_body: Text | None = None
    """A body of XML or other text, in place of JSON."""
    omit_empty: bool = False
    """Leave out a field, parameter or header whose variable is an empty string."""
    auth: Text | None = None
    """The name of an entry under the top-level `auth`."""
    escape: dict[str, Text] = Field(default_factory=dict)
    """Replacements made in values that go into the query."""
    save: dict[str, Text] = Field(default_factory=dict)
    """Variables to fill from the response, each with its path."""
    show: Texts = Field(default_factory=list)
    """Paths of the response's fields that the model sees. None listed: the whole body."""

    @property
    def writes(self) -> bool:
        return self.method != "GET" if self.read_only is None else not self.read_only

    def needs_confirming(self, mode: Mode) -> bool:
        return bool(self.confirm) or (self.confirm is None and self.writes and mode == "steps" and not self.run)


class JudgedResult(Section):
    prompt: Text
    """What the model should find out from the transcript."""
    type: Annotated[ValueType, _LOWER] | None = None
    choices: list[Text] | None = None

    @property
    def kind(self) -> ValueType | None:
        return "choice" if self.choices else self.type


class Definition(Section):
    """A Minutka agent."""

    model_config = ConfigDict(title="Minutka agent")

    name: Annotated[Text, Field(min_length=1)]
    instruction: Annotated[Text, Field(min_length=1)]
    """What the agent does. A request runs only if it is named here."""
    language: Annotated[Language, _LOWER] | None = None
    """Default: that of the instruction's letters."""
    timezone: Text | None = None
    """For words such as "tomorrow". Default: the machine's."""
    country: Annotated[str, _UPPER] | None = None
    """For phones. Default: RU for Russian, US for English."""
    mode: Annotated[Mode, _LOWER] | None = None
    """Default: steps for a numbered instruction on the embedded model, otherwise model."""
    greeting: Text | None = None
    transfer_to: Text | None = None
    """The number or SIP address that a transfer goes to. It takes no placeholders."""
    auth: dict[str, Auth] = Field(default_factory=dict)
    """Credentials that requests share."""
    variables: dict[str, Variable] = Field(default_factory=dict)
    requests: dict[str, Request] = Field(default_factory=dict)
    results: dict[str, Text | JudgedResult] = Field(default_factory=dict)
    """Recorded when the conversation ends."""


def language_of(text: str) -> Language:
    """Names of variables and requests are often Latin in a Russian text, so they are not counted."""
    prose = re.sub(r"\{[^{}]*\}|\b[A-ZА-ЯЁ_]{2,}\b|\b\w*_\w*", "", text)
    cyrillic, latin = len(re.findall("[а-яёА-ЯЁ]", prose)), len(re.findall("[a-zA-Z]", prose))
    return "ru" if cyrillic * 2 > latin else "en"
