"""Each limit in docs/reference/limits.md, with a job that meets it."""

import json
import math
from typing import Any

from jobs import (
    BAR,
    IMPORT,
    MIB,
    PIPE,
    SFZ,
    SOLVE,
    SOUND,
    STEEL,
    STRIKE,
    STRING,
    TONE,
    TUNE,
    WIRE,
    Job,
    ball,
    blocks,
    chime,
    circle,
    circles,
    clip,
    clip_of,
    constant,
    copies,
    design,
    dome,
    ensemble,
    field,
    flag,
    grid,
    late_note,
    layered,
    listed,
    load,
    nested,
    padded,
    parts,
    plate,
    rectangle,
    ring,
    row,
    scala,
    scalloped,
    scene,
    score,
    segments,
    stems,
    svg,
    tones,
    tunnels,
)
from product import bar

# Each job, its size at the limit, and a size past it.
LIMITS: dict[str, tuple[Job, Any, Any]] = {
    "a document's size": (
        lambda size: padded(
            "in.json", json.dumps({"version": 1, "body": TONE}).encode(), size, SOLVE
        ),
        64 * MIB,
        64 * MIB + 1,
    ),
    "a document's nesting": (nested, 0, 125),
    "the greatest dimension": (lambda mm: design(bar(mm, 400, 100)), 20_000, 20_001),
    "the least dimension": (lambda mm: design(bar(3, 0.4, mm)), 0.05, 0.049),
    "a bar's slenderness": (lambda mm: design(bar(mm, 20, 1)), 2000, 2001),
    "an undercut's points": (
        lambda count: design(
            BAR
            | {
                "undercut_mm": [
                    [50 + 200 * at / count, 10 - 5 * math.sin(math.pi * at / count)]
                    for at in range(count)
                ]
            }
        ),
        1000,
        1001,
    ),
    "a wire's diameter": (field(STRING, "diameter_mm"), 0.001, 0.0009),
    "a thick plate's slenderness": (field(plate(theory="thick"), "thickness_mm"), 0.057, 0.03),
    "a dome's radius": (lambda mm: design(dome(mm)), 1e9, 1.1e9),
    "a dome's depth": (lambda mm: design(dome(mm)), 105.3, 105),
    "a block's slenderness": (
        lambda mm: design({"type": "solid", "size_mm": [mm, 10, 2]}),
        400,
        401,
    ),
    "a coordinate": (lambda mm: design(plate(outline=rectangle(200, 100, mm))), 1e7 - 200, 1.1e7),
    "a contour's points": (
        lambda count: design(plate(outline={"shape": "polygon", "points_mm": ring(count)})),
        100_000,
        100_001,
    ),
    "holes": (
        lambda count: design(plate(holes=[circle(2, *at) for at in grid(count)])),
        2000,
        2001,
    ),
    "parts": (lambda count: design(parts(count)), 256, 257),
    "tunnels": (lambda count: design(tunnels(count)), 64, 65),
    "clamps": (
        lambda count: design(
            plate(),
            supports=[{"type": "clamped", "at_mm": at, "radius_mm": 2} for at in grid(count)],
        ),
        1024,
        1025,
    ),
    "pins": (
        lambda count: design(
            plate(),
            supports=[{"type": "pinned", "at_mm": at, "radius_mm": 2} for at in grid(count)],
        ),
        1024,
        1025,
    ),
    "masses": (
        lambda count: design(plate(), masses=[{"mass_g": 1, "at_mm": at} for at in grid(count)]),
        1024,
        1025,
    ),
    "mounts": (
        lambda count: design(
            plate(), mounts=[{"type": "felt", "at": [x / 400, y / 400]} for x, y in grid(count)]
        ),
        1024,
        1025,
    ),
    "a mass": (
        lambda grams: design(BAR, masses=[{"mass_g": grams, "at_mm": [50, 20]}]),
        1e7,
        1.1e7,
    ),
    "a resistance": (
        lambda value: design(BAR, SOUND, mounts=[{"type": "cord", "resistance_n_s_m": value}]),
        1e4,
        1.1e4,
    ),
    "resonators": (
        lambda count: design(BAR, SOUND, resonators=[{"type": "tube"}] * count),
        256,
        257,
    ),
    "a resonator's size": (
        lambda mm: design(BAR, SOUND, resonators=[{"type": "tube", "length_mm": mm}]),
        20_000,
        20_001,
    ),
    "a motor": (
        lambda hz: design(BAR, SOUND, resonators=[{"type": "tube", "motor_hz": hz}]),
        40,
        41,
    ),
    "an ear": (lambda mm: design(BAR, SOUND, sound={"ears_mm": [[mm, 0, 0]] * 2}), 1e5, 1.1e5),
    "tension": (field(STRING, "tension_n"), 1e7, 1.1e7),
    "a drawing's size": (
        lambda size: padded("in.svg", svg('<circle r="50"/>'), size, f"import in.svg {IMPORT}"),
        64 * MIB,
        64 * MIB + 1,
    ),
    "a drawing's segments": (segments, 500_000, 500_100),
    "a drawing's blocks": (blocks, 32, 33),
    "a table's rows": (
        lambda count: design(
            TONE | {"modes": [{"hz": 50 + at / 6, "t60_s": 1, "gain": 1} for at in range(count)]},
            SOUND,
        ),
        100_000,
        100_001,
    ),
    "a typed frequency": (row("hz"), 1e6, 1.1e6),
    "a typed T60": (row("t60_s"), 1e5, 1.1e5),
    "a typed gain": (row("gain"), 1e9, 1.1e9),
    "density": (constant("density_kg_m3"), 30_000, 30_001),
    "a modulus": (constant("young_gpa"), 2000, 2001),
    "Poisson's ratio": (constant("poisson"), 0.499, 0.4991),
    "a loss factor": (constant("loss_factor"), 1, 1.1),
    "contacts": (
        lambda count: design(
            BAR,
            contacts=[{"note": at % 128, "strike": STRIKE, "targets": []} for at in range(count)],
        ),
        128,
        129,
    ),
    "members": (
        lambda count: ensemble(count, "play minuet --ensemble in.json -o out.wav"),
        4096,
        4097,
    ),
    "sets": (
        lambda count: ensemble(1, "ensemble in.json --keep-sets -o out.json", count),
        4096,
        4097,
    ),
    "a list of pitches": (
        lambda count: ensemble(1, "ensemble in.json -o out.json", rules={"muted": [60] * count}),
        1024,
        1025,
    ),
    "a set's gain": (flag(TONE, "ensemble in.json --gain-db {} -o out.json"), 120, 121),
    "coupled modes": (
        lambda count: design(
            plate(outline=circle(150)), SOUND, nonlinear=True, coupled_modes=count
        ),
        96,
        97,
    ),
    "a nonlinear dome's slope": (lambda mm: design(dome(mm), SOUND, nonlinear=True), 237, 236),
    "a wire's highest pitch": (field(WIRE, "hz", SOUND), 9000, 9001),
    "a wire's lowest pitch": (field(WIRE, "hz", SOUND), 8, 7.9),
    "a wire's T60": (field(WIRE, "t60_s", SOUND), 1000, 1001),
    "a wire's stiffness": (field(WIRE, "stiffness", SOUND), 0.003, 0.0031),
    "a wire's impedance": (field(WIRE, "impedance_n_s_m", SOUND), 1000, 1001),
    "a pipe's speaking": (field(PIPE, "speaking", SOUND), 0.5, 0.51),
    "a pipe's vibrato": (field(PIPE, "vibrato", SOUND), 0.4, 0.41),
    "a load's mass": (lambda grams: load(mass_g=grams), 0.001, 0.0009),
    "a load's spring": (lambda value: load(mass_g=10, stiffness_n_m=value), 1e12, 1.1e12),
    "a load's Q": (lambda q: load(hz=200, q=q, match=0.1), 1e4, 1.1e4),
    "sympathetic strings": (
        lambda count: design(
            STRING, SOUND, bridge={"load": {"mass_g": 100}, "sympathetic": [*range(40, 40 + count)]}
        ),
        48,
        49,
    ),
    "things": (
        lambda count: scene([ball(at_mm=[40 * x, 40 * y]) for x, y in grid(count)]),
        2000,
        2001,
    ),
    "overlaps": (lambda count: scene([ball()] * count), 100, 101),
    "a scene's length": (lambda seconds: scene([ball()], seconds), 10_800, 10_801),
    "gravity": (lambda value: scene([ball()], gravity_m_s2=value), 50, 51),
    "a thing's size": (lambda mm: scene([ball(diameter_mm=mm)]), 5000, 5001),
    "a thing's speed": (lambda value: scene([ball(velocity_m_s=[value, 0])]), 15, 15.1),
    "a bounce": (lambda value: scene([ball(bounce=value)]), 0.98, 0.99),
    "--modes": (flag(plate(outline=circle(300)), "solve in.json --modes {}"), 3000, 3001),
    "--modes in a plot": (flag(plate(), "solve in.json --modes {} --plot out.png"), 300, 301),
    "--cents": (flag(BAR, SOLVE + " --cents {}"), 0.01, 0.009),
    "a model's size": (
        flag(
            {"type": "solid", "size_mm": [200, 150, 100]}, "solve in.json --cents 0.01 --modes {}"
        ),
        4,
        3000,
    ),
    "a mesh": (lambda mm: design(plate(holes=[rectangle(380, 380 - mm, 10, mm)])), 1, 0.001),
    "--ratios": (
        lambda count: design(STRING, f"{TUNE} --ratios {listed(count, 1, 1, ':')}"),
        12,
        13,
    ),
    "notes on one body": (
        lambda count: design(
            STRING, f"tune in.json --note {listed(count, 100, 100, unit='hz')} -o out.json"
        ),
        24,
        25,
    ),
    "--a4": (flag(STRING, TUNE + " --a4 {}"), 880, 881),
    "--stretch-cents": (flag(STRING, TUNE + " --stretch-cents {}"), 100, 101),
    "--beat-hz": (flag(STRING, TUNE + " --beat-hz {}"), 100, 101),
    "--margin-cents": (flag(STRING, TUNE + " --margin-cents {}"), 1200, 1201),
    "a scale's degrees": (scala, 10_000, 10_001),
    "a scale's size": (lambda size: scala(12, size), MIB, MIB + 1),
    "a tap's length": (lambda seconds: clip(seconds, "analyze in.wav"), 300, 301),
    "a tap's channels": (lambda count: clip(1, "analyze in.wav", count), 2, 3),
    "--hz": (
        lambda count: design(
            STRING, f"calibrate in.json --hz {listed(count, 215, 215)} -o out.json"
        ),
        24,
        25,
    ),
    "a MIDI file's size": (
        lambda count: score(late_note(0) + b"\1\x45\x40" * count, "--seconds 10"),
        (16 * MIB - 33) // 3,
        16 * MIB // 3,
    ),
    "a score's length": (lambda ms: score(late_note(ms)), 10_799_000, 10_801_000),
    "a WAV file's size": (
        flag(TONE, "sound in.json --dry --seconds {} --rate 384000 -o out.wav"),
        1396,
        1397,
    ),
    "--rate": (flag(BAR, SOUND + " --rate {}"), 384_000, 384_001),
    "stems": (stems, 256, 257),
    "a mallet's mass": (flag(BAR, SOUND + " --mallet-g {}"), 1e5, 1.1e5),
    "a mallet's stiffness": (flag(BAR, SOUND + " --mallet-stiffness {}"), 1e13, 1.1e13),
    "--per-second": (flag(BAR, SOUND + " --tool repeat --per-second {}"), 200, 201),
    "a gate": (flag(TONE, SOUND + " --gate-db={}"), -120, -121),
    "a cut": (flag(TONE, SOUND + " --high-cut-hz {}"), 20_000, 20_001),
    "a reverb": (flag(TONE, "sound in.json --reverb 0.5 --reverb-s {} -o out.wav"), 30, 31),
    "a room": (lambda seconds: clip(seconds, "sound in.json --room in.wav -o out.wav", 2), 30, 31),
    "templates": (
        lambda mm: design(
            plate(outline=rectangle(mm, mm), thickness_mm=20), "export in.json --to pdf -o out.pdf"
        ),
        8000,
        12_000,
    ),
    "layers": (flag(TONE, SFZ + " --layers {}"), 16, 17),
    "takes": (flag(TONE, SFZ + " --takes {}"), 16, 17),
    "a sample's length": (flag(WIRE | {"t60_s": 100}, SFZ + " --seconds {}"), 60, 61),
    "exported modes": (flag(STRING, "export in.json --to faust --modes {} -o out.dsp"), 1000, 1001),
    "a mode table's points": (
        lambda count: design(
            BAR, "export in.json --to modes -o out.json" + " --at 0.3,0.4" * count
        ),
        256,
        257,
    ),
    "a mode table's gains": (
        lambda count: design(
            parts(count), "export in.json --to modes --modes 4 -o out.json" + " --at 0.3,0.4" * 256
        ),
        98,
        99,
    ),
    "--hole-mm": (
        flag(bar(2000, 200, 150), "export in.json --to svg --hole-mm {} -o out.svg"),
        100,
        101,
    ),
    "a million brackets": (nested, 0, 1_000_000),
    "an arc's bulge": (
        lambda bulge: design(
            plate(
                outline={
                    "shape": "path",
                    "start_mm": [0, 0],
                    "segments": [{"to_mm": [0.06, 0], "bulge": bulge}],
                }
            )
        ),
        1e4,
        1.1e4,
    ),
    "a part's flattened points": (lambda count: design(scalloped(count, 0.1)), 500, 88_000),
    "a mesh's corners": (lambda count: design(scalloped(count, 0.1)), 500, 83_000),
    "a drawing's flattened points": (circles, 2000, 23_000),
    "a tunnel's diameter": (
        lambda mm: design(
            tunnels(1) | {"tunnels": [{"axis": "z", "center_mm": [80, 90], "radius_mm": mm}]}
        ),
        0.5,
        0.49,
    ),
    "the ratio of moduli": (
        lambda gpa: design(
            BAR,
            material=STEEL
            | {"young_gpa": [20, 1, gpa], "shear_gpa": [1, 1, 1], "poisson": [0, 0, 0]},
        ),
        0.01,
        0.009,
    ),
    "a box": (
        lambda litres: design(BAR, SOUND, resonators=[{"type": "helmholtz", "volume_l": litres}]),
        1e6,
        1.1e6,
    ),
    "a vibrato's rate": (field(PIPE, "vibrato_hz", SOUND), 40, 41),
    "a load's pitch": (lambda hz: load(hz=hz, q=10, match=0.1), 20_000, 20_001),
    "a load's match": (lambda value: load(hz=200, q=10, match=value), 1000, 1001),
    "a scene's voices": (lambda count: scene([ball()], voices=count), 2000, 2001),
    "a scene's size": (lambda mm: scene([ball(at_mm=[25, 25])], size_mm=[mm, mm]), 50, 49),
    "wind": (lambda value: scene([ball()], wind_m_s=value), 15, 15.1),
    "a thing's thickness": (
        lambda mm: chime(section={"shape": "rectangle", "width_mm": 20, "thickness_mm": mm}),
        1,
        0.9,
    ),
    "a thing's angle": (lambda degrees: chime(angle_deg=degrees), 360, 361),
    "a thing's return": (lambda seconds: scene([ball(every_s=seconds)]), 0.05, 0.049),
    "a ratio": (flag(STRING, "tune in.json --note 1hz --ratios {} -o out.json"), 1000, 1001),
    "a bar's partial": (flag(BAR, TUNE + " --partials {} --vary length"), 12, 13),
    "another body's partial": (flag(plate(), TUNE + " --partials {}"), 100, 101),
    "a calibrated mode": (
        flag(STRING, "calibrate in.json --hz 6500 --modes {} -o out.json"),
        30,
        31,
    ),
    "an advised mode": (
        flag(plate(), "advise in.json --hz 1400 --note 1390hz --partials {}"),
        40,
        41,
    ),
    "--strongest": (flag(BAR, TUNE + " --strongest=0:{}"), 60, 61),
    "a tap's size": (lambda size: clip_of(size, "analyze in.wav"), 128 * MIB, 128 * MIB + 2),
    "a room's size": (
        lambda size: clip_of(size, SOUND + " --room in.wav"),
        128 * MIB,
        128 * MIB + 2,
    ),
    "--hold": (flag(TONE, SOUND + " --tool bow --hold {}"), 10_800, 10_801),
    "a performance's voices": (lambda sets: layered(sets, [*range(128)]), 128, 129),
    "a performance's modes": (lambda rows: layered(1, [*range(128)], rows), 15_625, 15_626),
    "a performance's strikes": (lambda notes: layered(100, [69] * notes), 100_000, 100_001),
    "an STL's triangles": (
        lambda count: copies(
            plate(holes=[circle(2, *at) for at in grid(2000)]),
            count,
            "export in.json --to stl -o out.stl",
        ),
        3,
        40,
    ),
    "a library's size": (
        lambda count: copies(
            WIRE | {"t60_s": 1000}, count, SFZ + " --layers 16 --takes 2 --seconds 60"
        ),
        1,
        64,
    ),
    "--kerf-mm": (flag(BAR, "export in.json --to csv --kerf-mm {} -o out.csv"), 100, 101),
    "--gap-mm": (
        lambda mm: copies(BAR, 12, f"export in.json --to svg --gap-mm {mm} -o out.svg"),
        100,
        101,
    ),
}

# Limits that cut what is past them, each with a size far past it.
CUTS: dict[str, tuple[Job, Any]] = {
    "a line of text": (
        lambda count: design(BAR, "export in.json --to pdf -o out.pdf", name="x" * count),
        10**6,
    ),
    "a tap's partials": (tones, 130),
    "a sweep": (flag(TONE, "sound in.json --tool sweep --hold {} --rate 8000 -o out.wav"), 10_800),
    "a mallet's contact": (flag(BAR, SOUND + " --mallet-g {} --mallet-stiffness 1000"), 1e5),
    "touches at once": (flag(BAR, SOUND + " --mallet-g 1e4 --tool repeat --per-second {}"), 200),
    "an arch's span and solves": (flag(BAR, TUNE + " --ratios {}"), "1:9:30"),
    "an arched bar's length": (
        flag(BAR, "tune in.json --note {} --ratios 1:4 -o out.json"),
        "90000hz",
    ),
}
