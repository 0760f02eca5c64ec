"""Adds the console to the server's application."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from fastapi import FastAPI, Request, Response

from minutka.console import pages
from minutka.console.example_host import ExampleHost
from minutka.console.objections import Objection
from minutka.console.routes import agents, conversations, drafts, imports, scenarios, settings, trials
from minutka.console.workspace import Workspace, language_of
from minutka.examples import DEFAULT_PORT
from minutka.server.refusals import Refusal, error_response


@asynccontextmanager
async def console_on(app: FastAPI, example_port: int = DEFAULT_PORT, is_demo: bool = False) -> AsyncIterator[Workspace]:
    service = app.state.service
    app.state.workspace = workspace = Workspace(service, ExampleHost(service.options, example_port), is_demo)
    for routes in (agents, drafts, trials, imports, scenarios, conversations, settings):
        app.include_router(routes.router, prefix="/console/api", include_in_schema=False)
    app.router.routes += imports.UPLOADS
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/console/static", pages.Assets())
    app.add_exception_handler(Objection, _answer_objection)
    async with AsyncExitStack() as stack:
        for part in (workspace.examples, workspace.worker):
            stack.push_async_callback(part.aclose)
        await workspace.examples.resume()
        yield workspace


async def _answer_objection(request: Request, objection: Exception) -> Response:
    assert isinstance(objection, Objection)
    message = objection.russian if language_of(request) == "ru" else objection.english
    return error_response(Refusal(objection.status, message))
