"""Whole jobs with nothing cached, on one thread, in units of NGSolve's solve of the benchmark bar."""

import math
from pathlib import Path

from product import ONE_THREAD, PROGRAM, Json, ended, save
from solving import peer

# A job is stopped at this many times its target.
PATIENCE = 8


def oval_gong(**keys: object) -> Json:
    turns = [math.tau * step / 240 for step in range(240)]
    rim = [[300 * math.cos(turn), 240 * math.sin(turn) + 15 * math.cos(3 * turn)] for turn in turns]
    outline = {"shape": "polygon", "points_mm": rim}
    return {"type": "plate", "thickness_mm": 0.95, "outline": outline} | keys


def hundred_holes() -> Json:
    centres = [[15 + 30 * x, 10 + 20 * y] for x in range(10) for y in range(10)]
    holes = [{"shape": "circle", "radius_mm": 4, "center_mm": centre} for centre in centres]
    outline = {"shape": "rectangle", "width_mm": 300, "height_mm": 200}
    return {"type": "plate", "thickness_mm": 2, "outline": outline, "holes": holes}


def cold(folder: Path) -> bool:
    flat = save(folder / "flat.json", oval_gong(), "bronze")
    domed = save(folder / "domed.json", oval_gong(type="shell", dome={"radius_mm": 3000}), "bronze")
    sieve = save(folder / "sieve.json", hundred_holes(), "brass")
    many = ("--modes", 2000, "--seconds", 4)
    jobs: list[tuple[str, int, str, tuple[object, ...]]] = [
        ("The prelude", 8, "wav", ("play", "prelude")),
        ("A flat, oval gong", 25, "wav", ("sound", flat, *many)),
        ("A domed, oval gong", 80, "wav", ("sound", domed, *many)),
        ("A hundred holes", 16, "wav", ("sound", sieve)),
        ("Five kettledrums", 16, "json", ("build", "kettledrum", "--notes", "C3,D3,E3,F3,G3")),
        ("The minuet on sympathy", 16, "wav", ("play", "minuet", "--ensemble", "sympathy")),
        ("The minuet on a gong", 16, "wav", ("play", "minuet", "--ensemble", "gong")),
        ("A gong's samples", 16, "library", ("export", "gong", "--to", "sfz")),
    ]
    unit_s = peer("bar")["seconds"]
    print(f"A peer solve takes {unit_s:.2f} s.")
    met = []
    for name, target, extension, arguments in jobs:
        command = (PROGRAM, *arguments, *ONE_THREAD, "-o", folder / f"cold.{extension}")
        ending = ended([str(word) for word in command], PATIENCE * target * unit_s)
        solves = ending.wall_s / unit_s
        print(
            f"  {name}: {ending.wall_s:.1f} s, {solves:.1f} peer solves (target {target}),"
            f" in {ending.peak_mb:.0f} MB{', and not finished' if ending.status else ''}."
        )
        met.append(ending.status == 0 and solves <= target)
    return all(met)
