"""What the pictures in a scope mean for a search of it, since none of them is read.

Among more documents than themselves they illustrate those, and a miss only says that they were left out. Where they
are as many as the documents, they are the content, and a miss is a bound.
"""

from dataclasses import replace

from vendorprobe.corpora.evidence import Gap
from vendorprobe.corpora.reading.pictures import SCANS, may_show_text
from vendorprobe.probes.scan.coverage import HOLES_NAMED, Account, holes_doubt, set_aside
from vendorprobe.probes.scan.scope import Scope
from vendorprobe.probes.scan.status import PICTURE
from vendorprobe.probes.scan.survey import Survey


def with_pictures(seen: Account, survey: Survey, scope: Scope) -> Account:
    pictures = [entry for entry in scope.pictures if survey.status(entry, scope.view) == "media"]
    if len(pictures) < seen.coverage.text + seen.partly_searched:
        pictures = [entry for entry in pictures if entry.path.lower().endswith(SCANS)]
    if not pictures:
        return seen
    contents = survey.reader.read(pictures, scope.view)
    paths = sorted(
        entry.path for entry, content in contents if not isinstance(content, bytes) or may_show_text(content)
    )
    excused, notes = set_aside(survey, paths)
    holes = {path: PICTURE for path in paths if path not in excused}
    was = seen.coverage
    counts = {
        "binary": was.binary - len(paths),
        "unread": was.unread + len(holes),
        "set_aside": was.set_aside + len(excused),
        "holes": (*was.holes, *(Gap(path=path, cause=PICTURE.cause) for path in holes))[:HOLES_NAMED],
    }
    doubts = (*seen.doubts, *holes_doubt(holes, was.noun, ""))
    return replace(seen, coverage=was.model_copy(update=counts), doubts=doubts, notes=(*seen.notes, *notes))
