"""The solver's speed beside NGSolve's, and how its cost grows with the job."""

import json
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

from matplotlib.figure import Figure

from product import (
    BENCH,
    IDEAL,
    ONE_THREAD,
    PEERS,
    PROGRAM,
    ROOT,
    Json,
    Run,
    bar,
    cents,
    cold_cache,
    measured,
    run,
    save,
)

ANSWERS = ROOT / "tests/answers"
ALUMINIUM = {"density_kg_m3": 2700, "young_gpa": 69, "poisson": 0.33, "loss_factor": 0.0004}
HARDWOOD = {
    "density_kg_m3": 900,
    "young_gpa": [17, 1.19, 1.87],
    "shear_gpa": [1.19, 1.53, 0.425],
    "poisson": [0.45, 0.35, 0.35],
    "loss_factor": 0.006,
}
MOST_TUNNELS = 8
DRAGGED = ("bell-plate", "perforated-plate", "church-bell", "marimba", "gong", "tunnelled-block")


def best(runs: int, *arguments: object) -> Run:
    return min((run(*arguments) for _ in range(runs)), key=lambda done: done.wall_s)


def benchmark(folder: Path, name: str) -> tuple[Path, list[float]]:
    """A design of the answer key, and its frequencies."""
    case, path = json.loads((ANSWERS / f"{name}-benchmark.json").read_text()), folder / "case.json"
    path.write_text(json.dumps(case["design"]))
    return path, case["expected_hz"]


def peer(name: str) -> Json:
    script, case = PEERS / f"ngsolve_{name}.py", ANSWERS / f"{name}-benchmark.json"
    return measured(sys.executable, "-B", script, case)


def sieve(folder: Path, columns: int, rows: int) -> Path:
    centres = [[30 * (x + 1), 30 * (y + 1)] for x in range(columns) for y in range(rows)]
    outline = {"shape": "rectangle", "width_mm": 30 * (columns + 1), "height_mm": 30 * (rows + 1)}
    holes = [{"shape": "circle", "radius_mm": 7, "center_mm": centre} for centre in centres]
    body = {"type": "plate", "theory": "thin", "thickness_mm": 2, "outline": outline}
    return save(folder / "sieve.json", body | {"holes": holes}, ALUMINIUM)


def block(folder: Path, tunnels: int) -> Path:
    """With no mirror, so that it is one eigenproblem."""
    bores = [
        {"axis": "yz"[at % 2], "center_mm": [45 + 50 * at, 56], "radius_mm": 11}
        for at in range(tunnels)
    ]
    body = {"type": "solid", "size_mm": [80 + 50 * tunnels, 170, 150], "tunnels": bores}
    return save(folder / "block.json", body, ALUMINIUM)


def tam_tam(folder: Path) -> Path:
    outline = {"shape": "circle", "radius_mm": 400}
    body = {"type": "shell", "thickness_mm": 2, "dome": {"radius_mm": 4000}, "outline": outline}
    return save(folder / "tam-tam.json", body, "bronze")


def solid(folder: Path) -> bool:
    """The costs in docs/internals/performance.md, which have no targets."""
    tunnel = {"axis": "y", "center_mm": [60, 25], "radius_mm": 14}
    crossing = [tunnel, {"axis": "z", "center_mm": [66, 30], "radius_mm": 12}]
    crossing.append({"axis": "x", "center_mm": [40, 21], "radius_mm": 10})
    clamp = {"type": "clamped", "at_mm": [40, 35], "radius_mm": 3}
    pins = [clamp | {"type": "pinned", "at_mm": [x, 35]} for x in (36, 124)]
    blocks: dict[str, tuple[str, list[Json], list[Json]]] = {
        "slate, one tunnel": ("slate", [tunnel], []),
        "maple, one tunnel": ("maple", [tunnel], []),
        "slate, on a clamp": ("slate", [], [clamp]),
        "slate, on two pins": ("slate", [], pins),
        "slate, three tunnels": ("slate", crossing, []),
    }
    path = folder / "block.json"
    for name, (material, tunnels, supports) in blocks.items():
        body = {"type": "solid", "size_mm": [160, 70, 50], "tunnels": tunnels}
        design = {"version": 1, "material": material, "body": body, "supports": supports}
        path.write_text(json.dumps(design))
        print(f"Solving {name} takes {run('solve', path, *ONE_THREAD).wall_s:.1f} s.")
    path = sieve(folder, 10, 10)
    path.write_text(path.read_text().replace("thin", "thick"))
    print(f"A thick plate with 100 holes takes {run('solve', path, *ONE_THREAD).wall_s:.1f} s.")
    return True


def solving(folder: Path) -> bool:
    met = []
    for name, target in (("plate", 3), ("bar", 8)):
        path, expected_hz = benchmark(folder, name)
        solve = ("solve", path, "--modes", len(expected_hz), *IDEAL)
        # They take turns, so that a slow spell of the machine does not fall on one alone.
        rounds = [(peer(name), best(7, *solve)) for _ in range(3)]
        theirs = min((run_pair[0] for run_pair in rounds), key=lambda timing: timing["seconds"])
        ours = min((run_pair[1] for run_pair in rounds), key=lambda timing: timing.wall_s)
        pairs = zip(ours.report["modes"], expected_hz, strict=True)
        worst = max(abs(cents(mode["hz"], hz)) for mode, hz in pairs)
        ratio = theirs["seconds"] / ours.wall_s
        print(
            f"Solving the {name} takes {1e3 * ours.wall_s:.0f} ms, within {worst:.2f} cent."
            f" NGSolve takes {1e3 * theirs['seconds']:.0f} ms, within {theirs['worst_cents']}."
            f"\n  {ratio:.1f} times as fast (target {target})."
        )
        met.append(ratio >= target and worst <= 1 and ours.report["converged"])
    return all(met)


def building(folder: Path) -> bool:
    theirs, plank = peer("bar"), save(folder / "plank.json", bar(400, 55, 24), HARDWOOD)
    keyboard = ("build", plank, "--notes", "C2..C7", "--ratios", "1:4:10")
    one, two = (best(2, *keyboard, "--threads", n, "-o", folder / "set.json") for n in (1, 2))
    bars, gain = one.report["notes"], one.wall_s / two.wall_s
    ratio = one.wall_s / len(bars) / theirs["seconds"]
    print(
        f"Building: {sum(note['reached'] for note in bars)} of {len(bars)} bars tuned in"
        f" {one.wall_s:.1f} s, with {sum(note['solves'] for note in bars)} solves.\n"
        f"  NGSolve solves one in {theirs['seconds']:.2f} s; a tuned bar costs {ratio:.3f} of that"
        f" (target 0.167).\n  Two threads are {gain:.2f} times as fast (target 1.5)."
    )
    return bool(one.report["reached"] and ratio <= 1 / 6 and gain >= 1.5)


def growing(folder: Path) -> bool:
    """It also draws cost against size."""
    plate = benchmark(folder, "plate")[0]
    counts = (12, 25, 50, 100, 200, 500, 1000)
    modes = {n: best(3, "solve", plate, "--modes", n, *IDEAL) for n in counts}
    gain = (
        modes[500].wall_s
        / best(3, "solve", plate, "--modes", 500, "--in-vacuum", "--threads", 2).wall_s
    )
    grids = ((2, 2), (4, 3), (8, 5), (14, 9), (25, 16))
    holes = {x * y: best(3, "solve", sieve(folder, x, y), *IDEAL) for x, y in grids}
    blocks = [run("solve", block(folder, count), *IDEAL) for count in (0, 1, 2, MOST_TUNNELS)]
    solids = {done.report["unknowns"]: done for done in blocks}
    draw({"Modes of a plate": modes, "Holes in a plate": holes, "Unknowns of a solid": solids})

    by_modes, by_holes = modes[500].wall_s / modes[50].wall_s, holes[400].wall_s / holes[40].wall_s
    print(
        f"Growing: 500 modes take {modes[500].wall_s:.2f} s, {by_modes:.0f} times 50 (target 60),"
        f" in {modes[500].peak_mb:.0f} MB (target 1000).\n"
        f"  Two threads are {gain:.2f} times as fast (target 1.5).\n"
        f"  400 holes take {holes[400].wall_s:.2f} s, {by_holes:.0f} times 40 (target 20).\n"
        f"  A solid of {max(solids)} unknowns takes {blocks[-1].wall_s:.0f} s, in"
        f" {blocks[-1].peak_mb:.0f} MB (target 200,000 in 8000)."
    )
    is_fine = all(done.report["converged"] for done in (modes[500], holes[400], blocks[-1]))
    is_small = modes[500].peak_mb < 1000 and blocks[-1].peak_mb < 8000 and max(solids) >= 200_000
    return is_fine and is_small and by_modes <= 60 and by_holes <= 20 and gain >= 1.5


def draw(series: dict[str, dict[int, Run]]) -> None:
    figure = Figure(figsize=(10, 4.8), layout="constrained")
    rows = figure.subplots(2, len(series), sharex="col", sharey="row")
    for column, (name, runs) in enumerate(series.items()):
        timing, memory = rows[:, column]
        timing.loglog(list(runs), [done.wall_s for done in runs.values()], "o-")
        memory.loglog(list(runs), [done.peak_mb for done in runs.values()], "o-", color="C1")
        memory.set_xlabel(name)
    for row, unit in zip(rows, ("Time, s", "Peak memory, MB"), strict=True):
        row[0].set_ylabel(unit)
        for axes in row:
            axes.grid(alpha=0.3)
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.xaxis.set_minor_formatter("")
            axes.yaxis.set_major_formatter("{x:g}")
    figure.suptitle("The whole process, to one cent, on one thread")
    figure.savefig(ROOT / "docs/pictures/cost.png", dpi=90)


def round_sheet(folder: Path) -> bool:
    done = run("sound", tam_tam(folder), "--modes", 2000, *ONE_THREAD, "-o", folder / "gong.wav")
    print(
        f"A gong's sound from {done.report['modes']} modes takes {done.wall_s:.1f} s (target 30),"
        f" in {done.peak_mb:.0f} MB."
    )
    return bool(done.report["modes"] >= 2000 and done.wall_s < 30)


def dragging(_: Path) -> bool:
    designs = measured(*BENCH, "resolve", "--", *DRAGGED)["designs"]
    print("Solving after a drag, as a share of a cold solve (target 0.5):")
    for figures in designs:
        print(
            f"  {figures['design']}: median {figures['median_share']:.2f}, mean {figures['mean_share']:.2f} of"
            f" {figures['cold_ms']:.0f} ms; {figures['worst_cents']:.2f} cent from it,"
            f" {figures['worst_share_of_bar']:.2f} of its bar. Scaled: {figures['scaled_ms']:.1f} ms."
        )
    return all(figures["median_share"] <= 0.5 for figures in designs)


def cancelling(folder: Path) -> bool:
    """From an interrupt at a random moment to the end of the process."""
    jobs: dict[str, tuple[int, list[object]]] = {
        "500 modes": (2, [benchmark(folder, "plate")[0], "--modes", 500]),
        "400 holes": (3, [sieve(folder, 25, 16)]),
        "a large solid": (30, [block(folder, MOST_TUNNELS)]),
    }
    chance, worst_ms = random.Random(1), {}
    for name, (span_s, arguments) in jobs.items():
        waits_ms = []
        for piece in range(10):
            command = [str(PROGRAM), "solve", *map(str, (*arguments, *IDEAL))]
            quiet = subprocess.DEVNULL
            with (
                cold_cache() as environment,
                subprocess.Popen(command, stdout=quiet, stderr=quiet, env=environment) as solve,
            ):
                # A background job ignores an interrupt until its handler is set.
                time.sleep(0.05 + span_s * ((piece + chance.random()) / 10) ** 2)
                start = time.perf_counter()
                solve.send_signal(signal.SIGINT)
                solve.wait()
                waits_ms.append(1e3 * (time.perf_counter() - start))
        worst_ms[name] = max(waits_ms)
    listed = ", ".join(f"{name} {ms:.0f} ms" for name, ms in worst_ms.items())
    print(f"Cancelling, the worst of ten: {listed} (target 100).")
    return max(worst_ms.values()) <= 100
