"""A made-up clinic with the same five slots every day, kept in memory."""

from datetime import date

from aiohttp import web

_TIMES = ("09:00", "10:30", "12:00", "15:00", "17:30")


class Clinic:
    def __init__(self) -> None:
        self._phone_by_slot: dict[str, str] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/clinic/slots", self._slots),
            web.get("/clinic/bookings", self._bookings),
            web.post("/clinic/bookings", self._book),
            web.delete("/clinic/bookings/{slot}", self._cancel),
        ]

    async def _slots(self, request: web.Request) -> web.Response:
        day = request.query["date"]
        slots = [{"id": f"{day}T{start}", "start": start} for start in _TIMES if day > date.today().isoformat()]
        return web.json_response({"slots": [slot for slot in slots if slot["id"] not in self._phone_by_slot]})

    async def _bookings(self, request: web.Request) -> web.Response:
        slots = sorted(slot for slot, phone in self._phone_by_slot.items() if phone == request.query["phone"])
        return web.json_response({"bookings": [{"id": slot, "start": slot} for slot in slots]})

    async def _book(self, request: web.Request) -> web.Response:
        booking = await request.json()
        if booking["slot"] in self._phone_by_slot:
            return web.json_response({"error": "taken"}, status=409)
        self._phone_by_slot[booking["slot"]] = booking["phone"]
        return web.json_response({"id": booking["slot"]}, status=201)

    async def _cancel(self, request: web.Request) -> web.Response:
        return web.Response(status=204 if self._phone_by_slot.pop(request.match_info["slot"], None) else 404)
