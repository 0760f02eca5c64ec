"""Requests from a cURL command, an OpenAPI document or a recipe, as agent text.

found = read_source(text)                  # .operations, .skipped, .notes
result = merge(found.only(["GET_ORDER"]), into=agent_text)
result.text, result.requests, result.secrets, result.notes
"""

from minutka.importing.found import Found, ImportFailed, Operation, Secret, Skipped
from minutka.importing.merging import Merged, merge
from minutka.importing.recipes import Recipe, RecipeField, list_recipes, read_recipe
from minutka.importing.sources import MAX_SOURCE, read_source

__all__ = [
    "MAX_SOURCE",
    "Found",
    "ImportFailed",
    "Merged",
    "Operation",
    "Recipe",
    "RecipeField",
    "Secret",
    "Skipped",
    "list_recipes",
    "merge",
    "read_recipe",
    "read_source",
]
