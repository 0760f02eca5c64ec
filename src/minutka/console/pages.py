"""The HTML pages and their files. Nothing is loaded from another host, and the browser is told to enforce it."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from minutka.console.workspace import workspace_of
from minutka.server.routes.sign_in import with_session

router = APIRouter()
_STATIC = Path(__file__).with_name("static")


def _read(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")


def _policy(script: str = "'self'", style: str = "'self'") -> dict[str, str]:
    sources = f"default-src 'self'; script-src {script}; style-src {style}; img-src 'self' data:; base-uri 'none'"
    return {"Content-Security-Policy": sources, "Cache-Control": "no-store"}


def _hash(inline: str) -> str:
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


_SHELL = _read("console.html")
# No file is served before sign-in, so that page carries its style and script inside.
_STYLE, _SCRIPT = _read("styles/base.css"), _read("lib/language.js") + _read("sign-in.js")
_SIGN_IN = _read("sign-in.html").replace("/*style*/", _STYLE).replace("/*script*/", _SCRIPT)


class Assets(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=_STATIC)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"  # an upgrade must not mix old modules with new ones
        return response


@router.get("/")
@router.get("/welcome")
@router.get("/settings")
@router.get("/charts")
@router.get("/history")
@router.get("/history/{rest}")
@router.get("/agents/{rest:path}")
async def console_page(request: Request) -> Response:
    workspace_of(request).worker.start()
    return HTMLResponse(_SHELL, headers=_policy())


@router.get("/login")
@router.get("/setup")
async def sign_in_page(request: Request, ticket: str = "", agent: str = "") -> Response:
    workspace = workspace_of(request)
    if workspace.redeem(ticket):
        landing = RedirectResponse(f"/agents/{agent}/try" if agent else "/", 303)
        return with_session(landing, request, await workspace.service.access.open_session())
    return HTMLResponse(_SIGN_IN, headers=_policy(_hash(_SCRIPT), _hash(_STYLE)))
