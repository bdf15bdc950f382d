"""A job of any size for each limit. Each writes its files where it runs, and gives its command."""

import json
import math
import struct
import wave
from collections.abc import Callable
from pathlib import Path
from typing import Any

from product import Json, bar

Job = Callable[[Any], str]

SOLVE = "solve in.json --modes 4"
SOUND = "sound in.json --seconds 1 -o out.wav"
IMPORT = "--thickness-mm 2 --material brass -o out.json"
BAR = bar(300, 40, 10)
TONE = {"type": "table", "modes": [{"hz": 440, "t60_s": 0.2, "gain": 1}]}
STRING = {"type": "string", "length_mm": 600, "diameter_mm": 0.5, "tension_n": 100}
STEEL = {"density_kg_m3": 7800, "young_gpa": 200, "poisson": 0.3, "loss_factor": 1e-3}
STRIKE = {"at": [0.4, 0.5]}


def design(body: Json, line: str = SOLVE, **keys: Any) -> str:
    return document({"body": body, "material": "steel"} | keys, line)


def document(keys: Json, line: str) -> str:
    Path("in.json").write_text(json.dumps({"version": 1} | keys))
    return line


def rectangle(width_mm: float, height_mm: float, x: float = 0, y: float = 0) -> Json:
    sizes = {"width_mm": width_mm, "height_mm": height_mm}
    return {"shape": "rectangle", "origin_mm": [x, y]} | sizes


def circle(radius_mm: float, x: float = 0, y: float = 0) -> Json:
    return {"shape": "circle", "radius_mm": radius_mm, "center_mm": [x, y]}


def plate(**keys: Any) -> Json:
    outline = {} if "parts" in keys else {"outline": rectangle(400, 400)}
    return {"type": "plate", "theory": "thin", "thickness_mm": 2} | outline | keys


def dome(radius_mm: float) -> Json:
    sizes = {"outline": circle(100), "dome": {"radius_mm": radius_mm}}
    return {"type": "shell", "thickness_mm": 2} | sizes


def grid(count: int) -> list[list[float]]:
    """Places all over the usual plate."""
    side = math.ceil(math.sqrt(count))
    return [[400 * (k + 0.5) / side for k in divmod(at, side)] for at in range(count)]


def ring(count: int) -> list[list[float]]:
    angles = (math.tau * at / count for at in range(count))
    return [[200 * math.cos(angle), 150 * math.sin(angle)] for angle in angles]


def parts(count: int) -> Json:
    return plate(parts=[{"outline": rectangle(100 + at, 30, 0, 40 * at)} for at in range(count)])


def tunnels(count: int) -> Json:
    each = [{"axis": "z", "center_mm": [x / 2, y / 2], "radius_mm": 4} for x, y in grid(count)]
    return {"type": "solid", "size_mm": [200, 200, 30], "tunnels": each}


def padded(path: str, head: bytes, size: int, line: str) -> str:
    Path(path).write_bytes(head.ljust(size))
    return line


def nested(depth: int) -> str:
    text = json.dumps({"version": 1, "body": TONE | {"modes": "?"}})
    return padded(
        "in.json",
        text.replace('"?"', "[" * depth + json.dumps(TONE["modes"]) + "]" * depth).encode(),
        0,
        SOLVE,
    )


def svg(shapes: str) -> bytes:
    return f'<svg width="500mm" height="500mm" viewBox="0 0 500 500">{shapes}</svg>'.encode()


def segments(count: int) -> str:
    """Ten parts share them."""
    corners = " ".join(f"{x:.6f},{y:.6f}" for x, y in ring(count // 10))
    shape = '<polygon transform="translate({})" points="{}"/>'
    drawing = svg("".join(shape.format(500 * at, corners) for at in range(10)))
    return padded("in.svg", drawing, 0, f"import in.svg {IMPORT}")


def blocks(depth: int) -> str:
    inner = ["0 CIRCLE 10 0 20 0 40 50"] + [f"0 INSERT 2 B{at}" for at in range(depth)]
    each = " ".join(f"0 BLOCK 2 B{at} {inner[at]} 0 ENDBLK" for at in range(depth))
    text = f"0 SECTION 2 BLOCKS {each} 0 ENDSEC 0 SECTION 2 ENTITIES {inner[-1]} 0 ENDSEC 0 EOF"
    return padded("in.dxf", text.replace(" ", "\n").encode(), 0, f"import in.dxf {IMPORT}")


def ensemble(members: int, line: str, sets: int = 1, **keys: Any) -> str:
    each = [
        {"note": (69 + at) % 128, "design": {"version": 1, "body": TONE}} for at in range(members)
    ]
    return document(
        {"sets": [{"name": f"s{at}", "members": each} for at in range(sets)]} | keys, line
    )


def score(events: bytes, flags: str = "") -> str:
    """A tick is a millisecond."""
    track = events + b"\0\xff\x2f\0"
    head = b"MThd" + struct.pack(">IHHH", 6, 0, 1, 500) + b"MTrk" + struct.pack(">I", len(track))
    Path("in.mid").write_bytes(head + track)
    return ensemble(128, f"play in.mid --ensemble in.json --rate 8000 {flags} -o out.wav")


def late_note(ticks: int) -> bytes:
    groups = [ticks >> shift & 127 | 128 * (shift > 0) for shift in (21, 14, 7, 0)]
    return bytes([*groups, 0x90, 69, 100])


def stems(count: int) -> str:
    return ensemble(1, score(late_note(0), "--layer --fit nearest --stems set"), count)


def scene(things: list[Json], seconds: float = 1, **keys: Any) -> str:
    whole = {"size_mm": [20_000, 20_000], "things": things, "seconds": seconds} | keys
    return document(whole, "scene in.json --rate 8000 -o out.wav")


def ball(**keys: Any) -> Json:
    return {"type": "ball", "at_mm": [10_000, 10_000]} | keys


def clip(seconds: float, line: str, channels: int = 1) -> str:
    times = (at / 8000 for at in range(8000))
    blow = [int(2e4 * math.exp(-8 * time) * math.sin(math.tau * 440 * time)) for time in times]
    frames = b"".join(struct.pack("<h", sample) * channels for sample in blow)
    with wave.open("in.wav", "wb") as file:
        file.setparams((channels, 2, 8000, 0, "NONE", ""))
        file.writeframes(frames.ljust(int(seconds * 8000) * 2 * channels, b"\0"))
    return design(TONE, line)


def scala(degrees: int, size: int = 0) -> str:
    steps = "".join(f"{1200 * (at + 1) / degrees:.5f}\n" for at in range(degrees))
    padded("in.scl", f"\n{degrees}\n{steps}".encode(), size, "")
    return design(STRING, "tune in.json --note A4 --scale in.scl -o out.json")


def listed(count: int, first: float, step: float, between: str = ",", unit: str = "") -> str:
    return between.join(f"{first + at * step:g}{unit}" for at in range(count))


def flag(body: Json, line: str) -> Job:
    return lambda value: design(body, line.format(value))


def field(body: Json, key: str, line: str = SOLVE) -> Job:
    return lambda value: design(body | {key: value}, line)


def constant(key: str) -> Job:
    return lambda value: design(BAR, material=STEEL | {key: value})


def row(key: str) -> Job:
    one = {"hz": 440, "t60_s": 1, "gain": 1}
    return lambda value: design(TONE | {"modes": [one, one | {key: value}]}, SOUND)


def load(**keys: float) -> str:
    return design(STRING, SOUND, bridge={"load": keys})


WIRE = {"type": "wire", "hz": 220, "t60_s": 5}
PIPE = {"type": "pipe", "hz": 440}
TUNE = "tune in.json --note A4 -o out.json"
SFZ = "export in.json --to sfz -o out"
MIB = 1 << 20

# Each job, its size at the limit, and a size past it.
LIMITS: dict[str, tuple[Job, Any, Any]] = {
    "a document's size": (
        lambda size: padded(
            "in.json", json.dumps({"version": 1, "body": TONE}).encode(), size, SOLVE
        ),
        64 * MIB,
        64 * MIB + 1,
    ),
    "a document's nesting": (nested, 0, 1_000_000),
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
        lambda own: design(BAR, SOUND, mounts=[{"type": "cord", "resistance_n_s_m": own}]),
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
    "a load's spring": (lambda own: load(mass_g=10, stiffness_n_m=own), 1e12, 1.1e12),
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
    "gravity": (lambda own: scene([ball()], gravity_m_s2=own), 50, 51),
    "a thing's size": (lambda mm: scene([ball(diameter_mm=mm)]), 5000, 5001),
    "a thing's speed": (lambda own: scene([ball(velocity_m_s=[own, 0])]), 15, 15.1),
    "a bounce": (lambda own: scene([ball(bounce=own)]), 0.98, 0.99),
    "--modes": (flag(plate(outline=circle(300)), "solve in.json --modes {}"), 3000, 3001),
    "--modes in a plot": (flag(plate(), "solve in.json --modes {} --plot out.png"), 300, 301),
    "--modes in air": (flag(plate(), "solve in.json --modes {} --in-air"), 300, 301),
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
}
