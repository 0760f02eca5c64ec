"""What the console keeps while the server runs."""

import secrets
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection

from minutka.agent.definition import Language
from minutka.console.example_host import ExampleHost
from minutka.console.trials import Trials
from minutka.console.worker import Worker
from minutka.server.service import Service


@dataclass
class Workspace:
    service: Service
    examples: ExampleHost
    is_demo: bool
    worker: Worker = field(default_factory=Worker)
    trials: Trials = field(default_factory=Trials)
    _ticket: str | None = None

    def issue_ticket(self) -> str:
        """For a link that signs its holder in, once."""
        self._ticket = secrets.token_urlsafe(32)
        return self._ticket

    def redeem(self, ticket: str) -> bool:
        if not (self._ticket and secrets.compare_digest(ticket.encode(errors="replace"), self._ticket.encode())):
            return False
        self._ticket = None
        return True

    def secret_names(self) -> list[str]:
        return sorted(self.service.options.settings_with({}).secrets)


def workspace_of(connection: HTTPConnection) -> Workspace:
    workspace: Workspace = connection.app.state.workspace
    return workspace


def language_of(connection: HTTPConnection) -> Language:
    return "ru" if connection.headers.get("accept-language", "").startswith("ru") else "en"
