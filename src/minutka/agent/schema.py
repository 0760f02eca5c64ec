"""The JSON Schema that editors use to complete and check an agent file."""

from minutka.agent.definition import Definition
from minutka.exact_json import Json


def json_schema() -> Json:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Definition.model_json_schema()}
    # The loader is more forgiving than the model behind it, and an editor should not mark what loads.
    variables = schema["properties"]["variables"]
    variables["additionalProperties"] = {"anyOf": [variables["additionalProperties"], {"type": "null"}]}
    method = schema["$defs"]["Request"]["properties"]["method"]
    method["enum"] += [name.lower() for name in method["enum"]]
    return schema
