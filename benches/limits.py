"""Tries each limit in docs/limits.md, at it and just past it, under caps on memory and time."""

import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from typing import NamedTuple

from extremes import LIMITS
from product import FELL_SHORT, PROGRAM, cold_cache

MOST_BYTES = 8 << 30
MOST_S = 120
MOST_REFUSING_S = 5
REFUSED = (1, 2)


class Ending(NamedTuple):
    status: int
    wall_s: float
    peak_mb: float
    said: str


def capped(line: str, most_s: float) -> Ending:
    with cold_cache() as environment, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [PROGRAM, *line.split()],
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env=environment,
        )
        timer = threading.Timer(most_s, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        timer.cancel()
        errors.seek(0)
        said = " ".join(errors.read().decode().split())[:200]
    wall_s = time.perf_counter() - start
    return Ending(os.waitstatus_to_exitcode(status), wall_s, usage.ru_maxrss / 1e3, said)


def holds(name: str) -> bool:
    """Whether the work at a limit is done, and the work past it is refused."""
    job, at, past = LIMITS[name]
    done, refused = capped(job(at), MOST_S), capped(job(past), MOST_REFUSING_S)
    is_done, is_refused = done.status in (0, FELL_SHORT), refused.status in REFUSED
    print(
        f"{name}: {done.wall_s:.1f} s and {done.peak_mb:.0f} MB at it;"
        f" {refused.wall_s:.1f} s and {refused.peak_mb:.0f} MB past it"
    )
    if not is_done:
        print(f"  NOT DONE, with status {done.status}: {done.said}")
    print(f"  {'' if is_refused else f'NOT REFUSED, with status {refused.status}: '}{refused.said}")
    sys.stdout.flush()
    return is_done and is_refused


if __name__ == "__main__":
    # Every job inherits it.
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    words, failed = sys.argv[1:] or [""], []
    chosen = [name for name in LIMITS if any(word in name for word in words)]
    for name in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            if not holds(name):
                failed.append(name)
    print(f"{len(chosen) - len(failed)} of {len(chosen)} hold.", *failed, sep="\n  ")
    sys.exit(bool(failed))
