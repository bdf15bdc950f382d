"""The VST3 plug-ins in pedalboard, a host that we did not write.

The arguments are the folder of the plug-ins and the `eigentone` program.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import mido
import numpy as np
import pedalboard
from pedalboard.io import AudioFile

PLUGINS, PROGRAM = map(Path, sys.argv[1:3])
RATE_HZ = 48_000
# A VST3 takes controllers as 2,000 hidden parameters, which pedalboard would probe one by one.
pedalboard._pedalboard.PARAMETER_NAME_REGEXES_TO_IGNORE.add(re.compile("MIDI"))


def load(name="eigentone"):
    return pedalboard.load_plugin(str(PLUGINS / f"{name}.vst3"))


def note_on(key, frame, velocity=100, rate_hz=RATE_HZ):
    return mido.Message("note_on", note=key, velocity=velocity, time=(frame + 0.25) / rate_hz)


def bounce(plugin, messages, seconds=1.5, rate_hz=RATE_HZ, block=512, channels=2):
    return plugin(messages, seconds, rate_hz, num_channels=channels, buffer_size=block)


def cents_off(sound, key, rate_hz=RATE_HZ):
    """How far the strongest partial of the last second is from a key."""
    samples = sound[0, -rate_hz:] * np.hanning(rate_hz)
    hz = np.argmax(np.abs(np.fft.rfft(samples, 64 * rate_hz))) / 64
    return 1200 * np.log2(hz / 440) - 100 * (key - 69)


def difference_db(sound, other):
    """How far below a sound its difference from another is, once that has the same level."""
    sound, other = sound.astype(float), other.astype(float)
    residue = sound - other * np.sum(sound * other) / np.sum(other**2)
    return 10 * np.log10(np.sum(residue**2) / np.sum(sound**2) + 1e-30)


class Vst3(unittest.TestCase):
    def test_a_note_is_in_tune_and_on_its_sample_at_any_rate_and_block_size(self):
        plugin = load()
        for rate_hz, block in [(48_000, 512), (44_100, 37), (96_000, 4096)]:
            sounds = [
                bounce(plugin, [note_on(57, frame, rate_hz=rate_hz)], 1.2, rate_hz, block)
                for frame in (1000, 1301)
            ]
            self.assertLess(abs(cents_off(sounds[0], 57, rate_hz)), 1)
            self.assertLess(difference_db(sounds[0][:, :-301], sounds[1][:, 301:]), -80)

    def test_a_bend_moves_a_ringing_note(self):
        bend = mido.Message("pitchwheel", pitch=4096, time=0.2)
        self.assertLess(abs(cents_off(bounce(load(), [note_on(57, 0), bend]), 58)), 1)

    def test_a_controller_comes_before_a_note_on_its_sample(self):
        sound_off = mido.Message("control_change", control=120, time=note_on(57, 500).time)
        sounds = [bounce(load(), [*first, note_on(57, 500)]) for first in ([], [sound_off])]
        self.assertLess(difference_db(*sounds), -80)

    def test_a_second_instance_takes_the_state_of_the_first(self):
        first, second = load(), load()
        first.parameters["size"].raw_value = 0.75
        sound = bounce(first, [note_on(69, 0)])
        second.raw_state = first.raw_state
        self.assertLess(abs(cents_off(sound, 57)), 1)
        np.testing.assert_allclose(bounce(second, [note_on(69, 0)]), sound, atol=1e-6)

    def test_a_bounce_matches_play(self):
        notes = [(48 + step * 7 % 36, 5003 * step, 40 + 3 * step) for step in range(24)]
        # One tick is one frame.
        score = mido.MidiFile(ticks_per_beat=RATE_HZ // 2)
        score.add_track().extend(
            mido.Message("note_on", note=key, velocity=velocity, time=5003 * bool(frame))
            for key, frame, velocity in notes
        )
        with tempfile.TemporaryDirectory() as folder:
            score.save(f"{folder}/score.mid")
            command = ["play", "score.mid", "--dry", "--seconds", "3", "-o", "played.wav"]
            subprocess.run([PROGRAM.resolve(), *command], cwd=folder, check=True)
            with AudioFile(f"{folder}/played.wav") as file:
                played = file.read(file.frames)
        plugin = load()
        plugin.parameters["room"].raw_value = 0
        plugin.parameters["gain"].raw_value = 0.6
        sound = bounce(plugin, [note_on(*note) for note in notes], 3.1)
        lag = plugin.reported_latency_samples
        self.assertLess(difference_db(sound[:, lag : lag + 3 * RATE_HZ], played), -90)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
