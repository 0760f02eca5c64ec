"""Short ways to hold a conversation in a test."""

from contextlib import aclosing


class Turn(list):
    @property
    def text(self):
        return "".join(event.text for event in self.of("say")).strip()

    @property
    def end(self):
        return next((event.reason for event in self.of("end")), None)

    def of(self, kind):
        return [event for event in self if event.type == kind]


async def whole(events):
    return Turn([event async for event in events])


async def tell(call, *lines):
    """Say each line in turn; returns the last turn."""
    for line in lines:
        turn = await whole(call.reply(line))
    return turn


async def interrupt_at(kind, events):
    """Close the turn as soon as it yields an event of this type."""
    async with aclosing(events):
        async for event in events:
            if event.type == kind:
                return event
    raise AssertionError(f"the turn had no {kind} event")
