"""Warnings: what is allowed in an agent file, but probably not what its author meant."""

import re

from minutka.agent.agent import Agent
from minutka.agent.checks import templates
from minutka.agent.mistakes import Flaw, Report
from minutka.agent.names import named_in, repaired
from minutka.agent.plan.moves import Send
from minutka.agent.request_template import RequestTemplate
from minutka.agent.template import strings_in

_TYPE_HINTS = {
    "phone": r"телефон|\bphone",
    "email": r"e-?mail|электронн\w+ почт",
    "digits": r"значн\w{1,4} (номер|код)|\bцифр|\bdigits?\b",
    "date": r"\bдат[аыу]\b|\bdate\b",
    "time": r"^врем[яе]|^(the )?time\b",
    "integer": r"количество|^сколько|^(the )?number of|^how many|^оценка|^(the )?rating",
    "number": r"^показани\w+ .*сч[её]тчик|meter reading|^сумма\b|^(the )?amount\b",
}
_READING = re.compile(
    r"status|search|find|lookup|check|\bget|list|query|suggest|статус|поиск|найти|найд|провер|получ|узна"
)
_WRITING = re.compile(
    r"creat|\badd|\bbook|cancel|updat|delet|\bset|send|save|confirm|reserv|chang|submit|\bpay|checkout|check.?in"
    r"|созда|добав|запис|отмен|обнов|измен|удал|брон|подтверж|оформ|оплат"
)
_ALMOST_PLACEHOLDER = re.compile(r"\{\{[^{}]{1,80}\}\}|\{[^{}\"':]{0,80}\s[^{}\"':]{0,80}\}")


def advise(agent: Agent, report: Report) -> None:
    named = set(agent.named_requests)
    planned = {move.request for move in agent.plan.moves if isinstance(move, Send)} if agent.plan else named
    for name, request in agent.requests.items():
        place = ("requests", name)
        if not request.spec.run and name not in named:
            report.warn(place, Flaw("never_named", name=name))
        elif not request.spec.run and name not in planned and agent.definition.mode != "model":
            report.warn(place, Flaw("not_in_steps", name=name))
        for variable in named_in(request.spec.prompt, agent.variables):
            if not (variable in agent.sends[name] or variable in request.save or agent.can_be_told(variable)):
                report.warn((*place, "prompt"), Flaw("idle_mention", name=variable))
        if _seems_to_read(request):
            report.warn((*place, "method"), Flaw("seems_to_read"))
    for doubt in agent.plan.doubts if agent.plan and agent.definition.mode != "model" else ():
        report.warn(("instruction",), Flaw(doubt.warning, number=doubt.step, text=doubt.text))
    _suggest_types(agent, report)
    _find_almost_placeholders(agent, report)


def _seems_to_read(request: RequestTemplate) -> bool:
    spec = request.spec
    if spec.method != "POST" or spec.read_only is not None or spec.run == "on_end":
        return False
    about = f"{request.name} {request.address.path}".lower().replace("_", " ")
    return bool(_READING.search(about)) and not _WRITING.search(about)


def _suggest_types(agent: Agent, report: Report) -> None:
    for name, variable in agent.variables.items():
        if variable.type is None and agent.can_be_told(name):
            opening = variable.description.lower().partition(".")[0]
            if kind := next((kind for kind, hint in _TYPE_HINTS.items() if re.search(hint, opening)), None):
                report.warn(("variables", name, "description"), Flaw("suggest_type", type=kind))


def _find_almost_placeholders(agent: Agent, report: Report) -> None:
    for place, content in templates(agent):
        for found in (found for text in strings_in(content) for found in _ALMOST_PLACEHOLDER.findall(text)):
            if (name := repaired(found.strip("{}"))) in agent.variables:
                report.warn(place, Flaw("almost_placeholder", text=found), f"{{{name}}}")
