"""`minutka schema`: the agent file's JSON Schema."""

import json
from argparse import Namespace

from minutka.agent.schema import json_schema


def run(arguments: Namespace) -> int:
    print(json.dumps(json_schema(), indent=2, ensure_ascii=False))
    return 0
