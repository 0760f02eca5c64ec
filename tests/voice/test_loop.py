"""The voice loop over the real conversation and loopback APIs, on a virtual clock."""

import asyncio

import pytest
from support.api import Answer, never
from support.scripted_model import Call

pytestmark = pytest.mark.looptime(noop_cycles=3)

SHOP = """
name: shop
mode: steps
greeting: Hello, this is the shop on the corner of the street. What is your order number?
transfer_to: "200"
instruction: |
  1. Get the order.
  2. Look it up with STATUS.
  3. Say: "Your order is {status}."
  4. Get the phone.
  5. Book the courier with BOOK.
  6. Say: "The courier is booked." and transfer the call.
variables:
  order: {description: Order number, type: digits, length: 6, ask: "What is your order number?"}
  phone: {description: Phone, type: phone, ask: "And your phone?"}
requests:
  STATUS: {url: API/status, params: {order: "{order}"}, phrase: "One moment, I am looking it up.", save: {status: s}}
  BOOK: {url: API/book, method: POST, phrase: Booking., body: {phone: "{phone}"}}
results:
  summary: "{order}"
"""
FREE = {
    "name": "free",
    "greeting": "Hello.",
    "instruction": "Book with BOOK.",
    "requests": {"BOOK": {"url": "API/book", "method": "POST", "phrase": "Booking."}},
}


@pytest.fixture(autouse=True)
def status(api):
    api.answers["/status"] = {"s": "packed"}


def held(api, path, body=None):
    api.answers[path] = Answer(body or {}, gate=(gate := asyncio.Event()))
    return gate


async def asked_for_the_order(ring, source=SHOP, **options):
    call = await ring(source, **options)
    await call.line.hears("order number?")
    return call, call.line


async def asked_to_confirm(ring):
    call, line = await asked_for_the_order(ring)
    await line.say("482915")
    await line.hears("your phone?")
    await line.say("202 555 0143")
    await line.starts("Let me check")
    return call, line


@pytest.mark.parametrize("lead", [0, 0.16])
async def test_a_whole_call(ring, api, lead):
    call, line = await asked_for_the_order(ring, lead=lead)
    await line.say("482915")
    await line.hears("your phone?")
    await line.say("202 555 0143")
    await line.hears("Is that right?")
    await line.say("Yes.", 0.3)
    assert (await call.ends()).reason == "transfer"
    assert api.to("/book")[0].json == {"phone": "12025550143"}
    assert "Let me check: phone — two zero two, five five five, zero one four three." in line.whole
    assert line.whole == line.texts and line.transfers == ["200"]
    assert not call.of("interrupted")


async def test_a_number_is_waited_for_through_pauses_and_answered_at_once(ring, api, speech):
    call, line = await asked_for_the_order(ring)
    speech.synthesising = 2
    for part in ("My order number is", "four eight", "two nine"):
        await line.say(part)
        await asyncio.sleep(1.5 if part.endswith("is") else 3)
    ended = await line.say("one five")
    assert await line.starts("One moment") - ended < 0.25
    assert [event.text for event in call.of("caller")] == ["My order number is four eight two nine one five"]
    assert api.to("/status")[0].query == [("order", "482915")]


async def test_a_round_number_is_given_a_moment_to_go_on(ring, api):
    _, line = await asked_for_the_order(ring)
    await line.say("forty-eight, twenty-nine, fifty")
    await asyncio.sleep(0.5)
    await line.say("one")
    await line.hears("One moment")
    assert api.received[0].query == [("order", "482951")]


async def test_a_number_that_is_never_finished_is_read_back_digit_by_digit(ring):
    _, line = await asked_for_the_order(ring)
    ended = await line.say("4829")
    assert 3 < await line.starts("So far I have four eight two nine,") - ended < 4


async def test_other_words_get_a_short_pause_on_a_line_that_sends_no_silence(ring, model):
    call = await ring(FREE)
    model.script, call.line.sends_silence = ["We open at nine."], False
    await call.line.hears("Hello")
    ended = await call.line.say("When do you open?")
    assert 0.6 < await call.line.starts("at nine") - ended < 1.5


@pytest.mark.parametrize("keys", ["482915", "77*482915"])
async def test_keys_fill_the_variable_and_cut_the_greeting(ring, api, keys):
    call = await ring(SHOP)
    ended = await call.line.press(keys)
    await call.line.press("#")
    assert await call.line.starts("One moment") - ended < 0.1
    await call.line.hears("your phone?")
    assert [request.query for request in api.received] == [[("order", "482915")]]
    assert call.transcript[0] == "Hello,"


async def test_the_hash_key_ends_a_number_that_was_spoken(ring, api):
    _, line = await asked_for_the_order(ring, SHOP.replace(" length: 6,", ""))
    await line.say("4829")
    ended = await line.press("#")
    assert await line.starts("One moment") - ended < 0.1
    await line.hears("packed")
    assert api.received[0].query == [("order", "4829")]


async def test_the_history_holds_only_what_was_heard(ring):
    call = await ring(SHOP)
    await asyncio.sleep(1.2)
    began = call.line.now()
    await call.line.say("482915", 2)
    await call.line.hears("packed")
    assert call.line.heard[0][2] - began < 0.35
    assert call.transcript[:2] == ["Hello, this is the shop", "482915"]


@pytest.mark.parametrize("sound", ["(cough)", "Uh-huh.", "Алло?", "(mumbles) the radio"])
async def test_a_cough_or_a_nod_loses_nothing(ring, sound):
    call = await ring(SHOP)
    await asyncio.sleep(1)
    await call.line.say(sound, 0.6)
    await call.line.hears("order number?")
    assert call.line.whole == ["Hello, this is the shop on the corner of the street.", "What is your order number?"]
    assert len(call.transcript) == 1 and not call.of("interrupted")


async def test_a_result_that_comes_during_a_noise_is_spoken_when_it_ends(ring, api):
    gate = held(api, "/status", {"s": "packed"})
    _, line = await asked_for_the_order(ring)
    await line.say("482915")
    await line.hears("One moment")
    asyncio.get_running_loop().call_later(1, gate.set)
    ended = await line.say("(cough)", 3)
    assert 0 < await line.starts("Your order is packed.") - ended < 1
    assert len(api.received) == 1


async def test_the_phrase_is_heard_before_a_slow_response(ring, api):
    gate = held(api, "/status", {"s": "packed"})
    call, line = await asked_for_the_order(ring)
    await line.say("482915")
    await line.hears("One moment")
    assert api.received and not call.of("response")
    gate.set()
    await line.hears("packed")


async def test_a_timeout_shorter_than_the_phrase_ends_once_after_the_whole_apology(ring, api):
    api.answers["/status"] = never()
    call, line = await asked_for_the_order(ring, SHOP.replace("save: {status", "timeout: 0.5, save: {status"))
    await line.say("482915")
    await line.starts("Sorry")
    await line.say("Wait, no!")
    assert (await call.ends()).reason == "timeout"
    assert line.whole[2:] == [
        "One moment, I am looking it up.",
        "Sorry, our system is not responding.",
        "Please contact us again later.",
        "Goodbye!",
    ]
    assert 0 < line.hung_up_at - line.heard[-1][2] < 0.6


async def test_a_completion_of_spaces_and_a_tool_call_waits_for_no_speech(ring, model, api):
    model.script = [["  ", Call("BOOK")], "Booked."]
    call = await ring(FREE)
    await call.line.hears("Hello")
    ended = await call.line.say("Book it please.")
    assert await call.line.starts("Booking.") - ended < 0.8
    await call.line.hears("Booked.")
    assert call.line.texts == ["Hello.", "Booking.", "Booked."]


async def test_an_interruption_during_a_write_books_once(ring, model, api):
    gate, model.script = held(api, "/book"), [Call("BOOK"), Call("BOOK"), "Booked."]
    call = await ring(FREE)
    await call.line.hears("Hello")
    await call.line.say("Book it please.")
    await call.line.starts("Booking.")
    await call.line.say("Did you book it?")
    await asyncio.sleep(2)
    gate.set()
    await call.line.hears("Booked.")
    assert len(api.received) == 1 and [event.reused for event in call.of("response")] == [False, True]


async def test_a_yes_in_the_middle_of_the_read_back_confirms_nothing(ring, api):
    _, line = await asked_to_confirm(ring)
    await line.say("Yes.", 0.4)
    await line.hears("Is that right?")
    await asyncio.sleep(3)
    assert not api.to("/book")


async def test_a_yes_on_the_last_word_of_the_question_confirms(ring, api):
    _, line = await asked_to_confirm(ring)
    await line.starts("Is that right?")
    await asyncio.sleep(0.5)
    await line.say("Yes.", 0.4)
    await line.hears("is booked")
    assert line.texts.count("Is that right?") == 1


@pytest.mark.parametrize("again", ["482915", "(mumbles) 482915"])
async def test_doubtful_words_are_asked_for_again_but_only_once(ring, api, again):
    call, line = await asked_for_the_order(ring)
    await line.say("(mumbles) 482950")
    await line.hears("Please say that again.")
    await line.say(again)
    await line.hears("your phone?")
    assert [request.query for request in api.received] == [[("order", "482915")]]
    assert "482950" not in call.transcript


async def test_a_doubtful_yes_sends_nothing_and_the_question_stands(ring, api):
    _, line = await asked_to_confirm(ring)
    await line.starts("Is that right?")
    await asyncio.sleep(0.3)
    await line.say("(mumbles) Yes.", 0.3)
    await line.hears("Please say that again.")
    assert not api.to("/book")
    await line.say("Yes.", 0.3)
    await line.hears("is booked")
    assert line.texts.count("Is that right?") == 1


async def test_a_yes_with_a_but_after_a_breath_sends_nothing(ring, api):
    call, line = await asked_to_confirm(ring)
    await line.hears("Is that right?")
    await line.say("Yes,", 0.3)
    await asyncio.sleep(0.3)
    await line.say("but the phone is wrong.")
    await asyncio.sleep(5)
    assert call.of("caller")[-1].text == "Yes, but the phone is wrong." and not api.to("/book")


async def test_an_afterthought_stops_the_model_before_it_writes(ring, model, api):
    model.script = [never(), "For two, then."]
    call = await ring(FREE)
    await call.line.hears("Hello")
    await call.line.say("Book a table.")
    await asyncio.sleep(1.2)
    await call.line.say("For two.")
    await call.line.hears("For two, then.")
    assert call.transcript == ["Hello.", "Book a table.", "For two.", "For two, then."]


async def test_a_cough_while_the_model_thinks_does_not_lose_the_question(ring, model):
    model.script = [never(), "At nine."]
    call = await ring(FREE)
    await call.line.hears("Hello")
    await call.line.say("When do you open?")
    await asyncio.sleep(1.2)
    await call.line.say("(cough)", 0.3)
    await call.line.hears("At nine.")


async def test_a_silent_caller_is_prompted_and_then_left(ring):
    call, line = await asked_for_the_order(ring, silence=5)
    assert (await call.ends()).reason == "silence"
    prompt = ["I can't hear you.", "What is your order number?"]
    assert line.whole[2:] == [*prompt, *prompt, "I can't hear you.", "Goodbye!"]
    assert 5 < line.heard[2][1] - line.heard[1][2] < 5.3


async def test_a_confirmation_still_stands_after_a_prompt(ring, api):
    _, line = await asked_to_confirm(ring)
    await line.hears("can't hear")
    await asyncio.sleep(1.5)
    await line.say("Yes.", 0.3)
    await line.hears("is booked")


async def test_a_call_has_a_maximum_length_even_if_the_caller_never_stops(ring):
    call, line = await asked_for_the_order(ring, call=40)
    talking = asyncio.create_task(line.say("and so on", 60))
    assert (await call.ends()).reason == "limit"
    assert line.whole[-1] == "Goodbye!" and not talking.done() and len(call.of("caller")) == 1
    talking.cancel()


async def test_a_caller_who_hangs_up_during_a_write_leaves_results(ring, api):
    gate = held(api, "/book")
    call, line = await asked_to_confirm(ring)
    await line.hears("Is that right?")
    await line.say("Yes.", 0.3)
    await line.starts("Booking.")
    line.leave()
    asyncio.get_running_loop().call_later(2, gate.set)
    end = await call.ends()
    assert (end.reason, end.results) == ("hangup", {"summary": "482915"})
    assert call.of("response")[-1].name == "BOOK" and call.of("response")[-1].ok


async def test_a_failed_transfer_is_admitted(ring):
    call, line = await asked_to_confirm(ring)
    line.can_transfer = False
    await line.hears("Is that right?")
    await line.say("Yes.", 0.3)
    await call.ends()
    assert "Sorry, I couldn't put you through." in line.whole and call.of("notice")[0].error


async def test_a_recogniser_that_is_down_gets_apologies_and_an_end(ring, speech):
    call, line = await asked_for_the_order(ring)
    speech.deaf = True
    for _ in range(3):
        await line.say("482915")
        await asyncio.sleep(6)
    assert (await call.ends()).reason == "failed"
    assert line.whole.count("Please say that again.") == 2 and line.whole[-1] == "Goodbye!"


async def test_a_synthesiser_that_is_down_still_has_its_apology(ring, speech):
    call, line = await asked_for_the_order(ring)
    speech.mute = True
    await line.say("482915")
    assert (await call.ends()).reason == "failed"
    assert "Sorry, I'm having technical trouble." in line.whole
    assert "packed" not in " ".join(call.transcript)


async def test_the_wait_is_split_into_its_parts(ring, api, speech):
    gate = held(api, "/status", {"s": "packed"})
    call, line = await asked_for_the_order(ring, SHOP.replace('phrase: "One moment, I am looking it up.", ', ""))
    speech.recognising, speech.synthesising = 0.5, 0.3
    ended = await line.say("482915")
    await api.has_received(1)
    await asyncio.sleep(2)
    gate.set()
    waited = await line.starts("packed") - ended
    (wait,) = call.of("wait")
    assert (wait.hearing, wait.model, wait.request, wait.speech) == pytest.approx((0.66, 0, 2, 0.3), abs=0.03)
    assert wait.total == pytest.approx(waited, abs=0.06)


async def test_a_cancelled_call_hangs_up_and_keeps_its_results(ring):
    call, line = await asked_for_the_order(ring)
    call.task.cancel()
    await asyncio.wait([call.task])
    assert line.hung_up_at and call.of("end")[0].reason == "stopped"
