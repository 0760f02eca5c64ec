"""`minutka import`: requests from a cURL command, an OpenAPI document or a recipe."""

import re
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from minutka import importing
from minutka.agent.definition import Language
from minutka.agent.loading import load_agent, parse_agent
from minutka.agent.source import MAX_BYTES
from minutka.cli.files import read_file
from minutka.cli.terminal import printable
from minutka.errors import AgentError, UsageError
from minutka.importing import Found


def run(arguments: Namespace) -> int:
    target = Path(arguments.into).resolve() if arguments.into else None
    language: Language = arguments.language or (load_agent(arguments.into).language if target else "en")
    if arguments.recipes:
        return _list_recipes(language)
    found = _found(arguments, language)
    if arguments.list:
        for operation in found.operations:
            print(printable(f"{operation.name}  {operation.method} {operation.url}  {operation.summary}".rstrip()))
    if arguments.list or found.operations:
        _tell(
            [f"{'Пропущено' if language == 'ru' else 'Skipped'} {each.name}: {each.reason}" for each in found.skipped]
        )
    if arguments.list:
        return 0
    merged = importing.merge(found, _text_of(target) if target else None)
    if target:
        _replace(target, merged.text)
        print(f"{arguments.into}: {'добавлено' if language == 'ru' else 'added'} {', '.join(merged.requests)}")
    else:
        print(merged.text, end="")
    setting = "Задайте" if language == "ru" else "Set"
    _tell([*merged.notes, *(f"{setting} MINUTKA_SECRET_{secret.name}: {secret.hint}" for secret in merged.secrets)])
    return 0


def _found(arguments: Namespace, language: Language) -> Found:
    source = arguments.source
    if arguments.recipe:
        found = importing.read_recipe(arguments.recipe, dict(arguments.set), language)
    else:
        if source is None and sys.stdin.isatty():
            print("Paste a cURL command, then press Enter and Ctrl-D.", file=sys.stderr)
        if source in (None, "-"):
            source = sys.stdin.buffer.read(importing.MAX_SOURCE + 1)
        elif re.match("https?://", source):
            raise UsageError("addresses are not fetched: download the document, and give its file")
        elif not re.search(r"curl(\.exe)?\s", source):
            source = read_file(Path(source), importing.MAX_SOURCE)
        found = importing.read_source(source, base_url=arguments.base_url, language=language)
    return found.only(name for names in arguments.only for name in names.split(",")) if arguments.only else found


def _text_of(target: Path) -> str:
    try:
        return read_file(target, MAX_BYTES).decode()
    except UnicodeError:
        raise UsageError(f"{target} is not UTF-8 text: save it as UTF-8") from None


def _replace(target: Path, text: str) -> None:
    """The file is replaced whole or not at all, and never by one with mistakes."""
    draft = target.with_name(f".{target.name}.new")
    try:
        parse_agent(text, str(target))
        draft.write_bytes(text.encode())
        shutil.copymode(target, draft)
        draft.replace(target)
    except AgentError as error:
        raise UsageError(f"{target} is left as it was, since it would have mistakes:\n{error}") from None
    except OSError as error:
        raise UsageError(f"{target} can't be written: {error.strerror}") from None


def _list_recipes(language: Language) -> int:
    for recipe in importing.list_recipes(language):
        print(f"{recipe.name}: {recipe.title}. {recipe.summary}")
        for field in recipe.fields:
            option = f"--set {field.name}={field.example}"
            print(f"    {f'[{option}]' if field.default else option}  {field.label}")
    return 0


def _tell(lines: list[str]) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)
