//! Playing a score aloud, on a device that keeps what it is given.

use std::path::Path;
use std::sync::Mutex;

use eigentone_workflow::host::SoundDevice;
use eigentone_workflow::{Host, Named, PlayOptions, Recording, play, source};

static PLAYED: Mutex<Vec<[f32; 2]>> = Mutex::new(Vec::new());

struct KeepingDevice;

impl SoundDevice for KeepingDevice {
    fn rate_hz(&self) -> f64 {
        48_000.0
    }

    fn write(&mut self, frames: &[[f32; 2]]) -> Result<(), String> {
        PLAYED.lock().unwrap().extend(frames);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<(), String> {
        Ok(())
    }
}

#[test]
fn a_score_that_is_solved_as_it_plays_sounds_as_its_file_does() {
    let host = Host { open_speaker: || Ok(Box::new(KeepingDevice)), ..eigentone_host::on_cpu() };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("minuet.wav");
    let [score_path, path] = ["minuet", "glockenspiel"].map(Path::new);
    let score = source::score(score_path, &host).unwrap();
    let [aloud, written] = [None, Some(file.clone())].map(|output| {
        let ensemble =
            Named { path, contents: source::ensemble(path, &host, host.plain_job()).unwrap() };
        let recording = Recording { path: output, dry: true, ..Recording::default() };
        let score = Named { path: score_path, contents: &score };
        play(score, ensemble, &PlayOptions::default(), &recording, &host, host.plain_job()).unwrap()
    });
    assert_eq!(aloud.played, written.played);
    assert!((aloud.recorded.seconds - written.recorded.seconds).abs() < 1.0 / 48e3);

    let samples: Vec<f32> =
        hound::WavReader::open(file).unwrap().into_samples().map(Result::unwrap).collect();
    let played = PLAYED.lock().unwrap();
    assert!(2 * (played.len() + 1) >= samples.len());
    let apart =
        samples.iter().zip(played.as_flattened()).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    assert!(apart < 1e-4 * written.recorded.peak_pa, "{apart} Pa");
}
