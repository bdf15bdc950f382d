//! An empty folder to run the program in.

use std::path::PathBuf;
use std::process::{Command, Output};

use midly::live::LiveEvent;
use midly::{Format, Header, MetaMessage, Smf, Timing, TrackEvent, TrackEventKind};
use serde_json::{Value, json};

use crate::listening::Sound;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn save(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Saves `(milliseconds, channel from 0, key)` as a MIDI file.
    pub fn save_score(&self, name: &str, notes: &[(u32, u8, u8)]) {
        let message =
            |&(time_ms, channel, key): &(u32, u8, u8)| (time_ms, [0x90 | channel, key, 100]);
        self.save_tracks(name, &[&notes.iter().map(message).collect::<Vec<_>>()]);
    }

    /// Saves tracks of `(milliseconds, message)` as a MIDI file.
    pub fn save_tracks(&self, name: &str, tracks: &[&[(u32, [u8; 3])]]) {
        let track = |messages: &&[(u32, [u8; 3])]| {
            let mut now_ms = 0;
            let event = |(time_ms, bytes): &(u32, [u8; 3])| {
                let Ok(LiveEvent::Midi { channel, message }) = LiveEvent::parse(bytes) else {
                    panic!()
                };
                let delta = (time_ms - std::mem::replace(&mut now_ms, *time_ms)).into();
                TrackEvent { delta, kind: TrackEventKind::Midi { channel, message } }
            };
            let end =
                TrackEvent { delta: 0.into(), kind: TrackEventKind::Meta(MetaMessage::EndOfTrack) };
            messages.iter().map(event).chain([end]).collect()
        };
        let header = Header::new(Format::Parallel, Timing::Metrical(500.into()));
        Smf { header, tracks: tracks.iter().map(track).collect() }.save(self.path(name)).unwrap();
    }

    /// A command line, split at its spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_eigentone"));
        command
            .args(line.split(' '))
            .current_dir(&self.0)
            .env("XDG_STATE_HOME", self.path("state"))
            .env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// The report of a command that must succeed.
    pub fn report(&self, line: &str) -> Value {
        let output = self.run(&format!("{line} --json"));
        assert!(output.status.success(), "{line}: {}", text(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The sound that a command writes, and its report.
    pub fn record(&self, line: &str) -> (Sound, Value) {
        let report = self.report(&format!("{line} -o out.wav"));
        (Sound::read(&self.path("out.wav")), report)
    }
}

pub fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

pub fn bar(material: &str, [length_mm, width_mm, thickness_mm]: [f64; 3]) -> Value {
    let body = json!({ "type": "bar", "length_mm": length_mm, "width_mm": width_mm, "thickness_mm": thickness_mm });
    json!({ "version": 1, "material": material, "body": body })
}

/// A table of `(hz, t60_s)`.
pub fn table(modes: &[(f64, f64)]) -> Value {
    let row = |(hz, t60_s): &(f64, f64)| json!({ "hz": hz, "t60_s": t60_s, "gain": 1 });
    json!({ "version": 1, "body": { "type": "table", "modes": modes.iter().map(row).collect::<Vec<_>>() } })
}

/// A slit 2 mm wide round a tongue that stands on y = 20.
pub fn tongue(x: f64, tip: f64) -> Value {
    let points = [
        [0.0, 20.0],
        [2.0, 20.0],
        [2.0, tip],
        [28.0, tip],
        [28.0, 20.0],
        [30.0, 20.0],
        [30.0, tip + 2.0],
        [0.0, tip + 2.0],
    ];
    json!({ "shape": "polygon", "points_mm": points.map(|[across, up]| [x + across, up]) })
}
