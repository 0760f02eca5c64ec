"""Scenarios: scripted conversations with stand-in APIs, which show that an agent still works.

text = scenario_from_conversation(agent, variables, turns)
report = await run_scenarios(text, agent, settings=settings, model=model)
report.passed, report.describe(), junit_xml([report])
"""

from minutka.scenarios.definition import Suite
from minutka.scenarios.loading import parse_scenarios
from minutka.scenarios.playing import Hear
from minutka.scenarios.recording import scenario_from_conversation
from minutka.scenarios.report import Difference, Report, Result, Run, junit_xml
from minutka.scenarios.running import run_scenarios

__all__ = [
    "Difference",
    "Hear",
    "Report",
    "Result",
    "Run",
    "Suite",
    "junit_xml",
    "parse_scenarios",
    "run_scenarios",
    "scenario_from_conversation",
]
