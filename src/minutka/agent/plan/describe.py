"""A plan in words, so that an author can see what was understood."""

from minutka.agent.agent import Agent
from minutka.agent.plan.moves import START, Ask, Branch, GoTo, Leave, Move, Say, Send, Store

_WORDS = {
    "ask": ("ask for {name}: “{text}”", "спросить {name}: «{text}»"),
    "again": ("ask again for {name}: “{text}”", "заново спросить {name}: «{text}»"),
    "store": ("set {name} to “{text}”", "записать в {name} «{text}»"),
    "presumes": (" (left out if {name} fails)", " (пропускается при сбое {name})"),
    "pick": ("offer a pick for {name}", "предложить выбор для {name}"),
    "read": ("send {name}", "отправить {name}"),
    "write": ("confirm with the caller, then send {name}", "получить подтверждение и отправить {name}"),
    "extract": (", and find in the response: {name}", " и найти в ответе: {name}"),
    "say": ("say “{text}”", "сказать «{text}»"),
    "word": ("say in the model's words: {text}", "сказать словами модели: {text}"),
    "wait": (", and wait for the answer", " и дождаться ответа"),
    "if": ("if {text}", "если {text}"),
    "unless": ("unless {text}", "кроме случая, когда {text}"),
    "otherwise": ("otherwise", "иначе"),
    "agreed": ("with the caller's consent", "с согласия собеседника"),
    "judged": (" (the model judges)", " (решает модель)"),
    "goto": ("go to step {name}", "перейти к шагу {name}"),
    "start": ("go back to the start", "вернуться в начало"),
    "skip": ("leave out step {name}", "пропустить шаг {name}"),
    "completed": ("end the call", "завершить разговор"),
    "transfer": ("transfer to a person", "перевести на человека"),
}


def describe_plan(agent: Agent) -> list[tuple[str, int, str]]:
    """For each move: its step's number, how many conditions it stands under, and what it does."""
    rows, open_until = [], list[int]()
    for index, move in enumerate(agent.plan.moves if agent.plan else ()):
        open_until = [end for end in open_until if end > index]
        rows.append((move.step, len(open_until), describe_move(agent, move)))
        if isinstance(move, Branch):
            open_until.append(move.skip_to)
    return rows


def describe_move(agent: Agent, move: Move) -> str:
    def worded(key: str, name: str = "", text: str = "") -> str:
        return _WORDS[key][agent.language == "ru"].format(name=name, text=text)

    match move:
        case Ask(variable=name, question=question, again=again):
            return worded("pick" if name in agent.picks else "again" if again else "ask", name, question)
        case Store(variable=name, text=text):
            return worded("store", name, text)
        case Send(request=name):
            spec, found = agent.requests[name].spec, agent.from_response[name]
            sending = worded("write" if spec.needs_confirming("steps") else "read", name)
            return sending + (worded("extract", ", ".join(found)) if found else "")
        case Say(text=text, line=line, waits=waits, presumes=writes):
            saying = worded("word" if line else "say", text=line or text)
            return saying + (worded("wait") if waits else worded("presumes", ", ".join(writes)) if writes else "")
        case Branch(condition=None, unless=unless):
            return worded("otherwise" if unless else "agreed") + ":"
        case Branch(condition=condition, unless=unless) if condition:
            text = worded("unless" if condition.negated else "if", text=condition.text)
            judged = "" if condition.any_of or condition.outcome or condition.answer is not None else worded("judged")
            return f"{worded('otherwise') + ', ' if unless else ''}{text}{judged}:"
        case GoTo(target=target, skips=skips):
            return worded("skip" if skips else "start" if target == START else "goto", target)
    assert isinstance(move, Leave)
    return worded(move.reason)
