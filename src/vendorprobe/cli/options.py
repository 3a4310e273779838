"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

AuditArgument = Annotated[
    Path | None,
    typer.Argument(
        help="An audit file or its folder. Default: ./audit.toml, else the shipped audit.", metavar="[AUDIT]"
    ),
]
RunArgument = Annotated[Path, typer.Argument(help="A run's folder.", metavar="RUN")]
AsClaim = Annotated[bool, typer.Option("--as-claim", help="Print the TOML to paste into an audit.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON, and nothing else.")]
Mirrors = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Read https://HOST/owner/name in place from DIR/owner/name. Default: $VENDORPROBE_MIRRORS."
    ),
]
Timeout = Annotated[
    float,
    typer.Option(
        min=0.01,
        max=86_400,
        metavar="SECONDS",
        help="The most that one request may take or wait, or git, pip or npm stay silent.",
    ),
]
AuditOption = Annotated[
    Path | None,
    typer.Option(metavar="AUDIT", help="An audit file or its folder. Default: ./audit.toml, else the shipped audit."),
]
OnlyCorpora = Annotated[
    list[str] | None, typer.Option(metavar="GLOB", help="Corpus or vendor ids to search. Repeatable.")
]
ReportsArgument = Annotated[Path, typer.Argument(metavar="[REPORTS]", help="The folder that holds the runs.")]
Dependencies = Annotated[
    list[str] | None,
    typer.Option("--dependency", metavar="NAME", help="Read this dependency of the package too. Repeatable."),
]
