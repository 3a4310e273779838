import pytest

from vendorprobe import load_audit, run_audit, shipped

PINNED = {
    "mem0ai": "2.2.1",
    "graphiti-core": "0.31.2",
    "cognee": "1.6.6",
    "hindsight-api-slim": "1.2.0",
    "@modelcontextprotocol/server-memory": "2026.8.31",
    "mcp-memory-service": "12.4.0",
    "basic-memory": "0.24.1",
}
VERDICTLESS = {
    **dict.fromkeys(("mem0-run-maintain", "mem0-run-past", "graphiti-run-maintain"), "no such operation"),
    **dict.fromkeys(("cognee-run-past", "hindsight-run-correction", "hindsight-run-past"), "the model decides"),
}


@pytest.mark.engines
def test_the_engines_behave_as_the_shipped_audit_says(tmp_path):
    audit = load_audit(shipped.AUDIT)
    claims = {name: claim for name, claim in audit.claims.items() if claim.probe == "experiment"}
    engines = {name: audit.corpora[name] for claim in claims.values() for name in claim.corpus}
    pinned = {name: corpus.model_copy(update={"version": PINNED[corpus.name]}) for name, corpus in engines.items()}
    audit = audit.model_copy(update={"corpora": audit.corpora | pinned})
    record = run_audit(audit, tmp_path, only=list(claims), experiments=True)
    assert {row.claim: row.advice or row.value for row in record.results if row.outcome != "holds"} == VERDICTLESS
    assert sorted(record.corpora[name].version for name in pinned) == sorted(PINNED.values())
