"""The `http` probe: the status of a page's first reply, and where it redirects."""

import shlex
from dataclasses import replace
from typing import Any, Literal, cast

from pydantic import model_validator

from vendorprobe.audit.expect import Shape, Value
from vendorprobe.audit.fields import Text, WebAddress
from vendorprobe.corpora.evidence import ControlResult, Doubt, Hit
from vendorprobe.corpora.http.exchange import Exchange, resolve
from vendorprobe.corpora.web.page import PageReader
from vendorprobe.errors import Unavailable
from vendorprobe.probes.inquiry import Inquiry
from vendorprobe.probes.interface import Probe, Steps
from vendorprobe.probes.measurement import Finding

_NO_CONTROL = Doubt("no-control", "A broken host answers 404 too. Give the claim a `control`: a URL that answers 200.")


class HttpClaim(Probe):
    needs = "http"
    control_advice = "Choose a `control` that answers 200."

    probe: Literal["http"]
    # Where it must redirect; a final * stands for the rest. With true, the value is the location, not the status.
    location: Literal[True] | Text | None = None
    control: WebAddress | None = None

    @model_validator(mode="before")
    @classmethod
    def _a_location_expects_a_redirect(cls, keys: Any) -> Any:
        if isinstance(keys, dict) and isinstance(keys.get("location"), str):
            return {"expect": {"at_least": 300, "at_most": 399}, **keys}
        return keys

    def shape(self) -> Shape:
        return "any" if self.location is True else "number"

    def miss_needs_control(self) -> bool:
        return False

    def measure(self, inquiry: Inquiry) -> Steps:
        yield
        reader = cast(PageReader, inquiry.corpus.reader)
        reply = reader.first
        controls, doubts = self._control(reader)
        expected = self._expects(reply.status)
        if (refusal := reply.refusal()) and (reply.status < 400 or not expected):
            doubts.insert(0, Doubt.of(refusal))
        is_gone = reply.status in (404, 410)
        if is_gone and expected and self.control is None:
            doubts.append(_NO_CONTROL)
        finding = Finding(
            value=self._value(reply),
            hits=(Hit(path=reader.url, line=None, url=reader.url),),
            controls=controls,
            because=Doubt("gone", f"{reply.url} answers {reply.status}.") if is_gone and not expected else None,
            notes=(f"Answered {reply.status}" + (f", to {reply.location}" if reply.location else "") + ".",),
            command=shlex.join(
                ["curl", "-gsS", "-o", "/dev/null", "-w", r"%{http_code} %{redirect_url}\n", reader.url]
            ),
        )
        # A status is no count, so one in doubt is unknown rather than a lower bound.
        if doubts or not all(control.passed for control in controls):
            return replace(finding, value=None, read=False, doubts=tuple(doubts))
        return finding

    def _expects(self, status: int) -> bool:
        if (expect := self.expect) is None or self.location is True:
            return False
        if expect.equals is not None:
            return expect.equals == status
        # "Any error" is not met by a refusal to answer.
        return status in (404, 410) and (expect.at_least or 0) <= status <= (expect.at_most or status)

    def _value(self, reply: Exchange) -> Value | None:
        if self.location is True:
            return reply.location
        if self.location is None or reply.location is None:
            return reply.status
        wanted = resolve(reply.url, self.location)
        there = reply.location.startswith(wanted[:-1]) if wanted.endswith("*") else reply.location == wanted
        return reply.status if there else f"{reply.status} to {reply.location}"

    def _control(self, reader: PageReader) -> tuple[tuple[ControlResult, ...], list[Doubt]]:
        if self.control is None:
            return (), []
        try:
            reply = reader.fetcher.first(self.control)
        except Unavailable as error:
            return (), [Doubt.of(error)]
        passed, refusal = reply.status == 200 and not reply.is_wall, reply.refusal()
        detail = f"{self.control} answered {reply.status} (200 needed)."
        control = ControlResult(kind="own", passed=passed, term=self.control, found=reply.status, detail=detail)
        return (control,), [Doubt.of(refusal)] if refusal else []
