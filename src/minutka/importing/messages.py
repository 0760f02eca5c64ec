"""What an author is told about an import: (English, Russian)."""

from minutka.agent.definition import Language

MESSAGES: dict[str, tuple[str, str]] = {
    # The source
    "too_large": ("The source is larger than the limit of {limit} MB.", "Исходный текст больше предела в {limit} МБ."),
    "encoding": (
        "The source is not UTF-8 text. Save it as UTF-8.",
        "Текст не в кодировке UTF-8. Сохраните его в UTF-8.",
    ),
    "unknown_source": (
        "This is neither a command that starts with “curl” nor an OpenAPI 3 or Swagger 2 document.",
        "Это не команда, начинающаяся с «curl», и не документ OpenAPI 3 или Swagger 2.",
    ),
    "empty": ("The source is empty.", "Исходный текст пуст."),
    "unreadable": (
        "The document can't be read at line {line}. {cause}",
        "Не удаётся прочитать документ в строке {line}. {cause}",
    ),
    "control_character": ("The document has a control character.", "В документе есть управляющий символ."),
    "too_deep": ("The document is nested deeper than {limit} levels.", "Вложенность документа больше {limit}."),
    "many_paths": ("The document has more than {limit} paths.", "В документе больше {limit} путей."),
    "nothing": ("There is no operation to import.", "Нет операций, которые можно импортировать."),
    "no_such": ("There is no “{name}”.", "«{name}» не найдено."),
    "no_such_like": (
        "There is no “{name}”. Did you mean “{similar}”?",
        "«{name}» не найдено. Может быть, «{similar}»?",
    ),
    "bad_address": (
        "“{value}” is not an address such as https://api.example.com.",
        "«{value}» — не адрес вида https://api.example.com.",
    ),
    # The agent
    "too_many": (
        "With these {count} operations the agent would pass its limit of 1 MB. Choose fewer.",
        "С этими операциями ({count}) агент превысит предел в 1 МБ. Выберите меньше.",
    ),
    "lean": (
        "Optional parameters are left out, to keep the agent under 1 MB. Choose fewer operations to get them.",
        "Необязательные параметры пропущены, чтобы уложиться в 1 МБ. Выберите меньше операций, и они появятся.",
    ),
    "uneditable": (
        "The section “{section}” can't be added to. Write it as names, each with its keys.",
        "В раздел «{section}» нельзя дописать. Запишите его как названия, каждое со своими ключами.",
    ),
    "name_them": (
        "A request runs only when the instruction names it: {names}.",
        "Запрос выполняется, только если он назван в инструкции: {names}.",
    ),
    "instruction": (
        "Help the caller, using these requests when they are needed:",
        "Помоги собеседнику. Когда нужно, используй эти запросы:",
    ),
    # cURL
    "open_quote": ("A quote ({sign}) is never closed.", "Кавычка ({sign}) не закрыта."),
    "curly_quotes": (
        "The command has typographic quotes. Replace them with straight ones.",
        "В команде типографские кавычки. Замените их прямыми.",
    ),
    "long_dash": (
        "{option} starts with a typographic dash. Replace it with a plain one, or two.",
        "{option} начинается с тире. Замените его обычным дефисом или двумя.",
    ),
    "subshell": (
        "It runs another command ({text}…). Put the value in its place.",
        "Внутри выполняется другая команда ({text}…). Подставьте вместо неё значение.",
    ),
    "option": ("The option {option} can't be imported.", "Параметр {option} импортировать нельзя."),
    "no_value": ("The option {option} has no value.", "У параметра {option} нет значения."),
    "many_words": ("It has more than {limit} options and values.", "В ней больше {limit} параметров и значений."),
    "long_url": ("Its path is longer than {limit} characters.", "Путь в её адресе длиннее {limit} символов."),
    "many_commands": ("There are more than {limit} commands.", "Команд больше {limit}."),
    "many_values": (
        "The source has more than {limit} values to fill in. Import a part of it.",
        "В исходном тексте больше {limit} заполняемых значений. Импортируйте его по частям.",
    ),
    "once_only": (
        "The header {name} is left out: with the same value each time, the API would ignore all writes but the first.",
        "Заголовок {name} пропущен: с одним и тем же значением API выполнил бы только первую запись.",
    ),
    "one_url": (
        "It needs exactly one address and has {count}. Check its quotes.",
        "Нужен ровно один адрес, а в команде их {count}. Проверьте кавычки.",
    ),
    "host_placeholder": (
        "Its address starts with a placeholder. Write the real host there, or give the API's address.",
        "Вместо имени сервера стоит заглушка. Впишите настоящий сервер или укажите адрес API.",
    ),
    "reads_file": (
        "It sends a file, and files are not read. Put the content itself into the command.",
        "Команда отправляет файл, а файлы не читаются. Вставьте содержимое в саму команду.",
    ),
    "certificates": (
        "{option} is left out. To trust a private authority, give its certificate as ca_bundle under auth.",
        "{option} пропущен. Чтобы доверять своему центру сертификации, укажите его сертификат в auth как ca_bundle.",
    ),
    "json_as_form": (
        "The body is JSON, but curl labels it a form. If the API refuses it, delete the Content-Type header.",
        "Тело — JSON, но curl помечает его как форму. Если API откажет, удалите заголовок Content-Type.",
    ),
    "sample": ("{name}, such as {example}", "{name}, например {example}"),
    "in_header": ("the key in the {name} header", "ключ из заголовка {name}"),
    "in_field": ("the value of {name}", "значение {name}"),
    "in_path": ("the key in the address's path", "ключ из пути в адресе"),
    "user": ("the user's name", "имя пользователя"),
    "password": ("the password", "пароль"),
    # OpenAPI
    "method": ("The method {method} is not supported.", "Метод {method} не поддерживается."),
    "outside": (
        "It refers to another file or address ({ref}), which is never read. Bundle the document into one file.",
        "Есть ссылка на другой файл или адрес ({ref}), а они не читаются. Соберите документ в один файл.",
    ),
    "dangling": ("Its reference {ref} leads nowhere.", "Ссылка {ref} никуда не ведёт."),
    "malformed": ("Its description is malformed.", "Её описание составлено с ошибкой."),
    "upload": ("It needs a file ({name}).", "Ей нужен файл ({name})."),
    "media": ("Its body is {kind}, not JSON, a form or text.", "Её тело — {kind}, а не JSON, форма или текст."),
    "too_complex": ("It has more than {limit} required values.", "У неё больше {limit} обязательных значений."),
    "no_server": (
        "The document gives no full address. Replace {address} with the API's, or give it when importing.",
        "В документе нет полного адреса. Замените {address} на адрес API или укажите его при импорте.",
    ),
    "left_out": ("Some optional values are left out.", "Часть необязательных значений пропущена."),
    "security": (
        "Its authentication ({name}) can't be imported; add it under auth.",
        "Её аутентификацию ({name}) импортировать нельзя; добавьте её в раздел auth.",
    ),
    "one_of": ("One of: {values}.", "Одно из: {values}."),
    "commas": ("Several are separated by commas.", "Несколько значений — через запятую."),
    "as_json": ("A JSON value.", "Значение в формате JSON."),
    "moment": ("As 2027-03-05T19:30:00Z.", "В виде 2027-03-05T19:30:00Z."),
    "token": ("the API's access token", "токен доступа к API"),
    # Recipes
    "field_missing": ("The recipe needs {name}: {label}.", "Для рецепта нужно значение {name}: {label}."),
    "field_bad": ("{name} must look like {example}.", "{name} должно выглядеть так: {example}."),
}


class Note(Exception):
    """Something to tell the author. Raised, it is the reason why an operation can't be imported."""

    def __init__(self, key: str, /, **details: object) -> None:
        self.key, self.details = key, details

    def worded(self, language: Language) -> str:
        english, russian = MESSAGES[self.key]
        return (russian if language == "ru" else english).format(**self.details)
