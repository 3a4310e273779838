"""The audit file's JSON Schema, for editors."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from vendorprobe.audit.model import Audit
from vendorprobe.corpora.registry import KINDS
from vendorprobe.probes.registry import PROBES


def audit_schema(*, included: bool = False) -> dict[str, Any]:
    """With `included`, for a file that another includes, and that so needs no title."""
    models: list[type[BaseModel]] = [Audit, *KINDS.values(), *PROBES.values()]
    references, definitions = models_json_schema([(model, "validation") for model in models])
    tables = definitions["$defs"]
    root = tables.pop("Audit")
    del tables["Corpus"], tables["Claim"]
    keys = {name: key for name, key in root["properties"].items() if not Audit.model_fields[name].exclude}
    keys["include"] = {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]}

    def one_of(key: str, kinds: Mapping[str, type[BaseModel]]) -> dict[str, Any]:
        # if/then rather than oneOf, so that an editor blames the wrong key and not the whole table.
        cases = [
            {"if": {"properties": {key: {"const": name}}, "required": [key]}, "then": references[kind, "validation"]}
            for name, kind in kinds.items()
        ]
        return {"type": "object", "properties": {key: {"enum": list(kinds)}}, "required": [key], "allOf": cases}

    keys["corpora"]["additionalProperties"] = one_of("kind", KINDS)
    keys["claims"]["additionalProperties"] = one_of("probe", PROBES)
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        **root,
        "title": "vendorprobe audit",
        "properties": keys,
        "required": [] if included else root["required"],
        "$defs": tables,
    }
