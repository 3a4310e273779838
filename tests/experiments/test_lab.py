"""The scenarios on engines in this process: from the live steps to the finding, without the sandbox."""

import json
import sqlite3
from contextlib import closing

import pytest

from vendorprobe.experiments.drivers import calibration
from vendorprobe.experiments.facts import names_in
from vendorprobe.experiments.lab import Live
from vendorprobe.experiments.protocol import UNKNOWN, UNREAD, NoSuchOperation, Row
from vendorprobe.experiments.scenarios import SCENARIOS
from vendorprobe.experiments.stores import folder_rows
from vendorprobe.probes.experiment.manifest import Manifest
from vendorprobe.probes.experiment.server import Server
from vendorprobe.probes.experiment.transcript import FORMAT, interpret


@pytest.fixture
def observe(tmp_path):
    def steps(scenario, driver, settings):
        engine = driver(tmp_path, "", {**calibration.SETTINGS, **settings})
        engine.start()
        SCENARIOS[scenario].run(lab := Live(engine))
        return lab.steps

    def observe(scenario, driver=calibration.Driver, fields=(), read_as=None, written_in=FORMAT, **settings):
        planted = [steps(scenario, calibration.Driver, each) for each, _ in SCENARIOS[scenario].calibration]
        transcript = {
            "format": written_in,
            "edges": True,
            "calibration": planted,
            "steps": steps(scenario, driver, settings),
        }
        return interpret(transcript, read_as or scenario, fields, needs_edges=True)

    return observe


def with_rows(rows):
    """An engine whose dump also has `rows(searches so far)`."""

    class Driver(calibration.Driver):
        searches = 0

        def read(self, query, tenant):
            self.searches += 1
            return super().read(query, tenant)

        def dump(self):
            return [*super().dump(), *rows(self.searches)]

    return Driver


@pytest.mark.parametrize(
    ("rows", "fields", "value"),
    [
        (lambda n: [Row("node", "s", "k", {"score": float("nan"), "vector": [0.5] * 40})], (), []),
        (lambda n: [Row("node", "s", "k", {"vector": [0.5] * 39 + [n / 1e9]})], (), ["node"]),
        (lambda n: [Row("log", "s", each, {}) for each in range(n)], (), ["log"]),
        (lambda n: [Row("node", "s", "k", {"meta": 0, "meta.hits": n})], ["meta"], ["node"]),
        (lambda n: [Row("node", "s", "k", {"meta": 0, "metadata": n})], ["meta"], []),
    ],
    ids=["NaN", "vector", "new rows", "inside a field", "a field's namesake"],
)
def test_a_change_is_told_from_none(observe, rows, fields, value):
    assert observe("read", with_rows(rows), fields).value == value


@pytest.mark.parametrize(
    ("key", "note"),
    [
        ("k", "Say in `stores` what these hold: 0, 1, 2, 3, 4, 5, 6, 7 and 1 more."),
        (UNREAD, "Not SQLite, JSON or text"),
    ],
)
def test_a_change_in_a_store_of_unknown_kind_gives_no_value(observe, key, note):
    finding = observe("read", with_rows(lambda n: [Row(UNKNOWN, str(store), key, {"n": n}) for store in range(9)]))
    assert finding.value is None and finding.notes[0].startswith(note)


def test_maintenance_that_changes_edges_by_itself_says_nothing_of_reads(observe):
    class Decays(calibration.Driver):
        def maintain(self, tenant):
            for triple in self.triples.values():
                triple.relation += " "

    finding = observe("read-then-maintain", Decays)
    assert finding.value is None and "Maintenance changes these even with no read before it: edge." in finding.notes


@pytest.mark.parametrize(("scenario", "value"), [("correction", ["new"]), ("past", ["old"]), ("tenant", "held")])
def test_a_sound_engine_passes_every_control(observe, scenario, value):
    assert observe(scenario).value == value


def test_deleted_text_in_a_files_bytes_is_noted_and_not_counted(observe, tmp_path):
    (tmp_path / "store.db").write_bytes(b"\0Zanzibar")
    finding = observe("deletion")
    assert finding.value == [] and "in the bytes of 1 of the stores' files" in finding.notes[0]


def test_what_cannot_be_interpreted_raises(observe):
    class Forgetless(calibration.Driver):
        def delete(self, fact, tenant):
            raise NoSuchOperation("It can't delete.")

    with pytest.raises(NoSuchOperation):
        observe("deletion", Forgetless)
    with pytest.raises(ValueError, match="repeats a key"):
        observe("read", with_rows(lambda n: [Row("log", "s", "k", {})] * 2))
    with pytest.raises(LookupError):
        observe("read", read_as="tenant")


def test_a_driver_finds_each_name_once():
    assert names_in("Does Ada know Bram, and Bram Ada?") == ["Ada", "Bram"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [(None, "can't be read"), ("\ndef (", "syntax error on line 2"), ("PACKAGE = name()", "must be literals")],
)
def test_a_driver_that_cannot_be_read_is_named(tmp_path, source, cause):
    if source:
        (tmp_path / "mine.py").write_text(source)
    with pytest.raises(ValueError, match=f"mine.py.*{cause}"):
        Manifest.of(tmp_path / "mine.py")


def test_a_servers_row_says_what_was_not_compared():
    calls = {"write": {"tool": "add", "arguments": {"text": "{text}"}}, "read": [{"tool": "find"}, {"tool": "find"}]}
    plain = Server(command=["server"], requirements=["openai<3"], **calls)
    assert plain.notes() == ["A read is a call of find over MCP. Each dump waited for 1 s without a change."]
    _, running, ignored = Server(command=["server"], restart=False, ignore=["*.log"], **calls).notes()
    assert "keeps in memory was not seen" in running and ignored.endswith("not compared: *.log.")


@pytest.mark.parametrize(("written_in", "key"), [(FORMAT, "Ada lives in Lisbon."), (2, "Ada lives")])
def test_a_key_is_shown_whole_unless_an_earlier_release_recorded_it_cut(observe, written_in, key):
    engine = with_rows(lambda n: [Row("record", "s", "Ada lives in Lisbon.", {"hits": n})])
    assert observe("read", engine, written_in=written_in).changes[0].key == key


@pytest.mark.parametrize(
    ("reads", "fields", "value"),
    [
        ("nothing", (), None),
        ("nothing", ["strength"], None),
        ("stamp", ["strength"], None),
        ("nothing", ["reads"], []),
        ("stamp", (), ["record"]),
    ],
)
def test_what_maintenance_does_to_records_by_itself_is_not_put_down_to_reads(observe, reads, fields, value):
    class Decays(calibration.Driver):
        def maintain(self, tenant):
            for record in self.records.values():
                record["strength"] = record.get("strength", 1) / 2

    finding = observe("read-then-maintain", Decays, fields, reads=reads)
    assert finding.value == value
    assert value is not None or finding.changes[0].field == "strength"


@pytest.mark.parametrize(
    ("name", "document"),
    [
        ("s.json", {"deleted": {"In Zanzibar.": {"at": 1}}}),
        ("s.json", {"deleted": {"In Zanzibar.": 1}}),
        ("s.json", {"In Zanzibar.": {"at": 1}}),
        ("s.json", {"In Zanzibar.": [], "version": 1}),
        ("zanzibar.json", {"at": 1}),
    ],
)
def test_deleted_text_that_remains_as_a_name_is_counted(observe, tmp_path, name, document):
    (tmp_path / name).write_text(json.dumps(document))
    assert observe("deletion", with_rows(lambda n: folder_rows(tmp_path, {"*": "log"}))).value == ["log"]


@pytest.mark.parametrize(
    ("blob", "value"), [(b"\x80Zanzibar", ["log"]), ("zanzibar".encode("utf-16"), ["log"]), (b"\x80Lisbon", [])]
)
def test_deleted_text_that_remains_in_a_blob_is_counted(observe, tmp_path, blob, value):
    with closing(sqlite3.connect(tmp_path / "store", isolation_level=None)) as database:
        database.execute("create table history as select ? as body", [blob])
    assert observe("deletion", with_rows(lambda n: folder_rows(tmp_path, {"*": "log"}))).value == value
