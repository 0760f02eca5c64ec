"""The ASGI application: the routes behind the gate."""

from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from minutka.errors import MinutkaError
from minutka.exact_json import Json
from minutka.server.calls import routes as call_routes
from minutka.server.gate import Gate
from minutka.server.refusals import JsonResponse, Refusal, error_response
from minutka.server.routes import agents, completions, conversations, history, operating, sign_in, socket
from minutka.server.service import Service


def create_app(service: Service) -> FastAPI:
    app = FastAPIOffline(
        title="Minutka",
        version=version("minutka"),
        redoc_url=None,
        default_response_class=JsonResponse,
        swagger_ui_parameters={"validatorUrl": None},
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service
    for routes in (conversations, completions, socket, history, agents, operating, sign_in, call_routes):
        app.include_router(routes.router)
    for kind in (MinutkaError, OperationalError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _answer_error)
    app.add_middleware(Gate, service=service)
    _declare_keys(app)
    return app


async def _answer_error(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError) and isinstance(error.body, bytes):
        error = Refusal(422, "send the body as JSON, with `Content-Type: application/json`")
    elif isinstance(error, RequestValidationError):
        # Only places and causes: the value itself may be a secret.
        problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors()[:10])
        error = Refusal(422, "; ".join(problems))
    elif isinstance(error, HTTPException):
        error = Refusal(error.status_code, error.detail)
    return error_response(error)


def _declare_keys(app: FastAPI) -> None:
    """The gate checks keys before any route, so the docs are told of them here."""
    plain = app.openapi

    def with_keys() -> dict[str, Json]:
        schema = plain()
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        return schema | {"security": [{"key": []}]}

    app.openapi = with_keys  # type: ignore[method-assign]
