"""Hides secrets in whatever comes back, in the forms in which an API may echo them."""

import json
import re
from base64 import b64encode, urlsafe_b64encode
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from minutka.exact_json import Json, as_text

MASK = "[secret]"
SHORTEST = 4
"""Anything shorter, such as an account number of 1, would be found in ordinary data and spoil it."""
_DISTINCTIVE = 8
"""From this length a secret is also known in another letter case, or by a part."""
_PLAIN_RUN = re.compile("[A-Za-z0-9]+")


class _Form:
    """A text, however its signs are escaped. No encoder escapes Latin letters and digits."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._anchor = max(_PLAIN_RUN.findall(text), key=len, default="")

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("".join(sign if _PLAIN_RUN.match(sign) else _escapes(sign) for sign in self.text))

    def is_in(self, text: str) -> bool:
        return self._anchor in text and self._pattern.search(text) is not None

    def hidden_in(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._anchor in text else text


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = list(dict.fromkeys(secret for secret in secrets if len(secret) >= SHORTEST))
        forms = (form for secret in self._secrets for form in _forms(secret))
        self._forms = sorted(forms, key=lambda form: len(form.text), reverse=True)

    def also(self, *secrets: str) -> "Redactor":
        return Redactor([*self._secrets, *secrets])

    def text(self, text: str) -> str:
        return _hidden_in_text(text, self._forms)

    def value(self, value: Json) -> Json:
        written = as_text(value) if self._forms else ""
        present = [form for form in self._forms if form.is_in(written)]
        return _hidden_in_value(value, present) if present else value


def _hidden_in_text(text: str, forms: Sequence[_Form]) -> str:
    for form in forms:
        text = form.hidden_in(text)
    return text


def _hidden_in_value(value: Json, forms: Sequence[_Form]) -> Json:
    if isinstance(value, list):
        return [_hidden_in_value(item, forms) for item in value]
    if isinstance(value, dict):
        return {_hidden_in_text(key, forms): _hidden_in_value(item, forms) for key, item in value.items()}
    written = as_text(value)
    return value if (hidden := _hidden_in_text(written, forms)) == written else hidden


@lru_cache(maxsize=256)
def _forms(secret: str) -> list[_Form]:
    texts = {secret, b64encode(secret.encode()).decode().rstrip("=")}
    if len(secret) >= _DISTINCTIVE:
        texts |= {secret.lower(), secret.upper(), *_inside_base64(secret.encode())}
    forms = [_Form(text) for text in sorted(texts)]
    # Of a whole header such as "Bearer abc…", an API echoes only the token.
    with_scheme = re.fullmatch(rf"[A-Za-z-]+ (\S{{{_DISTINCTIVE},}})", secret)
    return forms + _forms(with_scheme[1]) if with_scheme else forms


def _inside_base64(secret: bytes) -> Iterator[str]:
    """Base64 takes bytes by threes, so a secret has three spellings in a longer text such as "user:secret"."""
    for start in range(3):
        triples = secret[start : len(secret) - (len(secret) - start) % 3]
        yield from (b64encode(triples).decode(), urlsafe_b64encode(triples).decode())


def _escapes(sign: str) -> str:
    """A pattern for one sign as it stands in a URL, JSON or HTML, which may itself be quoted in another."""
    backslashes = r"\\\\{0,14}"
    units = sign.encode("utf-16-be").hex(" ", 2).split()
    ways = [
        "".join(f"%(?:25)*(?i:{byte:02x})" for byte in sign.encode()),
        "".join(f"{backslashes}u(?i:{unit})" for unit in units),
        backslashes + re.escape(json.dumps(sign, ensure_ascii=False)[-2]),
        rf"&(?:amp;)*(?:#0*{ord(sign)}|#(?i:x0*{ord(sign):x})|[a-z]+);",
        *([r"\+", "%2[Bb]"] if sign == " " else []),
        re.escape(sign.encode().decode("latin-1")),  # as many servers read a header
        re.escape(sign),
    ]
    return f"(?:{'|'.join(dict.fromkeys(ways))})"
