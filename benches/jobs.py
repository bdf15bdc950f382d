"""Jobs of any size. Each writes its files where it runs, and gives its command."""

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
WIRE = {"type": "wire", "hz": 220, "t60_s": 5}
PIPE = {"type": "pipe", "hz": 440}
TUNE = "tune in.json --note A4 -o out.json"
SFZ = "export in.json --to sfz -o out"
MIB = 1 << 20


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


def layered(sets: int, keys: list[int], rows: int = 1) -> str:
    """Every set plays each key, a millisecond after the last."""
    notes = b"".join(bytes([1, key, 100]) for key in keys[1:])
    line = score(bytes([0, 0x90, keys[0], 100]) + notes, "--layer --fit nearest")
    modes = [{"hz": 50 + at / 1000, "t60_s": 0.2, "gain": 1} for at in range(rows)]
    member = {"note": 69, "design": {"version": 1, "body": TONE | {"modes": modes}}}
    return document({"sets": [{"name": f"s{at}", "members": [member]} for at in range(sets)]}, line)


def copies(body: Json, count: int, line: str) -> str:
    member_design = {"version": 1, "body": body, "material": "steel"}
    members = [{"note": at % 128, "design": member_design} for at in range(count)]
    return document({"sets": [{"name": "s", "members": members}]}, line)


def scalloped(count: int, bulge: float) -> Json:
    arcs = [{"to_mm": corner, "bulge": bulge} for corner in ring(count)]
    return plate(outline={"shape": "path", "start_mm": ring(count)[-1], "segments": arcs})


def circles(count: int) -> str:
    """Each is 364 points once it is flattened."""
    each = (f"0 CIRCLE 10 {x} 20 {y} 40 0.5" for x, y in grid(count))
    text = f"0 SECTION 2 ENTITIES 0 CIRCLE 10 200 20 200 40 400 {' '.join(each)} 0 ENDSEC 0 EOF"
    return padded("in.dxf", text.replace(" ", "\n").encode(), 0, f"import in.dxf {IMPORT}")


def clip_of(size: int, line: str) -> str:
    """A second of sound, and then a chunk that is none."""
    clip(1, line)
    sound = Path("in.wav").read_bytes()[8:]
    junk = b"JUNK" + struct.pack("<I", size - len(sound) - 16)
    return padded("in.wav", b"RIFF" + struct.pack("<I", size - 8) + sound + junk, size, line)


def chime(**keys: Any) -> str:
    return scene([{"type": "bar", "at_mm": [500, 500], "length_mm": 200} | keys, ball()])


def tones(count: int) -> str:
    """A tap with that many partials."""
    hz = [60 * 1.04**at for at in range(count)]
    waves = (
        sum(math.sin(math.tau * tone_hz * at / 24e3) for tone_hz in hz) for at in range(96_000)
    )
    samples = (int(2e4 / count * wave * math.exp(-at / 24e3)) for at, wave in enumerate(waves))
    with wave.open("in.wav", "wb") as file:
        file.setparams((1, 2, 24_000, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", sample) for sample in samples))
    return "analyze in.wav"
