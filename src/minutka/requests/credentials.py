"""Puts a request's `auth` into it."""

import ssl
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from minutka.agent.definition import Auth
from minutka.agent.template import Ref, fill
from minutka.requests.filling import FilledRequest, missing_secret, with_header
from minutka.requests.outcome import RequestFailed


def filled_auth(auth: Auth, secrets: Mapping[str, str]) -> Auth:
    """With its secrets' values in place. Raises RequestFailed."""

    def value_of(ref: Ref) -> str:
        if not ref.secret or ref.secret not in secrets:
            raise missing_secret(ref)
        return secrets[ref.secret]

    texts = {key: fill(text, value_of) for key, text in auth.texts() if key != "token_params"}
    parameters = {name: fill(text, value_of) for name, text in auth.token_params.items()}
    return auth.model_copy(update={**texts, "token_params": parameters})


def basic(user: str, password: str) -> str:
    return b64encode(f"{user}:{password}".encode()).decode()


def to_hide(auth: Auth) -> list[str]:
    pair = [basic(auth.user, auth.password)] if auth.type == "basic" else []
    return [*(getattr(auth, key) for key in auth.CREDENTIALS), *pair]


def signed(request: FilledRequest, auth: Auth) -> FilledRequest:
    """An OAuth token is added later, since getting one takes time."""
    match auth.type:
        case "basic":
            return with_header(request, "Authorization", f"Basic {basic(auth.user, auth.password)}")
        case "bearer":
            return with_header(request, "Authorization", f"Bearer {auth.token}")
        case "header":
            return with_header(request, auth.name, auth.value)
        case "query":
            joint = "&" if "?" in request.url else "?"
            return replace(request, url=f"{request.url}{joint}{quote(auth.name, '')}={quote(auth.value, '')}")
    return request


def trusting(bundle: str, folder: Path | None) -> ssl.SSLContext:
    """The system's authorities and these. Only an agent that is itself a file has a folder, and so may name one."""
    context = ssl.create_default_context()
    try:
        if "-----BEGIN" in bundle:
            context.load_verify_locations(cadata=bundle[bundle.index("-----BEGIN") :])
        elif folder:
            context.load_verify_locations(cafile=folder / bundle)
        else:
            cause = "this agent is not a file, so ca_bundle can't name one; paste the certificate's PEM text"
            raise RequestFailed("not_sent", cause)
    except (OSError, ValueError, TypeError) as error:
        cause = "it is not PEM certificates" if isinstance(error, ssl.SSLError | TypeError) else str(error)
        raise RequestFailed("not_sent", f"ca_bundle can't be used: {cause}") from None
    return context
