"""Whether error bars hold, and whether the presets sound at their pitch. Exits with 1 if not.

Name any of key, bars and presets to run only those.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.io import wavfile
from scipy.optimize import minimize_scalar
from scipy.signal import get_window

from product import ROOT, Json, bar, cents, run, save

REFERENCE_CENTS = 0.05
ARCH = [[100, 22], [130, 12], [165, 8], [235, 8], [270, 12], [300, 22]]
# Usual bars, then ones with the corners and edges that slow convergence.
BARS: dict[str, tuple[Json, list[list[int]], str]] = {
    "plain steel": (bar(200, 32, 9.5), [], "steel"),
    "plain rosewood": (bar(336, 38, 22), [], "rosewood"),
    "arch": (bar(400, 56, 22), ARCH, "padauk"),
    "arch in metal": (bar(400, 56, 22), ARCH, "aluminium"),
    "arch in spruce": (bar(400, 56, 22), ARCH, "spruce"),
    "wide arch": (bar(400, 110, 22), ARCH, "rosewood"),
    "narrow arch": (bar(400, 15, 22), ARCH, "maple"),
    "uneven arch": (bar(450, 50, 22), ARCH, "maple"),
    "short, deep arch": (bar(200, 55, 24), [[60, 24], [85, 9], [115, 9], [140, 24]], "padauk"),
    "step": (bar(350, 45, 20), [[110, 8], [240, 8]], "rosewood"),
    "step in metal": (bar(330, 50, 13), [[100, 5], [230, 5]], "aluminium"),
    "kerf": (bar(300, 40, 20), [[149, 10], [151, 10]], "maple"),
    "notch": (bar(300, 40, 20), [[110, 20], [120, 7], [130, 20]], "brass"),
    "wedge": (bar(300, 40, 20), [[0, 3], [300, 20]], "glass"),
    "strip": (bar(1000, 20, 2), [], "steel"),
    "sheet": (bar(300, 200, 2), [], "aluminium"),
    "soundboard": (bar(500, 200, 4), [], "spruce"),
    "rod": (bar(600, 10, 10), [], "brass"),
    "on edge": (bar(300, 8, 50), [], "padauk"),
    "block": (bar(100, 80, 60), [], "granite"),
    "nylon": (bar(300, 40, 20), [[80, 20], [150, 6], [220, 20]], "nylon"),
}


def error_bars(folder: Path) -> bool:
    """Twelve modes to a cent, against a far finer solve.

    The true error is at least their difference, and at most that plus the finer one's error bar.
    """
    print(f"{'Bar':18}{'Difference':>12}{'Of its bar':>12}{'At most':>9}{'Unknowns':>10}{'s':>7}")
    held = True
    for name, (body, undercut_mm, material) in BARS.items():
        design = save(folder / "bar.json", body | {"undercut_mm": undercut_mm}, material)
        solved, wall_s = run("solve", design, "--threads", 1)
        finer = run("solve", design, "--cents", REFERENCE_CENTS).report
        rows = []
        for mode, reference in zip(solved["modes"], finer["modes"], strict=True):
            off = abs(cents(mode["hz"], reference["hz"]))
            rows.append((off, off / mode["error_cents"], off + reference["error_cents"]))
        off, share, most = map(max, zip(*rows, strict=True))
        print(f"{name:18}{off:12.2f}{share:12.2f}{most:9.2f}{solved['unknowns']:10}{wall_s:7.2f}")
        held = held and share <= 1 and most <= 1
    return held


def answer_key(folder: Path) -> bool:
    """Each case's worst error and error bar, and its time on all threads, best of three."""
    held = True
    for path in sorted((ROOT / "tests/answers").glob("*.json")):
        case, design = json.loads(path.read_text()), folder / "case.json"
        design.write_text(json.dumps(case["design"]))
        runs = [run("solve", design, "--modes", len(case["expected_hz"])) for _ in range(3)]
        modes, wall_s = runs[0].report["modes"], min(done.wall_s for done in runs)
        pairs = zip(modes, case["expected_hz"], strict=True)
        off = max(abs(cents(mode["hz"], hz)) for mode, hz in pairs)
        claimed = max(mode["error_cents"] for mode in modes)
        print(f"| {path.stem} | {len(modes)} | {off:.2f} | {claimed:.2f} | {wall_s:.2f} |")
        held = held and off <= 1
    return held


def heard_hz(path: Path, near_hz: float) -> float:
    """The spectrum's peak within five cents of a frequency."""
    rate_hz, frames = wavfile.read(path)
    samples = frames[rate_hz // 50 :, 0] * get_window("hann", len(frames) - rate_hz // 50)
    phases = -2j * np.pi * np.arange(len(samples)) / rate_hz
    peak = minimize_scalar(
        lambda hz: -abs(samples @ np.exp(hz * phases)), bounds=(0.997 * near_hz, 1.003 * near_hz)
    )
    return float(peak.x)


def presets(folder: Path) -> bool:
    """Every third bar's tuned partials, as they are heard in its sound."""
    design, wav, worst_cents = folder / "note.json", folder / "note.wav", 0.0
    for name in ("marimba", "xylophone", "vibraphone", "glockenspiel"):
        ensemble, misses = json.loads((ROOT / f"instruments/{name}.json").read_text()), []
        for member in ensemble["sets"][0]["members"][::3]:
            design.write_text(json.dumps(member["design"]))
            run("sound", design, "--mallet", "hard", "--dry", "--seconds", 0.15, "-o", wav)
            targets_hz = [target["hz"] for target in member["design"]["contacts"][0]["targets"]]
            misses += [cents(heard_hz(wav, hz), hz) for hz in targets_hz]
        print(f"{name}: {len(misses)} partials, {min(misses):+.2f} to {max(misses):+.2f} cents")
        worst_cents = max(worst_cents, *map(abs, misses))
    return worst_cents <= 1


if __name__ == "__main__":
    parts = {"key": answer_key, "bars": error_bars, "presets": presets}
    with tempfile.TemporaryDirectory() as scratch:
        held = [parts[name](Path(scratch)) for name in sys.argv[1:] or parts]
    sys.exit(0 if all(held) else 1)
