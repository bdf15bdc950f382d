"""The studio in Chromium, from a plain file server."""

import base64
import io
import json
import math
import re
import zlib
from pathlib import Path

import numpy as np
from pedalboard.io import AudioFile

from browser import ROOT, Studio

C5_HZ = 523.251
# A steel strip, whose lowest mode beam theory gives.
STRIP = {
    "version": 1,
    "name": "Strip",
    "material": {"density_kg_m3": 7850, "young_gpa": 210, "poisson": 0.3, "loss_factor": 1e-4},
    "body": {
        "type": "beam",
        "theory": "thin",
        "length_mm": 250,
        "section": {"shape": "rectangle", "width_mm": 20, "thickness_mm": 5},
    },
}
STRIP_HZ = 4.730041**2 / (2 * math.pi * 0.25**2) * math.sqrt(210e9 * 0.005**2 / 12 / 7850)


def cents(hz, reference_hz):
    return 1200 * math.log2(hz / reference_hz)


def link(document):
    deflated = zlib.compress(json.dumps(document).encode())
    return "#open=" + base64.urlsafe_b64encode(deflated).decode().rstrip("=")


def marimba_of(*notes):
    marimba = json.loads((ROOT / "instruments/marimba.json").read_text())
    bars = marimba["sets"][0]
    bars["members"] = [member for member in bars["members"] if member["note"] in notes]
    return marimba


def overhear(studio):
    """Has the browser's own analyser keep each frequency's highest level at the output."""
    studio.page.evaluate("""async () => {
        const { soundNode } = await import('./audio.js');
        const options = { fftSize: 16384, smoothingTimeConstant: 0 };
        const analyser = new AnalyserNode(soundNode.context, options);
        soundNode.connect(analyser);
        const levels = new Float32Array(analyser.frequencyBinCount);
        clearInterval(window.overheard?.timer);
        window.overheard = {
            binHz: soundNode.context.sampleRate / options.fftSize,
            peaks: Array(levels.length).fill(-200),
            timer: setInterval(() => {
                analyser.getFloatFrequencyData(levels);
                overheard.peaks = overheard.peaks.map((peak, bin) => Math.max(peak, levels[bin]));
            }, 50),
        };
    }""")


def hears(studio, hz):
    """Waits for a tone that stands well above those a semitone to each side."""

    def is_heard():
        heard = studio.page.evaluate("overheard")
        below, at, above = (
            heard["peaks"][round(hz * 2 ** (step / 12) / heard["binHz"])] for step in (-1, 0, 1)
        )
        return at > -80 and at > max(below, above) + 10

    studio.until(is_heard)


def strike(studio):
    left, top, right, bottom = studio.area("Body")
    studio.click_at((left + right) / 2, top + 0.6 * (bottom - top))


def draws_the_plate_with(studio, interface):
    """Waits until the screen shows the light plate on its dark ground."""
    script = "(name) => !!document.querySelector('canvas').getContext(name)"
    assert studio.page.evaluate(script, interface)
    left, top, right, bottom = studio.area("Body")

    def lightness(across, down):
        x, y = left + across * (right - left), top + down * (bottom - top)
        picture = studio.page.screenshot(clip={"x": x, "y": y, "width": 2, "height": 2})
        script = """async (bytes) => {
            const canvas = new OffscreenCanvas(1, 1).getContext('2d');
            canvas.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
            return canvas.getImageData(0, 0, 1, 1).data[1] / 255;
        }"""
        return studio.page.evaluate(script, list(picture))

    studio.until(lambda: lightness(0.45, 0.6) > 0.35 and lightness(0.95, 0.3) < 0.2)


def download(studio):
    with studio.page.expect_download() as started:
        studio.click("Download")
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def open_strip(studio):
    studio.drop("strip.json", json.dumps(STRIP).encode())
    studio.until(lambda: studio.document().get("name") == "Strip")
    studio.until(lambda: abs(cents((studio.state()["modes_hz"] or [1])[0], STRIP_HZ)) < 1)
    studio.solved()


def kept_solves(studio):
    return studio.page.evaluate("import('./storage.js').then(({ keys }) => keys('solves'))")


def count_stored_solves(studio):
    """Gives a function that says how many solves have been stored since this call."""
    cache = next(one for one in studio.page.workers if one.url.endswith("cache-worker.js"))
    cache.evaluate("""() => {
        self.storedSolves = 0;
        const { put } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.put = function (...given) {
            storedSolves += this.name === 'solves';
            return put.apply(this, given);
        };
    }""")
    return lambda: cache.evaluate("storedSolves")


def test_a_browser_that_has_webgpu_draws_with_it(webgpu_studio):
    draws_the_plate_with(webgpu_studio, "webgpu")


def test_a_plate_is_struck_dragged_tuned_reloaded_and_exported(studio):
    draws_the_plate_with(studio, "webgl2")
    overhear(studio)
    strike(studio)
    hears(studio, C5_HZ)

    before_hz = studio.state()["modes_hz"][0]
    x, y = studio.call("onScreen", 194.6343, 0)
    studio.page.mouse.move(x, y)
    studio.frames()
    studio.page.mouse.down()
    for step in (10, 20, 30):
        studio.page.mouse.move(x + step, y)
        studio.frames()
    studio.page.mouse.up()
    studio.until(lambda: cents(studio.state()["modes_hz"][0], before_hz) < -50)

    studio.click("Tune")
    studio.fill("Note", "A4")
    studio.click("Tune it")
    studio.sees("A4 is tuned")
    studio.click("Accept")
    tuned = studio.document()
    assert tuned["contacts"][0]["note"] == 69

    studio.reload()
    assert studio.document() == tuned
    studio.click("Design")
    studio.click("Keep")
    studio.click("One hit of the design…")
    name, contents = download(studio)
    with AudioFile(io.BytesIO(contents)) as file:
        rate_hz, left = file.samplerate, file.read(file.frames)[0]
    spectrum = np.abs(np.fft.rfft(left, 1 << 22))[: int(600 / rate_hz * (1 << 22))]
    assert name.endswith(".wav")
    assert abs(cents(spectrum.argmax() * rate_hz / (1 << 22), 440)) < 1


def test_a_score_plays_and_its_solves_outlast_a_reload_with_no_network(studio):
    studio.drop("bars.json", json.dumps(marimba_of(60, 64, 67)).encode())
    studio.sees("Add a set")
    overhear(studio)
    studio.click("Play")
    # The prelude starts on C4.
    hears(studio, C5_HZ / 2)
    studio.until(lambda: studio.state()["score_s"] > 1)
    studio.click("Pause")
    studio.solved()
    assert len(kept_solves(studio)) > 3

    studio.click("Design")
    studio.page.context.set_offline(True)
    studio.reload()
    stored_count = count_stored_solves(studio)
    studio.click("Music")
    overhear(studio)
    studio.click("Play")
    hears(studio, C5_HZ / 2)
    assert stored_count() == 0


def test_the_open_designs_solve_outlasts_a_reload_and_replaces_the_one_before(studio):
    (of_plate,) = studio.until(lambda: kept_solves(studio))
    open_strip(studio)
    studio.until(lambda: len(kept := kept_solves(studio)) == 1 and kept != [of_plate])
    uses = studio.page.evaluate("import('./storage.js').then(({ keys }) => keys('uses'))")
    assert [key for store, key in uses if store == "solves"] == kept_solves(studio)
    modes_hz = studio.state()["modes_hz"]

    studio.reload()
    stored_count = count_stored_solves(studio)
    assert studio.state()["modes_hz"] == modes_hz
    overhear(studio)
    studio.page.keyboard.press("h")
    hears(studio, 440)
    # A design that had been solved again would be stored again, a second later.
    studio.page.wait_for_timeout(2000)
    assert stored_count() == 0


def test_files_come_by_drop_and_picker_and_leave_as_downloads(studio):
    open_strip(studio)
    studio.page.keyboard.press("ControlOrMeta+Shift+s")
    studio.fill("Path", "mine.json")
    name, contents = download(studio)
    assert (name, json.loads(contents)) == ("mine.json", studio.document())

    studio.drop("broken.json", b"{")
    studio.sees("broken.json: not valid JSON")

    studio.page.keyboard.press("ControlOrMeta+o")
    with studio.page.expect_file_chooser() as picker:
        studio.click("Browse…")
    picker.value.set_files(ROOT / "tests/stored/v1-shop.dxf")
    studio.sees("1 part")
    studio.click("Cancel")

    studio.drop("ring.step", (ROOT / "crates/mesh/tests/ring.step").read_bytes())
    studio.sees("triangles")


def test_a_link_opens_playable_and_a_damaged_one_changes_nothing(studio, visitor):
    open_strip(studio)
    studio.click("File")
    studio.click("Copy a link")
    copied = studio.until(lambda: studio.page.evaluate("navigator.clipboard.readText()"))
    document = studio.document()
    studio.page.close()

    friend = visitor().visit(copied)
    friend.until(lambda: friend.document() == document)
    friend.until(lambda: abs(cents((friend.state()["modes_hz"] or [1])[0], STRIP_HZ)) < 1)
    overhear(friend)
    friend.page.keyboard.press("h")
    hears(friend, 440)

    friend.page.goto(copied[:-20])
    friend.sees("cut short or damaged")
    friend.page.goto(friend.page.url + link(STRIP | {"body": STRIP["body"] | {"length_mm": -1}}))
    friend.sees("length_mm")
    assert friend.document() == document


def test_no_failure_of_a_worker_loses_work(visitor, address):
    studio = visitor()
    # The first two workers never load.
    studio.page.add_init_script("""
        let count = 0;
        window.Worker = class extends Worker {
            constructor(script, options) {
                super(count++ < 2 ? 'absent.js' : script, options);
                if (count === 3) window.anyWorker = this;
            }
        };""")
    studio.visit(address)
    open_strip(studio)
    assert "a bug" in studio.report("failInWorker", False)["error"]
    assert "a browser's memory" in studio.report("failInWorker", True)["error"]
    studio.fill("Length", "500")
    studio.page.keyboard.press("Enter")
    studio.until(lambda: abs(cents(studio.state()["modes_hz"][0], STRIP_HZ / 4)) < 1)
    edited = studio.solved().document()

    studio.page.evaluate("import('./audio.js').then((it) => it.soundNode.onprocessorerror())")
    studio.frames()
    overhear(studio)
    studio.page.keyboard.press("h")
    # So long a strip barely sounds its A4, so its fifth bending mode is listened for.
    hears(studio, 440 * (17.27876 / 4.730041) ** 2)

    with studio.page.expect_navigation():
        studio.page.evaluate(
            "anyWorker.dispatchEvent(new ErrorEvent('error', { message: 'trap' }))"
        )
    studio.page.wait_for_selector("#cover[hidden]", state="attached")
    studio.sees("has started again with your work")
    assert studio.document() == edited
    studio.click("Undo")
    studio.until(lambda: studio.document()["body"]["length_mm"] == 250)


def test_sound_starts_at_the_first_click_and_a_midi_keyboard_plays(visitor, address):
    studio = visitor()
    studio.plug_in_keys()
    studio.visit(address)
    studio.page.evaluate("import('./audio.js').then((it) => it.soundNode.context.suspend())")
    overhear(studio)
    studio.click("MIDI in")
    studio.sees("MIDI in: Keys")
    studio.page.evaluate("keys.onmidimessage({ data: new Uint8Array([0x90, 64, 100]) })")
    hears(studio, 329.628)


def test_a_phone_strikes_by_touch_and_its_bench_hears_a_tap(visitor, address):
    phone = visitor(is_phone=True)
    phone.page.add_init_script("""
        const { getUserMedia } = MediaDevices.prototype;
        MediaDevices.prototype.getUserMedia = async function (wanted) {
            return (window.microphone = await getUserMedia.call(this, wanted));
        };""")
    phone.visit(address)
    draws_the_plate_with(phone, "webgl2")
    overhear(phone)
    strike(phone)
    hears(phone, C5_HZ)

    phone.page.goto(address + link(marimba_of(69)))
    phone.sees("Pads and sound")
    phone.click("Workspace")
    phone.click("Bench")
    phone.click("Piece")
    phone.click("Taps")
    phone.click("Listen")
    reading = re.search(r"the note: (-?[\d.]+)", phone.sees("the note: -"))
    assert abs(float(reading[1]) + 25) < 1
    settings = phone.page.evaluate("microphone.getAudioTracks()[0].getSettings()")
    assert not any(
        settings[key] for key in ("echoCancellation", "noiseSuppression", "autoGainControl")
    )
    phone.click("Stop listening")
    phone.until(lambda: not phone.page.evaluate("microphone.active"))


def test_two_tabs_keep_their_own_work_and_a_link_displaces_none(studio, address):
    open_strip(studio)
    studio.fill("Length", "500")
    studio.page.keyboard.press("Enter")
    studio.until(lambda: studio.document()["body"]["length_mm"] == 500)
    edited = studio.solved().document()
    studio.click("Music")
    context = studio.page.context
    studio.page.close()

    linked = Studio(context.new_page()).visit(address + link(STRIP | {"name": "Linked"}))
    linked.until(lambda: linked.document().get("name") == "Linked")
    plain = Studio(context.new_page()).visit(address)
    assert plain.document() == edited
    assert linked.reload().document()["name"] == "Linked"
    assert plain.reload().document() == edited
