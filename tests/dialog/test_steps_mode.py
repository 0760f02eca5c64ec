import asyncio
from datetime import timedelta

import pytest
from support.api import Answer
from support.clock import still_clock  # noqa: F401
from support.talking import interrupt_at, tell, whole

ORDER = """
name: order
mode: steps
greeting: Здравствуйте! Назовите номер заказа.
instruction: |
  Мы работаем с 9 до 21.
  1. Получить заказ.
  2. Получить телефон.
  3. Вызвать STATUS.
  4. Вызвать DATE.
  5. Сказать: «Заказ {status}».
variables:
  заказ: {description: Номер заказа, type: digits, length: 6, ask: Назовите номер заказа.}
  телефон: {description: Телефон, type: phone, ask: Назовите телефон.}
  status: {default: неизвестен, spoken: {packed: собран}}
requests:
  STATUS: {url: API/status, params: {order: "{заказ}"}, save: {status: s}, failed_phrase: {empty: Нет такого.}}
  DATE: {url: API/date, params: {phone: "{телефон}"}}
"""
CLINIC = """
name: clinic
mode: steps
instruction: |
  1. Get intent.
  2. If intent is cancel, say "Please call the desk." and end the call.
  3. Get day.
  4. Use SLOTS.
  5. Get slot.
  6. Use BOOK.
  7. Say "Booked for {slot}."
variables:
  intent: {description: What they want, choices: [book, cancel], ask: Book or cancel?}
  day: {description: Day, type: date, ask: Which day?}
  slot: {description: Time, type: choice, choices: "{slots}", label: start}
requests:
  SLOTS: {url: API/slots, params: {day: "{day}"}, save: {slots: $}}
  BOOK: {url: API/book, method: POST, body: {id: "{slot.id}"}}
results: {slot: "{slot.id}"}
"""
PHONE = "8 916 123 45 67"


def slots(request):
    day = dict(request.query)["day"]
    return [{"id": f"{day} {start}", "start": start} for start in ("09:00", "10:30", "12:00", "15:00")]


@pytest.fixture
def start(runtime, load, api):
    api.answers = {"/status": {"s": "packed"}, "/slots": slots}

    async def started(source, old="", new="", **options):
        call = runtime.conversation(load(source.replace(old, new) if old else source), **options)
        await whole(call.start())
        return call

    return started


def booked(api):
    return [request.json["id"] for request in api.to("/book")]


def day_after(call, days):
    return (call.agent.now().date() + timedelta(days)).isoformat()


@pytest.mark.parametrize(
    "lines",
    [
        [
            "четыре восемь два девять один пять",
            "восемь девятьсот шестнадцать сто двадцать три сорок пять шестьдесят семь",
        ],
        [f"телефон {PHONE}, заказ 482915"],
        ["482", "915", "8 916", "123 45", "67"],
        ["482916", "ой, нет, заказ 482915", PHONE],
        [PHONE, "482915"],
    ],
)
async def test_typed_values_need_no_model(start, api, model, lines):
    assert (await tell(await start(ORDER), *lines)).text == "Заказ собран"
    assert sorted(request.target for request in api.received) == ["/date?phone=79161234567", "/status?order=482915"]
    assert not model.received


async def test_independent_reads_are_in_flight_together(start, api):
    gate = asyncio.Event()
    api.answers["/status"] = Answer({"s": "packed"}, gate=gate)
    turn = asyncio.create_task(tell(await start(ORDER), "482915", PHONE))
    await api.has_received(2)
    gate.set()
    assert (await turn).text == "Заказ собран"


async def test_a_correction_runs_only_the_reads_that_it_touches(start, api):
    api.answers["/status"] = ({"s": "packed"}, {"s": "в пути"})
    assert (await tell(await start(ORDER), "482915", PHONE, "ой, заказ 730264")).text == "Заказ в пути"
    assert (len(api.to("/status")), len(api.to("/date"))) == (2, 1)


async def test_a_miss_asks_again_up_to_three_times(start, api):
    api.answers["/status"] = {}
    call = await start(ORDER)
    await tell(call, "482915")
    for line in (PHONE, "482915", "482917"):
        assert (await tell(call, line)).text == "Нет такого. Назовите номер заказа."
    assert (await tell(call, "482918")).end == "failed"
    assert len(api.to("/status")) == 4


async def test_a_failure_stops_the_plan_at_its_line(start, api):
    api.answers["/status"] = (Answer(status=500), {"s": "packed"})
    call = await start(ORDER)
    assert (await tell(call, "482915", PHONE)).text == "К сожалению, выполнить запрос не удалось. Попробовать ещё раз?"
    assert (await tell(call, "да")).text == "Заказ собран"


@pytest.mark.parametrize(("rule", "end"), [("continue", None), ("hang_up", "failed")])
async def test_other_failure_rules_never_speak_the_default(start, api, rule, end):
    api.answers["/status"] = Answer(status=500)
    turn = await tell(
        await start(ORDER, "save: {status: s}", f"save: {{status: s}}, on_failure: {rule}"), "482915", PHONE
    )
    assert turn.end == end
    assert "не удалось" in turn.text and "неизвестен" not in turn.text


async def test_a_side_question_is_answered_and_the_question_comes_back(start, model):
    model.jobs["one of the facts"] = {"answer": "1"}
    assert (
        await tell(await start(ORDER), "А до скольки вы работаете?")
    ).text == "Мы работаем с 9 до 21. Назовите номер заказа."


async def test_the_greeting_can_be_repeated_and_outlasts_a_pause(start):
    call = await start(ORDER)
    assert (await tell(call, "простите, что?")).text == "Здравствуйте! Назовите номер заказа."
    assert (await tell(call, "секундочку", "482")).text.startswith("Пока записано 482")


async def test_an_early_goodbye(start, api):
    turn = await tell(await start(ORDER), "ладно, до свидания")
    assert (turn.end, api.received) == ("goodbye", [])


async def test_starting_again_after_the_last_step(start, api):
    call = await start(ORDER)
    assert (await tell(call, "482915", PHONE, "а можно ещё один заказ проверить")).text == "Назовите номер заказа."
    assert (await tell(call, "730264", PHONE)).text == "Заказ собран"
    assert (await tell(call, "нет, спасибо")).end == "goodbye"


async def test_a_caller_who_is_never_understood_is_let_go(start):
    assert (await tell(await start(ORDER), *["ммм"] * 6)).end == "failed"


async def test_noise_brings_back_the_answer_that_was_cut_off(start, api):
    call = await start(ORDER)
    await tell(call, "482915", PHONE)
    call.heard(3)
    assert call.transcript[-1].text == "Зак"
    assert (await tell(call, "")).text == "Заказ собран"
    assert len(api.received) == 2


async def test_a_host_value_is_not_asked_for(start):
    call = await start(ORDER, variables={"телефон": PHONE})
    assert (await tell(call, "482915")).text == "Заказ собран"


async def test_a_branch_on_a_variable(start, model):
    turn = await tell(await start(CLINIC), "I need to cancel")
    assert (turn.text, turn.end) == ("Please call the desk.", "completed")
    assert not [event for event in turn.of("model") if event.purpose == "judge a condition"]


async def test_a_pick_is_offered_by_pages_and_confirmed(start, api):
    call = await start(CLINIC)
    assert "09:00, 10:30 or 12:00" in (await tell(call, "book", "tomorrow")).text
    assert "are: 15:00." in (await tell(call, "any others?")).text
    assert (await tell(call, "the first one")).text == "Let me check: time — 15:00. Is that right?"
    assert not booked(api)
    assert (await tell(call, "yes")).text == "Booked for 15:00."
    assert booked(api) == [f"{day_after(call, 1)} 15:00"]


async def test_a_new_day_never_keeps_the_old_days_slot(start, api):
    call = await start(CLINIC)
    turn = await tell(call, "book", "tomorrow", "ten thirty", "actually, the day after tomorrow")
    assert "options" in turn.text and "slot" not in call.variables
    await tell(call, "second", "yes")
    assert booked(api) == [f"{day_after(call, 2)} 10:30"]


@pytest.mark.parametrize(
    ("lines", "start_time"),
    [
        (["book", "tomorrow at 3 pm"], "15:00"),
        (["book me for 10:30", "tomorrow"], "10:30"),
        (["book", "today", "first", "actually, tomorrow at noon"], "12:00"),
        (["book", "tomorrow at 4 pm"], None),
        (["book", "tomorrow, but not at 3 pm"], None),
        (["book", "today at 3 pm", "actually, tomorrow"], "15:00"),
    ],
)
async def test_a_pick_can_be_named_before_its_list_is_fetched(start, api, lines, start_time):
    call = await start(CLINIC)
    assert ("options" in (await tell(call, *lines)).text) == (start_time is None)
    await tell(call, "yes")
    assert booked(api) == ([f"{day_after(call, 1)} {start_time}"] if start_time else [])


async def test_no_sends_nothing_and_asks_what_to_change(start, api):
    call = await start(CLINIC)
    assert (await tell(call, "book", "tomorrow", "first", "no")).text == "What would you like to change?"
    assert (await tell(call, "the day")).text == "Which day?"
    assert not booked(api)


@pytest.mark.parametrize("answer", ["maybe", "yes, but how much is it?", "I don't know"])
async def test_only_a_plain_yes_confirms(start, api, answer):
    assert "Is that right?" in (await tell(await start(CLINIC), "book", "tomorrow", "first", answer)).text
    assert not booked(api)


async def test_a_yes_to_a_question_that_was_not_heard_does_not_count(start, api):
    call = await start(CLINIC)
    await tell(call, "book", "tomorrow", "first")
    call.heard(5)
    assert "Is that right?" in (await tell(call, "yes")).text
    assert not booked(api)


@pytest.mark.parametrize(("answer", "starts"), [("no", ["09:00"]), ("yes", ["09:00", "12:00"])])
async def test_a_correction_after_a_write_asks_before_sending_another(start, api, answer, starts):
    call = await start(CLINIC, "method: POST", "method: POST, confirm: false")
    assert "already sent" in (await tell(call, "book", "tomorrow", "first", "oh wait, make it 12:00")).text
    await tell(call, answer)
    await whole(call.finish())
    assert [slot[-5:] for slot in booked(api)] == starts
    assert call.results["slot"] == booked(api)[-1]


async def test_an_interrupted_write_is_reported_and_not_repeated(start, api):
    call = await start(CLINIC)
    await tell(call, "book", "tomorrow", "first")
    await interrupt_at("request", call.reply("yes"))
    assert (await tell(call, "hello?")).text == "Booked for 09:00."
    assert len(booked(api)) == 1


async def test_a_slot_that_was_just_taken_brings_a_fresh_list(start, api):
    api.answers["/book"] = (Answer(status=409), {})
    call = await start(CLINIC)
    assert "options" in (await tell(call, "book", "tomorrow", "first", "yes")).text
    assert (await tell(call, "second", "yes")).text == "Booked for 10:30."
    assert len(api.to("/slots")) == 2


async def test_a_day_with_no_slots_asks_for_another(start, api):
    api.answers["/slots"] = []
    assert (await tell(await start(CLINIC), "book", "tomorrow")).text == "Unfortunately, nothing was found. Which day?"


async def test_any_turn_can_go_on_from_a_snapshot(start, runtime, api):
    call = await start(CLINIC)
    for line in ("book", "tomorrow", "more", "first", "yes"):
        call = runtime.resume(call.agent, call.snapshot())
        turn = await tell(call, line)
    assert turn.text == "Booked for 15:00."


def steps(instruction, variables="{}", requests="{}"):
    lines = "\n".join(f"  {number}. {line}" for number, line in enumerate(instruction, 1))
    return f"name: t\nmode: steps\ninstruction: |\n{lines}\nvariables: {variables}\nrequests: {requests}"


async def test_going_back_asks_afresh(start, api):
    source = steps(
        ["Get n.", "Use R.", 'Ask "Another?"', "If yes, go to step 1.", "End the call."],
        "{n: {description: Count, type: integer, ask: How many?}}",
        "{R: {url: 'API/r?n={n}'}}",
    )
    call = await start(source)
    assert (await tell(call, "two", "yes")).text == "How many?"
    assert (await tell(call, "three", "no")).end == "completed"
    assert [request.target for request in api.received] == ["/r?n=2", "/r?n=3"]


async def test_a_plan_that_circles_with_no_question_stops(start):
    assert (await start(steps(['Say "Hi."', "Go to step 1."]))).end_reason == "failed"


async def test_an_ambiguous_time_gets_a_question(start):
    call = await start(steps(["Get at.", 'Say "At {at}."'], "{at: {description: Time, type: time}}"))
    assert (await tell(call, "at seven")).text == "Do you mean 7:00 AM or 7:00 PM?"
    assert (await tell(call, "in the evening")).text == "At 7:00 PM."


@pytest.mark.parametrize(("verdict", "said"), [("yes", "Sorry. Bye."), ("unknown", "Bye.")])
async def test_the_model_judges_other_conditions_and_undecided_is_false(start, model, verdict, said):
    model.jobs["a condition holds"] = {"answer": verdict}
    call = await start(steps(['If the parcel is late, say "Sorry."', 'Say "Bye."']))
    assert call.transcript[-1].text == said


@pytest.mark.parametrize(("worded", "said"), [("You owe {sum}.", "You owe 5."), ("You owe a lot.", "The debt: 5.")])
async def test_a_line_is_worded_once_and_must_keep_its_placeholders(runtime, load, model, worded, said):
    model.jobs["Turn a line"] = worded
    agent = load(steps(["Tell the debt: {sum}."], "{sum: {default: 5}}"))
    for _ in range(2):
        assert (await whole(runtime.conversation(agent).start())).text == said
    assert len(model.received) == 1


async def test_a_requests_prompt_saves_into_a_described_variable(start, model, api):
    api.answers["/r"], model.jobs["API's response"] = {"job": {"state": "ready"}}, {"stage": "ready"}
    source = steps(
        ["Use R.", 'Say "It is {stage}."'], "{stage: {description: State}}", "{R: {url: API/r, prompt: Keep stage}}"
    )
    assert (await start(source)).transcript[-1].text == "It is ready."


async def test_an_optional_value_can_be_declined(start):
    source = steps(["Get note.", 'Say "Done."'], "{note: {description: A note, default: '', ask: Any note?}}")
    assert (await tell(await start(source), "no")).text == "Done."


async def test_a_number_that_fits_only_by_a_guess_is_read_back(start):
    call = await start(ORDER, "length: 6", "length: 4")
    assert (await tell(call, "сто двадцать три")).text == "Уточните, пожалуйста: 1203?"
    assert "заказ" not in call.variables
    assert (await tell(call, "да")).text == "Назовите телефон."


async def test_a_line_can_tell_when_a_dictated_number_is_whole(start):
    call = await start(ORDER)
    assert [call.expects(words) for words in ("ну", "482", "482 915")] == ["unknown", "incomplete", "complete"]
    await tell(call, "482915")
    assert [call.expects(words) for words in ("8 916 123", PHONE)] == ["incomplete", "complete"]


async def test_a_caller_whom_no_option_suits_is_asked_for_another_day(start):
    turn = await tell(await start(CLINIC), "book", "tomorrow", *["none of them"] * 4)
    assert turn.text == "There are no others. Which day?"


@pytest.mark.parametrize(
    ("words", "answers"), [("Сколько стоит упаковка?", True), ("Сколько весит моя упаковка?", False)]
)
async def test_a_fact_about_the_very_thing_asked_is_told_though_the_model_passes_it_over(start, words, answers):
    call = await start(ORDER, "Мы работаем с 9 до 21.", "Упаковка бесплатна по карте.")
    assert ("Упаковка бесплатна" in (await tell(call, words)).text) == answers
