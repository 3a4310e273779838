import gc
import time
from concurrent.futures import ThreadPoolExecutor

from vendorprobe.probes.experiment.manifest import Manifest


def test_drivers_can_be_read_side_by_side(tmp_path):
    """A collection in the middle of a parse lets another thread start its own."""
    drivers = {f"engine-{depth}": tmp_path / f"driver{depth}.py" for depth in range(4)}
    for depth, (package, file) in enumerate(drivers.items()):
        file.write_text(f"PACKAGE = {package!r}\n" + f"steps = {'[' * 5 * depth}1{']' * 5 * depth}\n" * 500)

    def give_way(phase, info):
        time.sleep(0.0001)

    gc.callbacks.append(give_way)
    try:
        with ThreadPoolExecutor(4) as pool:
            manifests = list(pool.map(Manifest.of, [*drivers.values()] * 5))
    finally:
        gc.callbacks.remove(give_way)
    assert [manifest.package for manifest in manifests] == [*drivers] * 5
