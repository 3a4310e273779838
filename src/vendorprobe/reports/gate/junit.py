"""A decision as JUnit XML: one case per row, and one for a run that is too old."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from vendorprobe.reports.escaping import printable
from vendorprobe.reports.gate import summary
from vendorprobe.reports.gate.decision import Decision


def junit(decision: Decision, *, allow_inconclusive: bool) -> bytes:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=printable(decision.run.audit.title))
    broken = {seen.result.key: seen for seen in decision.broken}
    counts: Counter[str] = Counter()
    for row in decision.run.rows:
        result = row.result
        file, _, line = decision.place(result.claim).rpartition(":")
        case = SubElement(
            suite, "testcase", classname=result.corpus, name=result.claim, file=printable(file), line=line
        )
        if result.key in broken:
            tag, message, text = "failure", row.claim.says, "\n".join(summary.failure(decision, broken[result.key]))
        elif row.is_known and row.claim.known:
            tag, message, text = "skipped", f"known: {row.claim.known.why}", ""
        elif row.may_be_known or result.outcome in ("inconclusive", "skipped"):
            is_excused = result.outcome == "skipped" or (allow_inconclusive and result.reason != "crash")
            tag = "skipped" if is_excused else "error"
            reason, text = summary.doubt(row)
            message = reason or result.outcome
        else:
            continue
        SubElement(case, tag, message=printable(message)).text = printable(text)
        counts[tag] += 1
    if decision.too_old:
        SubElement(SubElement(suite, "testcase", classname="run", name="--max-age"), "error", message=decision.too_old)
        counts["error"] += 1
    totals = {
        "tests": len(suite),
        "failures": counts["failure"],
        "errors": counts["error"],
        "skipped": counts["skipped"],
    }
    suite.attrib.update({name: str(count) for name, count in totals.items()})
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))
