"""What every ending does, once: the last variables, the results, and the on_end requests."""

from contextlib import suppress

from minutka import understanding
from minutka.agent.definition import JudgedResult, Variable
from minutka.agent.template import whole_ref
from minutka.dialog.call import Call
from minutka.dialog.consent import undo_corrections
from minutka.dialog.errands import Errands
from minutka.dialog.events import VariableChanged
from minutka.dialog.values import Invalid, validated
from minutka.exact_json import Json


async def wrap_up(call: Call, errands: Errands, send_on_end: bool) -> None:
    await errands.settle()
    if call.state.results is None:
        call.state.ended_at = call.agent.now()
        _forget_what_was_not_sent(call)
        caller_spoke = bool(call.state.last_said_by("caller"))
        if caller_spoke:
            await _extract_the_rest(call, errands)
        call.state.results = _results(call, await _judge(call) if caller_spoke else {})
    for name in call.agent.requests_run("on_end") if send_on_end else ():
        await errands.run_silently(name)
    call.state.ended = True


def _forget_what_was_not_sent(call: Call) -> None:
    """A caller may leave between correcting a finished write and agreeing to another."""
    last = call.state.writes[-1] if call.state.writes else None
    if call.state.mode == "steps" and last and last.outcome.ok and not call.agent.requests[last.request].spec.run:
        undo_corrections(call, last)


async def _extract_the_rest(call: Call, errands: Errands) -> None:
    agent, state = call.agent, call.state
    if state.mode == "model":
        for request, shown in list(state.responses.items()):
            if not any(name in state.values for name in agent.from_response[request]):
                await errands.read_by_prompt(request, shown)
    settled = {*state.values, *state.unanswered, *agent.picks}
    wanted = {name: kept for name, kept in agent.variables.items() if name not in settled}
    wanted = {name: variable for name, variable in wanted.items() if call.variables.can_be_told(name)}
    if wanted:
        job = understanding.values_in_transcript(call.model, agent.language, transcript=state.dialogue, wanted=wanted)
        for name, value in call.variables.only_valid(
            await call.consult("read the transcript", job) or {}, wanted
        ).items():
            # Nothing is sent with these any more, so they make no earlier answer stale.
            state.values[name] = value
            call.outbox.put(VariableChanged(name, value))


async def _judge(call: Call) -> dict[str, Json]:
    wanted = {
        name: Variable(description=call.variables.in_prompt(result.prompt), type=result.kind, choices=result.choices)
        for name, result in call.agent.definition.results.items()
        if isinstance(result, JudgedResult)
    }
    if not wanted:
        return {}
    dialogue, language = call.state.dialogue, call.agent.language
    job = understanding.values_in_transcript(call.model, language, transcript=dialogue, wanted=wanted, judge=True)
    judged = {}
    for name, value in (await call.consult("judge the results", job) or {}).items():
        with suppress(Invalid):
            if name in wanted and value is not None:
                judged[name] = validated(wanted[name], value, call.variables.locale, is_span=True)
    return judged


def _results(call: Call, judged: dict[str, Json]) -> dict[str, Json]:
    def computed(text: str) -> Json:
        ref = whole_ref(text)
        return call.variables.value_of(ref) if ref else call.variables.filled(text)

    results = call.agent.definition.results
    return {name: computed(result) if isinstance(result, str) else judged.get(name) for name, result in results.items()}
