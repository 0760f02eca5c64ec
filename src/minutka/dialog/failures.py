"""What the caller hears when a request fails, and whether the call goes on."""

from minutka.agent.definition import Request
from minutka.dialog.call import Call
from minutka.dialog.phrases import Phrase
from minutka.requests.outcome import Outcome


def has_failed(outcome: Outcome) -> bool:
    return not outcome.ok or outcome.empty


def is_miss(outcome: Outcome) -> bool:
    """The API works, but the caller's values led nowhere."""
    return outcome.empty or outcome.status in (404, 409, 422)


def news_of_write(call: Call, failures: bool = False) -> str:
    """The outcome of the caller's write, if it came in this turn or went unheard in the last; else ""."""
    state = call.state
    write = next((sent for sent in reversed(state.writes) if not call.agent.requests[sent.request].spec.run), None)
    if write is None or write.turn < state.turn - (not write.heard):
        return ""
    if write.outcome.ok:
        return call.phrase(Phrase.DONE)
    return call.phrase(_own(write.outcome)) if failures else ""


async def tell_failure(call: Call, name: str, outcome: Outcome, *, always: bool, opening: bool = False) -> str:
    """Returns what was said. Unless `always`, a plain failure with no phrase of the author's is left unsaid."""
    spec = call.agent.requests[name].spec
    timed_out = outcome.failure == "timeout"
    written = _authors_phrase(spec, outcome)
    text = await call.speech.filled(written) if written and call.speech.is_complete(written) else ""
    hangs_up = (spec.on_timeout or ("continue" if opening else "hang_up")) if timed_out else spec.on_failure
    if hangs_up == "hang_up":
        await call.leave(
            "timeout" if timed_out else "failed", *([text] if text else [_own(outcome), Phrase.CALL_LATER])
        )
    if not text and (always or (outcome.unknown and not opening)):
        text = call.phrase(_own(outcome))
    await call.say(text)
    return text


def _authors_phrase(spec: Request, outcome: Outcome) -> str | None:
    phrases = spec.failed_phrase if isinstance(spec.failed_phrase, dict) else {"other": spec.failed_phrase}
    # A general phrase such as "There is no such order" would be untrue when nothing is known.
    if outcome.unknown:
        keys = ["unknown"]
    elif outcome.failure == "timeout":
        keys = (
            ["timeout", "other"]
            if isinstance(spec.failed_phrase, dict) and spec.on_timeout == "continue"
            else ["timeout"]
        )
    elif outcome.empty:
        keys = ["empty", str(outcome.status), "other"]
    else:
        keys = [str(outcome.status), *(["empty"] if outcome.status == 404 and not spec.writes else []), "other"]
    return next(filter(None, map(phrases.get, keys)), None)


def _own(outcome: Outcome) -> Phrase:
    if outcome.unknown:
        return Phrase.UNKNOWN
    if outcome.failure == "timeout":
        return Phrase.TIMED_OUT
    return Phrase.NOT_FOUND if outcome.empty or outcome.status == 404 else Phrase.FAILED
