"""Runs a file's scenarios against an agent."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, aclosing
from copy import copy
from datetime import datetime
from functools import cache, partial

from minutka.agent.agent import Agent
from minutka.dialog.runtime import Runtime
from minutka.errors import UsageError
from minutka.models import OpenedModel, open_model
from minutka.scenarios.loading import parse_scenarios
from minutka.scenarios.playing import Hear, Play
from minutka.scenarios.report import Difference, Report, Result, Run
from minutka.scenarios.stand_in import StandIn
from minutka.settings import Settings


async def run_scenarios(
    text: str | bytes,
    agent: Agent,
    *,
    settings: Settings | None = None,
    model: OpenedModel | None = None,
    runs: int | None = None,
    live: bool = False,
    hear: Hear | None = None,
    source: str = "scenarios",
    on_result: Callable[[Result], None] | None = None,
) -> Report:
    """Raises AgentError for mistakes in the text. A `model` that is passed in is left open.

    Only `live` lets a request reach its real API, and only one that the scenario gives no answer for.
    """
    suite = await asyncio.to_thread(parse_scenarios, text, agent, source)
    settings, report, agent_at = settings or Settings.from_environment(), Report(source, []), cache(partial(_at, agent))
    async with AsyncExitStack() as stack:
        model = model or await stack.enter_async_context(aclosing(open_model(settings)))
        for scenario in suite.scenarios:
            stopped, played = agent_at(scenario.now or suite.now), []
            for _ in range(runs or suite.runs):
                async with aclosing(StandIn(settings, agent, suite.api | scenario.api, live)) as api:
                    # The runtime is not entered, because leaving it would close the model.
                    runtime = Runtime(settings, model, api)
                    try:
                        call = runtime.conversation(stopped, scenario.variables, voice=bool(hear))
                        played.append(await Play(call, api, model, hear).run(scenario))
                    except UsageError as error:
                        played.append(Run([Difference(scenario.name, str(error))]))
            report.results.append(Result(scenario.name, played, suite.pass_rate, agent.language))
            if on_result:
                on_result(report.results[-1])
    return report


def _at(agent: Agent, now: str | None) -> Agent:
    """The agent with its clock stopped. A time with no offset is in the agent's own zone."""
    if not now:
        return agent
    moment, stopped = datetime.fromisoformat(now), copy(agent)
    if moment.tzinfo is None and agent.definition.timezone:
        moment = moment.replace(tzinfo=agent.now().tzinfo)
    stopped.clock = lambda: moment
    return stopped
