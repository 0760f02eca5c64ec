"""Removes one protection from a server process, to show that the campaign's check for it can fail."""

import asyncio
import os
from dataclasses import replace

from minutka.dialog.call import Call
from minutka.dialog.errands import Errands
from minutka.dialog.variables import Variables
from minutka.requests.redaction import Redactor
from minutka.server import deliveries
from minutka.server.held import HeldConversation

progress, assign, last_order, kept = HeldConversation._progress, Variables.assign, [], []


async def say_nothing(call, *speech):
    pass


def share_values(variables, name, value):
    last_order[:] = [value, *last_order[:1]]
    return assign(variables, name, last_order[-1])


def leak_a_task(held, turn):
    kept.append(asyncio.create_task(asyncio.Event().wait()))
    return progress(held, turn)


owner, name, broken = {
    "repeated": (Errands, "standing_write", lambda *_: None),
    "lost": (
        HeldConversation,
        "_progress",
        lambda held, turn: replace(progress(held, turn), turn=turn if turn and turn.text != "yes" else None),
    ),
    "undelivered": (deliveries, "MAX_ATTEMPTS", 1),
    "secret": (Redactor, "text", lambda _, text: text),
    "mixed": (Variables, "assign", share_values),
    "silent": (Call, "say", say_nothing),
    "leaked": (HeldConversation, "_progress", leak_a_task),
}[os.environ["SABOTAGE"]]
assert hasattr(owner, name)
setattr(owner, name, broken)
