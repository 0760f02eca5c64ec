"""Carries out the tool calls of one model pass, in their order."""

from collections.abc import Sequence

from minutka.dialog.call import Call
from minutka.dialog.consent import ask_consent
from minutka.dialog.errands import Errands
from minutka.dialog.failures import has_failed, tell_failure
from minutka.dialog.phrases import Phrase
from minutka.dialog.picks import Pick
from minutka.dialog.state import Question
from minutka.dialog.tool_calling.history import History, read_arguments
from minutka.dialog.tool_calling.tools import END_CALL, SET_VARIABLES, TRANSFER_CALL, Toolbox
from minutka.dialog.values import Invalid
from minutka.exact_json import Json
from minutka.models import ToolCall

MAX_CALLS = 20


class Refused(Exception):
    """Its text goes back to the model, which can mend the call."""


class Acting:
    def __init__(self, call: Call, errands: Errands, history: History, toolbox: Toolbox, spoke: bool) -> None:
        self._call, self._errands, self._history, self._toolbox = call, errands, history, toolbox
        self._spoke = spoke
        self._reads: dict[str, int] = {}
        self._sent: list[str] = []
        self._troubled = False
        self._settled = False
        self._leaving: str | None = None
        self.approved: str | None = None

    async def carry_out(self, calls: Sequence[ToolCall]) -> bool:
        """Returns whether the turn is over; if not, the model has results to speak about."""
        calls = calls[:MAX_CALLS]
        for tool_call, place in zip(calls, self._history.add_calls(calls), strict=True):
            try:
                await self._one(tool_call, place)
            except Refused as refused:
                self._troubled = True
                self._history.answer(place, {"ok": False, "error": str(refused)})
        await self._send_reads()
        return self._settled or (not self._troubled and await self._conclude())

    async def _one(self, tool_call: ToolCall, place: int) -> None:
        request, arguments = self._toolbox.request_of(tool_call.name), read_arguments(tool_call.arguments)
        if arguments is None:
            raise Refused(f"the arguments are not a valid JSON object: {tool_call.arguments[:200]}")
        if tool_call.name == END_CALL or (tool_call.name == TRANSFER_CALL and self._toolbox.can_transfer):
            self._leaving = "completed" if tool_call.name == END_CALL else "transfer"
            return self._history.answer(place, {"note": "this takes effect only once the caller has every answer"})
        if request is None and tool_call.name != SET_VARIABLES:
            raise Refused(f"there is no tool {tool_call.name}")
        if self._reads and not (request and self._can_join(request, arguments)):
            await self._send_reads()
        if self._settled:
            raise Refused("not done, because the caller has to answer first")
        self._assign(arguments, strict=request is None)
        if request is None:
            return self._history.answer(place, {"ok": True})
        await self._request(request, place)

    def _can_join(self, request: str, arguments: dict[str, Json]) -> bool:
        """Two lookups of different orders go in turn, since they share a variable."""
        variables = self._call.variables
        in_use = {name for read in self._reads for name in self._call.agent.sends[read]}
        shared = {key: value for key, value in arguments.items() if self._toolbox.variable_of(key) in in_use}
        agrees = all(variables.get(name) == value for name, value in self._values(shared)[0].items())
        return agrees and self._errands.can_join(list(self._reads), request)

    def _values(self, arguments: dict[str, Json]) -> tuple[dict[str, Json], list[str]]:
        call, values, problems = self._call, {}, []
        for parameter, value in arguments.items():
            name = self._toolbox.variable_of(parameter)
            if name is None or value is None or value in ("", f"{{{name}}}"):
                continue
            try:
                is_pick = name in call.agent.picks
                values[name] = Pick(call, name).named(value) if is_pick else call.variables.checked(name, value)
            except Invalid as invalid:
                problems.append(f"{parameter} must be {invalid}")
        return values, problems

    def _assign(self, arguments: dict[str, Json], strict: bool) -> None:
        call = self._call
        values, problems = self._values(arguments)
        for read in list(call.state.responses) if strict else ():
            for name in [name for name in call.agent.from_response[read] if name in values]:
                call.variables.take_from_response(read, name, values.pop(name))
        call.variables.assign_all(values)
        if strict:
            problems += [f"{key} can't be set" for key in arguments if self._toolbox.variable_of(key) is None]
        if problems:
            raise Refused("; ".join(problems))

    async def _request(self, name: str, place: int) -> None:
        call, errands = self._call, self._errands
        spec, fingerprint = call.agent.requests[name].spec, errands.fingerprint(name)
        if lacking := errands.lacking(name):
            raise Refused("not sent: " + "; ".join(map(self._how_to_get, lacking)))
        if spec.writes and self._troubled:
            raise Refused("not sent, because an earlier call failed")
        if spec.needs_confirming("model") and fingerprint != self.approved and not errands.standing_write(name):
            self._settled = True
            self._history.answer(place, {"ok": False, "note": "not sent yet: the caller is being asked to confirm"})
            await ask_consent(call, Question(name, fingerprint))
        elif spec.writes:
            call.state.chat.open_write = (place, fingerprint)
            await self._send({name: place})
            call.state.chat.open_write = None
        else:
            self._reads[name] = place

    def _how_to_get(self, name: str) -> str:
        agent = self._call.agent
        sources = [request for request in agent.saved_by.get(name, ()) if request in self._toolbox.tool_names]
        if self._call.variables.can_be_told(name):
            return f"{name} has no value, so ask the caller for it"
        return f"{name} has no value" + (f", which comes from {sources[0]}" if sources else " and can't be asked for")

    async def _send_reads(self) -> None:
        reads, self._reads = self._reads, {}
        if reads:
            await self._send(reads)

    async def _send(self, places: dict[str, int]) -> None:
        call = self._call
        outcomes = dict(zip(places, await self._errands.run(list(places), quiet=self._spoke), strict=True))
        self._history.skip_speech()
        self._sent += places
        for name, outcome in outcomes.items():
            self._history.answer_with(places[name], name, outcome)
        # A timeout comes first: it ends the call whatever the others did.
        for name in sorted(outcomes, key=lambda name: outcomes[name].failure != "timeout"):
            spec, outcome = call.agent.requests[name].spec, outcomes[name]
            if has_failed(outcome) and not self._settled:
                self._troubled = True
                told = await tell_failure(call, name, outcome, always=spec.writes)
                is_own_words = outcome.unknown or spec.failed_phrase
                self._settled = bool(told and is_own_words and (outcome.unknown or spec.on_failure != "continue"))
                if told and not self._settled:
                    self._history.skip_speech()
                    self._history.note({"already said to the caller": told})

    async def _conclude(self) -> bool:
        call = self._call
        answer = call.agent.requests[self._sent[-1]].spec.answer if self._sent else None
        has_answered = self._spoke and not self._sent
        if answer and call.speech.is_complete(answer):
            await call.say(await call.speech.filled(answer))
            has_answered = True
        if self._leaving and (has_answered or not self._sent):
            farewell = Phrase.TRANSFERRING if self._leaving == "transfer" else Phrase.GOODBYE
            await call.leave(self._leaving, "" if self._spoke and not self._sent else farewell)
        return has_answered
