"""`minutka key`, `password`, `backup` and `restore`: they work on the server's database, while it runs too."""

import asyncio
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from minutka.server.access import Access
from minutka.server.settings import ServerSettings
from minutka.server.vault import KEY_FILE
from minutka.store.backup import back_up, restore
from minutka.store.database import Database, database_url


def run(arguments: Namespace) -> int:
    settings = ServerSettings.from_environment()
    with closing(Database(database_url(settings.database_url, settings.library.data))) as database:
        if arguments.command == "restore":
            print(f"Restored {restore(database, settings.recordings, Path(arguments.archive))} conversations.")
            return 0
        database.migrate()
        access = Access(database, None)
        if arguments.command == "key":
            print(asyncio.run(access.create_key(arguments.name)))
        elif arguments.command == "password":
            print(f"Open this path on the server, within a day: /setup?token={asyncio.run(access.setup_token())}")
        else:
            count = back_up(database, settings.recordings, Path(arguments.archive))
            print(f"Saved {count} conversations in {arguments.archive}.")
            key = settings.library.data / KEY_FILE
            where = key if database.is_sqlite and not settings.encryption_key else "MINUTKA_ENCRYPTION_KEY"
            print(f"Its secrets open only with the encryption key, which is not in it. Keep a copy of {where}.")
    return 0
