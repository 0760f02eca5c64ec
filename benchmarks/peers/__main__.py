"""Takes every measure of every contender in turn, and prints the table."""

import argparse
import asyncio
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.peers.environments import PACKAGES, Worker, worker
from benchmarks.peers.report import Entry, Figures, print_report
from benchmarks.stand_ins import Delays, stand_ins
from benchmarks.voice import record

DELAYS = Delays(first_token=0.35, next_token=0.015, api=0.15)
WAIT_RUNS, CPU_ROUNDS, CALLS_A_ROUND = 5, 7, 20
WAITS = [
    *(Entry("minutka", setup) for setup in ("steps", "answer", "model", "basic")),
    *(Entry(peer, setup) for setup in ("lean", "coded") for peer in PACKAGES),
]
TEXT_CALLS = [Entry("minutka", "steps"), Entry("minutka", "model"), *(Entry(peer, "lean") for peer in PACKAGES)]
# A call costs less on a busy core than on one that sleeps between frames, so each gets about half a core's worth.
VOICE_CALLS = {
    Entry("minutka", "model"): 150,
    Entry("pipecat", "lean"): 20,
    Entry("pipecat", "recommended"): 14,
    Entry("livekit", "lean"): 40,
    Entry("livekit", "recommended"): 28,
}


class Run:
    def __init__(self, workers: dict[str, Worker]) -> None:
        self._workers = workers
        self.figures: dict[str, dict[Entry, Figures]] = {"wait": {}, "cpu": {}, "voice": {}}

    async def take(self, measure: str, entry: Entry, port: int, **arguments: object) -> None:
        taken = await self._workers[entry.product].run(measure=measure, setup=entry.setup, port=port, **arguments)
        self.figures[measure].setdefault(entry, Figures()).add(**taken)

    async def text(self, instant: int, delayed: int) -> None:
        print("Measuring CPU for a text call", file=sys.stderr)
        for entry in TEXT_CALLS * CPU_ROUNDS:
            await self.take("cpu", entry, instant, calls=CALLS_A_ROUND)
        print("Measuring the wait", file=sys.stderr)
        for entry in WAITS:
            await self.take("wait", entry, delayed, runs=WAIT_RUNS)

    async def voice(self, port: int, folder: Path, load: float) -> None:
        print("Measuring voice calls", file=sys.stderr)
        recordings = []
        for number, audio in enumerate(await record()):
            recordings.append(str(folder / f"{number}.pcm"))
            await asyncio.to_thread(Path(recordings[-1]).write_bytes, audio)
        fullest = {"minutka": "model"} | dict.fromkeys(PACKAGES, "recommended")
        job = {"measure": "warm_voice", "port": port, "recordings": recordings}
        await asyncio.gather(*(self._workers[product].run(setup=setup, **job) for product, setup in fullest.items()))
        for entry, calls in VOICE_CALLS.items():
            await self.take("voice", entry, port, calls=round(calls * load), recordings=recordings)


async def main(instant: int, delayed: int, folder: Path, load: float) -> None:
    async with AsyncExitStack() as stack:
        run = Run({product: await stack.enter_async_context(worker(product)) for product in ("minutka", *PACKAGES)})
        try:
            await run.text(instant, delayed)
            await run.voice(delayed, folder, load)
        finally:
            print_report(run.figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--load", type=float, default=1, help="scales the voice calls, so that no core is saturated")
    share = parser.parse_args().load
    with stand_ins() as instant_port, stand_ins(DELAYS) as delayed_port, tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(instant_port, delayed_port, Path(scratch), share))
