"""Turns pydantic's errors into sentences about an audit file: the cause, then the likely fix."""

from collections.abc import Iterator

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from vendorprobe.audit.places import Key
from vendorprobe.errors import suggest

_WRONG_TYPE = {
    "string_type": "must be text. Put it in quotation marks.",
    "int_type": "must be a whole number, without quotation marks.",
    "bool_parsing": "must be true or false.",
    "bool_type": "must be true or false.",
    "tuple_type": "must be a list, in square brackets.",
    "model_type": "must be a table of keys.",
    "date_from_datetime_parsing": "must be a date such as 2026-09-08.",
}


def explain(error: ValidationError, model: type[BaseModel] | None, above: Key) -> Iterator[tuple[Key, str]]:
    """Each error's key, and its sentence."""
    causes = [(detail, _cause(detail, model)) for detail in error.errors()]
    for detail, cause in causes:
        key = above + tuple(part for part in detail["loc"] if isinstance(part, str))
        if detail["type"] == "missing" and any(f"Did you mean `{key[-1]}`" in other for _, other in causes):
            continue
        subject = key[:-1] if detail["type"] in ("missing", "extra_forbidden") else key
        yield key, f"{'.'.join(subject)}: {cause}" if subject else cause


def _cause(detail: ErrorDetails, model: type[BaseModel] | None) -> str:
    location, context = detail["loc"], detail.get("ctx", {})
    match detail["type"]:
        case "missing":
            return f"`{location[-1]}` is missing. Add it."
        case "extra_forbidden" if model:
            return f"unknown key `{location[-1]}`. {suggest(str(location[-1]), _keys(model, len(location) > 1))}"
        case "value_error":
            return str(context["error"])
        case "literal_error":
            return f"`{detail['input']}` is not allowed. Use {context['expected']}."
        case other:
            return _WRONG_TYPE.get(other, f"{detail['msg']}.")


def _keys(model: type[BaseModel], nested: bool) -> set[str]:
    if not nested:
        return {field.alias or name for name, field in model.model_fields.items() if not field.exclude}
    return {key for table in model.model_json_schema().get("$defs", {}).values() for key in table.get("properties", ())}
