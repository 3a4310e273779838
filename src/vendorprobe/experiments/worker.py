"""The program that runs inside the sandbox: python -m vendorprobe.experiments.worker JOB."""

import contextlib
import fcntl
import json
import os
import runpy
import signal
import socket
import struct
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

from vendorprobe.experiments.drivers import calibration
from vendorprobe.experiments.lab import Live, Step
from vendorprobe.experiments.model import Model
from vendorprobe.experiments.protocol import Engine, ModelDecides, NoSuchOperation
from vendorprobe.experiments.scenarios import SCENARIOS, Scenario

_SET_INTERFACE_FLAGS, _UP = 0x8914, 0x1


def _perform(scenario: Scenario, engine: Engine) -> list[Step]:
    lab = Live(engine)
    try:
        engine.start()
        with contextlib.suppress(NoSuchOperation, ModelDecides):
            scenario.run(lab)
    finally:
        engine.close()
    return lab.steps


def _work(job: dict[str, Any], scratch: Path) -> None:
    scenario, stores = SCENARIOS[job["scenario"]], scratch / "stores"
    stores.mkdir()
    calibrated = [
        _perform(scenario, calibration.Driver(stores, "", calibration.SETTINGS | dict(settings)))
        for settings, _ in scenario.calibration
    ]
    model = Model()
    os.environ |= {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "scripted"}
    engine = runpy.run_path(job["driver"])["Driver"](stores, model.url, job["settings"])
    model.script = engine.reply
    steps = _perform(scenario, engine)
    # A driver need not inherit from Engine to have worked.
    notes = engine.row_notes() if isinstance(engine, Engine) else []
    transcript = {"calibration": calibrated, "steps": steps, "notes": notes}
    (scratch / "transcript.json").write_text(json.dumps(transcript, indent=1))


def _end_with_the_parent(lifeline: int) -> None:
    os.read(lifeline, 1)
    os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main() -> None:
    file = Path(sys.argv[1])
    job = json.loads(file.read_text())
    threading.Thread(target=_end_with_the_parent, args=(job["lifeline"],), daemon=True).start()
    status = 0
    try:
        if job["loopback_is_down"]:
            with socket.socket() as handle:
                fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", _UP))
        _work(job, file.parent)
    except SystemExit as error:
        # A driver's way to say what went wrong without a traceback.
        print(error, file=sys.stderr)
        status = 1
    except BaseException:
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    # An engine's threads may never end.
    os._exit(status)


if __name__ == "__main__":
    main()
