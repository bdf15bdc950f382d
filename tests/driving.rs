//! A body that a sound file drives.

use std::f64::consts::TAU;

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::folder::{Folder, table, text};

/// Saves two seconds of a tone, with a gain for each channel.
fn save_tone(folder: &Folder, name: &str, hz: f64, sample_rate: u32, gains: &[f64]) {
    let spec = WavSpec {
        channels: gains.len() as u16,
        sample_rate,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let mut file = WavWriter::create(folder.path(name), spec).unwrap();
    for frame in 0..2 * sample_rate {
        let sample = 32_000.0 * (TAU * hz * f64::from(frame) / f64::from(sample_rate)).sin();
        gains.iter().for_each(|gain| file.write_sample((gain * sample) as i16).unwrap());
    }
    file.finalize().unwrap();
}

#[test]
fn a_tone_at_any_rate_and_level_holds_a_mode_at_its_response_and_the_body_then_rings_out() {
    let folder = Folder::new();
    folder.save("mode.json", table(&[(500.0, 0.5)]).to_string());
    let decay = 1000_f64.ln() / 0.5;
    let mut peaks_pa = Vec::new();
    for (sample_rate, gains) in [(48_000, &[1.0][..]), (44_100, &[0.1, 0.1]), (96_000, &[0.5])] {
        let mut at = |hz: f64| {
            save_tone(&folder, "tone.wav", hz, sample_rate, gains);
            let (_, report) = folder.record("sound mode.json --input tone.wav --dry");
            assert!(
                report["tool"].is_null()
                    && (2.4..2.8).contains(&report["seconds"].as_f64().unwrap())
            );
            let samples: Vec<f32> = hound::WavReader::open(folder.path("out.wav"))
                .unwrap()
                .samples()
                .map(Result::unwrap)
                .collect();
            f64::from(
                samples[2 * 72_000..2 * 90_000]
                    .iter()
                    .fold(0.0, |peak: f32, sample| peak.max(sample.abs())),
            )
        };
        // One half-width from its frequency, a mode has half the power.
        let [on_pa, beside_pa] = [500.0, 500.0 + decay / TAU].map(&mut at);
        assert!((on_pa / beside_pa / 2_f64.sqrt() - 1.0).abs() < 0.01);
        peaks_pa.push(on_pa);
    }
    assert!(peaks_pa.iter().all(|pa| (pa / peaks_pa[0] - 1.0).abs() < 0.01), "{peaks_pa:?}");
}

#[test]
fn a_bad_input_is_named_and_the_input_is_never_replaced() {
    let folder = Folder::new();
    save_tone(&folder, "tone.wav", 500.0, 48_000, &[1.0]);
    save_tone(&folder, "opposed.wav", 500.0, 48_000, &[1.0, -1.0]);
    save_tone(&folder, "silence.wav", 500.0, 48_000, &[0.0]);
    let tone = folder.read("tone.wav");
    let cases = [
        ("--input opposed.wav -o out.wav", "opposed.wav: has two channels that cancel"),
        ("--input silence.wav -o out.wav", "silence.wav: is silent"),
        ("--input gone.wav -o out.wav", "gone.wav"),
        ("--input tone.wav --tool bow -o out.wav", "--tool"),
        ("--input tone.wav -o tone.wav", "tone.wav"),
    ];
    for (flags, expected) in cases {
        let output = folder.run(&format!("sound wire {flags}"));
        assert!(
            !output.status.success() && text(&output.stderr).contains(expected),
            "{}",
            text(&output.stderr)
        );
    }
    assert!(folder.read("tone.wav") == tone && !folder.path("out.wav").exists());
}
