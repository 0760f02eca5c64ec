"""Checks the `auth` section: credentials that are declared once and shared by requests."""

from minutka.agent.definition import Auth, Definition
from minutka.agent.mistakes import Flaw, Place, Report
from minutka.agent.request_template import HEADER_NAME, parse_address
from minutka.agent.template import refs

_NEEDED = {
    "basic": ("user",),
    "bearer": ("token",),
    "header": ("name", "value"),
    "query": ("name", "value"),
    "oauth2": ("token_url", "client_id"),
    "none": (),
}
_OPTIONAL = {"basic": ("password",), "oauth2": ("client_secret", "refresh_token", "scope", "token_params", "send_as")}


def check_auth(definition: Definition, report: Report) -> None:
    for name, auth in definition.auth.items():
        _check_keys(auth, ("auth", name), report)
        _check_values(auth, ("auth", name), report)
    for name, request in definition.requests.items():
        if request.auth and request.auth not in definition.auth:
            flaw = Flaw("unknown_auth", name=request.auth)
            report.error(("requests", name, "auth"), flaw, report.suggest(request.auth, definition.auth))


def _check_keys(auth: Auth, place: Place, report: Report) -> None:
    needed = _NEEDED[auth.type]
    if auth.type == "oauth2" and not auth.refresh_token:
        needed = (*needed, "client_secret")
    for key in (key for key in needed if not getattr(auth, key)):
        report.error((*place, key), Flaw("missing", name=key))
    for key in sorted(auth.model_fields_set - {"type", "ca_bundle", *needed, *_OPTIONAL.get(auth.type, ())}):
        types = [kind for kind in _NEEDED if key in (*_NEEDED[kind], *_OPTIONAL.get(kind, ()))]
        report.error((*place, key), Flaw("needs_type", key=key, type=" / ".join(types)))


def _check_values(auth: Auth, place: Place, report: Report) -> None:
    for key, text in auth.texts():
        for ref in (ref for ref in refs(text) if not ref.secret or key in ("name", "token_url")):
            report.error((*place, key), Flaw("auth_placeholder", ref=ref))
        if key in auth.CREDENTIALS and text and not refs(text):
            report.warn((*place, key), Flaw("plain_credential"))
    if auth.type == "header" and auth.name and not HEADER_NAME.fullmatch(auth.name):
        report.error((*place, "name"), Flaw("bad_header", name=auth.name))
    if auth.token_url:
        try:
            parse_address(auth.token_url)
        except Flaw as flaw:
            report.error((*place, "token_url"), flaw)
