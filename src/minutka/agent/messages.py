"""What an author is told about an agent file: (English, Russian)."""

MESSAGES: dict[str, tuple[str, str]] = {
    "did_you_mean": ("Did you mean “{name}”?", "Может быть, «{name}»?"),
    # The file
    "unreadable": ("The file can't be read: {cause}.", "Не удаётся прочитать файл: {cause}."),
    "too_large": (
        "The file is too large: the limit is 1 MB, with YAML aliases written out.",
        "Файл слишком большой: предел — 1 МБ с учётом раскрытых ссылок YAML (aliases).",
    ),
    "too_deep": (
        "Nested too deeply: the limit is {limit} levels.",
        "Слишком глубокая вложенность: предел — {limit} уровней.",
    ),
    "encoding": (
        "The file is not UTF-8 text ({cause}). Save it with the UTF-8 encoding.",
        "Файл не в кодировке UTF-8 ({cause}). Сохраните его как текст в UTF-8.",
    ),
    "not_an_agent": (
        "An agent file is one set of keys, with at least “name” and “instruction”.",
        "Файл агента — это один набор ключей, в котором есть хотя бы «name» и «instruction».",
    ),
    "yaml_tab": (
        "A tab is used for indentation. Replace it with spaces.",
        "В отступе стоит табуляция. Замените её пробелами.",
    ),
    "yaml_fence": (
        "A Markdown code fence (```) was copied with the file. Delete these lines.",
        "Вместе с файлом скопировалась разметка Markdown (```). Удалите эти строки.",
    ),
    "yaml_odd_space": (
        "A non-breaking space stands where YAML needs a plain one. Type the spaces again.",
        "Вместо обычного пробела стоит неразрывный. Наберите пробелы заново.",
    ),
    "yaml_quote": (
        "YAML can't read this line ({cause}). Check its indentation, and put a value that holds {sign} in quotes.",
        "YAML не может прочитать строку ({cause}). Проверьте отступ, а значение, в котором есть {sign}, "
        "возьмите в кавычки.",
    ),
    "yaml_syntax": (
        "YAML can't read this line ({cause}). Check its indentation, quotes and brackets.",
        "YAML не может прочитать строку ({cause}). Проверьте отступы, кавычки и скобки.",
    ),
    "cut_by_comment": (
        "Everything from “#” on is a comment. If it is part of the value, put the value in quotes.",
        "Всё, начиная с «#», считается комментарием. Если это часть значения, возьмите значение в кавычки.",
    ),
    "duplicate": (
        "Duplicate name “{name}”: it is already on line {first}. Rename or remove one of them.",
        "Имя «{name}» повторяется: оно уже есть в строке {first}. Переименуйте или удалите одно из двух.",
    ),
    # Keys and values
    "unknown_key": ("Unknown key “{name}”.", "Неизвестный ключ «{name}»."),
    "cut_by_comma": (
        "“{name}” has no value. If a comma cut it from the text before it, put that text in quotes.",
        "У «{name}» нет значения. Если это продолжение текста после запятой, возьмите весь текст в кавычки.",
    ),
    "missing": ("The key “{name}” is required. Add it.", "Не хватает обязательного ключа «{name}». Добавьте его."),
    "not_one_of": ("“{value}” is not one of {allowed}.", "«{value}» не подходит. Допустимо: {allowed}."),
    "want_text": ("Text is expected here.", "Здесь нужен текст."),
    "want_number": (
        "A number is expected here, such as 6 or 2.5, not “{value}”.",
        "Здесь нужно число, например 6 или 2.5, а не «{value}».",
    ),
    "want_boolean": ("Write true or false, not “{value}”.", "Напишите true или false, а не «{value}»."),
    "want_list": ("A list is expected here: [a, b].", "Здесь нужен список: [а, б]."),
    "want_keys": (
        "Keys with values are expected here, such as “description: …”.",
        "Здесь нужны ключи со значениями, например «description: …».",
    ),
    "too_small": ("The value is too small: it must be above zero.", "Значение должно быть больше нуля."),
    "too_big": ("The value is too large: the limit is {limit:g}.", "Значение слишком велико: предел — {limit:g}."),
    "timezone": ("Unknown time zone “{name}”.", "Неизвестный часовой пояс «{name}»."),
    "country": (
        "Unknown country “{name}”. Use its two-letter code, such as RU or US.",
        "Неизвестная страна «{name}». Нужен код из двух латинских букв, например RU или KZ.",
    ),
    # Names and placeholders
    "bad_name": (
        "The name “{name}” is not allowed: use letters, “-”, “_” and, after the first character, digits; no spaces.",
        "Имя «{name}» не подходит: допустимы буквы, «-», «_» и цифры (не в начале), без пробелов.",
    ),
    "latin_lookalike": (
        "“{name}” has the Latin letter “{letter}” among Cyrillic ones. Type the name again.",
        "В имени «{name}» среди русских букв стоит латинская «{letter}». Наберите имя заново.",
    ),
    "cyrillic_lookalike": (
        "“{name}” has the Cyrillic letter “{letter}” among Latin ones. Type the name again.",
        "В имени «{name}» среди латинских букв стоит русская «{letter}». Наберите имя заново.",
    ),
    "undeclared": (
        "The variable “{name}” is not declared under “variables”.",
        "Переменная «{name}» не объявлена в разделе «variables».",
    ),
    "request_in_braces": (
        "“{name}” is a request. Write its name without braces.",
        "«{name}» — это запрос. Напишите его имя без фигурных скобок.",
    ),
    "misplaced_secret": (
        "{ref} can stand only in a request's url, params, headers or body, or under “auth”.",
        "{ref} можно использовать только в url, params, headers или body запроса и в разделе «auth».",
    ),
    "only_at_end": (
        "{ref} is known only in a request with “run: on_end”.",
        "{ref} доступно только в запросе с «run: on_end».",
    ),
    "default_refers": (
        "A default can use only built-in values such as {{call.from}}, not {ref}.",
        "В значении по умолчанию допустимы только встроенные значения вроде {{call.from}}, но не {ref}.",
    ),
    # Variables
    "needs_type": ("“{key}” goes with “type: {type}”.", "«{key}» используется вместе с «type: {type}»."),
    "needs_choices": (
        "A choice needs “choices”: a list such as [a, b], or one placeholder that holds a saved list.",
        "Для выбора нужен ключ «choices»: список вида [а, б] или одна переменная в фигурных скобках.",
    ),
    "bad_format": (
        "The format “{value}” has no {parts}.",
        "В формате «{value}» нет ни одного из обозначений {parts}.",
    ),
    # Requests
    "url_scheme": (
        "The address must start with http:// or https:// and a host.",
        "Адрес должен начинаться с http:// или https:// и имени сервера.",
    ),
    "url_origin": (
        "A placeholder can stand in the address's path or query, but not in its host or port.",
        "Переменная может стоять в пути или параметрах адреса, но не в имени сервера и не в порте.",
    ),
    "bad_header": (
        "“{name}” can't be a header's name: use Latin letters, digits and “-”.",
        "«{name}» не может быть именем заголовка: нужны латинские буквы, цифры и «-».",
    ),
    "body_comma": (
        "The body is not JSON: it has a trailing comma before a closing bracket. Remove the comma.",
        "Тело запроса — не JSON: перед закрывающей скобкой стоит лишняя запятая. Уберите её.",
    ),
    "body_quotes": (
        'The body is not JSON: it has typographic or single quotes ({sign}). Replace them with straight ones (").',
        'Тело запроса — не JSON: в нём типографские или одинарные кавычки ({sign}). Замените их прямыми (").',
    ),
    "body_syntax": (
        "The body is not JSON: {cause}, near “{near}”. Check its quotes, commas and brackets.",
        "Тело запроса — не JSON: ошибка около «{near}» ({cause}). Проверьте кавычки, запятые и скобки.",
    ),
    "bad_path": (
        "“{path}” is not a path. Write it as data.0.name, data[0].name or data.*.name; "
        "for a filter, start with $ (JSONPath).",
        "«{path}» — не путь. Пишите data.0.name, data[0].name или data.*.name; "
        "путь с условием начинается с $ (JSONPath).",
    ),
    "bad_jsonpath": (
        "“{path}” is not valid JSONPath: {cause}. An index is written $.data[0], or with no $ as data.0.",
        "«{path}» — неверный JSONPath: {cause}. Индекс пишется как $.data[0] или, без $, как data.0.",
    ),
    "failure_key": (
        "“{name}” is not an HTTP status, empty, timeout, unknown or other.",
        "«{name}» не подходит. Допустимы код HTTP, empty, timeout, unknown и other.",
    ),
    "nobody_to_confirm": (
        "A request with “run” is sent with nobody to ask, so it can't have “confirm”.",
        "Запрос с «run» отправляется без участия собеседника, поэтому «confirm» в нём невозможен.",
    ),
    "two_bodies": (
        "A request has one body: keep one of “body”, “form” and “text_body”.",
        "У запроса одно тело: оставьте что-то одно из «body», «form» и «text_body».",
    ),
    # Authentication
    "unknown_auth": ("“{name}” is not declared under “auth”.", "«{name}» не объявлено в разделе «auth»."),
    "auth_placeholder": (
        "{ref} can't stand here: “auth” takes only secrets, and none in “name” or “token_url”.",
        "{ref} здесь недопустимо: в «auth» подставляются только секреты, причём не в «name» и не в «token_url».",
    ),
    "plain_credential": (
        "Anyone who reads this file sees this credential. Write {{secret.NAME}} and set that secret.",
        "Этот ключ увидит каждый, кто откроет файл. Напишите {{secret.NAME}} и задайте такой секрет.",
    ),
    # Scenario files
    "not_scenarios": (
        "A scenario file is one set of keys, with a list under “scenarios”.",
        "Файл сценариев — это один набор ключей со списком в «scenarios».",
    ),
    "not_in_agent": ("The agent has no “{name}”.", "У агента нет «{name}»."),
    "checks_nothing": (
        "This scenario checks nothing. Add “said”, “sent” or another check to a turn or under “expect”.",
        "Сценарий ничего не проверяет. Добавьте «said», «sent» или другую проверку в реплику или в «expect».",
    ),
    "bad_moment": (
        "“{value}” is not a date and time such as 2027-03-01 10:00.",
        "«{value}» — не дата и время вида 2027-03-01 10:00.",
    ),
    # Steps
    "no_list": (
        "Steps mode can't run this agent: the instruction has no numbered list. Add one, or use “mode: model”.",
        "Режим steps не подходит: в инструкции нет нумерованного списка. Добавьте его или укажите «mode: model».",
    ),
    "several_lists": (
        "Steps mode can't run this agent: it can't tell which numbered list is the plan. "
        "Name the requests in one list, or use “mode: model”.",
        "Режим steps не подходит: неясно, какой из нумерованных списков — план разговора. "
        "Называйте запросы в одном списке или укажите «mode: model».",
    ),
    "no_such_step": (
        "Steps mode can't run this agent: there is no step {number} to go to.",
        "Режим steps не подходит: шага {number}, к которому нужно перейти, нет.",
    ),
    "long_step": (
        "Steps mode can't run this agent: step {number} is longer than {limit} characters. Split it.",
        "Режим steps не подходит: шаг {number} длиннее {limit} символов. Разбейте его на несколько.",
    ),
    # Warnings
    "never_named": (
        "The instruction never names “{name}”, so it will not run.",
        "Запрос «{name}» не назван в инструкции, поэтому выполняться не будет.",
    ),
    "not_in_steps": (
        "No numbered step sends “{name}”, so it will not run in steps mode.",
        "Ни один из нумерованных шагов не отправляет «{name}», поэтому в режиме steps он выполняться не будет.",
    ),
    "step_loops": (
        "Step {number}, “{text}”: steps mode has no such loops, and does a step once. "
        "To go round again, write “If …, go to step N”.",
        "Шаг {number}, «{text}»: в режиме steps таких циклов нет, шаг выполняется один раз. "
        "Для повтора напишите «Если …, перейди к шагу N».",
    ),
    "step_sends_anyway": (
        "Step {number}, “{text}”: in steps mode, naming a request sends it. "
        "To leave it to the caller, ask a question first, then write “If yes, use …”.",
        "Шаг {number}, «{text}»: в режиме steps названный запрос отправляется. "
        "Чтобы решал собеседник, сначала задайте вопрос, а затем напишите «Если да, вызови …».",
    ),
    "step_has_no_condition": (
        "Step {number}, “{text}”: steps mode sees no condition here, and always does the step. "
        "Start a condition with “If”.",
        "Шаг {number}, «{text}»: режим steps не видит здесь условия и выполняет шаг всегда. "
        "Начните условие со слова «Если».",
    ),
    "step_insists": (
        "Step {number}, “{text}”: steps mode asks for each value that a step names. "
        'A caller can decline only one with “default: ""”.',
        "Шаг {number}, «{text}»: режим steps спрашивает каждое названное значение. "
        'Отказаться можно только от переменной с «default: ""».',
    ),
    "step_does_nothing": (
        "Step {number}, “{text}”: no request is named, so steps mode does not do this. "
        "Name one in the same letter case, or write a condition with “If”.",
        "Шаг {number}, «{text}»: запрос не назван, поэтому режим steps этого не сделает. "
        "Назовите запрос с учётом регистра или напишите условие со словом «Если».",
    ),
    "step_keeps_nothing": (
        "Step {number}, “{text}”: no variable matches, so steps mode does not keep the answer. "
        "Add a variable with a description, and name it in the step.",
        "Шаг {number}, «{text}»: подходящей переменной нет, поэтому режим steps не сохранит ответ. "
        "Добавьте переменную с описанием и назовите её в шаге.",
    ),
    "step_stores_nothing": (
        "Step {number}: “{text}” does not fit the variable's type or choices, so steps mode may not store it.",
        "Шаг {number}: «{text}» не подходит переменной по типу или вариантам, и режим steps может его не записать.",
    ),
    "step_follows_a_failure": (
        "Step {number} changes data even when “{text}” has failed. "
        "If it should not, start it with “If {text} succeeds”.",
        "Шаг {number} меняет данные даже после сбоя запроса «{text}». "
        "Если так быть не должно, начните его с «Если {text} выполнен успешно».",
    ),
    "step_has_nothing_before": (
        "Step {number} says “otherwise” with no condition just before it, so steps mode always does it.",
        "В шаге {number} есть «иначе», но прямо перед ним нет условия, поэтому режим steps выполняет его всегда.",
    ),
    "step_asks_twice": (
        "Step {number} is taken to be about “{text}”, which an earlier step asks for, so steps mode asks nothing here. "
        "If another value is meant, add a variable and name it in the step.",
        "Шаг {number} понят как вопрос о «{text}», но это уже спрошено раньше, и режим steps ничего не спросит. "
        "Если нужно другое значение, добавьте переменную и назовите её в шаге.",
    ),
    "step_is_only_said": (
        "Step {number}, “{text}”: steps mode knows no such action, and only says it to the caller. "
        "If that is meant, start with “Say”.",
        "Шаг {number}, «{text}»: режим steps не знает такого действия и просто произнесёт эти слова. "
        "Если так и задумано, начните со слова «Скажи».",
    ),
    "step_not_reached": (
        "Step {number} is not reached in steps mode, as a failure of “{text}” stops the plan. "
        "End the step with “end the call”, “transfer” or “go to step N”, or put its words in “failed_phrase”.",
        "До шага {number} режим steps не дойдёт: сбой запроса «{text}» останавливает план. Закончите шаг словами "
        "«заверши разговор», «переведи на оператора» или «перейди к шагу N» либо перенесите текст в «failed_phrase».",
    ),
    "idle_mention": (
        "The prompt mentions “{name}”, which the request neither sends nor could save. "
        "Put {{{name}}} in the request, or add it to “save”.",
        "Промпт упоминает «{name}», но запрос эту переменную не отправляет и не сохраняет. "
        "Вставьте {{{name}}} в запрос или добавьте её в «save».",
    ),
    "suggest_type": (
        "The description suggests “type: {type}”. With it the value is checked, and understood with no wait.",
        "Судя по описанию, подойдёт «type: {type}». Тогда значение проверяется и распознаётся без задержки.",
    ),
    "seems_to_read": (
        "This POST seems only to read. If so, add “read_only: true”: a write is confirmed first and never retried.",
        "Похоже, этот POST только читает данные. Если так, добавьте «read_only: true»: "
        "запись требует подтверждения и не повторяется при сбое.",
    ),
    "almost_placeholder": (
        "“{text}” is not a plain placeholder, so its braces stay in the text.",
        "«{text}» — не обычная подстановка, поэтому скобки останутся в тексте.",
    ),
}
