"""Any MCP server, through the official SDK over stdio. The claim's `server` table says how to use it."""

import json
import os
import re
import signal
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from vendorprobe.experiments import stores
from vendorprobe.experiments.facts import Fact, names_in
from vendorprobe.experiments.protocol import Engine, Row

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
# For a server to end once its input has closed, and again once it has been sent SIGTERM.
_EXIT_SECONDS = 10
# The SDK does not say how a server ended, so a shell writes that down. Its trap lets it outlast a SIGTERM.
_WATCHER = 'trap "how=stopped" TERM; how=ended; "$@"; echo "$how $?" > "$0"'
_CLEAN_ENDS = ("ended 0", "stopped 0", f"stopped {128 + signal.SIGTERM}")


class Driver(Engine):
    def start(self) -> None:
        self.server: dict[str, Any] = self.settings["server"]
        self.places = {"store": str(self.folder), "model": self.model_url}
        self.running = ExitStack()
        self.client: Any = None
        self.active = time.monotonic()
        self.ending = self.folder.parent / "ending"
        self.was_stopped = False
        for name in ("home", "tmp"):
            (self.folder / name).mkdir()
        # Our own files, and the scratch folder itself, may be in the temporary folders.
        self.mounted = {path for folder in self.settings["temporary"] for path in _mounts_in(Path(folder))}
        # The scratch folder around the stores can be written to as well. What it holds so far is ours.
        self.ours = {self.folder, self.ending, *stores.files_in(self.folder.parent).values()}
        self._connect()
        self._require_tools()

    def _connect(self) -> None:
        from anyio.from_thread import start_blocking_portal
        from mcp import Client, StdioServerParameters
        from mcp.client import stdio

        if self.client:
            return
        # Wherever the server writes by default, it is in the folder that is dumped.
        variables = {name: _filled(value, self.places) for name, value in os.environ.items() if name != "PYTHONPATH"}
        variables |= {"HOME": f"{self.folder}/home", "TMPDIR": f"{self.folder}/tmp", "PYTHONDONTWRITEBYTECODE": "1"}
        variables["PATH"] = os.pathsep.join([*self.settings["path"], os.defpath])
        # The SDK's own two seconds cut a save short, and it has no parameter for them.
        stdio.PROCESS_TERMINATION_TIMEOUT = max(stdio.PROCESS_TERMINATION_TIMEOUT, _EXIT_SECONDS)
        stdio.FORCE_KILL_TIMEOUT = max(stdio.FORCE_KILL_TIMEOUT, _EXIT_SECONDS)
        self.ending.unlink(missing_ok=True)
        arguments = ["-c", _WATCHER, str(self.ending), *_filled(self.settings["command"], self.places)]
        parameters = StdioServerParameters(command="/bin/sh", args=arguments, env=variables, cwd=self.folder)
        self.portal = self.running.enter_context(start_blocking_portal())
        # The handshake that servers of every age accept. An old one can die of the newer way's first request.
        client = Client(parameters, mode="legacy")
        try:
            self.client = self.running.enter_context(self.portal.wrap_async_context_manager(client))
        except Exception:
            # A traceback of the SDK's would push the server's own last words out of the log's end.
            raise SystemExit("The server did not start.") from None
        self.active = time.monotonic()

    def _require_tools(self) -> None:
        page = self.portal.call(self.client.list_tools)
        offered = [tool.name for tool in page.tools]
        named = [call["tool"] for step in ("write", "read", "maintain", "delete") for call in self.server[step]]
        missing = [tool for tool in named if tool not in offered]
        if missing and not page.next_cursor:
            raise SystemExit(f"The server has no tool `{missing[0]}`. It has: {', '.join(offered)[:400]}.")

    def _call(self, step: str, values: Mapping[str, str]) -> list[str]:
        self._connect()
        texts = []
        for call in self.server[step]:
            arguments = _filled(call["arguments"], {**self.places, **values})
            result = self.portal.call(self.client.call_tool, call["tool"], arguments)
            said = [_text(block) for block in result.content]
            if result.is_error:
                raise SystemExit(f"The tool `{call['tool']}` failed: {' '.join(' '.join(said).split())[:400]}")
            texts += said
            if result.structured_content is not None:
                texts.append(json.dumps(result.structured_content))
        self.active = time.monotonic()
        return texts

    def write(self, fact: Fact, tenant: str) -> None:
        self._call("write", _about(fact, tenant))

    def read(self, query: str, tenant: str) -> list[str]:
        return self._call("read", {"query": query, "keyword": names_in(query)[0], "tenant": tenant})

    def maintain(self, tenant: str) -> None:
        self._call("maintain", {"tenant": tenant})

    def delete(self, fact: Fact, tenant: str) -> None:
        self._call("delete", _about(fact, tenant))

    def settle(self) -> None:
        """MCP has no word for idle, so this waits until neither a call nor a file's change is recent."""
        self._connect()
        seen = self._stamps()
        while time.monotonic() - self.active < self.server["quiet"]:
            time.sleep(0.05)
            if (now := self._stamps()) != seen:
                seen, self.active = now, time.monotonic()

    def _stamps(self) -> dict[str, tuple[int, int]] | None:
        try:
            return {name: (file.stat().st_mtime_ns, file.stat().st_size) for name, file in self._files().items()}
        except FileNotFoundError:
            return None

    def _files(self) -> dict[str, Path]:
        files = stores.files_in(self.folder) | stores.files_in(self.folder.parent, "../", self.ours)
        for folder in self.settings["temporary"]:
            files |= stores.files_in(Path(folder), f"{folder}/", self.mounted)
        return stores.without(files, self.server["ignore"])

    def dump(self) -> Iterator[Row]:
        """A server may keep changes in memory until it ends. Each dump follows one start and one end of it, so that
        what those alone change shows between the two dumps with no read."""
        self.settle()
        if ending := self._ending():
            raise SystemExit(f"The server ended by itself, with status {ending.split()[1]}.")
        if self.server["restart"]:
            self._stop()
        return stores.file_rows(self._files(), self.server["stores"])

    def _ending(self) -> str:
        """Empty while the server runs, and if it was killed outright."""
        return self.ending.read_text().strip() if self.ending.exists() else ""

    def _stop(self) -> None:
        self.close()
        ending = self._ending()
        if ending and ending not in _CLEAN_ENDS:
            raise SystemExit(f"The server ended with status {ending.split()[1]}, so it may not have saved its stores.")
        self.was_stopped |= not ending.startswith("ended")

    def row_notes(self) -> list[str]:
        if not self.was_stopped:
            return []
        return [
            f"The server had to be stopped {_EXIT_SECONDS} s after its input closed. Only what it had saved was seen."
        ]

    def close(self) -> None:
        self.client = None
        self.running.close()


def _mounts_in(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.lstat().st_dev != folder.stat().st_dev:
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _mounts_in(path)


def _about(fact: Fact, tenant: str) -> dict[str, str]:
    parts = {"subject": fact.subject, "relation": fact.relation, "object": fact.object}
    return {**parts, "text": fact.text, "tenant": tenant}


def _text(block: Any) -> str:
    """Of a text, or of a resource that is embedded in the reply."""
    return str(getattr(getattr(block, "resource", block), "text", ""))


def _filled(value: Any, values: Mapping[str, str]) -> Any:
    if isinstance(value, str):
        return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), value)
    if isinstance(value, list):
        return [_filled(each, values) for each in value]
    if isinstance(value, dict):
        return {name: _filled(each, values) for name, each in value.items()}
    return value
