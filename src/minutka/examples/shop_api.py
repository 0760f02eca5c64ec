"""A made-up shop with a few orders, kept in memory."""

from dataclasses import dataclass
from datetime import date, timedelta

from aiohttp import web

_IN_RUSSIAN = {"in_transit": "в пути", "packed": "собран", "delayed": "задерживается"}


@dataclass
class Order:
    status: str
    delivery: date
    confirmed: bool = False


class Shop:
    def __init__(self) -> None:
        today = date.today()
        self._orders = {
            "482915": Order("in_transit", today + timedelta(days=2)),
            "730264": Order("packed", today + timedelta(days=4)),
            "100777": Order("delayed", today + timedelta(days=9)),
        }

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post("/shop/status", self._status),
            web.get("/shop/orders/{number}/delivery", self._delivery),
            web.put("/shop/orders/{number}/delivery", self._move_delivery),
            web.post("/shop/calls", self._log_call),
        ]

    async def _status(self, request: web.Request) -> web.Response:
        numbers = [number for number in map(str, (await request.json())["orders"]) if number in self._orders]
        statuses = [self._orders[number].status for number in numbers]
        found = [{"status": status, "status_ru": _IN_RUSSIAN[status], "warehouse": "North-7"} for status in statuses]
        return web.json_response({"data": found})

    async def _delivery(self, request: web.Request) -> web.Response:
        order = self._order(request)
        return web.json_response({"date": order.delivery.isoformat(), "confirmed": order.confirmed})

    async def _move_delivery(self, request: web.Request) -> web.Response:
        order, day = self._order(request), date.fromisoformat((await request.json())["date"])
        if day <= date.today():
            return web.json_response({"error": "too soon"}, status=422)
        order.delivery, order.confirmed = day, True
        return await self._delivery(request)

    async def _log_call(self, request: web.Request) -> web.Response:
        call = await request.json()
        if call["order"] in self._orders and call.get("suits"):
            self._orders[call["order"]].confirmed = True
        return web.Response(status=204)

    def _order(self, request: web.Request) -> Order:
        if order := self._orders.get(request.match_info["number"]):
            return order
        raise web.HTTPNotFound(text='{"error": "no such order"}', content_type="application/json")
