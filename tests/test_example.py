import re

from vendorprobe import load_audit, run_audit, shipped

EXAMPLE = shipped.ROOT / "examples" / "http-clients"


def test_the_tutorial_builds_the_example():
    steps = re.findall(r"^```toml\n(.*?)^```", (shipped.ROOT / "docs" / "tutorial.md").read_text(), re.M | re.S)
    assert "\n".join(steps) == (EXAMPLE / "audit.toml").read_text()


def test_the_example_holds_on_the_real_packages(tmp_path):
    record = run_audit(load_audit(EXAMPLE), tmp_path)
    assert [answer.status for answer in record.answers] == ["supported"] * 4
