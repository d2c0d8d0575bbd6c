"""Reading each config value as the kind that its key takes."""

import math
from typing import Any

from superspecies.yaml_files import read_scalar


def respelt(value: Any, schema: dict, definitions: dict) -> Any:
    """`value` with "48", 4.8e1 and 48 alike where a number is due, and so on.

    Snakemake hands over all that is nested in --config as text. What cannot be mended is left for
    the schema to refuse.
    """
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    kinds = schema.get("type", [])
    kinds = {kinds} if isinstance(kinds, str) else set(kinds)
    if isinstance(value, dict):
        own, others = schema.get("properties", {}), schema.get("additionalProperties") or {}
        return {
            str(key): respelt(item, own.get(key, others), definitions)
            for key, item in value.items()
        }
    if "array" in kinds and (value is None or isinstance(value, str | int)):
        value = [] if value is None else [value]
    if isinstance(value, list):
        return [respelt(item, schema.get("items", {}), definitions) for item in value]
    if isinstance(value, str):
        choices = {str(choice).lower(): choice for choice in schema.get("enum", ())}
        if choices:
            return choices.get(value.strip().lower(), value)
        read = read_scalar(value)
        if "string" not in kinds or (read is None and "null" in kinds):
            value = read
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)  # NaN would pass every minimum and maximum
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value) if type(value) is int and "string" in kinds else value
