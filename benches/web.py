"""The site's targets, in headless Chromium beside the native program. Exits with 1 if any is missed."""

import gzip
import json
import math
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from browser import SCALE, SITE, Studio, chromium, served
from product import ONE_THREAD, ROOT, Json, bar, cents, run

# Each answer key or preset, and the number of its modes to solve.
SOLVES = {
    "plate-benchmark": 50,
    "bar-benchmark": 12,
    "bell-plate": 20,
    "church-bell": 20,
    "gong": 20,
    "tongue-drum": 12,
    "tunnelled-block": 12,
}
TOLERANCE_CENTS = 1
TURNS = 3
DRAG_S = 15
NOTE_COUNT = 32


def give(studio: Studio, name: str, design: Json) -> None:
    """Adds a file to the page, and does not open it."""
    script = """async ([name, text]) =>
        (await import('./eigentone.js')).addFile(name, new TextEncoder().encode(text))"""
    studio.page.evaluate(script, [name, json.dumps(design)])


def size(_: Studio) -> bool:
    size_mb = sum(len(gzip.compress(file.read_bytes(), 6)) for file in SITE.iterdir()) / 1e6
    print(f"Size: {size_mb:.1f} MB compressed (target 12).")
    return size_mb < 12


def solving(studio: Studio) -> bool:
    """The native time is the whole process's, less that of one which solves nothing."""
    start_s = min(run("materials").wall_s for _ in range(TURNS))
    is_met = True
    print("Solving on one thread (targets: 4 times the native time, 0.05 cent):")
    for source, count in SOLVES.items():
        key, path = ROOT / f"tests/answers/{source}.json", Path(source)
        if key.exists():
            design, path = json.loads(key.read_text())["design"], ROOT / "target" / key.name
            path.write_text(json.dumps(design))
            give(studio, path.name, design)
        command = ("solve", path, "--modes", count, "--cents", TOLERANCE_CENTS, *ONE_THREAD)
        turns = [
            (run(*command), studio.report("solveOnOneThread", path.name, count, TOLERANCE_CENTS))
            for _ in range(TURNS)
        ]
        native_s = min(native.wall_s for native, _ in turns) - start_s
        page_s = min(page["seconds"] for _, page in turns)
        native, page = turns[0]
        apart_cents = max(
            abs(cents(ours[field], theirs[field]))
            for ours, theirs in zip(page["report"]["modes"], native.report["modes"], strict=True)
            for field in ("hz", "hz_in_air")
            if field in theirs
        )
        print(
            f"  {path.stem}, {count} modes: {page_s:.3f} s against {native_s:.3f} s,"
            f" {page_s / native_s:.1f} times; {apart_cents:.1e} cent apart."
        )
        is_met &= page_s < 4 * native_s and apart_cents < 0.05
    return is_met


def underruns(studio: Studio) -> int:
    """The browser's own count of the times that its sound ran dry."""
    script = "import('./audio.js').then((it) => it.soundNode.context.playbackStats.underrunEvents)"
    return int(studio.page.evaluate(script))


def counts_underruns(studio: Studio) -> bool:
    """Overloads the sound on purpose, since a count that never rises would prove nothing."""
    before = underruns(studio)
    studio.page.evaluate("""async () => {
        const { context } = (await import('./audio.js')).soundNode;
        for (let count = 0; count < 20000; count++) {
            const oscillator = new OscillatorNode(context);
            oscillator.connect(context.destination);
            oscillator.start();
        }
    }""")
    studio.page.wait_for_timeout(4000)
    counted = underruns(studio) - before
    print(f"  Under 20,000 oscillators, the browser counts {counted}.")
    return counted > 0


def dragging(studio: Studio) -> bool:
    """With the pedal down, 32 keys are struck in turn, each once a second, and a corner is dragged."""
    studio.click("MIDI in")
    studio.sees("MIDI in: Keys")
    studio.page.keyboard.press("Escape")
    studio.page.evaluate(
        """(count) => {
            const send = (...bytes) => keys.onmidimessage({ data: new Uint8Array(bytes) });
            send(0xb0, 64, 127);
            let struck = 0;
            const start = performance.now();
            window.striking = setInterval(() => {
                while (struck < ((performance.now() - start) * count) / 1000) {
                    const note = 48 + (struck++ % count);
                    send(0x90, note, 90);
                    send(0x80, note, 0);
                }
            }, 1000 / count);
        }""",
        NOTE_COUNT,
    )
    x, y = studio.call("onScreen", 194.6343, 0)
    studio.page.mouse.move(x, y)
    studio.page.wait_for_timeout(3000)
    studio.page.mouse.down()
    before, solve_count, start = underruns(studio), studio.state()["solve_count"], time.monotonic()
    followed = []
    while (time_s := time.monotonic() - start) < DRAG_S:
        studio.page.mouse.move(x + 30 * math.sin(2 * time_s), y)
        studio.frames(1)
        followed.append(studio.state()["ringing_notes"])
    solve_count = studio.state()["solve_count"] - solve_count
    studio.page.mouse.up()
    # The browser brings its count up to date once a second.
    studio.page.wait_for_timeout(1500)
    dropouts = underruns(studio) - before
    studio.page.evaluate("clearInterval(striking)")
    print(
        f"Dragging for {DRAG_S} s, through {solve_count} solves, under {NOTE_COUNT} pedalled notes:"
        f" {dropouts} dropouts (target 0).\n"
        f"  From {min(followed)} to {max(followed)} notes were ringing (target {NOTE_COUNT})."
    )
    has_notes = min(followed) >= NOTE_COUNT
    return dropouts == 0 and has_notes and solve_count > 0 and counts_underruns(studio)


def cancelling(studio: Studio) -> bool:
    """Edits a drum in the middle of its long solve, then opens a plate, and times the page's thread."""

    def start_solving(name: str, thickness_mm: float) -> float:
        design = json.loads((ROOT / f"instruments/{name}.json").read_text())
        design["body"]["thickness_mm"] = thickness_mm
        studio.drop(f"{name}.json", json.dumps(design).encode())
        start = time.monotonic()
        studio.until(lambda: studio.document()["body"]["thickness_mm"] == thickness_mm)
        return start

    def solved_s(start: float) -> float:
        studio.frames()
        studio.solved()
        return time.monotonic() - start

    plate_s = solved_s(start_solving("bell-plate", 3.1))
    studio.page.evaluate("""() => {
        let last = performance.now();
        window.longestMs = 0;
        window.watching = setInterval(() => {
            longestMs = Math.max(longestMs, performance.now() - last);
            last = performance.now();
        }, 4);
    }""")
    drum_s = solved_s(start_solving("tongue-drum", 2.1))
    start_solving("tongue-drum", 2.2)
    studio.fill("Thickness", "2.3")
    studio.page.keyboard.press("Enter")
    start = time.monotonic()
    studio.until(lambda: studio.document()["body"]["thickness_mm"] == 2.3)
    edited_s = solved_s(start)
    studio.click("Undo")
    studio.page.wait_for_timeout(1000)
    after_s = solved_s(start_solving("bell-plate", 3.2))
    longest_ms = studio.page.evaluate("clearInterval(watching), longestMs")
    print(
        f"A plate is solved in {plate_s:.1f} s alone, and in {after_s:.1f} s when it cancels a solve"
        f" of {drum_s:.1f} s.\n  An edit that cancels such a solve is solved in {edited_s:.1f} s."
        f"\n  The page's thread paused for {longest_ms:.0f} ms at most."
    )
    return after_s < plate_s + drum_s / 2 and edited_s < 1.4 * drum_s


def reloading(studio: Studio) -> bool:
    """Times each preset's solve, and then a reload until the same design is solved."""
    sizes = """async () => {
        const { keys, load } = await import('./storage.js');
        const sized = async (key) => [key, (await load('solves', key)).length];
        return Object.fromEntries(await Promise.all((await keys('solves')).map(sized)));
    }"""
    print("Reloading:")
    is_met = True
    for name in ("church-bell", "gong", "tongue-drum", "handpan", "tank-drum"):
        before = studio.page.evaluate(sizes)
        start = time.monotonic()
        studio.call("openFiles", [name])
        studio.page.wait_for_selector("body[data-status=solving]", state="attached")
        studio.solved()
        solve_s = time.monotonic() - start
        studio.page.wait_for_timeout(5000)
        kept_mb = (
            sum(n for key, n in studio.page.evaluate(sizes).items() if key not in before) / 1e6
        )
        start = time.monotonic()
        studio.reload()
        reload_s = time.monotonic() - start
        print(
            f"  {name}: solved in {solve_s:.1f} s, {kept_mb:.0f} MB kept, {reload_s:.1f} s to reload."
        )
        is_met &= kept_mb > 0
    return is_met


def refusing(studio: Studio) -> bool:
    give(studio, "vast.json", {"version": 1, "body": bar(300, 200, 100), "material": "steel"})
    start = time.monotonic()
    error = studio.report("solveOnOneThread", "vast.json", 3000, TOLERANCE_CENTS).get("error", "")
    print(f"Refusing 3,000 modes of a block takes {time.monotonic() - start:.1f} s:\n  {error}")
    return "a browser's memory" in error


if __name__ == "__main__":
    every = [size, solving, refusing, cancelling, dragging, reloading]
    chosen = [each for each in every if each.__name__ in sys.argv[1:]] or every
    with served() as address, sync_playwright() as playwright:
        browser = chromium(playwright)
        page = browser.new_page(viewport={"width": 1100, "height": 640}, device_scale_factor=SCALE)
        tab = Studio(page)
        tab.plug_in_keys()
        tab.visit(address)
        met = [benchmark(tab) for benchmark in chosen]
    sys.exit(0 if all(met) else 1)
