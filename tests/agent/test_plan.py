import json

import pytest

from minutka import parse_agent
from minutka.agent.plan.moves import Ask, Branch, GoTo, Say, Send

VARIABLES = {
    "order": {"description": "Order number", "type": "digits"},
    "date": {"description": "Day of the visit", "type": "date"},
    "return_date": {"description": "Date of the return trip"},
    "name": {"description": "The caller's name"},
    "intent": {"description": "What the caller wants", "choices": ["book", "cancel"]},
    "номер": {"description": "Шестизначный номер заказа, названный клиентом"},
    "телефон": {"description": "Номер телефона собеседника. Замени 8 на 7."},
    "цель": {"description": "Цель звонка", "choices": ["записаться", "отменить"]},
}
REQUESTS = {"LOOK": {"url": "http://a", "save": {"status": "s"}}, "CANCEL": {"url": "http://a", "method": "DELETE"}}


def agent_of(instruction):
    return parse_agent(
        json.dumps({"name": "t", "instruction": instruction, "variables": VARIABLES, "requests": REQUESTS})
    )


def brief(move):
    match move:
        case Ask():
            return f"ask {move.variable}"
        case Send():
            return f"send {move.request}"
        case Say():
            return "word" if move.line else f"say {move.text}"
        case Branch(condition=None):
            return f"else>{move.skip_to}"
        case Branch():
            return f"{'if' if move.condition.any_of or move.condition.answer is not None else 'judge'}>{move.skip_to}"
        case GoTo():
            return f"goto {move.target}"
    return move.reason


@pytest.mark.parametrize(
    ("instruction", "moves"),
    [
        ("1. Получить номер заказа собеседника.\n2. Получить номер телефона.", "ask номер|ask телефон"),
        ('1. Запиши ответ в переменную "телефон".', "ask телефон"),
        ("1. Get the date of the return trip.\n2. Ask when they can come.", "ask return_date|ask date"),
        ("1. Ask for their name and order number.", "ask name|ask order"),
        ("1. Get {name}.", "word"),
        ('1. Ask for order, use LOOK and say "It is {status}".', "ask order|send LOOK|say It is {status}"),
        ("1. Tell {status} from LOOK.", "send LOOK|word"),
        ("1. Get the status of the order with LOOK. It may be slow.", "send LOOK"),
        ("1. Use LOOKUP or look.", "word"),
        ("1. Never use CANCEL.\n2. Не вызывай CANCEL.\n3. Use LOOK, but never use CANCEL.", "send LOOK"),
        ('1. Say "Call us if you need to end the call".', "say Call us if you need to end the call"),
        ("1. Ask if it is a good day to talk.", "say Could you tell me if it is a good day to talk?"),
        ("1. If intent is cancel, use CANCEL. Otherwise use LOOK.", "if>2|send CANCEL|else>4|send LOOK"),
        (
            "1. If the order is late:\n   - apologise\n   - transfer\n2. End the call.",
            "judge>3|say I'm sorry.|transfer|completed",
        ),
        ("1. Если цель — отменить, вызови CANCEL.", "if>2|send CANCEL"),
        ("1. Если клиент хочет отменить запись, вызови CANCEL.", "if>2|send CANCEL"),
        ("1. Отправить CANCEL только по просьбе клиента.\n2. Вызвать LOOK", "judge>2|send CANCEL|send LOOK"),
        ("1. Use CANCEL. Only if the caller asks.", "judge>2|send CANCEL"),
        (
            "1. Use LOOK.\n5. Если да, перейти к шагу 1, иначе завершить звонок.",
            "send LOOK|if>3|goto 1|else>5|completed",
        ),
        ("Rules:\n1. Be brief.\n2. Be kind.\nSteps:\n1) Get name\n2) Use LOOK", "ask name|send LOOK"),
        ("1. Collect the details:\n  - name\n  - order\n2. Use\n   LOOK", "ask name|ask order|send LOOK"),
    ],
)
def test_lines_become_moves(instruction, moves):
    assert "|".join(map(brief, agent_of(instruction).plan.moves)) == moves


@pytest.mark.parametrize(
    ("instruction", "cause"),
    [
        ("Use LOOK.", "no numbered list"),
        ("1. Use LOOK\nAlso:\n1. Use CANCEL", "which numbered list"),
        ("1. Use LOOK\n2. Go to step 7", "no step 7"),
    ],
)
def test_an_instruction_that_steps_mode_cannot_run_says_why(instruction, cause):
    agent = agent_of(instruction)
    assert agent.plan is None
    assert cause in agent.plan_problem


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("Получить номер телефона собеседника.", "Назовите, пожалуйста, номер телефона."),
        ("Узнать цель.", "Назовите, пожалуйста, цель звонка."),
        ("Спросить: «Какой у вас телефон?»", "Какой у вас телефон?"),
        ("Get the caller's name.", "Could you tell me your name?"),
        ("Ask when they can come.", "Could you tell me when you can come?"),
    ],
)
def test_questions_are_worded_with_no_model(line, question):
    assert agent_of(f"1. {line}").plan.moves[0].question == question
