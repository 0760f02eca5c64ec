"""How long `minutka import` takes on OpenAPI documents: python -m benchmarks.importing [FILE...]

With no file it times a generated document whose schemas refer to each other in circles.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from minutka import parse_agent

RUNS = 3


def generated(count: int = 1000) -> str:
    def ref(number: int) -> dict[str, str]:
        return {"$ref": f"#/components/schemas/Thing{number % count}"}

    schemas, paths = {}, {}
    for number in range(count):
        fields = {
            f"field_{n}": {"type": "string", "description": f"Field {n} of thing {number}. " * 8} for n in range(20)
        }
        schemas[f"Thing{number}"] = {"required": ["field_0"], "properties": fields | {"next": ref(number + 1)}}
        paths[f"/things{number}"] = {
            "post": {"requestBody": {"content": {"application/json": {"schema": ref(number)}}}}
        }
    return json.dumps({"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas}})


def measure(path: Path) -> None:
    """The whole command, with the interpreter's start."""
    seconds = []
    for _ in range(RUNS):
        started = time.perf_counter()
        done = subprocess.run([sys.executable, "-m", "minutka", "import", path], capture_output=True, check=True)
        seconds.append(time.perf_counter() - started)
    imported, skipped = len(parse_agent(done.stdout).requests), done.stderr.count(b"Skipped ")
    size = path.stat().st_size / 1e6
    print(f"{path.name}: {size:.2f} MB, {imported} imported, {skipped} skipped, {median(seconds):.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        own = Path(folder, "generated.json")
        own.write_text(generated())
        for path in map(Path, sys.argv[1:] or [own]):
            measure(path)


if __name__ == "__main__":
    main()
