"""Settings that can be changed while the server runs, and the runtime that follows them."""

import asyncio
from collections import ChainMap, Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field

from minutka.dialog.runtime import Runtime
from minutka.errors import SettingsError
from minutka.exact_json import Json
from minutka.server.refusals import Refusal
from minutka.server.settings import ServerSettings
from minutka.server.token_store import DatabaseTokenStore
from minutka.server.vault import Vault
from minutka.settings import Settings
from minutka.store import configuration
from minutka.store.database import Database

_MODEL = ("model_url", "model", "model_key")


class Changes(BaseModel):
    """Only the fields that are given change; null clears one."""

    model_config = ConfigDict(extra="forbid", str_max_length=20_000)

    model_url: str | None = None
    model: str | None = None
    model_key: str | None = None
    allow_hosts: list[str] | None = None
    retention_days: float | None = Field(None, ge=1, allow_inf_nan=False)


class Options:
    """What the environment sets can't be changed here."""

    def __init__(self, database: Database, settings: ServerSettings, vault: Vault) -> None:
        self._database, self._settings, self._vault = database, settings, vault
        self._stored: dict[str, Json] | None = None
        self._runtime: Runtime | None = None
        self._users = Counter[Runtime]()
        self._retired: list[Runtime] = []
        self._refreshing = asyncio.Lock()
        self._tokens = DatabaseTokenStore(database, vault)
        self._secrets = ChainMap(dict(settings.library.secrets), vault.values)

    @property
    def retention_days(self) -> float | None:
        return self._settings.retention_days or (self._stored or {}).get("retention_days")

    @property
    def fixed(self) -> list[str]:
        library = self._settings.library
        model = list(_MODEL) if library.model_url or library.model else []
        return model + (["retention_days"] if self._settings.retention_days else [])

    def describe(self) -> dict[str, Json]:
        current = self.settings_with({})
        model = {"model_url": current.model_url, "model": current.model, "has_model_key": bool(current.model_key)}
        return model | {"allow_hosts": current.allow_hosts, "retention_days": self.retention_days, "fixed": self.fixed}

    def settings_with(self, changes: dict[str, Json]) -> Settings:
        """The runtime's settings as they would be after these changes, so that a model can be tried first."""
        stored, library = self._stored or {}, self._settings.library
        chosen: dict[str, Json] = {name: changes.get(name, stored.get(name)) or None for name in ("model_url", "model")}
        chosen["model_url"] = (chosen["model_url"] or "").strip().rstrip("/") or None
        # A stored key is only ever sent to the address that it was entered for.
        keeps_key = stored.get("model_key") and chosen["model_url"] == stored.get("model_url")
        chosen["model_key"] = changes.get("model_key", self._vault.unseal(stored["model_key"]) if keeps_key else None)
        hosts = (*library.allow_hosts, *(changes.get("allow_hosts", stored.get("allow_hosts")) or ()))
        closed = replace(library, secrets=self._secrets, allow_private=False, allow_hosts=tuple(dict.fromkeys(hosts)))
        closed = replace(closed, token_store=self._tokens)
        return closed if "model" in self.fixed else replace(closed, **chosen)

    async def change(self, changes: Changes) -> None:
        given = changes.model_dump(exclude_unset=True)
        if locked := sorted(given.keys() & set(self.fixed)):
            raise Refusal(409, f"{', '.join(locked)} can't be changed here: the server's environment sets it")
        try:
            settings = self.settings_with(given)
        except SettingsError as error:
            raise Refusal(422, str(error)) from None
        if hosts := given.get("allow_hosts"):
            if wrong := next((host for host in hosts if "://" in host or len(host.split()) > 1), None):
                raise Refusal(422, f"{wrong} would match nothing: list one name, address or network, with no http://")
            # A host that the operator later takes out of the environment must not live on here.
            given["allow_hosts"] = [host for host in hosts if host not in self._settings.library.allow_hosts]
        if given.keys() & set(_MODEL):
            key = settings.model_key and self._vault.seal(settings.model_key)
            given |= {"model_url": settings.model_url, "model": settings.model, "model_key": key}
        await self._database.write(configuration.set_options, given)
        await self.refresh()

    @contextmanager
    def runtime(self) -> Iterator[Runtime]:
        """The current runtime, which stays open for this user even if the settings change meanwhile."""
        runtime = self._runtime
        assert runtime, "the service has not started"
        self._users[runtime] += 1
        try:
            yield runtime
        finally:
            self._users[runtime] -= 1

    async def refresh(self) -> None:
        async with self._refreshing:
            self._stored = await self._database.read(configuration.read_options)
            settings = self.settings_with({})
            if self._runtime is None or settings != self._runtime.settings:
                self._retired += filter(None, [self._runtime])
                self._runtime = Runtime(settings)
            for runtime in [runtime for runtime in self._retired if not self._users[runtime]]:
                self._retired.remove(runtime)
                del self._users[runtime]
                await runtime.__aexit__(None, None, None)

    async def aclose(self) -> None:
        for runtime in filter(None, [*self._retired, self._runtime]):
            await runtime.__aexit__(None, None, None)
