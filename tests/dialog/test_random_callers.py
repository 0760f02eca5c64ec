"""Seeded callers who say anything, interrupt anywhere and meet API faults. Some things must hold whatever they do."""

import json
import os
import random
from contextlib import aclosing

import pytest
from support.api import Answer
from support.scripted_model import Call
from support.talking import Turn, whole

SEEDS = range(int(os.environ.get("RANDOM_CALLERS", "40")))
AGENT = """
name: table
greeting: Hello! How can I help?
instruction: |
  We are open from 9 to 5.
  1. Get day.
  2. Use SLOTS.
  3. Get slot.
  4. Get guests.
  5. If guests is more than 4:
     - ask "Is the big hall all right?"
     - if no, go to step 4
  6. Use BOOK.
  7. Say "Booked for {slot}, {guests} guests."
variables:
  day: {description: Day, type: date, ask: Which day?}
  slot: {description: Time, type: choice, choices: "{slots}", label: start}
  guests: {description: Number of guests, type: integer, ask: How many guests?}
requests:
  SLOTS: {url: API/slots, params: {day: "{day}"}, save: {slots: slots}, show: nothing, phrase: Looking.}
  BOOK:
    url: API/book
    method: POST
    headers: {X-Key: "{secret.TOKEN}"}
    body: {day: "{day}", slot: "{slot.id}", guests: "{guests}"}
    phrase: One moment.
    confirm: Book {slot} for {guests}?
  LOG: {run: on_end, method: POST, url: API/log}
results: {slot: "{slot.id}", guests: "{guests}"}
"""
FITTING = {
    "Which day?": ["tomorrow", "May 6"],
    "suits you?": ["the first", "10:30"],
    "guests?": ["two", "six"],
    "?": ["yes"],
}
ANYTHING = ["", "yes", "no", "hmm", "what?", "hold on", "another one", "the day", "no, three guests", "never mind"]
ANYTHING += ["actually, May 7", "make it 12:00", "any others?", "when do you open?", "two", "yes, but how much is it?"]
TOOL_PASSES = [
    Call("SLOTS", {"day": "2031-05-06"}),
    [Call("SLOTS", {"day": "2031-05-07"}), Call("BOOK")],
    *[Call("BOOK", {"slot": "#1", "guests": 2})] * 3,
    [Call("BOOK", {"slot": "#2", "guests": 3}), Call("BOOK")],
    ["Noted.", Call("set_variables", {"guests": 5})],
    Call("BOOK", '{"slot": '),
    "Go on.",
    "",
    Answer(status=400),
]


class Caller:
    def __init__(self, seed, runtime, agent, api):
        self.random, self.runtime, self.api = random.Random(seed), runtime, api
        self.call = runtime.conversation(agent)
        self.accepted, self.lost, self.events = [], [], Turn()
        self.resent = self.last_was_accepted = False
        api.answers = {"/slots": self._slots, "/book": self._book}

    def _slots(self, request):
        day = dict(request.query)["day"]
        found = {"slots": [{"id": f"{day} {start}", "start": start} for start in ("09:00", "10:30", "12:00", "15:00")]}
        return self.random.choice([found | {"note": "unshown"}] * 8 + [{"slots": []}, Answer(status=400)])

    def _book(self, request):
        answer = self.random.choice([Answer({})] * 4 + [Answer(status=409), Answer(status=500), Answer(drop=True)])
        self.resent |= request.json in self.lost
        self.last_was_accepted = answer.status == 200 and not answer.drop
        if answer.status == 200:
            (self.lost if answer.drop else self.accepted).append(request.json)
        return answer

    async def talk(self):
        await whole(self.call.start())
        while not self.call.end_reason and len(self.call.transcript) < 60:
            await self._take_a_turn()
            if self.random.random() < 0.3:
                self.events += await whole(self.call.settle())
                snapshot = self.call.snapshot()
                self.call = self.runtime.resume(self.call.agent, snapshot)
                assert settled(self.call.snapshot()) == settled(snapshot)
        self.events += await whole(self.call.finish())

    def _words(self):
        last = self.call.transcript[-1].text
        fitting = next((words for ending, words in FITTING.items() if last.endswith(ending)), ANYTHING)
        return self.random.choice(fitting if self.random.random() < 0.7 else ANYTHING)

    async def _take_a_turn(self):
        words, turn = self._words(), Turn()
        cut_at = self.random.randrange(1, 7) if self.random.random() < 0.25 else None
        async with aclosing(self.call.reply(words)) as events:
            async for event in events:
                turn.append(event)
                if len(turn) == cut_at:
                    break
            else:
                assert turn.text, f"silence after {words!r}"
        if self.random.random() < 0.5:
            turn += await whole(self.call.settle())
        self.events += turn
        if "Booked" in turn.text:
            booking = self.accepted[-1]
            assert f"Booked for {booking['slot'][-5:]}, {booking['guests']} guests." in turn.text
        if turn.text and self.random.random() < 0.15:
            self.call.heard(self.random.randrange(len(turn.text)))


def settled(snapshot):
    """Sets are written in no particular order."""
    return json.loads(
        snapshot,
        object_hook=lambda data: {
            key: sorted(value, key=str) if isinstance(value, list) else value for key, value in data.items()
        },
    )


def consents(call):
    """The confirmations that were heard whole and answered with a yes, in their order."""
    given, asked, confirmation = [], None, None
    for line in call.transcript:
        if line.role == "caller":
            given += [asked] if asked and line.text == "yes" else []
        elif line.text.endswith("?") and "Book " in line.text and line.text.rpartition("Book ")[2].count("?") == 1:
            asked = confirmation = "Book " + line.text.rpartition("Book ")[2]
        elif line.text.endswith("Shall I try again?"):
            asked = confirmation
        elif not ("take your time" in line.text or "say that again" in line.text):
            asked = None
    return given


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("mode", ["steps", "model"])
async def test_whatever_a_caller_does(runtime, load, api, model, mode, seed):
    model.script = random.Random(seed).choices(TOOL_PASSES, k=150)
    caller = Caller(seed, runtime, load(f"mode: {mode}{AGENT}"), api)
    try:
        await caller.talk()
    finally:
        print("\n".join(f"{line.role}: {line.text}" for line in caller.call.transcript))
    bookings, given = [request.json for request in api.to("/book")], iter(consents(caller.call))
    for booking in bookings:
        assert f"Book {booking['slot'][-5:]} for {booking['guests']}?" in given, "each write uses up its own consent"
        assert booking["slot"].startswith(booking["day"])
    assert not caller.resent, "a write that got no answer is never sent again"
    if mode == "steps" and caller.last_was_accepted:
        assert caller.call.results == {key: bookings[-1][key] for key in ("slot", "guests")}
    assert len(api.to("/log")) == 1
    assert "zqxj" not in repr(caller.events) + caller.call.snapshot() + model.all_it_read
    assert "unshown" not in model.all_it_read
    for earlier, later in zip(model.passes, model.passes[1:], strict=False):
        assert later["messages"][: len(earlier["messages"])] == earlier["messages"]
