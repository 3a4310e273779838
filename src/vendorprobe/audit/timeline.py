"""What a claim says about a corpus's earlier releases."""

from typing import Self

from pydantic import model_validator

from vendorprobe.audit.fields import Table, Text


class Timeline(Table):
    """With `every = false` alone, the last change is looked for and shown, but nothing is claimed about it."""

    holds_since: Text | None = None
    every: bool | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.holds_since is None and self.every is None:
            raise ValueError('is empty. Give holds_since = "1.4", or every = true.')
        return self
