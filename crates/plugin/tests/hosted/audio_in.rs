//! A body that is driven by sound.

use std::f64::consts::TAU;

use eigentone_daw::Parameter;
use eigentone_music::peak;
use eigentone_workflow::{Recording, SoundOptions, sound, source};
use hound::{SampleFormat, WavSpec, WavWriter};

use crate::daw::Sent::{Off, On};
use crate::designs::Folder;
use crate::listening::{assert_pitch, at, difference_db, level_db, read_wav};
use crate::{RATE_HZ, bouncing};

/// Bursts of noise, four to a second, which end in silence.
fn drum_loop(seconds: f64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(1);
    let sample =
        |frame: usize| (2.0 * random.f32() - 1.0) * (-((frame % at(0.25)) as f32) / 400.0).exp();
    (0..at(seconds)).map(sample).collect()
}

#[test]
fn the_input_rings_a_design_with_no_key_as_the_command_line_does() {
    let folder = Folder::new();
    let [input, output] = ["loop.wav", "rung.wav"].map(|name| folder.0.path().join(name));
    let spec = WavSpec {
        channels: 1,
        sample_rate: 48_000,
        bits_per_sample: 32,
        sample_format: SampleFormat::Float,
    };
    let mut file = WavWriter::create(&input, spec).unwrap();
    drum_loop(1.0).into_iter().for_each(|sample| file.write_sample(sample).unwrap());
    file.finalize().unwrap();
    let (host, name) = (eigentone_host::on_cpu(), "chime-tube".as_ref());
    let design = source::design(name, &host, host.plain_job()).unwrap();
    let recording = Recording {
        path: Some(output.clone()),
        seconds: Some(1.5),
        dry: true,
        ..Recording::default()
    };
    sound(
        name,
        design,
        &SoundOptions { input: Some(input), ..SoundOptions::default() },
        &recording,
        &host,
        host.plain_job(),
    )
    .unwrap();

    let rung = bouncing(name).bounce_all(&[], &drum_loop(1.0), 1.5).remove(0);
    // A key's pan gives each ear another gain.
    let left = |sound: &[[f32; 2]]| sound.iter().map(|ears| [ears[0]; 2]).collect::<Vec<_>>();
    let difference_db = difference_db(&left(&rung), &left(&read_wav(&output)));
    assert!(
        difference_db < -90.0 && (0.03..0.7).contains(&peak(&rung)),
        "{difference_db} dB, at {}",
        peak(&rung)
    );
}

#[test]
fn with_the_tool_on_audio_in_only_the_keys_that_are_down_are_driven() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.save("short.json", crate::designs::tone(440.0, 0.3)));
    daw.set(Parameter::Tool, "Audio in");
    daw.set(Parameter::Input, "+20 dB");
    let events = [(0, On(76, 1)), (at(1.0), Off(1))];
    assert_eq!(peak(&daw.bounce(&events, 0.5)), 0.0);
    let sound = daw.bounce_all(&events, &drum_loop(2.0), 2.0).remove(0);
    assert_pitch(&sound, 659.255, 0.53, 0.5);
    assert!(level_db(&sound, 440.0, 0.53) < level_db(&sound, 659.255, 0.53) - 40.0);
    assert!(peak(&sound[at(1.5)..]) < 1e-4 * peak(&sound));
}

#[test]
fn the_input_has_its_level_and_no_sample_of_it_can_break_the_sound() {
    let folder = Folder::new();
    let mut daw = bouncing(folder.tone());
    let mut input: Vec<_> = (0..at(0.5))
        .map(|frame| 1e-3 * (TAU * 440.0 * frame as f64 / RATE_HZ).sin() as f32)
        .collect();
    let [plain_db, louder_db] = ["0", "+12 dB"].map(|level| {
        daw.set(Parameter::Input, level);
        level_db(&daw.bounce_all(&[], &input, 0.5)[0], 440.0, 0.2)
    });
    assert!((louder_db - plain_db - 12.0).abs() < 0.01);
    input[100..104].copy_from_slice(&[f32::NAN, f32::INFINITY, f32::MAX, f32::MIN_POSITIVE / 8.0]);
    let sound = daw.bounce_all(&[], &input, 0.5).remove(0);
    assert!(sound.as_flattened().iter().all(|sample| sample.abs() < 1.0));
    assert_pitch(&sound, 440.0, 0.2, 5.0);
}

#[test]
fn a_loop_is_about_as_loud_as_a_key_on_bodies_of_any_kind() {
    for preset in ["wood-block", "wire", "kalimba", "gong"] {
        let mut daw = bouncing(preset);
        daw.set(Parameter::Gain, "-30 dB");
        let ratio = peak(&daw.bounce_all(&[], &drum_loop(0.5), 0.5)[0])
            / peak(&daw.bounce(&[(0, On(69, 1))], 0.5));
        assert!((0.25..4.0).contains(&ratio), "{preset}: {ratio}");
    }
}
