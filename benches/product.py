"""Running the release build as a user would."""

import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "target/release/eigentone"
PEERS = ROOT / "benches/peers"
FELL_SHORT = 3
ONE_THREAD = ("--threads", 1)
# The peers solve in vacuum.
IDEAL = ("--in-vacuum", *ONE_THREAD)
BENCH = ("cargo", "bench", "--quiet", "--locked", "--workspace", "--bench")

Json = dict[str, Any]


class Run(NamedTuple):
    report: Json
    wall_s: float
    peak_mb: float


class Ending(NamedTuple):
    status: int
    wall_s: float
    peak_mb: float
    printed: bytes
    said: str


@contextmanager
def cold_cache() -> Iterator[dict[str, str]]:
    """An environment in which the program finds no earlier solve."""
    with tempfile.TemporaryDirectory() as folder:
        yield os.environ | {"XDG_CACHE_HOME": folder}


def ended(command: list[str], most_s: float = threading.TIMEOUT_MAX) -> Ending:
    """One whole process from a cold cache, which is killed if it takes too long."""
    with cold_cache() as cold, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=errors, env=cold)
        timer = threading.Timer(most_s, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        timer.cancel()
        out.seek(0)
        errors.seek(0)
        status = os.waitstatus_to_exitcode(status)
        return Ending(status, wall_s, usage.ru_maxrss / 1e3, out.read(), errors.read().decode())


def run(*arguments: object) -> Run:
    """The program, which may fall short of a target but not fail."""
    ending = ended([str(PROGRAM), *map(str, arguments), "--json"])
    if ending.status not in (0, FELL_SHORT):
        raise RuntimeError(ending.said)
    return Run(json.loads(ending.printed), ending.wall_s, ending.peak_mb)


def measured(*arguments: object, environment: dict[str, str] | None = None) -> Json:
    """The figures that another program prints, by default from a cold cache."""
    command = [*map(str, arguments)]
    with cold_cache() as cold:
        chosen = environment or cold
        done = subprocess.run(command, capture_output=True, text=True, check=False, env=chosen)
    if done.returncode != 0:
        sys.exit(done.stderr)
    figures: Json = json.loads(done.stdout)
    return figures


def save(path: Path, body: Json, material: Json | str | None = None) -> Path:
    path.write_text(json.dumps({"version": 1, "body": body, "material": material}))
    return path


def bar(length_mm: float, width_mm: float, thickness_mm: float) -> Json:
    return {
        "type": "bar",
        "length_mm": length_mm,
        "width_mm": width_mm,
        "thickness_mm": thickness_mm,
    }


def cents(hz: float, reference_hz: float) -> float:
    return 1200 * math.log2(hz / reference_hz)
