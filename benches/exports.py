"""Exported sound in other people's players: sfizz, and Faust as C++ and as WebAssembly.

Each is compared with `eigentone sound`. Exits with 1 if any is out of tune, or a loop is uneven.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pysfizz
from scipy.io import wavfile

from product import PEERS, ROOT, cents, run

RATE_HZ = 48_000
# An export grades its mallet by pitch, as `play` does and `sound` does not, so both are given one head.
MALLET = ("--mallet-g", 20, "--mallet-stiffness", 5e9)
Sound = np.ndarray[Any, np.dtype[np.floating[Any]]]


def peaks(sound: Sound, partials_hz: list[float]) -> list[tuple[float, float]]:
    """The frequency and the level in dB of the strongest partial within 20 cents of each."""
    part, size = sound[RATE_HZ // 50 :][: 2 * RATE_HZ // 5], 1 << 22
    spectra = np.fft.rfft(part * np.hanning(len(part))[:, None], size, axis=0)
    power, found = (np.abs(spectra) ** 2).sum(axis=1), []
    for near_hz in partials_hz:
        low, high = (int(near_hz * 2 ** (off / 1200) * size / RATE_HZ) for off in (-20, 20))
        best = low + int(np.argmax(power[low:high]))
        found.append((best * RATE_HZ / size, 10 * float(np.log10(power[best]))))
    return found


def compare(name: str, theirs: Sound, ours: Sound, partials_hz: list[float]) -> bool:
    """Those partials within 40 dB of our strongest, by pitch and by level beside the strongest."""
    pairs = list(zip(peaks(ours, partials_hz), peaks(theirs, partials_hz), strict=True))
    (_, our_db), (_, their_db) = max(pairs, key=lambda pair: pair[0][1])
    pairs = [pair for pair in pairs if pair[0][1] > our_db - 40]
    worst_cents = max(abs(cents(other[0], mine[0])) for mine, other in pairs)
    worst_db = max(abs(other[1] - their_db - mine[1] + our_db) for mine, other in pairs)
    print(f"  {name}: {len(pairs)} partials within {worst_cents:.2f} cent and {worst_db:.1f} dB")
    return worst_cents < 1


def sampler(path: str) -> Any:
    """With its samples in memory, since offline sfizz can outrun its own reading from disk."""
    copy = Path(path).with_name("in-memory.sfz")
    copy.write_text("<control> hint_ram_based=1\n" + Path(path).read_text())
    synth = pysfizz.Synth(sample_rate=RATE_HZ)
    synth.load_sfz_file(copy)
    return synth


def floats(*command: object) -> Sound:
    output = subprocess.run([*map(str, command)], capture_output=True, check=True).stdout
    return np.frombuffer(output, np.float32).reshape(-1, 2)


def struck(folder: Path, preset: str, key: int) -> bool:
    wav, source = folder / "ours.wav", folder / "voice.dsp"
    blow = ("--velocity", 1, *MALLET)
    report = run("sound", preset, *blow, "--dry", "--seconds", 1, "-o", wav).report
    ours, partials_hz = wavfile.read(wav)[1], [partial["hz"] for partial in report["partials"]]
    # Faust has no statistical modes, so none may lie within the 20 cents that are searched.
    top_hz = min(19_000, (report.get("statistical_above_hz") or np.inf) * 2 ** (-20 / 1200))
    partials_hz = [hz for hz in partials_hz if hz < top_hz]
    print(f"{preset}:")

    export = ("export", preset, *MALLET)
    files = run(*export, "--to", "sfz", "--notes", key, "-o", folder).report["files"]
    heard = {"sfizz": sampler(files[0]).render_note(key, 127, 1, 1).T}
    run(*export, "--to", "faust", "--modes", 400, "-o", source)
    player = ROOT / "tests/faust/player.cpp"
    subprocess.run(["faust", "-a", player, source, "-o", folder / "voice.cpp"], check=True)
    subprocess.run(["g++", "-O1", folder / "voice.cpp", "-o", folder / "voice"], check=True)
    heard["Faust"] = floats(folder / "voice", key, 127, 1, 1)
    subprocess.run(["faust", "-lang", "wasm", source, "-o", folder / "voice.wasm"], check=True)
    key_hz = 440 * 2 ** ((key - 69) / 12)
    heard["WebAssembly"] = floats("node", PEERS / "faust_wasm.js", folder / "voice.wasm", key_hz, 1)
    met = [compare(name, sound, ours, partials_hz) for name, sound in heard.items()]
    return all(met)


def bowed(folder: Path, preset: str, key: int) -> bool:
    """Held for longer than its sample, a note keeps its level and has no click."""
    files = run("export", preset, "--to", "sfz", "--tool", "bow", "-o", folder).report["files"]
    sound = sampler(files[0]).render_note(key, 100, 12, 12).T[4 * RATE_HZ :]
    levels_db = 10 * np.log10((sound.reshape(-1, RATE_HZ // 5 * 2) ** 2).mean(axis=1))
    bends = np.abs(np.diff(sound, 2, axis=0)).max(axis=1)
    click = float(bends[RATE_HZ:].max() / bends[:RATE_HZ].max())
    swing_db = float(np.ptp(levels_db))
    print(f"{preset}, bowed in sfizz: it swings by {swing_db:.2f} dB;", end=" ")
    print(f"its sharpest bend is {click:.2f} of that before the loop")
    return swing_db < 1 and click < 1.5


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        bodies = (("marimba", 66), ("bell-plate", 72), ("church-bell", 72), ("chime-tube", 72))
        met = [struck(Path(scratch), *body) for body in bodies]
        met += [bowed(Path(scratch), *body) for body in (("singing-bowl", 62), ("string", 57))]
    sys.exit(0 if all(met) else 1)
