"""CAD solids against NGSolve's pitches, and the cost of a large mesh."""

import json
import statistics
from pathlib import Path

import numpy as np

from product import IDEAL, ROOT, cents, run

STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])


def solids(folder: Path) -> bool:
    """Each STEP file's worst error and error bar, and the cost of reading and of solving it."""
    held, ratios, design = True, [], folder / "solid.json"
    for path in sorted((ROOT / "benches/cad").glob("*.step")):
        case = json.loads(path.with_suffix(".json").read_text())
        read = run("import", path, "--material", "steel", "-o", design, "--force")
        design.write_text(
            json.dumps(json.loads(design.read_text()) | {"material": case["material"]})
        )
        solved = run("solve", design, "--modes", len(case["hz"]), *IDEAL)
        modes = solved.report["modes"]
        errors = [abs(cents(mode["hz"], hz)) for mode, hz in zip(modes, case["hz"], strict=True)]
        bars = [mode["error_cents"] for mode in modes]
        ratios.append(solved.wall_s / case["ngsolve_within_a_cent"]["cpu_s"])
        print(
            f"| {path.stem} | {read.report['triangles']:,} | {read.wall_s:.1f} | {max(errors):.2f} |"
            f" {max(bars):.2f} | {solved.wall_s:.1f} | {ratios[-1]:.2f} | {solved.peak_mb / 1e3:.1f} |",
            flush=True,
        )
        pairs = zip(errors, bars, strict=True)
        is_covered = all(error <= bar + case["uncertainty_cents"] for error, bar in pairs)
        held = held and is_covered and max(errors) <= 1
    print(f"median time over NGSolve's: {statistics.median(ratios):.2f}")
    return held


def ring_stl(path: Path, around: int, across: int) -> Path:
    """A torus of radii 50 and 6 mm, in 2 × around × across triangles."""
    turn, twist = np.meshgrid(
        *(2 * np.pi * np.arange(count) / count for count in (around, across)), indexing="ij"
    )
    radius_mm = 50 + 6 * np.cos(twist)
    a = np.stack([radius_mm * np.cos(turn), radius_mm * np.sin(turn), 6 * np.sin(twist)], axis=-1)
    b, c, d = (np.roll(a, shift, (0, 1)) for shift in ((-1, 0), (-1, -1), (0, -1)))
    triangles = np.zeros(2 * around * across, STL_TRIANGLE)
    triangles["corners"] = np.stack([a, b, c, a, c, d], axis=-2).reshape(-1, 3, 3)
    path.write_bytes(bytes(80) + len(triangles).to_bytes(4, "little") + triangles.tobytes())
    return path


def large_meshes(folder: Path) -> bool:
    """One ring in ever more triangles, whose cost should grow no faster than they do."""
    design, pitches_hz = folder / "ring.json", []
    for around, across in ((250, 60), (1000, 250), (1400, 350)):
        stl = ring_stl(folder / "ring.stl", around, across)
        read = run("import", stl, "--material", "steel", "-o", design, "--force")
        solved = run("solve", design, "--modes", 12, *IDEAL)
        lowest = solved.report["modes"][0]
        pitches_hz.append(lowest["hz"] / 2 ** (lowest["facet_cents_estimate"] / 1200))
        print(
            f"| {read.report['triangles']:,} | {read.wall_s:.1f} | {solved.wall_s:.1f} |"
            f" {max(read.peak_mb, solved.peak_mb) / 1e3:.1f} | {lowest['hz']:.2f} | {pitches_hz[-1]:.2f} |"
        )
    return cents(max(pitches_hz), min(pitches_hz)) <= 1
