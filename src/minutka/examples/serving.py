"""Serves the example APIs on loopback."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from minutka.examples.clinic_api import Clinic
from minutka.examples.shop_api import Shop


@asynccontextmanager
async def example_apis(port: int = 0) -> AsyncIterator[int]:
    """Yields the port; 0 takes any that is free."""
    app = web.Application()
    app.add_routes([*Shop().routes(), *Clinic().routes()])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
