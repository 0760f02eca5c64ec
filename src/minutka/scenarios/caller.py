"""A caller who is played by a model, from a goal."""

from collections.abc import Sequence
from contextlib import aclosing

from minutka.agent.definition import Language
from minutka.models import Message, Model, Prompt

_HANG_UP = "HANGUP"
_ROLE = {
    "en": (
        "You are a customer on the phone with a company. This is what you want, and all that you know:\n{goal}\n\n"
        "Say only your own next line, in one short sentence. Answer just what you were asked, and invent no facts. "
        f"When you have got what you wanted, or it can't be had, reply with the one word {_HANG_UP}."
    ),
    "ru": (
        "Ты клиент и говоришь с компанией по телефону. Вот чего ты хочешь и всё, что ты знаешь:\n{goal}\n\n"
        "Произнеси только свою следующую реплику, одним коротким предложением. Отвечай лишь на заданный вопрос и "
        f"ничего не выдумывай. Когда цель достигнута или недостижима, ответь одним словом {_HANG_UP}."
    ),
}


async def next_line(model: Model, language: Language, goal: str, dialogue: Sequence[tuple[str, str]]) -> str | None:
    """None when the caller hangs up. Raises ModelError."""
    messages: list[Message] = [{"role": "system", "content": _ROLE[language].format(goal=goal)}]
    messages += [{"role": "assistant" if role == "caller" else "user", "content": text} for role, text in dialogue]
    async with aclosing(model.stream(Prompt(messages, max_tokens=100, language=language))) as pieces:
        line = "".join([piece async for piece in pieces if isinstance(piece, str)])
    return line.partition(_HANG_UP)[0].strip()[:1000] or None
