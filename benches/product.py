"""Running the release build as a user would."""

import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "target/release/eigentone"
FELL_SHORT = 3

Json = dict[str, Any]


class Run(NamedTuple):
    report: Json
    wall_s: float


@contextmanager
def cold_cache() -> Iterator[dict[str, str]]:
    """An environment in which the program finds no earlier solve."""
    with tempfile.TemporaryDirectory() as folder:
        yield os.environ | {"XDG_CACHE_HOME": folder}


def run(*arguments: object) -> Run:
    """One whole process, which may fall short of a target but not fail."""
    command = [str(PROGRAM), *map(str, arguments), "--json"]
    start = time.perf_counter()
    with cold_cache() as environment:
        done = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
        wall_s = time.perf_counter() - start
    if done.returncode not in (0, FELL_SHORT):
        raise RuntimeError(done.stderr)
    return Run(json.loads(done.stdout), wall_s)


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
