"""Why the server says no, and the one shape in which every error is answered."""

from collections.abc import Mapping
from dataclasses import asdict

from sqlalchemy.exc import OperationalError
from starlette.responses import Response

from minutka import exact_json
from minutka.errors import AgentError, MinutkaError, UsageError
from minutka.exact_json import Json


class Refusal(MinutkaError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class NoConversation(Refusal):
    def __init__(self, id: str) -> None:
        super().__init__(404, f"there is no conversation {id}")


class HasEnded(Refusal):
    def __init__(self, reason: str) -> None:
        super().__init__(409, f"the conversation has ended ({reason})")


class JsonResponse(Response):
    media_type = "application/json"

    def render(self, content: Json) -> bytes:
        return exact_json.encode(content)


def describe(error: Exception) -> tuple[int, dict[str, Json]]:
    """The status and the body. The body has the shape of OpenAI's errors, so its clients show the message."""
    details: dict[str, Json] = {"message": str(error).encode(errors="replace").decode()}
    if isinstance(error, Refusal):
        status = error.status
    elif isinstance(error, AgentError):
        status, details["mistakes"] = 422, [asdict(mistake) for mistake in error.mistakes]
    elif isinstance(error, MinutkaError):
        status = 422 if isinstance(error, UsageError) else 503
    elif isinstance(error, OperationalError):
        status, details["message"] = 503, "the database is not available; try again"
    else:
        status, details["message"] = 500, "an internal error; the server's log has the details"
    return status, {"error": details}


def error_response(error: Exception) -> Response:
    status, body = describe(error)
    headers: Mapping[int, dict[str, str]] = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
    return JsonResponse(body, status, headers.get(status))
