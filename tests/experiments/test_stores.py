import json
import sqlite3
from contextlib import closing

import pytest

from vendorprobe.experiments.lab import differences
from vendorprobe.experiments.stores import folder_rows


def dump(folder, targets=None):
    rows = list(folder_rows(folder, targets or {"*": "record"}))
    keyed = {(row.store, row.key): row for row in rows}
    assert len(keyed) == len(rows)
    return keyed


def changed(before, after):
    return [(each.store, each.key, each.field) for each in differences(before, after)]


def test_a_database_is_read_with_its_log_while_its_engine_holds_it_locked(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store", isolation_level=None)) as database:
        database.executescript(
            """pragma locking_mode = exclusive; pragma journal_mode = wal;
            create table "odd ""name" (id text primary key, about text, vector blob);
            insert into "odd ""name" values ('a', '{"seen": {"count": 0}}', x'00ff');"""
        )
        before = dump(tmp_path)
        database.execute("""update "odd ""name" set about = '{"seen": {"count": 1}}', vector = x'00fe'""")
        found = changed(before, dump(tmp_path))
    assert found == [('store:odd "name', "a", "about.seen.count"), ('store:odd "name', "a", "vector")]


def test_a_virtual_table_is_read_without_its_module(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store", isolation_level=None)) as database:
        database.executescript(
            """create virtual table words using fts5(text); insert into words values ('Lisbon');
            pragma writable_schema = on; update sqlite_master set sql = replace(sql, 'fts5', 'absent');"""
        )
    assert dump(tmp_path)["store:words_content", "1"].fields["c0"] == "Lisbon"


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        ({"notes": [{"id": "a", "n": 0}], "v": 1}, {"notes": [{"id": "a", "n": 1}], "v": 1}, ("s:notes", "a", "n")),
        ({"notes": {"a": {"n": 0}}}, {"notes": {"a": {"n": 1}}}, ("s:notes", "a", "n")),
        ({"notes": {"a": [1]}}, {"notes": {"a": [2]}}, ("s:notes", "fields", "a")),
        ({"a": {"n": 0}, "b": {"n": 0}}, {"a": {"n": 0}, "b": {"n": 1}}, ("s:b", "fields", "n")),
        ({"notes": [], "reads": 0}, {"notes": [], "reads": 1}, ("s", "fields", "reads")),
        ([{"id": 1, "n": 0}, {"id": 1, "n": 0}], [{"id": 1, "n": 0}, {"id": 1, "n": 1}], ("s", "1 (2)", "n")),
        ([{"id": "a"}, {"id": "b"}], [{"id": "b"}, {"id": "a"}], ("s", "a", "(position)")),
        (1, 2, ("s", "value", "value")),
    ],
)
def test_a_change_anywhere_in_a_json_document_is_placed(tmp_path, before, after, found):
    (tmp_path / "s").write_text(json.dumps(before, indent=1))
    first = dump(tmp_path)
    (tmp_path / "s").write_text(json.dumps(after))
    assert changed(first, dump(tmp_path))[0] == found


def test_lines_are_split_by_their_type_and_only_named_stores_have_a_target(tmp_path):
    lines = [{"type": "entity", "name": "Ada"}, {"type": "relation", "to": "Ada"}, {"type": "other"}]
    (tmp_path / "graph.jsonl").write_text("\n".join(map(json.dumps, lines)))
    rows = dump(tmp_path, {"entity": "node", "*.jsonl:relation": "edge"}).values()
    assert [(row.target, row.key) for row in rows] == [("node", "Ada"), ("edge", "0"), ("unknown", "0")]


@pytest.mark.parametrize("content", [b"\x80\x04binary", b"a\0b", b"SQLite format 3\0 and then rubbish"])
def test_a_file_that_cannot_be_read_has_no_target_whatever_the_patterns(tmp_path, content):
    (tmp_path / "store").write_bytes(content)
    (row,) = dump(tmp_path).values()
    (tmp_path / "store").write_bytes(content + b"!")
    assert row.target == "unknown" and list(dump(tmp_path).values()) != [row]


def test_text_is_one_row_and_a_journal_without_its_database_is_not_passed_over(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "ada.md").write_text("Ada lives in Lisbon.")
    (tmp_path / "graph-wal").write_bytes(b"\0")
    rows = dump(tmp_path)
    assert rows["notes/ada.md", "text"].fields == {"text": "Ada lives in Lisbon."}
    assert rows["graph-wal", "(unread)"].target == "unknown"


def test_a_write_to_the_log_of_a_database_that_cannot_be_read_is_seen(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store", isolation_level=None)) as database:
        database.create_function("fold", 1, str.lower, deterministic=True)
        database.executescript(
            """pragma journal_mode = wal; create table links (name text, weight int, folded as (fold(name)));
            insert into links values ('Ada', 1);"""
        )
        before = dump(tmp_path)
        database.execute("update links set weight = 2")
        assert changed(before, dump(tmp_path)) == [("store", "(unread)", "sha256-wal")]


@pytest.mark.parametrize("more", [{}, {"name": "Ada"}], ids=["no id", "one id for all"])
@pytest.mark.parametrize(("hits", "fields"), [(0, {"(position)"}), (1, {"(position)", "hits"})])
def test_rows_that_move_do_not_change_each_others_fields(tmp_path, more, hits, fields):
    rows = [{**more, "text": text, "strength": len(text), "hits": 0} for text in ("a", "bb", "ccc")]
    (tmp_path / "s").write_text(json.dumps(rows))
    before = dump(tmp_path)
    (tmp_path / "s").write_text(json.dumps([{**row, "hits": hits} for row in (*rows[1:], rows[0])]))
    assert {field for _, _, field in changed(before, dump(tmp_path))} == fields


def test_rows_that_swap_a_value_have_changed(tmp_path):
    (tmp_path / "s").write_text(json.dumps([{"text": "a", "rank": 1}, {"text": "b", "rank": 2}]))
    before = dump(tmp_path)
    (tmp_path / "s").write_text(json.dumps([{"text": "a", "rank": 2}, {"text": "b", "rank": 1}]))
    assert changed(before, dump(tmp_path)) == [("s", "0", "rank"), ("s", "1", "rank")]


def test_a_row_that_is_inserted_again_in_a_table_without_a_key_has_only_moved(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store", isolation_level=None)) as database:
        database.executescript("create table t (text, strength); insert into t values ('a', 1), ('b', 2);")
        before = dump(tmp_path)
        database.executescript("delete from t where text = 'a'; insert into t values ('a', 1);")
    assert {field for _, _, field in changed(before, dump(tmp_path))} == {"(position)"}
