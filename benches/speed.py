"""Each speed target, beside its peer in one run. Exits with 1 if any is missed."""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import mido

from product import ROOT, Json, bar, run, save

PEERS = ROOT / "benches/peers"
ONE_THREAD = ("--threads", 1)
HARDWOOD = {
    "density_kg_m3": 900,
    "young_gpa": [17, 1.19, 1.87],
    "shear_gpa": [1.19, 1.53, 0.425],
    "poisson": [0.45, 0.35, 0.35],
    "loss_factor": 0.006,
}


def measured(*arguments: object) -> Json:
    """The figures that another program prints."""
    done = subprocess.run([*map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    figures: Json = json.loads(done.stdout)
    return figures


def ringing(folder: Path) -> bool:
    count, seconds = 16_384, 60
    modes = [{"hz": 100 + 1.1 * index, "t60_s": 200, "gain": 1} for index in range(count)]
    bank = save(folder / "bank.json", {"type": "table", "modes": modes})
    strike = ("sound", bank, "--mallet", "hard", "--seconds", seconds, "--dry", *ONE_THREAD)
    wall_s = min(run(*strike, "-o", folder / "bank.wav").wall_s for _ in range(5))

    rate, peers = count * seconds * 48_000 / wall_s, measured(PEERS / "banks.sh")
    ratio = rate / peers["vector_two_pole"]
    print(
        f"Ringing: {count} modes for {seconds} s take {wall_s:.2f} s, {rate:.2e} mode-samples/s.\n"
        f"  {ratio:.1f} times the two-pole bank (target 6), {rate / peers['faust']:.0f} times Faust."
        "\n  The peers take an input signal; this is free decay."
    )
    return bool(ratio >= 6)


def building(folder: Path) -> bool:
    theirs = measured(
        sys.executable, PEERS / "ngsolve_bar.py", ROOT / "tests/answers/bar-benchmark.json"
    )
    plank = save(folder / "plank.json", bar(400, 55, 24), HARDWOOD)
    keyboard = ("--notes", "C2..C7", "--ratios", "1:4:10")
    built, wall_s = run("build", plank, *keyboard, *ONE_THREAD, "-o", folder / "set.json")

    bars = built["notes"]
    ratio = wall_s / len(bars) / theirs["seconds"]
    print(
        f"Building: {sum(note['reached'] for note in bars)} of {len(bars)} bars tuned in"
        f" {wall_s:.1f} s, with {sum(note['solves'] for note in bars)} solves.\n"
        f"  NGSolve solves one in {theirs['seconds']:.2f} s, within {theirs['worst_cents']} cent."
        f"\n  A tuned bar costs {ratio:.2f} of its solves (target 1)."
    )
    return bool(built["reached"] and ratio <= 1)


def random_score(path: Path, seconds: int) -> Path:
    """Sixteen notes a second, over the marimba's five octaves."""
    chance, track = random.Random(1), mido.MidiTrack()
    for _ in range(16 * seconds):
        note, velocity = chance.randint(36, 96), chance.randint(30, 127)
        track.append(mido.Message("note_on", note=note, velocity=velocity, time=60))
    mido.MidiFile(ticks_per_beat=480, tracks=[track]).save(path)
    return path


def playing(folder: Path) -> bool:
    score = random_score(folder / "score.mid", 300)
    figures = measured("cargo", "bench", "--quiet", "--locked", "--bench", "render", "--", score)
    report, peak_mb = figures["report"], figures["peak_mb"]

    ratio = report["seconds"] / figures["rendering_s"]
    print(
        f"Playing: {len(report['routing'])} bars solve in {figures['solving_s']:.1f} s; then"
        f" {report['played']} notes, {report['seconds']:.0f} s of sound, take"
        f" {figures['rendering_s']:.2f} s.\n  {ratio:.0f} times real time (target 100),"
        f" in {peak_mb:.0f} MB with the solves (target 300)."
    )
    return bool(ratio >= 100 and peak_mb < 300)


def editing(_: Path) -> bool:
    figures = measured("cargo", "bench", "--quiet", "--locked", "--bench", "live")
    print(
        f"Editing the bell plate: a preview in {figures['preview_ms']} ms (target 30),"
        f" {figures['preview_cents']} cent off;\n  the refined answer in {figures['refined_ms']} ms"
        f" (target 300), all that is audible in {figures['audible_ms']} ms,"
        f"\n  and a moved strike in {figures['strike_ms']} ms."
    )
    return bool(figures["preview_ms"] < 30 and figures["refined_ms"] < 300)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        met = [benchmark(Path(scratch)) for benchmark in (ringing, building, playing, editing)]
    sys.exit(0 if all(met) else 1)
