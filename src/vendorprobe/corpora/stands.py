"""Where in a file a hit can stand."""

from typing import Literal

# Where in a file a hit stands. None for prose, and for a language that has no parser here.
Stands = Literal["code", "comment", "string", "docstring", "binary"]
