"""Spells out the audit's three short forms, before anything is validated or run.

Each table that is made here gets the place of the line that it was made from, so errors point at what the user wrote.
"""

from typing import Any

from vendorprobe.audit.files import Written
from vendorprobe.audit.places import Key
from vendorprobe.errors import suggest


def expand(written: Written) -> None:
    """Whatever is not in the shape of a short form is left for validation to explain."""
    for name, corpus in _tables(written, "corpora"):
        if "control" in corpus:
            _control_on_corpus(written, name, corpus.pop("control"))
    templates = _claims_per_vendor(written)
    for vendor, answers in _tables(written, "answers"):
        for question, answer in answers.items():
            parts = answer.get("parts") if isinstance(answer, dict) else None
            place = ("answers", vendor, question)
            _answer(written, place, answer, f"{vendor}-{question}", templates)
            for number, part in enumerate(parts if isinstance(parts, list) else (), 1):
                _answer(written, (*place, "parts"), part, f"{vendor}-{question}-{number}", templates)


def _tables(written: Written, table: str) -> list[tuple[str, dict[str, Any]]]:
    return [(name, keys) for name, keys in written.data.get(table, {}).items() if isinstance(keys, dict)]


def _add(written: Written, key: Key, keys: dict[str, Any], source: Key) -> None:
    """`source` is the key that the user wrote."""
    table = written.data.setdefault(key[0], {})
    if key[1] in table:
        file, line = written.place(key)
        written.complain(source, f"{'.'.join(source)}: this makes `{'.'.join(key)}`, which is also at {file}:{line}.")
        return
    table[key[1]] = keys
    written.places[key] = written.place(source)
    written.places |= {(*key, name): written.place((*source, name)) for name in keys}


def _control_on_corpus(written: Written, corpus: str, control: object) -> None:
    keys = control if isinstance(control, dict) else {"present": control}
    _add(written, ("controls", corpus), {**keys, "corpus": corpus}, ("corpora", corpus, "control"))


def _claims_per_vendor(written: Written) -> set[str]:
    """Returns the ids of the claims that were written once. What they make takes their place in the order."""
    claims, templates = written.data.get("claims", {}), set()
    order = []
    for name, claim in list(claims.items()):
        if not isinstance(claim, dict) or "per" not in claim:
            order.append(name)
            continue
        templates.add(name)
        fillings = claims.pop(name).pop("per")
        if not (isinstance(fillings, dict) and fillings and all(isinstance(each, dict) for each in fillings.values())):
            cause = 'must give each vendor\'s own keys, as in per.acme = { terms = ["beacon"] }.'
            written.complain(("claims", name, "per"), f"claims.{name}.per: {cause}")
            continue
        for whose, own in fillings.items():
            _fill_in(written, name, claim, whose, own)
            order.append(f"{whose}-{name}")
    if templates:
        written.data["claims"] = {name: claims[name] for name in order if name in claims}
    return templates


def _fill_in(written: Written, name: str, shared: dict[str, Any], whose: str, own: dict[str, Any]) -> None:
    source, key = ("claims", name, "per", whose), ("claims", f"{whose}-{name}")
    vendors, corpora = dict(_tables(written, "vendors")), dict(_tables(written, "corpora"))
    if whose not in vendors and whose not in corpora:
        known = suggest(whose, {*vendors, *corpora})
        written.complain(source, f"claims.{name}.per: unknown vendor or corpus `{whose}`. {known}")
        return
    keys = {"corpus": _corpora_of(written, whose) or whose, **shared, **own}
    if isinstance(keys.get("says"), str):
        vendor = vendors.get(whose) or vendors.get(str(corpora[whose].get("vendor")), {})
        keys["says"] = keys["says"].replace("{vendor}", str(vendor.get("name", whose)))
    _add(written, key, keys, source)
    written.places |= {(*key, each): written.place(("claims", name, each)) for each in shared.keys() - own.keys()}


def _corpora_of(written: Written, vendor: str) -> list[str]:
    """The corpus that has the vendor's own id, or else all of the vendor's."""
    corpora = dict(_tables(written, "corpora"))
    return [vendor] if vendor in corpora else [name for name, keys in corpora.items() if keys.get("vendor") == vendor]


def _answer(written: Written, place: Key, answer: object, name: str, templates: set[str]) -> None:
    """Of an answer or one of its parts. `name` is the id of the claim that its quotation becomes."""
    if not isinstance(answer, dict):
        return
    for key in ("rests_on", "context"):
        if isinstance(claims := _as_list(answer.get(key)), list) and claims:
            answer[key] = [
                f"{place[1]}-{each}" if isinstance(each, str) and each in templates else each for each in claims
            ]
    if "quote" not in answer:
        return
    quote = answer.pop("quote")
    keys = dict(quote) if isinstance(quote, dict) else {"text": quote}
    name, corpora = str(keys.pop("id", name)), _corpora_of(written, place[1])
    if "corpus" not in keys and len(corpora) != 1:
        cause = 'say which corpus has it, as in quote = { corpus = "…", text = "…" }.'
        written.complain((*place, "quote"), f"{'.'.join(place)}.quote: {cause}")
    says = answer.get("text") or f"It says “{keys.get('text', '')}”"
    claim = {"says": says, "corpus": corpora or place[1], **keys, "probe": "quote"}
    _add(written, ("claims", name), claim, (*place, "quote"))
    if isinstance(claims := _as_list(answer.get("rests_on")), list):
        answer["rests_on"] = [name, *claims]


def _as_list(value: object) -> object:
    if value is None:
        return []
    return [value] if isinstance(value, str) else value
