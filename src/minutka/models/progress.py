"""What the user sees while a model is downloaded and converted."""

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TextColumn, TimeRemainingColumn


class ProgressBar:
    """A bar for each stage on a terminal, and one line for each stage in a log."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn(), TimeRemainingColumn()
        self._bars = Progress(*columns, console=self._console, redirect_stdout=False, redirect_stderr=False)
        self._stages: dict[str, TaskID] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def show(self, stage: str, done: int, total: int) -> None:
        if stage not in self._stages:
            self._stages[stage] = self._bars.add_task(stage)
            if self._console.is_terminal:
                self._bars.start()
                self._console.show_cursor()  # Ctrl-C must not leave the terminal without one
            else:
                self._console.print(f"{stage}...", markup=False, highlight=False, soft_wrap=True)
        self._bars.update(self._stages[stage], completed=done, total=total)

    def close(self) -> None:
        if self._bars.live.is_started:
            self._bars.stop()
