"""Answers an agent's requests as a scenario says, in place of the network."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import parse_qs, unquote, urlsplit

from minutka.agent.agent import Agent
from minutka.dialog.errands import SLOW_AFTER
from minutka.exact_json import Json, as_text
from minutka.requests.outcome import Outcome, RequestFailed
from minutka.requests.sender import ReadyRequest, Sender
from minutka.requests.transport import Attempt, Response
from minutka.scenarios.definition import Answer
from minutka.settings import Settings


@dataclass(frozen=True)
class Sent:
    """A request as a scenario sees it, with its secrets hidden."""

    name: str
    method: str
    url: str
    headers: dict[str, str]
    body: Json
    answered: bool = True

    @property
    def path(self) -> str:
        return unquote(urlsplit(self.url).path)

    @property
    def params(self) -> dict[str, list[str]]:
        return parse_qs(urlsplit(self.url).query, keep_blank_values=True)


class StandIn(Sender):
    """Requests are built and responses read as in a real call. Only `live` lets one reach the network."""

    def __init__(self, settings: Settings, agent: Agent, answers: Mapping[str, list[Answer]], live: bool) -> None:
        made_up = {name: f"stand-in-for-{name}" for name in agent.secret_names}
        super().__init__(settings if live else replace(settings, secrets=made_up))
        self.sent: list[Sent] = []
        self._answers, self._live, self._counts = answers, live, Counter[str]()
        self._chosen: dict[int, Answer] = {}

    async def send(self, request: ReadyRequest) -> Outcome:
        name, answers = request.template.name, self._answers.get(request.template.name)
        headers = {key.lower(): request.hide.text(value) for key, value in request.filled.headers.items()}
        answered = bool(answers or self._live)
        self.sent.append(
            Sent(name, request.filled.method, request.visible_url, headers, request.visible_body, answered)
        )
        if self._live and not answers:
            return await super().send(request)
        answer = answers[min(self._counts[name], len(answers) - 1)] if answers else Answer(fault="fails")
        self._counts[name] += 1
        self._chosen[id(request)] = answer
        try:
            outcome = await super().send(request)
        finally:
            del self._chosen[id(request)]
        return replace(outcome, saved=outcome.saved | answer.saved, empty=outcome.empty and not answer.saved)

    async def exchange(self, request: ReadyRequest, attempt: Attempt, deadline: float) -> Response:
        if (answer := self._chosen.get(id(request))) is None:
            return await super().exchange(request, attempt, deadline)
        spec, attempt.connected = request.template.spec, answer.fault != "fails"
        delay = spec.timeout if answer.fault == "hangs" else answer.delay
        # Nothing else happens during a delay, so only a delayed phrase is really waited for.
        slow_after = min(SLOW_AFTER, spec.timeout / 2)
        await asyncio.sleep(slow_after + 0.1 if spec.delayed_phrase and delay > slow_after else 0)
        if delay >= spec.timeout:
            raise TimeoutError
        if answer.fault == "fails":
            raise RequestFailed("not_sent", "can't connect to the API")
        if answer.fault == "drops":
            raise RequestFailed("broken", "the API broke off its answer")
        return as_response(answer.status, answer.body)


def as_response(status: int, body: Json) -> Response:
    return Response(status, b"" if body is None else as_text(body).encode(), None, None, "")
