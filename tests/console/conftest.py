from contextlib import AsyncExitStack
from dataclasses import replace

import pytest
from support.console import chromium, running_console, watched_page
from support.server import KEY

from minutka.server.settings import ServerSettings

SHOP = """\
# The shop's agent.
name: shop
mode: steps
greeting: What is your order number?  # keep it short
instruction: |
  We ship every order in a day.
  1. Get the order.
  2. Look it up with STATUS.
  3. Say: "Your order is {status}." and end the call.
variables:
  order: {description: Order number, type: digits, length: 6, ask: "What is your order number?"}
  branch: {default: 007}
requests:
  STATUS:
    url: API/status
    # the shop's own id
    params: {order: "{order}", shop: 7615917337495251231}
    save: {status: status, cart: cart}
results:
  summary: "{order}: {status}"
"""


@pytest.fixture
def shop(api):
    api.answers["/status"] = {"status": "packed", "cart": 7615917337495251237}
    return SHOP.replace("API/", f"{api.url}/")


@pytest.fixture
def server_settings(settings):
    return ServerSettings(replace(settings, secrets={}, allow_hosts=("127.0.0.1",)), api_key=KEY)


@pytest.fixture
async def client(server_settings, shop):
    async with running_console(server_settings) as started:
        await started.publish(shop)
        yield started


@pytest.fixture
async def browser():
    async with chromium() as launched:
        yield launched


@pytest.fixture
async def new_page(browser, client):
    """Each page has a browser profile of its own, as another person's would."""
    async with AsyncExitStack() as stack:
        yield lambda **options: stack.enter_async_context(watched_page(browser, client, **options))


@pytest.fixture
async def page(new_page):
    return await new_page()
