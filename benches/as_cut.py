"""How far a tuned piece is from its note once it is cut, drilled and rung in air, by NGSolve."""

import csv
import json
import sys
from pathlib import Path

from product import PEERS, Json, bar, cents, measured, run

FORK = [[0, 8], [40, 8], [40, 0], [140, 0], [140, 5], [50, 5]]


def plate(outline: Json, thickness_mm: float) -> Json:
    return {"type": "plate", "thickness_mm": thickness_mm, "outline": outline}


def rectangle(width_mm: float, height_mm: float) -> Json:
    return {"shape": "rectangle", "width_mm": width_mm, "height_mm": height_mm}


def fork() -> Json:
    return {"shape": "polygon", "points_mm": FORK + [[x, 20 - y] for x, y in reversed(FORK)]}


# Each blank's material and body, its note and its ratios.
PIECES: dict[str, tuple[str, Json, str, str]] = {
    "marimba bar": ("padauk", bar(480, 55, 22), "C3", "1:4:10"),
    "vibraphone bar": ("aluminium", bar(330, 45, 13), "A3", "1:4:10"),
    "top xylophone bar": ("rosewood", bar(150, 38, 22), "C8", "1"),
    "aluminium sheet": ("aluminium", plate(rectangle(200, 150), 0.8), "F3", "1"),
    "spruce plate": ("spruce", plate(rectangle(300, 200), 3), "E2", "1"),
    "steel fork": ("steel", plate(fork(), 6), "A4", "1"),
}


def peer(script: str, design: Path, *flags: object) -> Json:
    return measured(sys.executable, "-B", PEERS / script, design, *flags)


def real_bar_hz(design: Path, count: int) -> list[float]:
    """A bar that is drilled as its cut list says."""
    cut_list = design.with_suffix(".csv")
    run("export", design, "--to", "csv", "-o", cut_list)
    row = next(csv.DictReader(cut_list.read_text("utf-8-sig").splitlines()))
    places, diameter = f"{row['hole_1_mm']},{row['hole_2_mm']}", row["hole_diameter_mm"]
    flags = ("--modes", count, "--holes", places, "--hole-mm", diameter)
    return list(peer("real_object.py", design, *flags)["hz_in_air"])


def real_plate_hz(design: Path, report: Json) -> list[float]:
    """A plate by 3-D elasticity. The peer's air needs a rectangle, so any other has ours."""
    air_cents = report["air_cents_estimate"]
    if json.loads(design.read_text())["body"]["outline"]["shape"] == "rectangle":
        thin = peer("real_object.py", design, "--modes", 1)
        air_cents = cents(thin["hz_in_air"][0], thin["hz"][0])
    return [peer("plate_3d.py", design, "--modes", 1)["hz"][0] * 2 ** (air_cents / 1200)]


def as_cut(folder: Path) -> bool:
    worst_cents = 0.0
    for name, (material, body, note, ratios) in PIECES.items():
        blank, tuned = folder / "blank.json", folder / f"{name}.json"
        blank.write_text(json.dumps({"version": 1, "material": material, "body": body}))
        report = run("tune", blank, "--note", note, "--ratios", ratios, "-o", tuned).report
        targets_hz = [partial["target_hz"] for partial in report["partials"]]
        is_bar = body["type"] == "bar"
        real_hz = real_bar_hz(tuned, len(targets_hz)) if is_bar else real_plate_hz(tuned, report)
        misses = [cents(*pair) for pair in zip(real_hz, targets_hz, strict=True)]
        listed = ", ".join(f"{miss:+.2f}" for miss in misses)
        print(
            f"| {name} | {note}, {ratios} | {report['air_cents_estimate']} | {listed} |", flush=True
        )
        worst_cents = max(worst_cents, *map(abs, misses))
    return worst_cents <= 1
