"""Which calls came from an allowed address. The SIP stack tells a message's source only in its trace."""

import asyncio
import logging
import re
from collections import deque

from minutka.phone.settings import Networks, is_within

_INVITE = re.compile(r"RX \w+ \[?([0-9a-fA-F.:]+?)\]?:\d+ -> \S+\s+INVITE ")
_CALL_ID = re.compile(r"^(?:call-id|i)[ \t]*:[ \t]*(\S+)", re.IGNORECASE | re.MULTILINE)
_TRACE_LAG = 1.0


class Origins(logging.Handler):
    """A call counts only once its INVITE is seen to come from one of `allowed`, so any gap in the trace refuses it."""

    def __init__(self, allowed: Networks) -> None:
        super().__init__()
        self._allowed, self._vouched = allowed, deque[str](maxlen=1000)

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        invite = _INVITE.match(message)
        if invite and is_within(invite[1], self._allowed) and (call_id := _CALL_ID.search(message)):
            self._vouched.append(call_id[1])

    async def admit(self, call_id: str | None) -> bool:
        for _ in range(50):
            if call_id in self._vouched.copy():  # the trace comes on another thread
                return True
            await asyncio.sleep(_TRACE_LAG / 50)
        return False
