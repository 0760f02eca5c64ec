"""The outcome of running scenarios, for a person and as JUnit XML."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from minutka.agent.definition import Language
from minutka.scenarios.messages import worded

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Difference:
    where: str
    text: str

    def __str__(self) -> str:
        return f"{self.where}: {self.text}"


@dataclass
class Run:
    differences: list[Difference] = field(default_factory=list)
    transcript: list[str] = field(default_factory=list)
    """What was said and sent, a line each."""
    seconds: float = 0

    @property
    def passed(self) -> bool:
        return not self.differences


@dataclass(frozen=True)
class Result:
    """One scenario, over all its runs."""

    name: str
    runs: list[Run]
    needed_rate: float
    language: Language

    @property
    def pass_rate(self) -> float:
        return sum(run.passed for run in self.runs) / len(self.runs)

    @property
    def passed(self) -> bool:
        return self.pass_rate >= self.needed_rate

    @property
    def summary(self) -> str:
        return worded(self.language, "rate", passes=sum(run.passed for run in self.runs), runs=len(self.runs))

    def details(self) -> list[str]:
        """Each difference once, and the conversation of the first run that failed."""
        counts = Counter(str(difference) for run in self.runs for difference in run.differences)
        lines = [text + (f" (×{count})" if len(self.runs) > 1 else "") for text, count in counts.items()]
        return lines + [f"| {line}" for line in next((run.transcript for run in self.runs if not run.passed), [])]

    def describe(self) -> str:
        head = f"{'PASS' if self.passed else 'FAIL'}  {self.name}"
        return "\n      ".join([f"{head} ({self.summary})" if len(self.runs) > 1 else head, *self.details()])


@dataclass(frozen=True)
class Report:
    source: str
    results: list[Result]

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    def describe(self) -> str:
        return "\n".join(result.describe() for result in self.results)


def junit_xml(reports: Iterable[Report]) -> str:
    root = Element("testsuites")
    for report in reports:
        failures = sum(not result.passed for result in report.results)
        suite = SubElement(
            root, "testsuite", name=report.source, tests=str(len(report.results)), failures=str(failures)
        )
        for result in report.results:
            seconds = f"{sum(run.seconds for run in result.runs):.3f}"
            case = SubElement(suite, "testcase", classname=report.source, name=result.name, time=seconds)
            if not result.passed:
                SubElement(case, "failure", message=result.details()[0]).text = "\n".join(result.details())
            SubElement(case, "system-out").text = result.summary
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + _NOT_IN_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"
