"""A checked agent, with the facts about it that a conversation needs, each worked out once."""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from zoneinfo import ZoneInfo

from minutka import exact_json
from minutka.agent.definition import Definition, Language, Variable
from minutka.agent.names import named_in
from minutka.agent.plan.moves import Plan
from minutka.agent.request_template import RequestTemplate
from minutka.agent.template import CALL_FACTS, Ref, refs, whole_ref
from minutka.errors import Mistake


class Agent:
    plan: Plan | None = None
    """What steps mode would do; None if that mode can't run the agent, and `plan_problem` says why."""
    plan_problem: str = ""
    from_response: dict[str, list[str]]
    """For each request, the variables that the model looks for in its response."""
    folder: Path | None = None
    """Where the agent's file is. An agent made from text has none, and can't name other files."""
    clock: Callable[[], datetime] = staticmethod(datetime.now)

    def __init__(self, definition: Definition, language: Language, requests: dict[str, RequestTemplate]) -> None:
        self.definition = definition
        self.name = definition.name
        self.instruction = definition.instruction
        self.language = language
        self.country = definition.country or ("RU" if language == "ru" else "US")
        self.requests = requests
        self.warnings: list[Mistake] = []
        self.saved_by: dict[str, list[str]] = {}
        for name, request in definition.requests.items():
            for variable in request.save:
                self.saved_by.setdefault(variable, []).append(name)
        self.variables = dict(definition.variables)
        self.variables |= {name: Variable() for name in self.saved_by if name not in self.variables}
        self.end_facts = {"call.end_reason", *(f"result.{name}" for name in definition.results)}

    def __repr__(self) -> str:
        return f"<Agent {self.name!r}>"

    @cached_property
    def version(self) -> str:
        """Changes with anything that the file says, and not with how it is laid out."""
        return sha256(exact_json.encode(self.definition.model_dump(exclude_defaults=True))).hexdigest()[:16]

    def now(self) -> datetime:
        zone = self.definition.timezone
        return self.clock().astimezone(ZoneInfo(zone) if zone else None)

    def is_built_in(self, ref: Ref) -> bool:
        return ref.secret is not None or ref.path in CALL_FACTS or ref.path in self.end_facts

    def variables_in(self, used: list[Ref]) -> list[str]:
        return list(dict.fromkeys(ref.name for ref in used if not self.is_built_in(ref)))

    def can_be_told(self, name: str, from_host: Collection[str] = ()) -> bool:
        """Whether the caller, and so the model, may give this variable its value."""
        variable = self.variables[name]
        known_elsewhere = name in self.saved_by or name in from_host
        return bool(variable.ask or ((variable.description or name in self.picks) and not known_elsewhere))

    def holds_list(self, name: str) -> bool:
        return self.variables[name].type == "list" or any(ref.path == name for ref in self.picks.values())

    @cached_property
    def picks(self) -> dict[str, Ref]:
        """Variables that hold one item of a saved list, and where that list is."""
        lists = {name: variable.choices for name, variable in self.variables.items()}
        return {name: ref for name, text in lists.items() if isinstance(text, str) and (ref := whole_ref(text))}

    @cached_property
    def sends(self) -> dict[str, list[str]]:
        return {name: self.variables_in(request.sent_refs) for name, request in self.requests.items()}

    @cached_property
    def sent_by(self) -> dict[str, list[str]]:
        senders = defaultdict(list)
        for request, variables in self.sends.items():
            for variable in variables:
                senders[variable].append(request)
        return dict(senders)

    @cached_property
    def named_requests(self) -> list[str]:
        """The requests that a conversation may send."""
        named = named_in(self.instruction, self.requests)
        return [name for name in named if self.requests[name].spec.run != "on_end"]

    def requests_run(self, moment: str) -> list[str]:
        return [name for name, request in self.requests.items() if request.spec.run == moment]

    @cached_property
    def prompt_refs(self) -> list[Ref]:
        """The placeholders that the model reads, and so the only saved values that it may learn."""
        prompts = [self.instruction, *(self.requests[name].spec.prompt for name in self.named_requests)]
        prompts += [variable.description for variable in self.variables.values()]
        return list(dict.fromkeys(ref for prompt in prompts for ref in refs(prompt)))

    @cached_property
    def model_mode_refs(self) -> list[Ref]:
        """In that mode the model also reads the `ask` phrases, which it has to say."""
        asked = [ref for variable in self.variables.values() for ref in refs(variable.ask or "")]
        return list(dict.fromkeys([*self.prompt_refs, *asked]))

    @cached_property
    def secret_names(self) -> frozenset[str]:
        used = [ref for request in self.requests.values() for ref in request.sent_refs]
        shared = self.definition.auth.keys() & {request.spec.auth or "" for request in self.requests.values()}
        used += [ref for name in shared for _, text in self.definition.auth[name].texts() for ref in refs(text)]
        return frozenset(ref.secret for ref in used if ref.secret)
