"""Names the extra to install when a command's libraries are missing."""

from traceback import walk_tb

_EXTRAS = {"server": "server", "store": "server", "console": "server", "voice": "voice", "phone": "phone"}


def extra_behind(missing: ModuleNotFoundError) -> str:
    modules = (frame.f_globals["__name__"].split(".") for frame, _ in walk_tb(missing.__traceback__))
    extras = [_EXTRAS[parts[1]] for parts in modules if parts[0] == "minutka" and parts[1:] and parts[1] in _EXTRAS]
    return extras[-1] if extras else "server"
