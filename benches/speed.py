"""Each speed target, beside its peer in one run. Exits with 1 if any is missed."""

import json
import math
import random
import sys
import tempfile
import time
from pathlib import Path

import mido

from cold import cold
from product import BENCH, ONE_THREAD, PEERS, PROGRAM, ROOT, Json, cold_cache, measured, run, save
from solving import building, cancelling, dragging, growing, round_sheet, solid, solving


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
    figures = measured(*BENCH, "render", "--", score)
    report, peak_mb = figures["report"], figures["peak_mb"]

    ratio = report["seconds"] / figures["rendering_s"]
    print(
        f"Playing: {len(report['routing'])} bars solve in {figures['solving_s']:.1f} s; then"
        f" {report['played']} notes, {report['seconds']:.0f} s of sound, take"
        f" {figures['rendering_s']:.2f} s.\n  {ratio:.0f} times real time (target 100),"
        f" in {peak_mb:.0f} MB with the solves (target 300)."
    )
    return bool(ratio >= 100 and peak_mb < 300)


def scaling(folder: Path) -> bool:
    """With the solves cached, so that they do not hide the score's own memory."""
    with cold_cache() as environment:

        def played(notes: int) -> Json:
            score = random_score(folder / "score.mid", notes // 16)
            return measured(*BENCH, "render", "--", score, environment=environment)

        played(1000)
        # The long run has the machine's mean pace, so the short ones lie either side of it.
        shorts = [played(10_000) for _ in range(3)]
        long = played(100_000)
        shorts += [played(10_000) for _ in range(3)]
    short_s = sum(figures["rendering_s"] for figures in shorts) / len(shorts)
    ratio = long["rendering_s"] / short_s
    note_bytes = 1e6 * (long["peak_mb"] - shorts[0]["peak_mb"]) / 90_000
    print(
        f"Scaling: 100,000 notes take {long['rendering_s']:.1f} s, in {long['peak_mb']:.0f} MB.\n"
        f"  That is {ratio:.1f} times 10,000 (target 11), and {note_bytes:.0f} bytes a note more."
    )
    return bool(ratio <= 11 and note_bytes < 500)


def pedalling(_: Path) -> bool:
    figures = measured(*BENCH, "band")
    share = figures["one_in_a_thousand_ms"] / figures["deadline_ms"]
    print(
        f"Pedalling 88 notes of 1,000 modes: a block takes {figures['median_ms']:.2f} ms, one in a"
        f" thousand {figures['one_in_a_thousand_ms']:.2f} ms,\n  which is {share:.2f} of its"
        f" deadline (target 0.33), and the slowest {figures['slowest_ms']:.2f} ms."
    )
    return bool(share < 1 / 3)


def bowing(folder: Path) -> bool:
    keys, seconds, track = range(48, 64), 30, mido.MidiTrack()
    track.extend(mido.Message("note_on", note=key, velocity=100) for key in keys)
    track.append(mido.MetaMessage("end_of_track", time=960 * seconds))
    mido.MidiFile(ticks_per_beat=480, tracks=[track]).save(folder / "chord.mid")

    def member(key: int) -> Json:
        hz = 440 * 2 ** ((key - 69) / 12)
        modes = [{"hz": hz * n, "t60_s": 8 / n, "gain": math.sin(0.4 * n)} for n in range(1, 65)]
        return {"note": key, "design": {"version": 1, "body": {"type": "table", "modes": modes}}}

    strings = folder / "strings.json"
    sets = [{"name": "Strings", "members": [member(key) for key in keys]}]
    strings.write_text(json.dumps({"version": 1, "sets": sets}))
    bowed = ("play", folder / "chord.mid", "--ensemble", strings, "--tool", "bow", "--dry")
    flags = ("--seconds", seconds, *ONE_THREAD, "-o", folder / "chord.wav")
    share = min(run(*bowed, *flags).wall_s for _ in range(3)) / seconds
    print(f"Bowing: 16 bodies of 64 modes take {share:.3f} of a core (target 0.25).")
    return share <= 0.25


def nonlinear(folder: Path) -> bool:
    """The difference between two lengths leaves out the solve. A hard blow keeps it nonlinear."""
    sound = ("sound", "wind-gong", "--velocity", 1, "--dry", *ONE_THREAD, "-o", folder / "gong.wav")
    with cold_cache() as environment:
        times_s = []
        for seconds in (1, 1, 9) * 3:
            start = time.perf_counter()
            measured(PROGRAM, *sound, "--seconds", seconds, "--json", environment=environment)
            times_s.append(time.perf_counter() - start)
    share = (min(times_s[2::3]) - min(times_s[1::3])) / 8
    print(
        f"Blooming: 48 coupled modes of 150 take {share:.2f} of a core (target 0.33),"
        f" after {times_s[0] - times_s[1]:.1f} s of solving."
    )
    return share < 1 / 3


def scene(_: Path) -> bool:
    figures = measured(*BENCH, "scene")
    moving, sounding = figures["moving_share"], figures["sounding_share"]
    print(
        f"Tumbling: {figures['bodies']} bodies with {figures['collisions_a_second']:.0f} collisions"
        f" a second take {moving:.2f} of a core\n  to move and {sounding:.2f} to sound (target 1)."
    )
    return bool(moving + sounding < 1)


def radiating(folder: Path) -> bool:
    case = json.loads((ROOT / "tests/answers/bar-benchmark.json").read_text())
    (folder / "bar.json").write_text(json.dumps(case["design"]))
    solve = ("solve", folder / "bar.json", "--modes", 8, *ONE_THREAD)
    bare_s = min(run(*solve, "--in-vacuum").wall_s for _ in range(5))
    report, wall_s, _ = min((run(*solve) for _ in range(5)), key=lambda done: done.wall_s)
    solved = sum(mode["radiation"] == "solved" for mode in report["modes"])
    print(f"Radiating: {solved} modes of a bar add {1e3 * (wall_s - bare_s):.0f} ms (target 300).")
    return bool(solved == 8 and wall_s - bare_s < 0.3)


def starting(folder: Path) -> bool:
    wall_s = run("play", "prelude", "-o", folder / "prelude.wav").wall_s
    print(f"The prelude takes {wall_s:.1f} s from a cold cache, on all threads (target 15).")
    return wall_s < 15


def tuning(folder: Path) -> bool:
    outline = {"shape": "rectangle", "width_mm": 200, "height_mm": 150}
    body = {"type": "plate", "thickness_mm": 3, "outline": outline}
    blank = ("tune", save(folder / "plate.json", body, "aluminium"), "--note", "C4", *ONE_THREAD)
    output = ("-o", folder / "tuned.json")
    solves = [
        run(*blank, "--vary", varied, *output).report["solves"] for varied in ("scale", "thickness")
    ]
    print(f"Tuning a plate by its scale and by its thickness takes {solves} solves (target 6).")
    times_s = []
    for ratios in ("1:1.5:2.5:3", "1:2:3:4", "1:1.25:2:3", "1:1.2:1.5:2"):
        report, wall_s, _ = run(*blank, "--ratios", ratios, "--vary", "outline", *output)
        print(f"  {ratios} by outline: {wall_s:.1f} s, in {report['solves']} solves (target 20 s).")
        times_s.append(wall_s)
    return max(solves) <= 6 and max(times_s) < 20


def editing(_: Path) -> bool:
    figures = measured(*BENCH, "live")
    print(
        f"Editing the bell plate: a preview in {figures['preview_ms']} ms (target 30),"
        f" {figures['preview_cents']} cent off;\n  the refined answer in {figures['refined_ms']} ms"
        f" (target 300), all that is audible in {figures['audible_ms']} ms,"
        f"\n  and a moved strike in {figures['strike_ms']} ms."
    )
    window = figures["window"]
    still_ms, dragged_ms = window["still_frame_ms"][0], window["dragged_frame_ms"][0]
    print(
        f"  Under a score, a frame takes {still_ms} ms, and {dragged_ms} ms in a drag (target 4);"
        f" {window['dropped_blocks']} of {window['blocks']} audio blocks are dropped (target 0)."
    )
    is_smooth = max(still_ms, dragged_ms) < 4 and window["dropped_blocks"] == 0
    return bool(figures["preview_ms"] < 30 and figures["refined_ms"] < 300 and is_smooth)


def opening(_: Path) -> bool:
    def start_ms(*flags: str) -> int:
        with cold_cache() as environment:
            figures = measured(*BENCH, "live", "--", "music", *flags, environment=environment)
        return int(figures["start_ms"])

    undrawn_ms = start_ms()
    print(
        f"Opening the marimba in Music: sound after {undrawn_ms} ms (target 1000), or"
        f" {start_ms('drawn')} ms while it is drawn."
    )
    return undrawn_ms < 1000


def exporting(folder: Path) -> bool:
    """The first drawing solves the bars, and the rest find them solved."""
    marimba, times_s = ("export", "marimba", *ONE_THREAD, "--to"), []
    with cold_cache() as environment:
        for to in ("dxf", "dxf", "svg", "pdf"):
            start, output = time.perf_counter(), folder / f"bars.{to}"
            measured(PROGRAM, *marimba, to, "-o", output, "--json", environment=environment)
            times_s.append(time.perf_counter() - start)
    report, wall_s, peak_mb = run(*marimba, "sfz", "-o", folder / "library")
    cold_s, *solved_s = times_s
    each, pace = ", ".join(f"{time_s:.2f}" for time_s in solved_s), report["seconds"] / wall_s
    print(
        f"Exporting 61 solved bars: DXF, SVG and PDF take {each} s (target 1); unsolved,"
        f" {cold_s:.2f} s.\n  {report['seconds']:.0f} s of samples take {wall_s:.1f} s and"
        f" {peak_mb:.0f} MB, {pace:.0f} times real time (target 50)."
    )
    return bool(max(solved_s) < 1 and pace >= 50)


if __name__ == "__main__":
    every = [
        solving,
        building,
        growing,
        solid,
        round_sheet,
        cold,
        dragging,
        cancelling,
        ringing,
        tuning,
        playing,
        scaling,
        pedalling,
        bowing,
        nonlinear,
        scene,
        radiating,
        starting,
        editing,
        opening,
        exporting,
    ]
    chosen = [each for each in every if each.__name__ in sys.argv[1:]] or every
    with tempfile.TemporaryDirectory() as scratch:
        met = [benchmark(Path(scratch)) for benchmark in chosen]
    sys.exit(0 if all(met) else 1)
