//! Times each stage of the studio's solve, from an edit to an instrument that can be drawn and
//! struck. Then it times the window during a drag under a playing score, and prints both as JSON. It
//! takes presets or files; without any, the bell plate. Given `music`, it times how soon the marimba
//! sounds in that workspace, and with `music drawn` it draws the bars too.

mod speaker;
mod window;

use std::path::Path;
use std::sync::mpsc;
use std::time::Instant;

use eigentone_instrument::live::{Instrument, Stage};
use eigentone_model::{Strike, cents};
use eigentone_workflow::editing;
use eigentone_workflow::workers::DesignWorker;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EDITS: usize = 15;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = eigentone_host::on_cpu();
    let mut sources: Vec<_> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    sources.extend(sources.is_empty().then(|| "bell-plate".into()));
    if let [workspace, flags @ ..] = &sources[..]
        && workspace == "music"
    {
        let start_ms = window::music_start_ms("marimba", flags == ["drawn"], &host)?;
        println!("{}", serde_json::json!({ "start_ms": start_ms }));
        return Ok(());
    }
    for source in sources {
        let design = editing::open(Path::new(&source), &host)?.contents;
        let (wake, woken) = mpsc::channel::<()>();
        let mut stage_ms = <[Vec<f64>; 3]>::default();
        let mut strike_ms = Vec::new();
        let mut pitch_hz = [0.0; 3];
        // The last stage can take seconds, so only as many edits are made as fit in about ten.
        let began = Instant::now();
        while stage_ms[0].len() < EDITS && began.elapsed().as_secs() < 10 {
            // A solver that had seen the design would not solve it again.
            let wake = wake.clone();
            let mut solver = DesignWorker::new(&host, move || _ = wake.send(()));
            let start = Instant::now();
            solver.edit(&design, false);
            while solver.is_busy() {
                woken.recv()?;
                let Some(solved) = solver.answer().transpose()? else { continue };
                let stage = solved.stage;
                let mut instrument = Instrument::new(solved, &design, Default::default());
                stage_ms[stage as usize].push(1e3 * start.elapsed().as_secs_f64());
                pitch_hz[stage as usize] = instrument.solved().modes[instrument.pitch_mode()].hz;
                if stage == Stage::Audible {
                    let start = Instant::now();
                    instrument.move_strike(&Strike::at(vec![0.31, 0.37]));
                    strike_ms.push(1e3 * start.elapsed().as_secs_f64());
                }
            }
        }
        let [preview_ms, refined_ms, audible_ms] = stage_ms.map(median);
        let figures = serde_json::json!({
            "design": source,
            "preview_ms": preview_ms,
            "refined_ms": refined_ms,
            "audible_ms": audible_ms,
            "strike_ms": median(strike_ms),
            "window": window::measure(&source, &host)?,
            "preview_cents": (10.0 * cents(pitch_hz[0], pitch_hz[1])).round() / 10.0,
        });
        println!("{figures}");
    }
    Ok(())
}

fn median(mut times_ms: Vec<f64>) -> Option<f64> {
    times_ms.sort_by(f64::total_cmp);
    times_ms.get(times_ms.len() / 2).map(|ms| (10.0 * ms).round() / 10.0)
}
