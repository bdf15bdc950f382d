"""Whether error bars hold, and whether the presets sound at their pitch. Exits with 1 if not.

Name any of as_cut, key, bars, shapes, presets, objects, recordings, finishing, solids and
large_meshes to run only those.
"""

import json
import math
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.io import wavfile
from scipy.optimize import minimize_scalar
from scipy.signal import get_window

from as_cut import as_cut
from finishing import finishing
from objects import objects, recordings
from product import ROOT, Json, bar, cents, run
from solids import large_meshes, solids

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


def made_of(body: Json, material: str = "steel", *supports: Json) -> Json:
    return {"version": 1, "material": material, "body": body, "supports": supports}


def sheet(kind: str, outline: Json, *holes: Json, **more: object) -> Json:
    return {"type": kind, "thickness_mm": 2, "outline": outline, "holes": holes} | more


def rectangle(width_mm: float, height_mm: float, x: float = 0, y: float = 0) -> Json:
    return {"shape": "rectangle", "width_mm": width_mm, "height_mm": height_mm, "origin_mm": [x, y]}


def circle(radius_mm: float, x: float = 0) -> Json:
    return {"shape": "circle", "radius_mm": radius_mm, "center_mm": [x, 0]}


def polygon(*points_mm: tuple[float, float]) -> Json:
    return {"shape": "polygon", "points_mm": points_mm}


def regular(sides: int) -> Json:
    angles = [math.tau * corner / sides for corner in range(sides)]
    return polygon(*[(100 * math.cos(angle), 100 * math.sin(angle)) for angle in angles])


def arcs(*ends_and_bulges: tuple[float, float, float]) -> Json:
    segments = [{"to_mm": [x, y], "bulge": bulge} for x, y, bulge in ends_and_bulges]
    return {"shape": "path", "start_mm": segments[-1]["to_mm"], "segments": segments}


def spiked(degrees: float) -> Json:
    half = 100 * math.tan(math.radians(degrees / 2))
    spike = [(100, 50 - half), (200, 50), (100, 50 + half)]
    return polygon((0, 0), (100, 0), *spike, (100, 100), (0, 100))


def block(*tunnels: tuple[str, list[int], int]) -> Json:
    bored = [{"axis": axis, "center_mm": at, "radius_mm": radius} for axis, at, radius in tunnels]
    return {"type": "solid", "size_mm": [160, 70, 50], "tunnels": bored}


def patch(grip: str, x: float, y: float, radius_mm: float = 3) -> Json:
    return {"type": grip, "at_mm": [x, y], "radius_mm": radius_mm}


PINNED = {"type": "pinned", "edge": "outer"}
SLIT = rectangle(120, 0.5, 40, 50)
HORNS = arcs((100, 0, 1), (60, 0, -1), (0, 0, -1))
SHAPES = {
    "slit": made_of(sheet("plate", rectangle(200, 100), SLIT)),
    "slit, thin": made_of(sheet("plate", rectangle(200, 100), SLIT, theory="thin")),
    "slit, planar": made_of(sheet("planar", rectangle(200, 100), SLIT)),
    "strip": made_of(sheet("plate", rectangle(1000, 20))),
    "strip, spruce": made_of(sheet("plate", rectangle(1000, 20)), "spruce"),
    "hole by the rim": made_of(sheet("plate", circle(100), circle(20, 79))),
    "1° spike": made_of(sheet("plate", spiked(1))),
    "1° spike, thin": made_of(sheet("plate", spiked(1), theory="thin")),
    "1° spike, planar": made_of(sheet("planar", spiked(1))),
    "5° spike": made_of(sheet("plate", spiked(5))),
    "1° wedge, thin": made_of(sheet("plate", polygon((0, 0), (300, 0), (300, 5)), theory="thin")),
    "cusps, thin": made_of(sheet("plate", HORNS, theory="thin")),
    "cusps, membrane": made_of(sheet("membrane", HORNS, tension_n_m=900), "mylar", PINNED),
    "cusp in a hole": made_of(sheet("plate", rectangle(160, 120, -30, -80), HORNS)),
    "pinned 12-gon, thin": made_of(sheet("plate", regular(12), theory="thin"), "steel", PINNED),
    "pinned 12-gon": made_of(sheet("plate", regular(12)), "steel", PINNED),
    "4,000 points": made_of(sheet("plate", regular(4000))),
    "clamp on an edge": made_of(
        sheet("plate", rectangle(200, 100)), "steel", patch("clamped", 60, 0, 10)
    ),
    "clamp grazing": made_of(sheet("plate", rectangle(200, 100)), "steel", patch("clamped", 60, 3)),
    "dome with a hole": made_of(sheet("shell", circle(100), circle(6), dome={"radius_mm": 300})),
    "arch on cords": made_of(
        bar(400, 56, 22) | {"undercut_mm": ARCH},
        "padauk",
        *[patch("pinned", x, 28) for x in (70, 330)],
    ),
    "wooden block": made_of(block(("y", [60, 25], 14)), "maple"),
    "crossing tunnels": made_of(block(("y", [60, 25], 14), ("z", [66, 35], 12)), "granite"),
}


def error_bars(folder: Path, designs: dict[str, Json], finer_cents: float) -> bool:
    """Twelve modes to a cent, against a finer solve.

    The true error is at least their difference, and at most that plus the finer one's error bar.
    """
    print(f"{'':20}{'Difference':>12}{'Of its bar':>12}{'At most':>9}{'Unknowns':>10}{'s':>7}")
    held, path = True, folder / "design.json"
    for name, document in designs.items():
        path.write_text(json.dumps(document))
        solved, wall_s, _ = run("solve", path, "--in-vacuum", "--threads", 1)
        finer = run("solve", path, "--in-vacuum", "--cents", finer_cents).report
        rows = []
        for mode, reference in zip(solved["modes"], finer["modes"], strict=True):
            off = abs(cents(mode["hz"], reference["hz"]))
            bar, other = mode["error_cents"], reference["error_cents"]
            # A finer solve that fell short may itself be the one that is off.
            rows.append((off, off / (bar + other if other > finer_cents else bar), off + other))
        off, share, most = map(max, zip(*rows, strict=True))
        figures = f"{off:12.2f}{share:12.2f}{most:9.2f}{solved['unknowns']:10}{wall_s:7.2f}"
        print(f"{name:20}{figures}{'' if solved['converged'] else '  fell short'}", flush=True)
        held = held and share <= 1 and (most <= 1 or not solved["converged"])
    return held


def bars(folder: Path) -> bool:
    cut = {
        name: made_of(body | {"undercut_mm": undercut_mm}, material)
        for name, (body, undercut_mm, material) in BARS.items()
    }
    return error_bars(folder, cut, 0.05)


def shapes(folder: Path) -> bool:
    return error_bars(folder, SHAPES, 0.2)


def answer_key(folder: Path) -> bool:
    """Each case's worst error and error bar, and its time on all threads, best of three."""
    held = True
    for path in sorted((ROOT / "tests/answers").glob("*.json")):
        case, design = json.loads(path.read_text()), folder / "case.json"
        design.write_text(json.dumps(case["design"]))
        count = len(case["expected_hz"])
        runs = [run("solve", design, "--in-vacuum", "--modes", count) for _ in range(3)]
        modes, wall_s = runs[0].report["modes"], min(done.wall_s for done in runs)
        pairs = zip(modes, case["expected_hz"], strict=True)
        off = max(abs(cents(mode["hz"], hz)) for mode, hz in pairs)
        claimed = max(mode["error_cents"] for mode in modes)
        print(f"| {path.stem} | {len(modes)} | {off:.2f} | {claimed:.2f} | {wall_s:.2f} |")
        held = held and off <= 1
    return held


def heard_hz(path: Path, near_hz: float, from_s: float) -> float:
    """The spectrum's peak within five cents of a frequency."""
    rate_hz, frames = wavfile.read(path)
    left = frames[round(from_s * rate_hz) :, 0]
    samples = left * get_window("hann", len(left))
    phases = -2j * np.pi * np.arange(len(samples)) / rate_hz
    peak = minimize_scalar(
        lambda hz: -abs(samples @ np.exp(hz * phases)), bounds=(0.997 * near_hz, 1.003 * near_hz)
    )
    return float(peak.x)


def presets(folder: Path) -> bool:
    """Every third bar's tuned partials, as they are heard in its sound.

    The bare bar is held to a cent. A tube's pull is only reported.
    """
    design, wav, worst_cents = folder / "note.json", folder / "note.wav", 0.0

    def misses(note: Json, from_s: float) -> list[float]:
        design.write_text(json.dumps(note))
        run("sound", design, "--mallet", "hard", "--dry", "--seconds", from_s + 0.13, "-o", wav)
        targets_hz = [target["hz_in_air"] for target in note["contacts"][0]["targets"]]
        return [cents(heard_hz(wav, hz, from_s), hz) for hz in targets_hz]

    for name in ("marimba", "xylophone", "vibraphone", "glockenspiel"):
        ensemble = json.loads((ROOT / f"instruments/{name}.json").read_text())
        notes = [member["design"] for member in ensemble["sets"][0]["members"][::3]]
        bare = [
            miss for note in notes for miss in misses(note | {"resonators": [], "mounts": []}, 0.02)
        ]
        filled_s = [150 / note["contacts"][0]["targets"][0]["hz"] for note in notes]
        hung = [misses(*pair)[0] for pair in zip(notes, filled_s, strict=True)]
        print(
            f"{name}: {len(bare)} partials, {min(bare):+.2f} to {max(bare):+.2f} cents; with any"
            f" tubes, the lowest after 150 cycles, {min(hung):+.2f} to {max(hung):+.2f}"
        )
        worst_cents = max(worst_cents, *map(abs, bare))
    return worst_cents <= 1


if __name__ == "__main__":
    parts = {"as_cut": as_cut, "key": answer_key, "bars": bars, "shapes": shapes}
    parts |= {"presets": presets, "objects": objects, "recordings": recordings}
    parts |= {"finishing": finishing, "solids": solids, "large_meshes": large_meshes}
    with tempfile.TemporaryDirectory() as scratch:
        held = [parts[name](Path(scratch)) for name in sys.argv[1:] or parts]
    sys.exit(0 if all(held) else 1)
