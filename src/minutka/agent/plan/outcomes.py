"""Ties conditions such as "if it fails" or "if nothing is found" to their request, and lines to a write's success."""

import re
from dataclasses import replace

from minutka.agent.agent import Agent
from minutka.agent.plan.moves import Ask, Branch, Condition, Doubt, GoTo, Leave, Move, Outcome, Say, Send
from minutka.agent.plan.vocabulary import pattern
from minutka.agent.plan.wording import is_courteous
from minutka.agent.template import refs

_FAILS = (
    r"fails|failed|failure|(?:there is |returns |returned )?(?:an )?error|(?:is |was )?unsuccessful"
    r"|(?:(?:вернул|верн[её]т|выдал|выдаст|произошла|возникла|заверши\w+(?: с)?) )?ошибк\w+|неудач\w+|сбо[йяе]"
    r"|не (?:сработа\w+|выполн\w+|удал\w+|прош[её]л|получилось)"
)
_SUCCEEDS = (
    r"succeeds|succeeded|success|(?:is |was )?successful|works|worked|(?:(?:выполн\w+|прош[её]?л[ао]?|вс[её]) )?успешно"
    r"|успешен|успех[ае]?|сработал|получилось"
)
_FINDS_NOTHING = r"(?:returns|returned|finds|found) (?:nothing|no results?)|ничего не (?:на[шй]\w+|верн\w+)"
_OUTCOME = pattern(
    r"(?:(?:the |запрос |инструмент )?(?P<name>[\w-]+)(?: request)? )??"
    rf"(?:(?P<fails>{_FAILS})|(?P<misses>{_FINDS_NOTHING})|{_SUCCEEDS})"
)
_THE_REQUEST = ("it", "that", "request", "запрос", "он", "это")
_NOT_FOUND = pattern(
    r"(?:\w+ ){0,3}(?:(?:not|\w+n['’]t) (?:be )?(?:found|exist)|не (?:найден[аоы]?|наш[её]?л\w*|существует))"
    r"|(?:nothing|no(?: \w+){1,2}) (?:is |are |was |were )?found|there is no such \w+|так(?:ого|ой|их) \w+ нет"
)
_FOUND = pattern(r"(?:\w+ ){0,3}(?:found|exists|найден[аоы]?|наш[её]?л\w*|существует)")


def is_about_an_outcome(text: str) -> bool:
    return (found := _OUTCOME.fullmatch(text)) is not None and not found["name"]


def tie_outcomes(agent: Agent, moves: list[Move]) -> list[Doubt]:
    for index, move in enumerate(moves):
        if isinstance(move, Branch) and move.condition and (named := _named_outcome(agent, move.condition)):
            moves[index] = replace(move, condition=Condition(move.condition.text, outcome=named))
    doubts = []
    for index, move in enumerate(moves):
        if isinstance(move, Send):
            _tie_to_the_request_before(agent, moves, index, move.request)
            at, spec = failure_branch(moves, index, move.request), agent.requests[move.request].spec
            if at is not None and spec.on_failure != "continue" and not leads_away(moves, at):
                doubts.append(Doubt(moves[at].step, "step_not_reached", move.request))
            if spec.writes and spec.on_failure == "continue":
                doubts += _mark_what_presumes_success(agent, moves, index, move.request)
    return doubts


def failure_branch(moves: list[Move], sent_at: int, request: str) -> int | None:
    """The branch for a failure of this move's request: the next move, or the one after "if it succeeds"."""
    for at, branch in _branches_after(moves, sent_at):
        outcome = branch.condition and branch.condition.outcome
        if not outcome:
            return at if branch.unless and at > sent_at + 1 and not branch.condition else None
        if outcome.request != request:
            return None
        if not outcome.succeeded:
            return at
    return None


def leads_away(moves: list[Move], at: int) -> bool:
    """Whether the branch never comes to the lines after it, which expect success."""
    branch = moves[at]
    assert isinstance(branch, Branch)
    last = moves[branch.skip_to - 1]
    return (
        isinstance(last, Leave)
        or (isinstance(last, GoTo) and not last.skips)
        or (isinstance(last, Ask) and last.again)
        or branch.skip_to == len(moves)
    )


def _branches_after(moves: list[Move], sent_at: int) -> list[tuple[int, Branch]]:
    """The branches that stand one after another right after a move."""
    branches, at = [], sent_at + 1
    while at < len(moves) and isinstance(branch := moves[at], Branch):
        branches.append((at, branch))
        at = branch.skip_to
    return branches


def _named_outcome(agent: Agent, condition: Condition) -> Outcome | None:
    found = _OUTCOME.fullmatch(condition.text)
    return _outcome(found["name"], found, condition) if found and found["name"] in agent.requests else None


def _outcome(request: str, found: re.Match[str], condition: Condition) -> Outcome:
    failed = bool(found["fails"] or found["misses"])
    return Outcome(request, succeeded=failed == condition.negated, of_a_search=bool(found["misses"]))


def _tie_to_the_request_before(agent: Agent, moves: list[Move], sent_at: int, request: str) -> None:
    for at, branch in _branches_after(moves, sent_at):
        condition = branch.condition
        if not condition or condition.outcome:
            continue
        if (found := _OUTCOME.fullmatch(condition.text)) and (found["name"] or "it").lower() in _THE_REQUEST:
            condition = Condition(condition.text, outcome=_outcome(request, found, condition))
        elif not condition.negated and (finds := _finds(agent, request, condition)) is not None:
            condition = replace(condition, outcome=Outcome(request, succeeded=finds, of_a_search=True))
        moves[at] = replace(branch, condition=condition)


def _finds(agent: Agent, request: str, condition: Condition) -> bool | None:
    """True for "if it is found", False for "if there are no orders", None for a condition on something else."""
    if _NOT_FOUND.fullmatch(condition.text):
        return False
    if _FOUND.fullmatch(condition.text):
        return True
    match condition.any_of:
        case ((only,),) if only.ref.name in agent.requests[request].save and only.operator in ("empty", "true"):
            is_a_flag = only.operator == "true" and not re.match(r"(?i)нет |there |no ", condition.text)
            return None if is_a_flag or only.negated != (only.operator == "true") else False
    return None


def _mark_what_presumes_success(agent: Agent, moves: list[Move], sent_at: int, request: str) -> list[Doubt]:
    """Any line after a write may take it for done, except under a condition on its outcome, or with later news."""
    doubts: list[Doubt] = []
    later: set[str] = set()
    at, aware = sent_at + 1, set[int]()
    while at < len(moves):
        match moves[at]:
            case Branch(condition=condition, unless=unless, skip_to=end) if aware.intersection(unless) or (
                condition and condition.outcome and condition.outcome.request == request
            ):
                is_for_any_failure = condition and condition.outcome == Outcome(request, succeeded=False)
                if is_for_any_failure and at == sent_at + 1 and isinstance(moves[end - 1], Leave):
                    break
                aware.add(at)
                at = end - 1
            case Send(request=name) if not agent.requests[name].spec.writes:
                later.update(agent.requests[name].save)
            case Send(step=step, request=name) if not (doubts or agent.requests[name].spec.needs_confirming("steps")):
                doubts.append(Doubt(step, "step_follows_a_failure", request))
            case Say(text=text) as say if later.isdisjoint(ref.name for ref in refs(text)) and not is_courteous(say):
                moves[at] = replace(say, presumes=(*say.presumes, request))
        at += 1
    return doubts
