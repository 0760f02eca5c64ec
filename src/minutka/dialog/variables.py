"""A conversation's variables: their values, who may set them, and keeping nothing stale."""

from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress

from minutka import spoken
from minutka.agent.agent import Agent
from minutka.agent.names import closest
from minutka.agent.paths import field_of
from minutka.agent.template import Ref, fill, refs, whole_ref
from minutka.dialog import values
from minutka.dialog.events import Event, VariableChanged
from minutka.dialog.grounding import is_grounded
from minutka.dialog.state import State
from minutka.dialog.values import Invalid
from minutka.errors import UsageError
from minutka.exact_json import Json, as_text
from minutka.requests.outcome import Outcome
from minutka.requests.reading import cut
from minutka.spoken import Locale


class Variables(Mapping[str, Json]):
    """As a mapping: the variables that have a value, their defaults included."""

    def __init__(self, agent: Agent, state: State, emit: Callable[[Event], None]) -> None:
        self._agent, self._state, self._emit = agent, state, emit

    def __getitem__(self, name: str) -> Json:
        value = self._state.values[name] if name in self._state.values else self._default(name)
        if value is None:
            raise KeyError(name)
        return value

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._agent.variables if name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))

    @property
    def locale(self) -> Locale:
        return Locale(self._agent.language, self._agent.country, self._agent.now())

    def value_of(self, ref: Ref) -> Json:
        if not self._agent.is_built_in(ref):
            return field_of(self.get(ref.name), ref.fields) if ref.fields else self.get(ref.name)
        if ref.name == "now":
            # It stands still once the call has ended, so that a retried on_end request stays the same.
            return (self._state.ended_at or self._agent.now()).strftime(
                "%Y-%m-%d" if ref.path == "now.date" else "%H:%M"
            )
        if ref.name == "result":
            return (self._state.results or {}).get(ref.fields[0])
        return {"call.id": self._state.id, "call.end_reason": self._state.end_reason, **self._state.facts}.get(ref.path)

    def for_request(self, ref: Ref) -> Json:
        variable, value = self._agent.variables.get(ref.path), self.value_of(ref)
        return values.for_request(variable, value) if variable else value

    def filled(self, text: str) -> str:
        """A value that is missing leaves a blank."""
        return fill(text, self._as_text)

    def in_prompt(self, text: str) -> str:
        """The model sees no more of a value than of a response."""
        return fill(text, lambda ref: cut(self._as_text(ref)))

    def _as_text(self, ref: Ref) -> str:
        return "" if (value := self.value_of(ref)) is None else as_text(value)

    def can_be_told(self, name: str) -> bool:
        return self._agent.can_be_told(name, self._state.from_host)

    def _default(self, name: str) -> Json:
        variable = self._agent.variables[name]
        default = variable.default
        if default is None or default == "":
            return default
        if not (isinstance(default, str) and refs(default)):
            typed = values.in_stored_form(variable, default, self.locale)
            return default if typed is None else typed
        if any(self.value_of(ref) is None for ref in refs(default)):
            return None
        ref = whole_ref(default)
        return values.in_stored_form(variable, self.value_of(ref) if ref else self.filled(default), self.locale)

    def take_from_host(self, given: Mapping[str, Json]) -> None:
        for name, value in given.items():
            if name in ("call.from", "call.to"):
                self._state.facts[name] = None if value is None else as_text(value)
            elif name not in self._agent.variables:
                similar = closest(name, self._agent.variables)
                raise UsageError(
                    f"the agent has no variable {name}" + (f"; did you mean {similar}?" if similar else "")
                )
            elif value is not None:
                variable = self._agent.variables[name]
                try:
                    is_blank = value == "" == variable.default
                    self._state.values[name] = value if is_blank else values.validated(variable, value, self.locale)
                except Invalid as invalid:
                    raise UsageError(f"{name} must be {invalid}") from None
                self._state.from_host.add(name)

    def checked(self, name: str, value: Json, *, is_span: bool = False) -> Json:
        """A model's value in stored form. Raises Invalid, for a number that nobody said too."""
        variable = self._agent.variables[name]
        typed = values.validated(variable, value, self.locale, is_span=is_span)
        if variable.type in ("digits", "phone") and typed != self.get(name) and not self._is_grounded(name, typed):
            raise Invalid("a number that the caller really said; ask for it")
        return typed

    def only_valid(self, found: Mapping[str, Json], wanted: Container[str]) -> dict[str, Json]:
        """What a model extracted, less whatever was not asked for, does not fit its type or was never said."""
        valid = {}
        for name, value in found.items():
            if name in wanted and value not in (None, ""):
                with suppress(Invalid):
                    valid[name] = self.checked(name, value, is_span=True)
        return valid

    def _is_grounded(self, name: str, number: str) -> bool:
        locale = self.locale
        was_said = spoken.phone_was_said if self._agent.variables[name].type == "phone" else spoken.digits_were_said
        lines = [line.text for line in self._state.transcript if line.role == "caller"]
        trusted = [value for held, value in self.items() if not self._is_a_models_word(held)]
        data = map(as_text, [*self._state.responses.values(), *trusted, *self._state.facts.values()])
        return is_grounded(number, lambda text: was_said(number, text, locale), lines, data)

    def _is_a_models_word(self, name: str) -> bool:
        """A number that a model has put into an unchecked variable is no ground for itself."""
        state, is_checked = self._state, self._agent.variables[name].type in ("digits", "phone")
        return name in state.values and self.can_be_told(name) and not is_checked and name not in state.filled_by

    def assign(self, name: str, value: Json) -> set[str]:
        """Returns every variable that this changed, the ones that went stale too."""
        self._state.filled_by.pop(name, None)
        return self._store(name, value, spared=None)

    def assign_all(self, given: Mapping[str, Json]) -> set[str]:
        """Picks go first, so that a new day in the same breath clears the old day's slot."""
        names = sorted(given, key=lambda name: name not in self._agent.picks)
        return {changed for name in names for changed in self.assign(name, given[name])}

    def restore(self, earlier: Mapping[str, Json]) -> None:
        """Put back values that belong together, so none of them makes another stale."""
        for name, value in earlier.items():
            if value is not None and value != self._state.values.get(name):
                self._state.values[name] = value
                self._emit(VariableChanged(name, value))

    def record(self, request: str, outcome: Outcome) -> None:
        """What a response lacks returns to its default, so an earlier response never shows through."""
        state, succeeded = self._state, outcome.ok and not outcome.empty
        state.succeeded[request] = succeeded
        for name in self._agent.requests[request].save:
            self.take_from_response(request, name, outcome.saved.get(name))
            if not succeeded and name not in outcome.saved:
                state.unanswered.add(name)
        for name in self._agent.from_response[request]:
            if state.filled_by.get(name) == request:
                self.take_from_response(request, name, None)
            if not succeeded:
                state.unanswered.add(name)
            else:
                state.unanswered.discard(name)
        if succeeded:
            state.responses[request] = outcome.shown
        else:
            state.responses.pop(request, None)

    def take_from_response(self, request: str, name: str, value: Json) -> None:
        self._state.unanswered.discard(name)
        self._state.filled_by[name] = request
        self._store(name, self.saved_form(name, value), spared=request)

    def saved_form(self, name: str, value: Json) -> Json:
        """An API's value is kept exactly as it came if it does not fit the type."""
        typed = None if value is None else values.in_stored_form(self._agent.variables[name], value, self.locale)
        return value if typed is None else typed

    def _store(self, name: str, value: Json, spared: str | None) -> set[str]:
        changed: set[str] = set()
        queue = [(name, value)]
        while queue:
            name, value = queue.pop()
            before = self.get(name)
            if value is None:
                self._state.values.pop(name, None)
            else:
                self._state.values[name] = value
            after = self.get(name)
            if (before is None) != (after is None) or as_text(before) != as_text(after):
                self._emit(VariableChanged(name, after))
                changed.add(name)
                queue += [(stale, None) for stale in self._drop_dependents(name, spared) if stale not in changed]
        return changed

    def _drop_dependents(self, name: str, spared: str | None) -> list[str]:
        requests = self._agent.requests
        reads = {read for read in self._agent.sent_by.get(name, ()) if not requests[read].spec.writes} - {spared}
        for read in reads:
            self._state.responses.pop(read, None)
        saved = [variable for variable, request in self._state.filled_by.items() if request in reads]
        return saved + [pick for pick, source in self._agent.picks.items() if source.name == name]
