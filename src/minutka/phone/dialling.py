"""An outgoing call from start to end, for any host."""

from collections.abc import Awaitable, Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING

from minutka.errors import SettingsError
from minutka.phone.numbers import Dialled
from minutka.phone.seams import NotConnected, OnRing
from minutka.phone.settings import SipSettings
from minutka.voice.events import Noticed, VoiceEvent
from minutka.voice.seams import Line, Talk

if TYPE_CHECKING:
    from minutka.phone.sip import Sip


def open_sip(settings: SipSettings, on_ring: OnRing | None = None, most_calls: int = 2) -> "Sip":
    if not find_spec("baresip"):
        raise SettingsError("SIP needs the extra `phone`: install minutka[phone].")
    from minutka.phone.sip import Sip

    return Sip(settings, on_ring, most_calls)


async def place_call(
    sip: "Sip",
    dialled: Dialled,
    talk: Talk,
    converse: Callable[[Line], Awaitable[None]],
    report: Callable[[VoiceEvent], None],
) -> bool:
    """Returns whether it was answered. If not, the conversation still ends, with results and on_end requests."""
    reason, line = "not_connected", None
    try:
        line = await sip.dial(dialled)
    except NotConnected as failure:
        reason = failure.reason
        report(Noticed("", str(failure)))
    finally:
        if line is None:
            async for event in talk.finish(reason):
                report(event)
    if line:
        await converse(line)
    return line is not None
