"""Draws each preset's spectrogram, beside its figures and those of a recording of a real one.

With a WAV file and its note in Hz, it prints that file's figures instead.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.io import wavfile
from scipy.signal import ShortTimeFFT, butter, get_window, sosfilt

from product import ROOT, run

Samples = NDArray[np.float64]
STEP_S = 0.01
RANGE_DB = 80


class Figures(NamedTuple):
    """What is measured of one sound. docs/reference/presets.md defines each."""

    peak_ms: float
    t60_s: float
    swing_db: float
    overtones_db: float
    rise_db: float


LABELS = ("Peak, ms", "T60, s", "Swing, dB", "Overtones, dB", "Rise, dB")


class Recorded(NamedTuple):
    """A preset that is played as a recording was, and the recording's figures."""

    source: str
    hz: float
    is_tuned: bool
    flags: str
    real: Figures


# The recordings are credited in docs/reference/presets.md.
RECORDED = {
    "marimba G3": Recorded(
        "marimba@G3", 196, False, "--velocity 0.9 --seconds 4.0", Figures(160, 5.38, 0.8, 1.4, 0)
    ),
    "xylophone C5": Recorded(
        "xylophone@C5", 523, False, "--velocity 0.9 --seconds 2.4", Figures(60, 2.4, 0.2, 0.2, 0)
    ),
    "vibraphone C4": Recorded(
        "vibraphone@C4",
        262,
        False,
        "--velocity 0.8 --seconds 4.0 --motor-hz 0",
        Figures(130, 14.07, 0.3, -2.8, 0),
    ),
    "glockenspiel C6": Recorded(
        "glockenspiel@C6",
        1047,
        False,
        "--velocity 0.6 --seconds 4.0",
        Figures(80, 7.82, 6.8, 1.3, 0),
    ),
    "tubular-bell, mode 4 at E5": Recorded(
        "tubular-bell --partials 4 --ratios 1",
        661,
        True,
        "--velocity 0.9 --seconds 8",
        Figures(10, 26.75, 7.8, 12.4, 0),
    ),
    "kalimba A4": Recorded(
        "kalimba", 440, False, "--velocity 0.8 --seconds 2.0", Figures(20, 2.26, 0.1, -6.1, 0)
    ),
    "wind-gong": Recorded(
        "wind-gong", 123, False, "--velocity 0.8 --seconds 8", Figures(30, 62.94, 22.5, 8.9, 29)
    ),
    "cymbal": Recorded(
        "cymbal", 277, False, "--velocity 0.8 --seconds 2.6", Figures(50, 3.97, 6.6, 28.2, 8.4)
    ),
    "kettledrum D3": Recorded(
        "kettledrum", 147, False, "--velocity 0.9 --seconds 4.0", Figures(20, 2.04, np.nan, 2.9, 0)
    ),
    "singing-bowl D#5": Recorded(
        "singing-bowl", 635, True, "--velocity 0.8 --seconds 8", Figures(320, np.inf, 5.4, -1.4, 0)
    ),
    "wine-glass A5": Recorded(
        "wine-glass", 880, False, "--velocity 0.8 --seconds 1.8", Figures(10, 1.98, 2.1, -0.7, 0)
    ),
    "wine-glass F#5, rubbed": Recorded(
        "wine-glass",
        739,
        True,
        "--velocity 0.8 --seconds 3.1 --tool rub --hold 4",
        Figures(1510, np.inf, 16.1, -7.6, 0),
    ),
    "wood-block E5": Recorded(
        "wood-block", 659, False, "--velocity 0.8 --seconds 0.3", Figures(0, 0.2, np.nan, -5.7, 0)
    ),
    "handpan D4": Recorded(
        "handpan", 294, False, "--velocity 0.8 --seconds 3.3", Figures(20, 2.34, 0.3, -6.6, 0)
    ),
}
OTHERS = [
    "gong",
    "bell-plate",
    "perforated-plate",
    "porous-plate",
    "drumhead",
    "tongue-drum",
    "kalimba-tine",
    "chime-tube",
    "church-bell",
    "string",
    "sympathy",
    "wire",
    "pipe",
    "tunnelled-block",
    "tank-drum",
    "cowbell",
    "handbell",
    "triangle",
    "tuning-fork",
]


def read(path: Path) -> tuple[Samples, int]:
    """A file's channels, from its onset."""
    rate_hz, frames = wavfile.read(path)
    frames = frames.reshape(len(frames), -1).astype(float)
    sizes = np.abs(frames).max(axis=1)
    return frames[np.argmax(sizes > 0.05 * sizes.max()) :], rate_hz


def powers(frames: Samples, rate_hz: int, band_hz: tuple[float, float], step_s: float) -> Samples:
    """The power in a band, in each step of time."""
    band = sosfilt(butter(3, band_hz, "bandpass", fs=rate_hz, output="sos"), frames, axis=0)
    step = round(step_s * rate_hz)
    squares = band[: len(band) // step * step] ** 2
    return np.asarray(squares.reshape(-1, step * frames.shape[1]).mean(axis=1) + 1e-30)


def measure(path: Path, hz: float) -> Figures:
    frames, rate_hz = read(path)
    note_db = 10 * np.log10(powers(frames, rate_hz, (hz / 1.2, hz * 1.2), STEP_S))
    peak = int(np.argmax(note_db))
    # A finished file fades out, so its last tenth is left out.
    end = min(int(np.flatnonzero(note_db > note_db[peak] - 30)[-1]), len(note_db) * 9 // 10)
    steps = np.arange(min(peak, end - 3), end)
    slope = np.polyfit(steps * STEP_S, note_db[steps], 1)[0]

    slow_db = 10 * np.log10(powers(frames, rate_hz, (hz / 1.06, hz * 1.06), 0.05))
    slow_db = slow_db[6 : end // 5]
    times = np.arange(len(slow_db))
    smooth_db = np.polyval(np.polyfit(times, slow_db, 2), times) if len(times) > 9 else np.nan

    bands_hz = ((1.3 * hz, 16000), (hz / 1.3, 1.3 * hz))
    above, note = (powers(frames, rate_hz, band_hz, 0.05)[:6].sum() for band_hz in bands_hz)
    treble_db = 10 * np.log10(powers(frames, rate_hz, (3000, 12000), 0.05))
    return Figures(
        1e3 * STEP_S * peak,
        -60 / slope if slope < -0.6 else np.inf,
        float(np.ptp(slow_db - smooth_db)) if len(times) else np.nan,
        10 * np.log10(above / note),
        treble_db[:40].max() - treble_db[0],
    )


def shown(figure: float) -> str:
    if not np.isfinite(figure):
        return "–"
    return f"{figure:.2g}" if 0.095 < abs(figure) < 10 else f"{figure + 0.0:.0f}"


def draw(picture: Figure, place: tuple[int, int, int], title: str, path: Path) -> None:
    frames, rate_hz = read(path)
    window = get_window("blackmanharris", 2048 if len(frames) > rate_hz else 512)
    transform = ShortTimeFFT(window, len(frames) // 400, rate_hz, mfft=4096)
    levels_db = 10 * np.log10(transform.spectrogram(frames[:, 0]) + 1e-30)
    axes = picture.add_subplot(*place, yscale="log", ylim=(50, 20e3), title=title)
    times_s = transform.t(len(frames))
    axes.pcolormesh(times_s, transform.f, levels_db, vmin=levels_db.max() - RANGE_DB, cmap="magma")
    axes.set(xlim=(0, len(frames) / rate_hz), xlabel="Seconds", ylabel="Hz")
    axes.set_yticks([100, 1000, 10000], ["100", "1k", "10k"])


def draw_recorded(folder: Path) -> None:
    wav, tuned = folder / "note.wav", folder / "tuned.json"
    rows = (len(RECORDED) + 1) // 2
    picture = Figure((12, 2.2 * rows), layout="constrained")
    for index, (title, note) in enumerate(RECORDED.items()):
        if note.is_tuned:
            run("tune", *note.source.split(), "--note", f"{note.hz}hz", "-o", tuned, "--force")
        run("sound", tuned if note.is_tuned else note.source, *note.flags.split(), "-o", wav)
        ours = measure(wav, note.hz)
        draw(picture, (rows, 4, 2 * index + 1), title, wav)
        cells = [
            list(row) for row in zip(LABELS, map(shown, ours), map(shown, note.real), strict=True)
        ]
        axes = picture.add_subplot(rows, 4, 2 * index + 2)
        axes.axis("off")
        axes.table(
            cells,
            colLabels=["", "Ours", "Real"],
            colWidths=[0.5, 0.25, 0.25],
            loc="center",
            edges="horizontal",
        ).scale(1, 1.5)
        print(f"{title:24}" + "".join(f"{ours:>7} /{real:>5}" for _, ours, real in cells))
    picture.savefig(ROOT / "docs/pictures/presets-recorded.png", dpi=72)


def draw_others(folder: Path) -> None:
    rows = (len(OTHERS) + 3) // 4
    picture = Figure((12, 2.2 * rows), layout="constrained")
    for index, name in enumerate(OTHERS):
        run("sound", name, "--seconds", 4, "-o", folder / "note.wav")
        draw(picture, (rows, 4, index + 1), name, folder / "note.wav")
    picture.savefig(ROOT / "docs/pictures/presets-others.png", dpi=72)


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(measure(Path(sys.argv[1]), float(sys.argv[2])))
    else:
        print(" " * 24 + "".join(f"{label:>14}" for label in LABELS))
        with tempfile.TemporaryDirectory() as scratch:
            draw_recorded(Path(scratch))
            draw_others(Path(scratch))
