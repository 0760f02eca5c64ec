"""An operation's security requirement as `auth` and secrets."""

from urllib.parse import urljoin

from minutka.exact_json import Json
from minutka.importing.drafting import Draft
from minutka.importing.openapi.document import Document, items_of, keys_of, text_of


def authenticate(document: Document, operation: dict[str, Json], server: str, draft: Draft) -> None:
    """Of the alternatives, the first that needs no person to sign in is taken."""
    root = document.root
    schemes = keys_of(root.get("securityDefinitions") or keys_of(root.get("components")).get("securitySchemes"))
    wanted = [keys_of(each) for each in items_of(operation.get("security", root.get("security")))[:20] if each]
    options = [
        [(name, document.follow(schemes.get(name)), scopes) for name, scopes in list(each.items())[:5]]
        for each in wanted
    ]
    for name, scheme, scopes in min(options, key=lambda option: sum(_effort(each[1]) for each in option), default=[]):
        keys = _keys(scheme, " ".join(map(text_of, items_of(scopes)[:100])), server, draft)
        if keys is None:
            draft.note("security", name=name[:60])
        elif keys["type"] in ("header", "query") and draft.operation.auth:
            _add_plainly(keys, draft)
        else:
            for earlier in (auth for auth in draft.operation.auth.values() if "value" in auth):
                _add_plainly(earlier, draft)
            draft.authenticate(**keys)


def _add_plainly(keys: dict[str, Json], draft: Draft) -> None:
    place = "headers" if keys["type"] == "header" else "params"
    draft.operation.request.setdefault(place, {})[keys["name"]] = keys["value"]


def _effort(scheme: dict[str, Json]) -> int:
    return 0 if scheme.get("type") in ("apiKey", "http", "basic") or _client_flow(scheme) else 1


def _client_flow(scheme: dict[str, Json]) -> dict[str, Json]:
    return (
        scheme
        if scheme.get("flow") == "application"
        else keys_of(keys_of(scheme.get("flows")).get("clientCredentials"))
    )


def _keys(scheme: dict[str, Json], scope: str, server: str, draft: Draft) -> dict[str, Json] | None:
    kind, name = text_of(scheme.get("scheme") or scheme.get("type")).lower(), text_of(scheme.get("name"))
    if kind == "basic":
        return {"type": "basic", **{key: draft.secret(key, draft.say(key)) for key in ("user", "password")}}
    if scheme.get("type") == "apiKey" and name:
        value = draft.secret(name, draft.say("in_field", name=name))
        if scheme.get("in") == "cookie":
            return {"type": "header", "name": "Cookie", "value": f"{name.replace('{', '')}={value}"}
        return {"type": "query" if scheme.get("in") == "query" else "header", "name": name, "value": value}
    if token_url := text_of(_client_flow(scheme).get("tokenUrl")):
        client = {key: draft.secret(key, draft.say("in_field", name=key)) for key in ("client_id", "client_secret")}
        keys = {"type": "oauth2", "token_url": urljoin(f"{server}/", token_url), **client}
        return keys | ({"scope": scope.replace("{", "")} if scope else {})
    if kind in ("bearer", "oauth2", "openidconnect"):
        return {"type": "bearer", "token": draft.secret("token", draft.say("token"))}
    return None
