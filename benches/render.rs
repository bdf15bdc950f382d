//! Times the part of `play` that follows the solves, on one thread, and prints it as JSON.
//!
//! `speed.py` runs it with a score's path; without one it plays the prelude.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Instant;

use eigentone_workflow::{Job, Named, PlayOptions, Progress, Recording, play, source};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = eigentone_host::on_cpu();
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let score = std::env::args().skip(1).find(|argument| argument != "--bench");
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("score.wav");

    let start = Instant::now();
    let solved = OnceLock::new();
    let progress = |Progress { stage, fraction }| {
        if stage == "Solving bodies" && fraction == Some(1.0) {
            solved.get_or_init(Instant::now);
        }
    };
    let job = Job { progress: Some(&progress), ..host.plain_job() };
    let score = Path::new(score.as_deref().unwrap_or("prelude"));
    let marimba = Path::new("marimba");
    let report = play(
        Named { path: score, contents: &source::score(score, &host)? },
        Named { path: marimba, contents: source::ensemble(marimba, &host, job)? },
        &PlayOptions::default(),
        &Recording { path: Some(path), ..Recording::default() },
        &host,
        job,
    )?;
    let solved = solved.get().ok_or("the end of the solves was not reported")?;
    let figures = serde_json::json!({
        "rendering_s": solved.elapsed().as_secs_f64(),
        "solving_s": (*solved - start).as_secs_f64(),
        "peak_mb": peak_mb(),
        "report": report,
    });
    println!("{figures}");
    Ok(())
}

/// The most memory that this process has held, where Linux tells it.
fn peak_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}
