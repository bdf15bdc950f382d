"""Solves and sounds beside real objects, whose sources are in docs/internals/accuracy.md.

Their materials are not known well enough for a verdict, so these only report.
"""

import json
from pathlib import Path

import numpy as np
from scipy.io import wavfile
from scipy.signal import butter, sosfiltfilt

from product import ROOT, Json, bar, cents, run


def material(density_kg_m3: float, young_gpa: object, poisson: object, **keys: object) -> Json:
    constants = {"density_kg_m3": density_kg_m3, "young_gpa": young_gpa, "poisson": poisson}
    return constants | {"loss_factor": 0.001} | keys


def wood(density_kg_m3: float, along_gpa: float, across_gpa: float, shear_gpa: float) -> Json:
    moduli = [along_gpa, across_gpa, across_gpa]
    return material(density_kg_m3, moduli, [0.4] * 3, shear_gpa=[shear_gpa] * 3)


def plate(width_mm: float, height_mm: float, thickness_mm: float, theory: str = "thin") -> Json:
    outline = {"shape": "rectangle", "width_mm": width_mm, "height_mm": height_mm}
    return {"type": "plate", "theory": theory, "thickness_mm": thickness_mm, "outline": outline}


def clamp(length_mm: float) -> list[Json]:
    return [{"type": "clamped", "from_mm": [0, 0], "to_mm": [length_mm, 0]}]


def solved_hz(folder: Path, body: Json, made_of: Json | str, supports: list[Json]) -> list[float]:
    """Of a bar, those that bend it up and down."""
    path = folder / "object.json"
    design = {"version": 1, "body": body, "material": made_of, "supports": supports}
    path.write_text(json.dumps(design))
    modes = run("solve", path, "--in-vacuum").report["modes"]
    return [mode["hz"] for mode in modes if mode["kind"] in ("vertical", "transverse")]


def library_hz(folder: Path, count: int, *sizes: object) -> list[float]:
    """The lowest partials of a design from `new` that a blow from above sounds, in air."""
    path = folder / "object.json"
    run("new", *sizes, "-o", path)
    modes = run("solve", path, "--modes", 3 * count + 1).report["modes"]
    return [mode["hz_in_air"] for mode in modes if mode["kind"] in ("vertical", "transverse")]


def tubes(folder: Path) -> None:
    conduit_hz = {308: 1115.2, 272: 1417.2, 241: 1786.6, 228: 1975.5, 205: 2467.5}
    conduit_hz |= {170: 3469.5, 157: 4099.9, 153: 4301.2}
    for pipe, measured_hz in (("emt-1/2", conduit_hz), ("copper-m-1/2", {254.2: 1046.2})):
        misses = [
            cents(library_hz(folder, 1, "tube", "--pipe", pipe, "--length", mm)[0], hz)
            for mm, hz in measured_hz.items()
        ]
        print(f"{pipe}: {', '.join(f'{miss:+.0f}' for miss in misses)} cents")


def spruce(folder: Path) -> None:
    """Two blanks in the library's spruce, and then calibrated to their partials."""
    for name, kind, (length, width, thickness), mass_g, modes, measured_hz in (
        ("brace", "bar", (556, 20.4, 29.4), 128, [1], [512.3]),
        ("guitar top", "plate", (557.5, 220.5, 4.85), 208, [1, 2, 4], [36.3, 67.2, 117.2]),
    ):
        sizes = ("--length", length, "--width", width, "--thickness", thickness)
        solved = library_hz(folder, 4, kind, "--material", "spruce", *sizes)
        misses = [cents(solved[mode - 1], hz) for mode, hz in zip(modes, measured_hz, strict=True)]
        taps = ("--hz", ",".join(map(str, measured_hz)), "--mass-g", mass_g, "--pairing", 1)
        fit = run("calibrate", folder / "object.json", *taps, "-o", folder / "fit.json").report
        moduli = [f"{row['name']} {row['after']:.3g}" for row in fit["constants"][1:]]
        print(f"{name}: {', '.join(f'{miss:+.0f}' for miss in misses)} cents; {', '.join(moduli)}")


def objects(folder: Path) -> bool:
    alloy = material(2780, 73.1, 0.33)
    library = run("materials").report["materials"]
    rosewood = next(entry for entry in library if entry["name"] == "rosewood")
    del rosewood["source"]
    cases: dict[str, tuple[Json, Json, list[Json], list[float]]] = {
        "rosewood blank": (bar(270, 31, 16), wood(1116, 25, 2, 2.9), [], [1040, 2728, 4976, 7320]),
        "thin strip": (bar(152.4, 25.4, 1.62), alloy, [], [369]),
        "middle strip": (bar(152.4, 25.4, 3.14), alloy, [], [719]),
        "thick strip": (bar(152.4, 25.4, 4.7), alloy, [], [1063]),
        "rosewood bar": (bar(336.15, 38.13, 22.35), rosewood | {"density_kg_m3": 1082}, [], [957]),
        "spruce plate": (
            plate(576, 216.2, 4.6),
            wood(394, 11.8, 0.99, 0.76),
            [],
            [54, 79.5, 135.5, 159.5, 196, 215, 267.5, 285],
        ),
        "wooden plate": (
            plate(223, 114, 3),
            wood(473.9, 9.03, 0.92, 0.6),
            clamp(223),
            [52, 98, 311, 337, 398, 637],
        ),
        "metal plate": (
            plate(100, 80, 0.81),
            material(8765, 97, 0.3),
            clamp(100),
            [73.2, 148, 376, 431, 559, 910],
        ),
    }
    for name, (body, made_of, supports, measured_hz) in cases.items():
        pairs = zip(solved_hz(folder, body, made_of, supports), measured_hz, strict=False)
        print(f"{name}: {', '.join(f'{cents(*pair):+.0f}' for pair in pairs)} cents")

    tubes(folder)
    spruce(folder)
    chime = json.loads((ROOT / "instruments/chime-tube.json").read_text())["body"]
    for name, body, count in (
        ("chime-tube", chime, 1),
        ("300 x 200 x 2 mm", plate(300, 200, 2), 12),
    ):
        thin, thick = (
            solved_hz(folder, body | {"theory": theory_name}, "aluminium", [])[:count]
            for theory_name in ("thin", "thick")
        )
        print(f"{name}: thin theory is up to {max(map(cents, thin, thick)):.0f} cents sharp")
    return True


# Each with its mallet, and roughly the partials that are listed.
NOTES = {
    "marimba@C3": ("medium", [131, 523, 1308]),
    "marimba@F4": ("medium", [349, 1397, 3493]),
    "xylophone@G4": ("hard", [392, 1176, 2394]),
    "xylophone@C6": ("hard", [1047, 3140, 6084]),
    "vibraphone@F4": ("medium", [349, 1397, 3493]),
    "glockenspiel@G5": ("hard", [784, 2145, 4157]),
    "glockenspiel@D6": ("medium", [1175, 3201, 6170]),
    "tubular-bell": ("medium", [650, 1047, 1517, 2049]),
    "bowl.json": ("soft", [184, 484, 873, 1344]),
}


def fall(path: Path, hz: float) -> tuple[float, float]:
    """The peak of a partial's envelope in dB, and the T60 of a line through the next 30 dB."""
    rate_hz, frames = wavfile.read(path)
    padded = np.pad(frames, ((rate_hz // 4, 0), (0, 0)))
    times_s = np.arange(len(padded)) / rate_hz
    lowered = padded * np.exp(-2j * np.pi * hz * times_s)[:, None]
    smooth = sosfiltfilt(butter(2, 20, fs=rate_hz, output="sos"), lowered, axis=0)
    levels_db = 10 * np.log10((np.abs(smooth) ** 2).sum(axis=1) + 1e-30)
    start = int(np.argmax(levels_db))
    end = np.flatnonzero(levels_db > levels_db[start] - 30)[-1]
    slope = np.polyfit(times_s[start:end:16], levels_db[start:end:16], 1)[0]
    return float(levels_db[start]), float(-60 / slope)


def recordings(folder: Path) -> bool:
    wav, bowl = folder / "note.wav", folder / "bowl.json"
    run("tune", "singing-bowl", "--note", "184hz", "-o", bowl)
    for name, (mallet, near_hz) in NOTES.items():
        source = bowl if name == bowl.name else name
        blow = ("--mallet", mallet, "--velocity", 0.8, "--motor-hz", 0, "--dry")
        seconds = 40 if len(near_hz) > 3 else 10
        listed = run("sound", source, *blow, "--seconds", seconds, "-o", wav).report["partials"]
        partials_hz = [
            min((mode["hz"] for mode in listed), key=lambda mode_hz: abs(mode_hz - hz))
            for hz in near_hz
        ]
        falls = [fall(wav, hz) for hz in partials_hz]
        for hz, (level_db, t60_s) in zip(partials_hz, falls, strict=True):
            print(f"{name:16}{hz:6.0f} Hz{level_db - max(falls)[0]:5.0f} dB{t60_s:8.2g} s")
    return True
