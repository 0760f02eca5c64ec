import json

import pytest

from minutka import parse_agent
from minutka.agent.definition import Variable
from minutka.agent.plan.moves import Ask, Branch, GoTo, Say, Send, Store
from minutka.agent.plan.wording import question_for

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
        case Store():
            return f"set {move.variable}={move.text}"
        case Send():
            return f"send {move.request}"
        case Say():
            return "word" if move.line else f"say {move.text}"
        case Branch(condition=None):
            return f"else>{move.skip_to}"
        case Branch(condition=condition):
            by_rule = condition.any_of or condition.outcome or condition.answer is not None
            return f"{'if' if by_rule else 'judge'}>{move.skip_to}"
        case GoTo():
            return f"{'skip' if move.skips else 'goto'} {move.target or 'start'}"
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
        ("1. Confirm the order with LOOK.", "send LOOK"),
        ("1. Use LOOKUP or look.", ""),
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
    ("line", "moves"),
    [
        ("If intent is cancel, use CANCEL, if intent is book, use LOOK.", "if>2|send CANCEL|if>4|send LOOK"),
        ('If intent is "cancel" use CANCEL.', "if>2|send CANCEL"),
        ("If intent is cancel, use CANCEL if the order is late.", "judge>2|send CANCEL"),
        ("Use CANCEL when the caller asks to cancel.", "if>2|send CANCEL"),
        ("Do not use CANCEL unless the caller asks.", "judge>2|send CANCEL"),
        ("Use CANCEL. Do not use it unless the caller asks.", "judge>2|send CANCEL"),
        ("Never use CANCEL unless intent is cancel.", "if>2|send CANCEL"),
        ("Не вызывай CANCEL, если клиент не попросит.", "judge>2|send CANCEL"),
        ("Не вызывай CANCEL без просьбы клиента.", "judge>2|send CANCEL"),
        ("Не вызывай CANCEL, если клиент недоволен.", ""),
        ("Do not use CANCEL if the order is late.", ""),
        ("Do not use slang unless the caller does.", ""),
        ("Should the caller complain, use CANCEL.", "judge>2|send CANCEL"),
        ("In the event that the order is late, use CANCEL.", "judge>2|send CANCEL"),
        ("For cancellations, use CANCEL.", "if>2|send CANCEL"),
        ("При отмене вызови CANCEL.", "if>2|send CANCEL"),
        ("Вызови CANCEL, когда клиент пожалуется.", "judge>2|send CANCEL"),
        ("Use LOOK or CANCEL.", "judge>2|send LOOK|if>4|send CANCEL"),
        ("If LOOK fails, hand over to a person.", "if>2|transfer"),
        ("When you have the order number, use LOOK.", "send LOOK"),
        ("Когда получишь номер, вызови LOOK.", "send LOOK"),
        ("Для получения статуса используй LOOK.", "send LOOK"),
        ("При оформлении заказа используй LOOK.", "send LOOK"),
        ("Check with LOOK when it arrives.", "send LOOK"),
        ("Use LOOK, and if status is late, apologise.", "send LOOK|if>3|say I'm sorry."),
        ('Ask "Cancel?"\n   - Yes: use CANCEL\n   - No -> transfer', "say Cancel?|if>3|send CANCEL|if>5|transfer"),
        ("Get intent.\n   - cancel → use CANCEL", "ask intent|if>3|send CANCEL"),
        ("status «отменён» — вызови CANCEL.", "if>2|send CANCEL"),
        ("Name: ask for the name.", "ask name"),
        ("Use CANCEL provided the order is late.", "judge>2|send CANCEL"),
        ("If status is different, use CANCEL.", "judge>2|send CANCEL"),
        ("If intent is book, use LOOK. In all other cases, use CANCEL.", "if>2|send LOOK|else>4|send CANCEL"),
        ("On weekends, transfer the call.", "if>2|transfer"),
        ("For regular customers, use LOOK.", "judge>2|send LOOK"),
        ("For all customers, use LOOK.", "send LOOK"),
        ("Use LOOK. On error, transfer.", "send LOOK|if>3|transfer"),
        ("If status contains late, use CANCEL.", "judge>2|send CANCEL"),
        ("If intent is cancel, use CANCEL. If not, use LOOK.", "if>2|send CANCEL|else>4|send LOOK"),
        ("Find out what the caller wants.\n2. Cancel:\n   - use CANCEL", "ask intent|if>3|send CANCEL"),
        ('Ask "Delivery?"\n2. If the delivery is late, use CANCEL.', "say Delivery?|judge>3|send CANCEL"),
        ("Ask for the order number if the caller hasn't given it.", "ask order"),
        ("Explain that it can be returned if it is unused.", "word"),
        ("Tell them to wait if the status is late.", "if>2|word"),
    ],
)
def test_conditions_are_told_from_what_only_looks_like_one(line, moves):
    test_lines_become_moves(f"1. {line}", moves)


@pytest.mark.parametrize(
    "line",
    [
        "Use LOOK. You must not use CANCEL.",
        "Use LOOK. CANCEL must not be used.",
        "Use LOOK. Under no circumstances use CANCEL.",
        "Use LOOK, not CANCEL.",
        "Use LOOK instead of CANCEL.",
        "Вызови LOOK, а не CANCEL.",
        "Вызови LOOK. CANCEL использовать нельзя.",
        "Don't forget to use LOOK.",
    ],
)
def test_a_request_that_is_ruled_out_is_not_sent(line):
    test_lines_become_moves(f"1. {line}", "send LOOK")


@pytest.mark.parametrize(
    ("line", "moves"),
    [
        ("Ask if they want to end the call.", "say Could you tell me if you want to end the call?"),
        ("Offer to transfer them to an operator.", "word"),
        ("Skip step 1.", "skip 1"),
        ("Skip to step 1.", "goto 1"),
        ("Вернись в начало.", "goto start"),
        ("Be polite and brief.", ""),
        ("If intent is book, skip the next step.\n2. Use CANCEL.", "if>2|skip 2|send CANCEL"),
        ("If intent is book, skip steps 2-3.\n2. Use CANCEL.\n3. Stop.", "if>3|skip 2|skip 3|send CANCEL|completed"),
        ("Если цель — отменить, переходи к 2 пункту.\n2. Вызови CANCEL.", "if>2|goto 2|send CANCEL"),
        ("If intent is book, go to the next step.", "if>1"),
        ("If intent is book, put them through to sales.", "if>2|transfer"),
        ("If intent is book, say goodbye.\n2. Use CANCEL.", "if>3|say Goodbye!|completed|send CANCEL"),
        ("В случае отказа попрощаться.", "if>3|say Всего доброго!|completed"),
        ("At the end of the call, say goodbye.", "say Goodbye!"),
        ("Before using CANCEL, ask for the name.", "ask name|send CANCEL"),
        ("Перед вызовом CANCEL спроси телефон.", "ask телефон|send CANCEL"),
        ("Запиши в переменную цель значение «отменить».", "set цель=отменить"),
        ("Set intent to cancel.", "set intent=cancel"),
        ("Ask for their name and write it into name.", "ask name"),
    ],
)
def test_only_an_order_to_move_is_a_move(line, moves):
    test_lines_become_moves(f"1. {line}", moves)


@pytest.mark.parametrize(
    "line", ["Tell the result of LOOK.", "Вызови LOOK и озвучь его.", "Вызови LOOK. Сообщи статус заказа."]
)
def test_telling_a_result_needs_no_braces(line):
    assert agent_of(f"1. {line}").plan.moves[-1].text.endswith(": {status}.")


@pytest.mark.parametrize(
    ("condition", "operator", "operand"),
    [
        ("status is 100 or more", ">=", "100"),
        ("status is over $1,000", ">", "1000"),
        ("status меньше 1 500", "<", "1500"),
    ],
)
def test_amounts_are_compared_as_people_write_them(condition, operator, operand):
    ((comparison,),) = agent_of(f"1. If {condition} then use LOOK").plan.moves[0].condition.any_of
    assert (comparison.operator, comparison.operands) == (operator, (operand,))


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Use LOOK and say it will be ready soon.", "ready soon"),
        ("Скажи: не забудьте паспорт.", "Не забудьте паспорт"),
        ("Talk about the summer sale.", "summer sale"),
        ("Get name. Confirm that the data is safe.", "data is safe"),
    ],
)
def test_words_for_the_caller_are_kept(line, kept):
    assert kept in agent_of(f"1. {line}").plan.moves[-1].text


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


@pytest.mark.parametrize(
    ("subject", "accusative"), [("Удобная дата", "удобную дату"), ("Показания счётчика", "показания счётчика")]
)
def test_only_a_feminine_noun_changes_in_a_question(subject, accusative):
    assert question_for("x", Variable(description=subject), "ru") == f"Назовите, пожалуйста, {accusative}."


def warnings_about(line, mode="steps"):
    keys = {"name": "t", "language": "en", "mode": mode, "variables": VARIABLES, "requests": REQUESTS}
    agent = parse_agent(json.dumps(keys | {"instruction": f"1. {line}"}))
    return [warning.message for warning in agent.warnings if warning.place == "instruction"]


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("Repeat for each order.", "no such loops"),
        ("Для каждого заказа вызови LOOK.", "no such loops"),
        ("Send the caller an SMS.", "no request is named"),
        ("Use Look to get the status.", "no request is named"),
        ("Make sure the date is not in the past.", "no request is named"),
        ("Offer to cancel with CANCEL.", "naming a request sends it"),
        ("В нерабочее время заверши разговор.", "sees no condition"),
        ("Depending on status:\n   - unpaid: use CANCEL", "sees no condition"),
        ("Tell them about the sale, but only on Fridays.", "sees no condition"),
        ("Use LOOK.\n2. Otherwise, use CANCEL.", "no condition just before it"),
        ("Use CANCEL, except on Sundays.", "sees no condition"),
        ("Get either the order number or the name.", "asks for each value"),
        ("Ask for the delivery address.", "does not keep the answer"),
        ("Get name.\n2. Ask for the name of their dog.", "asks nothing here"),
        ('Set intent to "refund".', "does not fit"),
        ("Выявление потребности.", "only says it"),
        ('Use LOOK.\n2. If it is not found, say "No luck."\n3. Say "{status}"', "is not reached"),
    ],
)
def test_a_step_that_will_not_do_what_it_says_is_warned_about(line, warning):
    [message] = warnings_about(line)
    assert warning in message
    assert not warnings_about(line, "model")


@pytest.mark.parametrize(
    "line",
    [
        "Say that we are closed. We open at nine.",
        "Tell them:\n   - we open at nine",
        "Check the details:\n   - name",
        "Find the order. Use LOOK.",
        "По номеру заказа вызови LOOK.",
        "Для получения статуса используй LOOK.",
        "Ask how you can help.",
        "Say that there is a gift for each order.",
        "If intent is book, do nothing.",
        "If intent is book, get name.\n2. If intent is cancel, get name.",
    ],
)
def test_a_step_that_is_understood_gets_no_warning(line):
    assert not warnings_about(line)


@pytest.mark.parametrize(
    ("lines", "warns"),
    [("Use SMS.", True), ("If BOOK succeeds, use SMS.", False), ("If BOOK fails, transfer.\n3. Use SMS.", False)],
)
def test_a_write_that_follows_a_failed_one_unasked_is_warned_about(lines, warns):
    write = {"url": "http://a", "method": "POST"}
    requests = {"BOOK": write | {"on_failure": "continue"}, "SMS": write | {"confirm": False}}
    agent = parse_agent(json.dumps({"name": "t", "instruction": f"1. Use BOOK.\n2. {lines}", "requests": requests}))
    assert ["even when" in warning.message for warning in agent.warnings] == [True] * warns
