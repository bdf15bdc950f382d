"""Tries each limit in docs/reference/limits.md, at it and past it, with capped memory and time."""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile

from extremes import CUTS, LIMITS
from product import FELL_SHORT, PROGRAM, ROOT, Ending, ended

MOST_BYTES = 8 << 30
MOST_S = 120
MOST_REFUSING_S = 5
NAMED_LIMIT = re.compile(r"(limit|must be at least|more than)\D*\d")
STUDIO = "the studio"


def told(what: str, ending: Ending, holds: bool) -> bool:
    print(f"  {what}: {ending.wall_s:.1f} s, {ending.peak_mb:.0f} MB")
    if ending.status not in (0, FELL_SHORT):
        print(f"    {' '.join(ending.said.split())[:200]}")
    if not holds:
        print(f"    FAILS, with status {ending.status}")
    sys.stdout.flush()
    return holds


def is_done(what: str, line: str) -> bool:
    ending = ended([str(PROGRAM), *line.split()], MOST_S)
    return told(what, ending, ending.status in (0, FELL_SHORT))


def is_refused(line: str) -> bool:
    ending = ended([str(PROGRAM), *line.split()], MOST_REFUSING_S)
    return told("past it", ending, ending.status == 1 and bool(NAMED_LIMIT.search(ending.said)))


def studio_holds() -> bool:
    """Its limits are met by gestures, which its tests make."""
    build = ["cargo", "test", "--workspace", "--test", "flows", "--no-run", "--message-format=json"]
    built = subprocess.run(build, cwd=ROOT, capture_output=True, check=True).stdout.splitlines()
    flows = [
        artifact["executable"] for artifact in map(json.loads, built) if artifact.get("executable")
    ][-1]
    listed = subprocess.check_output([flows, "limits::", "--list", "--format=terse"], text=True)
    verdicts = []
    for name in re.findall(r"(\S+): test", listed):
        ending = ended([flows, name, "--exact", "--ignored", "--nocapture"], MOST_S)
        verdicts.append(told(name, ending, ending.status == 0))
    return bool(verdicts) and all(verdicts)


def holds(name: str) -> bool:
    print(name)
    if name == STUDIO:
        return studio_holds()
    if name in CUTS:
        job, past = CUTS[name]
        return is_done("past it", job(past))
    job, at, past = LIMITS[name]
    return is_done("at it", job(at)) & is_refused(job(past))


if __name__ == "__main__":
    # Every job inherits it.
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    words, failed = sys.argv[1:] or [""], []
    chosen = [name for name in [*LIMITS, *CUTS, STUDIO] if any(word in name for word in words)]
    for name in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            if not holds(name):
                failed.append(name)
    print(f"{len(chosen) - len(failed)} of {len(chosen)} hold.", *failed, sep="\n  ")
    sys.exit(bool(failed))
