"""Hides secrets in whatever comes back, in the forms in which an API may echo them."""

import html
import json
import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from minutka.exact_json import Json, as_text

MASK = "[secret]"
SHORTEST = 4
"""Anything shorter, such as an account number of 1, would be found in ordinary data and spoil it."""


class Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = list(secrets)
        forms = {form for secret in self._secrets if len(secret) >= SHORTEST for form in _forms(secret)}
        self._forms = sorted(forms, key=len, reverse=True)

    def also(self, *secrets: str) -> "Redactor":
        return Redactor([*self._secrets, *secrets])

    def text(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, MASK)
        return text

    def value(self, value: Json) -> Json:
        if not self._forms or self.text(written := as_text(value)) == written:
            return value
        if isinstance(value, list):
            return [self.value(item) for item in value]
        if isinstance(value, dict):
            return {self.text(key): self.value(item) for key, item in value.items()}
        return self.text(written)


def _forms(secret: str) -> set[str]:
    in_urls = {quote(secret, safe) for safe in ("", ":", "/")} | {quote_plus(secret)}
    in_json = {json.dumps(secret, ensure_ascii=escaped)[1:-1] for escaped in (True, False)}
    in_json |= {form.replace("/", "\\/") for form in in_json}
    return {
        secret,
        html.escape(secret),
        b64encode(secret.encode()).decode().rstrip("="),
        *in_urls,
        *(re.sub("%[0-9A-F]{2}", lambda code: code[0].lower(), form) for form in in_urls),
        *in_json,
        *(json.dumps(form, ensure_ascii=False)[1:-1] for form in in_json),  # JSON echoed inside a JSON string
    }
