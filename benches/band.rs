//! Times each block of the live player under a pianist who never lifts the pedal, and prints the
//! times as JSON. An argument sets the strikes a second.

use std::sync::{Arc, mpsc};
use std::time::Instant;

use eigentone_instrument::ensemble::{PlayRequest, PreparedEnsemble};
use eigentone_model::{Document, Note};
use eigentone_music::Receiver;
use eigentone_synth::Player;
use eigentone_workflow::workers::EnsembleWorker;
use serde_json::json;

const RATE_HZ: f64 = 48_000.0;
const BLOCK: usize = 128;
const SECONDS: f64 = 60.0;
const KEYS: std::ops::RangeInclusive<i64> = 21..=108;
const MODES: u32 = 1000;

/// Every mode is audible, and outlasts the time between two strikes on its key.
fn prepared() -> Result<PreparedEnsemble, Box<dyn std::error::Error>> {
    let member = |note: Note| {
        let lowest_hz = note.hz(440.0);
        let step_hz = (19e3 - note.hz(440.0)) / f64::from(MODES);
        let mode = |index: u32| json!({ "hz": lowest_hz + step_hz * f64::from(index), "t60_s": 20, "gain": 1 });
        let body = json!({ "type": "table", "modes": (0..MODES).map(mode).collect::<Vec<_>>() });
        json!({ "note": note, "design": { "version": 1, "body": body } })
    };
    let members: Vec<_> = KEYS.filter_map(Note::new).map(member).collect();
    let set = json!({ "name": "keys", "playing": { "mallet": "hard", "damper": "felt" }, "members": members });
    let Document::Ensemble(ensemble) =
        Document::parse(json!({ "version": 1, "sets": [set] }).to_string().as_bytes())?
    else {
        return Err("it was not read as an ensemble".into());
    };
    let (wake, woken) = mpsc::channel();
    let (score, transport) = Default::default();
    let host = eigentone_host::on_cpu();
    let mut worker = EnsembleWorker::new(&host, move || _ = wake.send(()));
    worker.submit(
        PlayRequest { ensemble: Arc::from(ensemble), score, transport, rate_hz: RATE_HZ },
        None,
        &host,
    );
    loop {
        woken.recv()?;
        if let Some(prepared) =
            worker.updates().find(|update| update.waiting == 0).and_then(|update| update.prepared)
        {
            return Ok(prepared?);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let per_second: f64 =
        std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100.0);
    let PreparedEnsemble { band, mut keys, .. } = prepared()?;
    let (mut player, mut handle) = Player::new(RATE_HZ);
    handle.set_backing(eigentone_synth::BackingLayer::Band, Some(Box::new(band)));
    let mut receiver = Receiver::default();
    let mut send = |message: [u8; 3]| receiver.take_live(0, &message, |action| keys.follow(action));
    send([0xb0, 64, 127]);

    let mut random = fastrand::Rng::with_seed(1);
    let mut strikes = 0_u32;
    let mut peak = 0.0_f32;
    let mut times_ms = Vec::new();
    let mut output = [[0.0; 2]; BLOCK];
    let block_s = BLOCK as f64 / RATE_HZ;
    for block in 0..(SECONDS / block_s) as u32 {
        while f64::from(strikes) / per_second <= f64::from(block) * block_s {
            let key = u8::try_from(random.i64(KEYS))?;
            send([0x90, key, random.u8(30..=127)]);
            send([0x80, key, 0]);
            strikes += 1;
        }
        let start = Instant::now();
        player.render(&mut output);
        times_ms.push(1e3 * start.elapsed().as_secs_f64());
        peak = output.as_flattened().iter().fold(peak, |most, sample| most.max(sample.abs()));
    }
    times_ms.sort_by(f64::total_cmp);
    let quantile = |share: f64| times_ms[(share * (times_ms.len() - 1) as f64) as usize];
    let figures = json!({
        "strikes": strikes,
        "peak": peak,
        "deadline_ms": 1e3 * block_s,
        "median_ms": quantile(0.5),
        "one_in_a_thousand_ms": quantile(0.999),
        "slowest_ms": quantile(1.0),
    });
    println!("{figures}");
    Ok(())
}
