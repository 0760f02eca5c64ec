"""Each example against the API that it ships with."""

import re

import pytest
from support.scripted_model import Call
from support.talking import tell, whole

from minutka import examples, parse_agent
from minutka.examples.serving import example_apis


@pytest.fixture
async def example(runtime):
    async with example_apis() as port:

        async def started(name, mode="steps"):
            agent = parse_agent(f"mode: {mode}\n{examples.source(name, port)}")
            call = runtime.conversation(agent, examples.STARTING_VARIABLES.get(name))
            await whole(call.start())
            return call

        yield started


async def test_order_status_with_only_the_basic_keys(example, model):
    model.script = [
        [Call("STATUS_REQUEST", {"nomer_zakaza": "482915"}), Call("DELIVERY_REQUEST", {"telefon": "79161234567"})],
        "Ваш заказ {status}, доставка {deliveryDate}.",
    ]
    turn = await tell(await example("order-status-ru", "model"), "482915, телефон 8 916 123 45 67")
    assert re.match(r"Минутку, проверяю\. Ваш заказ в пути, доставка \d{1,2} [а-я]+", turn.text)


async def test_the_clinic_books_and_cancels(example):
    booking = await tell(
        await example("clinic"), "хочу записаться", "послезавтра", "в десять тридцать", "89161234567", "да"
    )
    assert "10:30. Ждём вас!" in booking.text
    assert "10:30" not in (await tell(await example("clinic"), "записаться на послезавтра")).text
    assert "отменена" in (await tell(await example("clinic"), "отменить", "89161234567", "да", "да")).text
    assert "10:30" in (await tell(await example("clinic"), "записаться на послезавтра")).text


@pytest.mark.parametrize(
    ("lines", "said"), [(["yes"], "Great, see you"), (["no", "in five days", "yes"], "now arrives")]
)
async def test_the_outbound_call(example, lines, said):
    turn = await tell(await example("confirm-delivery"), *lines)
    assert said in turn.text
    assert (turn.of("response")[-1].name, turn.of("response")[-1].status, turn.end) == ("LOG_CALL", 204, "completed")
