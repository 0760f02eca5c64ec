"""What the clauses of one passage make the agent do."""

import re
from dataclasses import replace

from minutka.agent.agent import Agent
from minutka.agent.definition import Variable
from minutka.agent.names import named_in
from minutka.agent.plan import vocabulary as words
from minutka.agent.plan import wording
from minutka.agent.plan.doubts import LOOP, doubt_about
from minutka.agent.plan.jumps import asks_again, jumps_in
from minutka.agent.plan.matching import Matcher, gist
from minutka.agent.plan.moves import Ask, Doubt, Move, Say, Send
from minutka.agent.plan.sentences import Clause
from minutka.agent.plan.stores import store_in
from minutka.agent.template import refs

_TO_THEM = rf"(?: (?:to )?(?:{words.CALLER}|them|ему))?"
_THE_RESULT = re.compile(
    rf"\w+{_TO_THEM} (?:the (?:result|response)|it|результат|ответ|его|е[её]){_TO_THEM}\W*", re.IGNORECASE
)
_CHECKS_DETAILS = re.compile(
    r"(?:confirm|подтверд\w+)(?: (?!that|что)\w+){0,3} (?:details|data|information|everything|данные|детали)\b",
    re.IGNORECASE,
)
_PICKING = re.compile(r"\b(?:pick|choose|select|выб[ие]?р\w+|на выбор)\b", re.IGNORECASE)


class ClauseReader:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._callable = set(agent.named_requests)
        self._askable = Matcher({name: kept for name, kept in agent.variables.items() if agent.can_be_told(name)})
        self._fetched = Matcher({name: kept for name, kept in agent.variables.items() if not agent.can_be_told(name)})
        self._pick_from = {ref.path: name for name, ref in agent.picks.items()}
        self.asked: list[str] = []
        self._always_asked: set[str] = set()
        self._last_sent: str | None = None

    def read(self, step: str, clauses: list[Clause], guarded: bool) -> tuple[list[Move], list[Doubt]]:
        found = [(clause, self._clause_moves(step, clause, guarded)) for clause in clauses]
        doubts = _doubts(step, found) + self._asked_twice(step, found)
        if not guarded:
            self._always_asked |= {move.variable for _, moves in found for move in moves if isinstance(move, Ask)}
        return self._joined(found), doubts

    def _asked_twice(self, step: str, found: list[tuple[Clause, list[Move]]]) -> list[Doubt]:
        """ "Ask for the name of their dog" is taken for the caller's name, and passed over as known."""
        return [
            Doubt(step, "step_asks_twice", move.variable)
            for clause, moves in found
            for move in moves
            if isinstance(move, Ask) and clause.verb in ("ask", "question")
            if move.variable in self._always_asked and not move.again
        ]

    def _joined(self, found: list[tuple[Clause, list[Move]]]) -> list[Move]:
        acts = any(not isinstance(move, Say) for _, moves in found for move in moves)
        moves: list[Move] = []
        for clause, own in found:
            is_remark = acts and not (clause.verb or clause.quoted or refs(clause.text))
            for move in own:
                if not (is_remark and isinstance(move, Say)):
                    _append(moves, move, is_note=clause.verb == "note")
        self.asked += [move.variable for move in moves if isinstance(move, Ask) and move.variable not in self.asked]
        # "Tell {status}, which you get with STATUS" still sends first.
        last_send = max((index for index, move in enumerate(moves) if isinstance(move, Send)), default=0)
        early = [move for move in moves[:last_send] if self._tells_a_response(move)]
        return [move for move in moves[: last_send + 1] if move not in early] + early + moves[last_send + 1 :]

    def _tells_a_response(self, move: Move) -> bool:
        return isinstance(move, Say) and any(ref.name in self._agent.saved_by for ref in refs(move.text))

    def _clause_moves(self, step: str, clause: Clause, guarded: bool) -> list[Move]:
        prose, verb = clause.prose, clause.verb
        if words.NEVER.search(prose) and verb != "say":
            return []
        if named := named_in(words.RULED_OUT.sub("", prose), self._agent.requests):
            return self._sending(step, clause, named)
        quotes: list[Move] = [Say(step, quote, waits=quote.endswith("?")) for quote in clause.quoted]
        if (jumps := jumps_in(step, clause)) is not None:
            return [*quotes, *jumps]
        if store := store_in(step, clause, self._agent.variables):
            return [store]
        if LOOP.search(prose) and words.REPEATS.match(prose) and not (quotes or refs(prose)):
            return []
        if words.MANNER.match(prose) and not (quotes or refs(prose)):
            return []
        if _CHECKS_DETAILS.match(prose) and self.asked and not (quotes or refs(prose)):
            return [Say(step, wording.read_back(self._asked_before(), self._agent.language), waits=True, checks=True)]
        if asks := self._asks(step, clause):
            again = guarded and asks_again(clause)  # with no condition it would ask for ever
            return [replace(ask, again=again and ask.variable in self.asked) for ask in asks]
        # Worded by a model, "send an SMS" would become "I have sent you an SMS".
        if verb == "act" and not (quotes or re.search(r":.*\{", prose)):
            return []
        if verb == "note" or (verb == "greet" and self._agent.definition.greeting and not quotes):
            return []
        return [self._saying(step, clause)]

    def _asked_before(self) -> dict[str, Variable]:
        return {name: self._agent.variables[name] for name in self.asked}

    def _sending(self, step: str, clause: Clause, named: list[str]) -> list[Move]:
        before = re.sub(rf"\s*(?:\b(?:для|for)\b.*)?{re.escape(named[0])}.*", "", clause.marked)
        asks = self._asks(step, replace(clause, marked=before)) if clause.verb == "question" else []
        moves: list[Move] = [*asks, *(Send(step, name) for name in named if name in self._callable)]
        self._last_sent = named[-1]
        if clause.verb == "say":
            source = r",?\s+(?:\w+нн\w+ )?(?:с помощью|через|из|of|from|using|with|via|by)\b[^{}]*?"
            told = re.sub(rf"{source}{re.escape(named[0])}\b", "", clause.marked)
            saying = self._saying(step, replace(clause, marked=told))
            # "Confirm the booking with BOOK" has nothing to say.
            if clause.quoted or refs(clause.prose) or self._tells_a_response(saying):
                moves.append(saying)
        elif len(named) == 1 and (after := re.search(rf"{re.escape(named[0])}\W*[:.]\s+(.*\{{.*)", clause.marked)):
            moves.append(self._saying(step, replace(clause, marked=after[1])))
        return moves

    def _asks(self, step: str, clause: Clause) -> list[Ask]:
        verb, in_braces = clause.verb, [ref.path for ref in refs(clause.text)]
        if in_braces and all(path in self._pick_from for path in in_braces):
            return [Ask(step, self._pick_from[path], "") for path in in_braces]
        if verb in ("say", "greet") and not re.match(r"confirm|подтверд", clause.prose, re.IGNORECASE):
            return []
        if in_braces and verb not in ("question", "note"):
            return []
        about = self._askable.about(clause.prose, self.asked)
        if not about and verb in ("question", "ask"):
            about = self._askable.about(" ".join(clause.quoted), self.asked)
        if not about and _PICKING.search(clause.prose):
            about = self._picks_just_fetched()
        about = [name for name in about if name not in in_braces and self._can_answer(clause, name)]
        if verb == "say" and not all(self._agent.variables[name].type == "boolean" for name in about):
            return []
        return [Ask(step, name, self._question(clause, first=name == about[0])) for name in about]

    def _picks_just_fetched(self) -> list[str]:
        saved = self._agent.requests[self._last_sent].save if self._last_sent else ()
        return [name for source, name in self._pick_from.items() if source in saved]

    def _can_answer(self, clause: Clause, name: str) -> bool:
        """ "Ask if it is a good time" shares a word with the time of the visit, but wants a yes or a no."""
        variable = self._agent.variables[name]
        takes_yes = variable.type in ("boolean", "choice") or words.CONSENT.search(gist(variable.description))
        return bool(takes_yes or not words.YES_OR_NO.search(clause.text) or name in self._askable.named(clause.prose))

    def _question(self, clause: Clause, first: bool) -> str:
        """The line's own question if it has one, or else "": the variable's description serves better."""
        quoted = [quote for quote in clause.quoted if quote.endswith(("?", ".")) or len(quote.split()) > 2]
        if quoted and first:
            return quoted[0]
        is_a_question = re.search(r"\b(?:whether|if|when|how|which|where|ли|когда|как\w*|сколько|куда)\b", clause.prose)
        if first and is_a_question and clause.verb in ("question", "ask") and ":" not in clause.prose:
            spoken = re.sub(r"\s*(?:\(.*\)|\b(?:в переменн\w+|into) \S+)", "", clause.prose)
            if "_" not in re.sub(r"\{[^{}]*\}", "", spoken):
                return wording.question_from_line(spoken, self._agent.language)
        return ""

    def _saying(self, step: str, clause: Clause) -> Say:
        language, verb, text = self._agent.language, clause.verb, clause.text
        asks = verb == "question"
        # A quoted name inside a sentence ("say that the «Daisy» shop is open") is not the whole speech.
        is_part = refs(clause.prose) or re.search(r"\b(?:что|that)\b", clause.prose)
        is_advice = re.search(r"\b(?:if|если)\b|^\w+ (?:them|the \w+) to\b", clause.prose)
        if clause.quoted and not is_part:
            speech = " ".join(clause.quoted)
            return Say(step, speech, waits=asks or speech.endswith("?"))
        if wording.is_bare_courtesy(text):
            return Say(step, wording.statement(text, language))
        if verb == "say" and not (refs(text) or is_part or is_advice or wording.courtesy(text, language)):
            text = self._with_values(text)
        if words.OFFERS.match(text) and not refs(text):
            return Say(step, wording.offer(text, language), line=text, waits=True)
        if asks or (verb == "ask" and not refs(text)):
            return Say(step, wording.question_from_line(text, language), line=None if asks else text, waits=asks)
        return Say(step, wording.statement(text, language), line=text, waits=text.endswith("?"))

    def _with_values(self, text: str) -> str:
        """ "Tell the order's status" means the value, though it has no braces."""
        about = self._fetched.about(text)
        if not about and (result := self._sole_result()) and _THE_RESULT.fullmatch(text):
            return wording.result(result, self._agent.language)
        about = about or self._askable.about(text)
        return f"{text.rstrip('. ')}: {', '.join(f'{{{name}}}' for name in about)}." if about else text

    def _sole_result(self) -> str | None:
        """What "tell the result" means, when the last request saves just one value."""
        saved = list(self._agent.requests[self._last_sent].save) if self._last_sent else []
        return saved[0] if len(saved) == 1 and not self._agent.holds_list(saved[0]) else None


def _doubts(step: str, found: list[tuple[Clause, list[Move]]]) -> list[Doubt]:
    acts = any(not isinstance(move, Say | Ask) for _, moves in found for move in moves)
    asks = any(isinstance(move, Ask) for _, moves in found for move in moves)
    doubts, is_speaking = [], False
    for clause, own in found:
        warning = doubt_about(clause, own, acts)
        # A sentence may go on with what the one before began to say, or be followed by where to keep its answer.
        is_idle = (warning == "step_is_only_said" and (is_speaking or asks)) or (
            warning == "step_keeps_nothing" and asks
        )
        if warning and not is_idle:
            doubts.append(Doubt(step, warning, clause.text.rstrip(".")))
        is_speaking |= clause.verb in ("say", "greet")
    return doubts


def _append(moves: list[Move], move: Move, is_note: bool) -> None:
    """ "Ask when they can come and write it into date" is one question, not two."""
    last = moves[-1] if moves else None
    if isinstance(move, Ask) and any(isinstance(made, Ask) and made.variable == move.variable for made in moves):
        return
    if isinstance(move, Ask) and isinstance(last, Say) and (last.waits or is_note):
        moves[-1] = replace(move, question=last.text)
    else:
        moves.append(move)
