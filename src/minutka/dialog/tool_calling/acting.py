"""Carries out the tool calls of one model pass, in their order and as they arrive."""

import asyncio

from minutka.dialog.call import Call
from minutka.dialog.consent import ask_consent
from minutka.dialog.errands import Errands, Started
from minutka.dialog.failures import has_failed, tell_failure
from minutka.dialog.phrases import Phrase
from minutka.dialog.picks import Pick
from minutka.dialog.state import Question
from minutka.dialog.tool_calling.history import History, read_arguments
from minutka.dialog.tool_calling.model_pass import ModelPass
from minutka.dialog.tool_calling.tools import END_CALL, SET_VARIABLES, TRANSFER_CALL, Toolbox
from minutka.dialog.values import Invalid
from minutka.exact_json import Json
from minutka.models import ToolCall, new_call_id


class Refused(Exception):
    """Its text goes back to the model, which can mend the call."""


class Acting:
    def __init__(self, call: Call, errands: Errands, history: History, toolbox: Toolbox) -> None:
        self._call, self._errands, self._history, self._toolbox = call, errands, history, toolbox
        self._message: int | None = None
        self._places: dict[str, int] = {}
        self._flying: dict[str, Started] = {}
        self._sent: list[str] = []
        self._spoke = False
        self._announcing: dict[str, asyncio.Task[None]] = {}
        """The first read in flight that has a phrase, with the task that says it."""
        self._troubled = False
        self._settled = False
        self._leaving: str | None = None
        self._approved: str | None = None

    async def follow(self, reply: ModelPass) -> bool:
        """Returns whether the turn is over; if not, the model has results to speak about."""
        self._spoke = reply.spoke
        if reply.spoke:
            self._call.state.chat.untold_write = None
        try:
            while tool_call := await reply.next_call():
                await self._take(tool_call)
            await self._land()
        finally:
            await self._abandon()
        if not reply.is_whole:
            return self._settled
        # Words that follow a request or a refused call were written without its result, so they may be untrue.
        if not (self._sent or self._settled or self._troubled):
            await reply.speak_afterword()
            self._spoke = reply.spoke
        return await self._conclude()

    async def send_confirmed(self, question: Question) -> bool:
        """Send what the caller has agreed to, as if the model had called it. Returns whether the turn is over."""
        self._approved = question.fingerprint
        try:
            await self._take(ToolCall(new_call_id(), self._toolbox.tool_names[question.request], "{}"))
            await self._land()
        finally:
            await self._abandon()
        return await self._conclude()

    async def _abandon(self) -> None:
        self._errands.abandon(self._flying.values())
        if cut_off := [phrase for phrase in self._announcing.values() if phrase.cancel()]:
            await asyncio.wait(cut_off)

    async def _take(self, tool_call: ToolCall) -> None:
        self._message = self._message or self._history.open_calls()
        place = self._history.add_call(self._message, tool_call)
        try:
            await self._one(tool_call, place)
        except Refused as refused:
            self._troubled = True
            self._answer(place, {"ok": False, "error": str(refused)})

    def _answer(self, place: int, result: dict[str, Json]) -> None:
        # The results of reads in flight stand earlier in the messages, so values given here would seem the newer.
        self._history.answer(place, result, with_news=not self._flying)

    async def _one(self, tool_call: ToolCall, place: int) -> None:
        request, arguments = self._toolbox.request_of(tool_call.name), read_arguments(tool_call.arguments)
        if arguments is None:
            raise Refused(f"the arguments are not a valid JSON object: {tool_call.arguments[:200]}")
        if tool_call.name == END_CALL or (tool_call.name == TRANSFER_CALL and self._toolbox.can_transfer):
            self._leaving = "completed" if tool_call.name == END_CALL else "transfer"
            return self._answer(place, {"note": "not done while the caller waits for an answer; call it again later"})
        if request is None and tool_call.name != SET_VARIABLES:
            raise Refused(f"there is no tool {tool_call.name}")
        if self._flying and not (request and self._can_join(request, arguments)):
            await self._land()
        if self._settled:
            raise Refused("not done, because the caller has to answer first")
        self._assign(arguments, strict=request is None)
        if request is None:
            return self._answer(place, {"ok": True})
        await self._request(request, place)

    def _can_join(self, request: str, arguments: dict[str, Json]) -> bool:
        """Two lookups of different orders go in turn, since they share a variable."""
        call = self._call
        in_use = {name for read in self._flying for name in call.agent.sends[read]}
        changed = {name for name, value in self._values(arguments)[0].items() if call.variables.get(name) != value}
        if any(name in call.state.filled_by or name in call.agent.picks for name in in_use):
            # What an earlier response gave is cleared when a value that was sent for it changes.
            in_use |= {name for source in call.state.filled_by.values() for name in call.agent.sends[source]}
        return changed.isdisjoint(in_use) and self._errands.can_join(list(self._flying), request)

    def _values(self, arguments: dict[str, Json]) -> tuple[dict[str, Json], list[str]]:
        call, problems = self._call, []
        values: dict[str, Json] = {}
        for parameter, value in arguments.items():
            name = self._toolbox.variable_of(parameter)
            if name and value == "" == call.agent.variables[name].default:
                values[name] = None  # an optional value is taken back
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
        standing = errands.standing_write(name)
        if standing and standing.turn == call.state.turn and not standing.outcome.ok:
            raise Refused("not sent again: it has just failed, and the caller has been told")
        if spec.needs_confirming("model") and fingerprint != self._approved and not standing:
            self._settled = True
            self._answer(place, {"ok": False, "note": "not sent yet: the caller is being asked to confirm"})
            await self._tell_of_write()
            await ask_consent(call, Question(name, fingerprint))
            return
        self._places[name], self._flying[name] = place, errands.start(name)
        if spec.writes:
            call.state.chat.open_write = (place, fingerprint)
            await self._land()
            call.state.chat.open_write = None
        elif isinstance(self._flying[name], asyncio.Task) and spec.phrase and not (self._spoke or self._announcing):
            # In a task, so that the phrase does not wait for the model, nor the next read for the phrase.
            self._announcing[name] = asyncio.create_task(errands.announce([name]))

    def _how_to_get(self, name: str) -> str:
        agent = self._call.agent
        sources = [request for request in agent.saved_by.get(name, ()) if request in self._toolbox.tool_names]
        if self._call.variables.can_be_told(name):
            return f"{name} has no value, so ask the caller for it"
        return f"{name} has no value" + (f", which comes from {sources[0]}" if sources else " and can't be asked for")

    async def _land(self) -> None:
        """Wait for the requests in flight, and deal with their outcomes."""
        if not self._flying:
            return
        for phrase in self._announcing.values():
            await phrase
        call, flying, announced = self._call, self._flying, list(self._flying if self._spoke else self._announcing)
        self._flying, self._announcing = {}, {}
        outcomes = dict(zip(flying, await self._errands.complete(flying, announced=announced), strict=True))
        self._history.skip_speech()
        self._sent += flying
        for name, outcome in outcomes.items():
            self._history.answer_with(self._places[name], name, outcome)
            if outcome.ok and call.agent.requests[name].spec.writes:
                call.state.chat.untold_write = name
        # A timeout comes first: it ends the call whatever the others did.
        for name in sorted(outcomes, key=lambda name: outcomes[name].failure != "timeout"):
            spec, outcome = call.agent.requests[name].spec, outcomes[name]
            if has_failed(outcome) and not self._settled:
                self._troubled = True
                await self._tell_of_write()
                told = await tell_failure(call, name, outcome, always=spec.writes)
                is_own_words = outcome.unknown or spec.failed_phrase
                self._settled = bool(told and is_own_words and (outcome.unknown or spec.on_failure != "continue"))
                if told and not self._settled:
                    self._history.skip_speech()
                    self._history.note({"already said to the caller": told})

    async def _tell_of_write(self) -> None:
        """A failure or a question may end the turn before the model can say that an earlier write went through."""
        call, chat = self._call, self._call.state.chat
        if name := chat.untold_write:
            answer = call.agent.requests[name].spec.answer
            await call.say(
                await call.speech.filled(answer) if answer and call.speech.is_complete(answer) else Phrase.DONE
            )
            chat.untold_write = None

    async def _conclude(self) -> bool:
        if self._settled or self._troubled:
            return self._settled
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
