//! Times the plug-in that `packaging/plugin` built, in a CLAP host, and prints a table. Arguments name the presets.
//!
//! The host's own work is not timed, so this may be built without optimisation.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../crates/plugin/tests/hosted/daw.rs"]
mod daw;

use std::time::{Duration, Instant};

use clack_host::prelude::PluginEntry;
use daw::{Daw, STEREO, Sent};
use eigentone_daw::Parameter;
use eigentone_music::peak;

const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/plugin/eigentone.clap");
const RATE_HZ: f64 = 48_000.0;
const BLOCK: usize = 64;
const SECOND: usize = RATE_HZ as usize;
const PEDAL: (usize, Sent) = (0, Sent::Midi([0xb0, 64, 127]));

/// The percentage of a core that the last render took.
fn load_percent(daw: &Daw) -> f64 {
    let busy_s = daw.block_times.iter().sum::<Duration>().as_secs_f64();
    100.0 * busy_s * RATE_HZ / (BLOCK * daw.block_times.len()) as f64
}

/// 64 keys under the pedal, each of which is struck once a second so that all stay ringing.
fn strikes(seconds: usize) -> Vec<(usize, Sent)> {
    let note = |index: usize| {
        let (frame, key) = (index * SECOND / 64, 33 + (index * 27 % 64) as u8);
        [(frame, Sent::Midi([0x90, key, 90])), (frame + 100, Sent::Midi([0x80, key, 0]))]
    };
    [PEDAL].into_iter().chain((0..64 * seconds).flat_map(note)).collect()
}

/// The time from loading a project until a key sounds, in real time.
fn reopening_s(entry: &PluginEntry, state: &[u8]) -> f64 {
    let start = Instant::now();
    let mut daw = Daw::new(entry, STEREO);
    assert!(daw.load(state));
    daw.activate(RATE_HZ, BLOCK);
    while peak(&daw.render(&[(0, Sent::On(60, 0))], &[], 512)[0]) == 0.0 {
        std::thread::sleep(Duration::from_millis(2));
    }
    start.elapsed().as_secs_f64()
}

fn measure(entry: &PluginEntry, preset: &str) {
    let mut daw = Daw::new(entry, STEREO);
    daw.open(preset.as_ref());
    daw.set_offline(true);
    daw.activate(RATE_HZ, BLOCK);
    daw.render(&[], &[], SECOND);
    daw.set_offline(false);
    let state = daw.save();
    let reopening_s = reopening_s(entry, &state);

    daw.render(&strikes(1), &[], SECOND);
    daw.render(&strikes(10), &[], 10 * SECOND);
    let ringing = load_percent(&daw);
    daw.block_times.sort();
    let slow_ms = 1e3 * daw.block_times[daw.block_times.len() * 999 / 1000].as_secs_f64();
    let ring = |block: usize| {
        (block * BLOCK, Sent::Turn(Parameter::Ring, 0.5 + 0.1 * (block as f64 / 300.0).sin()))
    };
    let mut automated: Vec<_> = (0..4 * SECOND / BLOCK).map(ring).chain(strikes(4)).collect();
    automated.sort_by_key(|event| event.0);
    daw.render(&automated, &[], 4 * SECOND);
    let automated = load_percent(&daw);
    daw.reset();
    daw.render(&[], &[], 20 * SECOND);
    println!(
        "| {preset} | {ringing:.1} % | {slow_ms:.2} ms | {automated:.1} % | {:.3} % | {:.2} MB | {reopening_s:.3} s |",
        load_percent(&daw),
        state.len() as f64 / 1e6
    );
}

/// The time to close an instance that is a second into a long solve, which no cache holds.
fn closing_ms(entry: &PluginEntry) -> std::io::Result<f64> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("plate.json");
    let outline = serde_json::json!({ "shape": "rectangle", "width_mm": 900.0 + fastrand::f64(), "height_mm": 700 });
    let body = serde_json::json!({ "type": "plate", "thickness_mm": 1, "outline": outline });
    std::fs::write(
        &path,
        serde_json::json!({ "version": 1, "material": "steel", "body": body }).to_string(),
    )?;
    let mut daw = Daw::new(entry, STEREO);
    daw.open(&path);
    daw.activate(RATE_HZ, BLOCK);
    std::thread::sleep(Duration::from_secs(1));
    let start = Instant::now();
    drop(daw);
    Ok(1e3 * start.elapsed().as_secs_f64())
}

#[allow(unsafe_code, reason = "a plug-in is a library of foreign code")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    // SAFETY: the library is our own plug-in.
    let entry = unsafe { PluginEntry::load(LIBRARY) }
        .map_err(|error| format!("{error}; run packaging/plugin"))?;
    let mut presets: Vec<_> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if presets.is_empty() {
        presets = ["marimba", "vibraphone", "gamelan", "bell-plate", "kalimba", "cymbal"]
            .map(String::from)
            .into();
    }
    println!(
        "| Preset | 64 notes | 99.9th percentile of a block | With Ring moving | Silent | State | Reopening |"
    );
    presets.iter().for_each(|preset| measure(&entry, preset));
    println!("Closing in mid-solve: {:.2} ms", closing_ms(&entry)?);
    Ok(())
}
