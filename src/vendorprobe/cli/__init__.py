"""Stage 6: the command line. A command's module is imported only when that command is called."""

import gc
import io
import os
import pkgutil
import signal
import sys
from typing import Annotated

import typer

from vendorprobe import __version__, tuning
from vendorprobe.errors import VendorprobeError

# Each is the function of that name, in the module of that name.
COMMANDS = (
    "run",
    "verify",
    "explain",
    "check",
    "diff",
    "merge",
    "site",
    "init",
    "grep",
    "trace",
    "show",
    "cite",
    "lint",
    "schema",
    "cache",
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"vendorprobe {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Keep claims about vendors in a file, and check them again on any day."""


def build(first_argument: str | None = None) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode="markdown")
    app.callback()(_root)
    for name in [first_argument] if first_argument and first_argument in COMMANDS else COMMANDS:
        app.command(name)(pkgutil.resolve_name(f"{__name__}.commands.{name}:{name}"))
    return app


def _start() -> typer.Typer:
    command = sys.argv[1] if len(sys.argv) > 1 else None
    # Or pydantic reads a file of every installed package, in search of plug-ins of its own.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    with tuning.starting_up():
        if command == "run":
            from vendorprobe.probes.scan import head_start

            head_start.give()
        return build(command)


def main() -> None:
    try:
        import fcntl  # noqa: F401
    except ImportError:
        typer.echo("vendorprobe runs on Linux and macOS, not on Windows. Use WSL there.", err=True)
        sys.exit(2)
    # A CI runner's cancellation cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error already is
    try:
        _start()(prog_name="vendorprobe")
    except VendorprobeError as error:
        from vendorprobe.reports.escaping import for_terminal

        typer.echo(for_terminal(str(error)), err=True)
        sys.exit(2)
    finally:
        gc.freeze()  # or the interpreter collects it all once more on its way out
