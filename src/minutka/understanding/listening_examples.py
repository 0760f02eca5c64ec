"""The prompt for one caller turn. The examples are model-written, each for a kind of mistake that small models make."""

from collections.abc import Sequence
from typing import TypeAlias

from minutka.agent.definition import Language

INSTRUCTION = (
    "You fill in a form from one turn of a phone call. For each field, copy the value word for word from what the "
    "caller said. If the field lists options, write the option that the caller means. Write null when the caller has "
    "not stated the value: never guess, and never put one field's value in another."
)

Example: TypeAlias = tuple[str, str, dict[str, str | None]]

EXAMPLES: dict[Language, Sequence[Example]] = {
    "en": [
        (
            "Hello! How can I help?",
            "Hi, my garden is a mess. Could you find me a nice plant for it?",
            {"Type of plant": None, "City of the shop": None, "Pot size (small / large)": None},
        ),
        (
            "Which city is the parcel sent from?",
            "It has to reach Port Allen by next Monday. I'm sending it from Dayton, OH.",
            {
                "City the parcel is sent from": "Dayton, OH",
                "City the parcel is sent to": "Port Allen",
                "Date of posting": None,
                "Date of delivery": "next Monday",
            },
        ),
        (
            "Good afternoon, what can I do for you?",
            "I need somebody to fix a leaking tap, I'm around Glen Ellen.",
            {
                "Area where the customer lives": "Glen Ellen",
                "Kind of worker (Electrician / Plumber / Painter)": "Plumber",
                "Time of the visit": None,
            },
        ),
        (
            "Hello! How can I help?",
            "Are there any good Latin dance schools open this Friday?",
            {"Town of the school": None, "The category of dance taught": "Latin", "Date of the lesson": "this Friday"},
        ),
        (
            "What is the name of the course?",
            "I'd like to sign up with my sister, on the 3rd at 6 in the evening.",
            {
                "Name of the course": None,
                "Number of places (1 / 2 / 3)": "2",
                "Start time": "6 in the evening",
                "Whether it is online (yes / no)": None,
            },
        ),
        (
            "Hello! How can I help?",
            "I'm going away for a while and want to find a sitter for my pet. Is there one nearby?",
            {"Animal (cat / dog)": None, "Location of the sitter": None, "Number of visits (1 / 2 / 3)": None},
        ),
        (
            "Should it be gift wrapped?",
            "No need. Send some roses, sorry, I mean tulips, to LV.",
            {"Gift wrap (yes / no)": "no", "Origin of the flowers": None, "Destination": "LV", "Flowers": "tulips"},
        ),
    ],
    "ru": [
        (
            "Здравствуйте! Чем помочь?",
            "Добрый день, хочу купить какое-нибудь растение, поможете?",
            {"Вид растения": None, "Город магазина": None, "Размер горшка (маленький / большой)": None},
        ),
        (
            "Назовите адрес.",
            "У меня кран течёт, нужен мастер в понедельник. Живу на Лесной, дом 5.",
            {
                "Адрес клиента": "Лесной, дом 5",
                "Специалист (электрик / сантехник / маляр)": "сантехник",
                "Дата визита": "понедельник",
                "Время визита": None,
            },
        ),
        (
            "Как вас зовут?",
            "А это обязательно? Мы с сестрой хотим прийти в шесть вечера.",
            {"Имя ученика": None, "Число мест (1 / 2 / 3)": "2", "Время начала": "шесть вечера"},
        ),
        (
            "Нужна ли упаковка?",
            "Да нет, не надо. Отправьте розы, ой, то есть тюльпаны, в Псков.",
            {"Нужна ли упаковка (yes / no)": "no", "Откуда везти": None, "Куда везти": "Псков", "Цветы": "тюльпаны"},
        ),
    ],
}

SORTING = (
    "You read one turn of a phone call. For each phrase of the caller's, write the field of the form that it is the "
    "value of. Write null if it is not a specific value of any field."
)

SortingExample: TypeAlias = tuple[Sequence[str], str, dict[str, str | None]]

SORTING_EXAMPLES: dict[Language, Sequence[SortingExample]] = {
    "en": [
        (
            ["City the parcel is sent from", "City the parcel is sent to", "Date of posting", "Date of delivery"],
            "It has to reach Port Allen by next Monday. I'm in Dayton.",
            {
                "Port Allen": "City the parcel is sent to",
                "next Monday": "Date of delivery",
                "Dayton": "City the parcel is sent from",
            },
        ),
        (
            ["Type of plant", "City of the shop"],
            "Could you find me a nice plant for my garden? Somewhere nearby.",
            {"nice plant": None, "my garden": None, "nearby": None},
        ),
        (
            ["First day of the pet's stay", "Last day of the pet's stay", "Location of the sitter", "Name of the pet"],
            "Please keep Biscuit until the 20th, around Glen Ellen. Is it expensive?",
            {
                "Glen Ellen": "Location of the sitter",
                "expensive": None,
                "20th": "Last day of the pet's stay",
                "Biscuit": "Name of the pet",
            },
        ),
        (
            ["Name of the course", "Kind of dance", "Town of the school"],
            "Let me think. I saw Strictly Ballroom, and now I want to try salsa.",
            {"Let me think": None, "salsa": "Kind of dance", "Strictly Ballroom": None},
        ),
    ],
    "ru": [
        (
            ["Откуда идёт посылка", "Куда идёт посылка", "Дата отправки", "Дата вручения"],
            "Она должна попасть в Псков к понедельнику. Я сам в Вологде.",
            {"Псков": "Куда идёт посылка", "понедельнику": "Дата вручения", "Вологде": "Откуда идёт посылка"},
        ),
        (
            ["Вид растения", "Город магазина"],
            "Подберите мне красивое растение для дачи, где-нибудь рядом.",
            {"красивое растение": None, "дачи": None, "рядом": None},
        ),
        (
            ["Имя ученика", "Вид танца"],
            "Дайте подумать. Я Вера, хочу на сальсу. Это дорого?",
            {"Дайте подумать": None, "сальсу": "Вид танца", "Вера": "Имя ученика", "дорого": None},
        ),
    ],
}
