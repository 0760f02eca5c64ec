from contextlib import AsyncExitStack
from dataclasses import replace

import pytest
from support.server import KEY, running_server

from minutka.server.settings import ServerSettings

SHOP = """
name: shop
mode: steps
greeting: Назовите номер заказа.
instruction: |
  1. Получить заказ.
  2. Вызвать STATUS.
  3. Сказать: «Заказ {status}».
  4. Получить телефон.
  5. Вызвать BOOK.
  6. Сказать: «Готово» и завершить разговор.
variables:
  заказ: {description: Номер заказа, type: digits, length: 6, ask: Назовите номер заказа.}
  телефон: {description: Телефон, type: phone, ask: Назовите телефон.}
  note:
requests:
  STATUS: {url: API/status, timeout: 60, params: {order: "{заказ}"}, save: {status: status, cart: cart}}
  BOOK: {url: API/book, timeout: 60, method: POST, confirm: false, body: {cart: "{cart}", call: "{call.id}"}}
  LOG: {url: API/log, timeout: 60, method: POST, run: on_end, body: {why: "{call.end_reason}", call: "{call.id}"}}
results:
  итог: "{заказ}: {status}"
"""


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "postgres" else None


@pytest.fixture
def shop(api):
    api.answers["/status"] = lambda _: {"status": "собран", "cart": 7615917337495251230 + len(api.to("/status"))}
    return SHOP.replace("API/", f"{api.url}/")


@pytest.fixture
def server_settings(settings, database_url):
    library = replace(settings, secrets={}, allow_hosts=("127.0.0.1",))
    return ServerSettings(library, database_url, KEY, encryption_key=database_url and "k" * 32)


@pytest.fixture
async def start(server_settings, shop):
    """Starts the server with the shop published."""
    async with AsyncExitStack() as stack:

        async def started(**changes):
            await stack.aclose()
            client = await stack.enter_async_context(running_server(replace(server_settings, **changes)))
            await client.publish(shop)
            return client

        yield started


@pytest.fixture
async def client(start):
    return await start()
