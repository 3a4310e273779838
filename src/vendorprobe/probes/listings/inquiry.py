"""The inquiry of a claim about which entries there are. A file is known from the listing, read or not."""

from dataclasses import replace

from vendorprobe.probes.controls.present import Pending, Presence
from vendorprobe.probes.documents import ScopedClaim, Search
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.scan.coverage import Account, account, beyond_links


class ListingClaim(ScopedClaim):
    """It searches for nothing, so it needs no control, and that nothing is in scope is its finding."""

    def inquire(self, corpus: OpenCorpus) -> Inquiry:
        return Listing(self, corpus)

    def miss_needs_control(self) -> bool:
        return False


class Listing(Search):
    def look_for(self, control: Presence) -> Pending | None:
        return None

    @property
    def is_enough(self) -> bool:
        """Whether the listing alone answers the claim."""
        return self.survey.reader.listing_is_proof and not self._asked

    def seen(self) -> Account:
        return super().seen() if self._asked else account(self.survey, self.scope)

    def account(self) -> Account:
        seen = self.seen()
        # A file that is at hand but can't be read is a binary, and has no lines to count.
        if self.is_enough or (seen.unread and all(why.is_unreadable for why in seen.unread.values())):
            return replace(seen, doubts=(*self.survey.reader.doubts(), *beyond_links(self.survey, self.scope.paths)))
        return seen.require_text() if seen.coverage.unread else seen
