"""The owner's password and session."""

from fastapi import APIRouter, Request, Response

from minutka.server.access import SESSION_SECONDS
from minutka.server.gate import SESSION_COOKIE
from minutka.server.routes.common import Body, service_of

router = APIRouter(prefix="/api", tags=["Sign-in"])


class SignIn(Body):
    password: str


class Setup(SignIn):
    token: str
    """From the one-time link that the server printed."""


def with_session(response: Response, request: Request, session: str) -> Response:
    secure = request.url.scheme == "https"
    response.set_cookie(SESSION_COOKIE, session, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax")
    return response


@router.post("/setup", status_code=204)
async def set_password(request: Request, body: Setup) -> Response:
    session = await service_of(request).access.set_password(body.token, body.password)
    return with_session(Response(status_code=204), request, session)


@router.post("/session", status_code=204)
async def sign_in(request: Request, body: SignIn) -> Response:
    session = await service_of(request).access.sign_in(body.password, request.client.host if request.client else "")
    return with_session(Response(status_code=204), request, session)


@router.delete("/session", status_code=204)
async def sign_out(request: Request) -> Response:
    if session := request.cookies.get(SESSION_COOKIE):
        await service_of(request).access.sign_out(session)
    response = Response(status_code=204)
    response.delete_cookie(SESSION_COOKIE)
    return response
