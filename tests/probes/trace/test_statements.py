"""What a text is taken to do to a store."""

import pytest

from vendorprobe.probes.trace.effects.statements import read_statement


@pytest.mark.parametrize(
    ("text", "action", "target", "fields"),
    [
        ("update app.notes n set hits = hits + 1,seen=? where id = ?", "update", "notes", ("hits", "seen")),
        ("-- it's a bump\nWITH h AS (SELECT 1) UPDATE notes SET hits = 1", "update", "notes", ("hits",)),
        ("WITH gone AS (DELETE FROM notes RETURNING id) SELECT * FROM gone", "delete", "notes", ()),
        ("UPDATE {} SET {} WHERE id = ?", "update", "", ()),
        ('INSERT INTO "edges" (a, b) VALUES (1, 2) ON CONFLICT DO UPDATE SET w = 1', "upsert", "edges", ("a", "b")),
        ("CREATE TABLE a (b); UPDATE a SET b = 1", "update", "a", ("b",)),
        ("CREATE TRIGGER t AFTER INSERT ON a BEGIN UPDATE b SET c = 1; END", "setup", "t", ()),
        ("CREATE VECTOR INDEX i IF NOT EXISTS FOR (n:Note) ON n.v", "setup", "i", ()),
        ("MATCH (a:Note), (b) MERGE (a)-[r:NEAR]->(b) ON MATCH SET r.weight += 1", "upsert", "NEAR", ("weight",)),
        ("UNWIND $ids AS id MATCH (n:Note) DETACH DELETE n", "delete", "Note", ()),
        ("redis.call('GET', KEYS[1]) redis.call('EXPIRE', KEYS[1], 1)", "update", "", ("EXPIRE",)),
        ("SELECT updated_at FROM notes WHERE kind = 'DELETE FROM a' FOR UPDATE", "read", "notes", ()),
        ("MATCH (n) WHERE n.created = $set RETURN n.deleted", "read", "", ()),
        ("SET search_path = {}_graph, public", "read", "", ()),
        ("SET hnsw.ef_search = 100", "read", "", ()),
        ("SET n.last_seen = $now", "update", "", ("last_seen",)),
        ("return redis.call('HGETALL', KEYS[1])", "read", "", ()),
    ],
)
def test_a_statement_is_read_with_its_table_and_fields(text, action, target, fields):
    statement = read_statement(text)
    assert (statement.action, statement.target, statement.fields) == (action, target, fields)


@pytest.mark.parametrize(
    "text", ["Update the set of notes.", "Failed to insert into notes", "Merge (or drop) the facts."]
)
def test_prose_is_no_statement(text):
    assert read_statement(text) is None
