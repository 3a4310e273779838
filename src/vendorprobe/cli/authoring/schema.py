"""The audit file's JSON Schema, for editors."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from vendorprobe.audit.answers import Answer, Part
from vendorprobe.audit.model import Audit
from vendorprobe.corpora.registry import KINDS
from vendorprobe.probes.registry import PROBES


def audit_schema(*, included: bool = False) -> dict[str, Any]:
    """With `included`, for a file that another includes, and that so needs no title."""
    models: list[type[BaseModel]] = [Audit, Answer, Part, *KINDS.values(), *PROBES.values()]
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
    _allow_short_forms(lambda model: tables[references[model, "validation"]["$ref"].rpartition("/")[2]])
    return {
        "$schema": GenerateJsonSchema.schema_dialect,
        **root,
        "title": "vendorprobe audit",
        "properties": keys,
        "required": [] if included else root["required"],
        "$defs": tables,
    }


def _allow_short_forms(table_of: Callable[[type[BaseModel]], dict[str, Any]]) -> None:
    """They are spelled out before the models see them, so the models do not know them."""
    text_or_table = {"type": ["string", "object"]}
    for kind in KINDS.values():
        table_of(kind)["properties"]["control"] = text_or_table
    for probe in set(PROBES.values()):
        claim = table_of(probe)
        claim["properties"]["per"] = {"type": "object", "additionalProperties": {"type": "object"}}
        claim |= {"if": {"required": ["per"]}, "else": {"required": claim.pop("required")}}
    for answer in (table_of(Answer), table_of(Part)):
        answer["properties"]["quote"] = text_or_table
        answer["required"] = [key for key in answer.get("required", ()) if key != "rests_on"]
