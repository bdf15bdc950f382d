//! Striking one body once.

use std::path::Path;

use eigentone_model::{Body, Mallet, within};
use eigentone_music::Performance;
use eigentone_synth::{Partial, Strike};
use serde::Serialize;

use crate::voice::{self, AUDIBLE_HZ, Voiced};
use crate::{Error, Job, Recorded, Recording, source};

/// How a body is struck.
#[derive(Debug, Clone)]
pub struct SoundOptions {
    /// Fractions of its bounding box; the design's own place when absent.
    pub at: Option<Vec<f64>>,
    /// From 0 to 1.
    pub velocity: f64,
    /// When absent, the design's kind of mallet, in the weight that suits its pitch.
    pub mallet: Option<Mallet>,
}

/// One strike, as it was written.
#[derive(Debug, Clone, Serialize)]
pub struct SoundReport {
    /// How many modes ring in it.
    pub modes: usize,
    /// False for a table, whose modes were typed or measured.
    pub solved: bool,
    /// How long the mallet touched.
    pub contact_ms: f64,
    /// The file.
    #[serde(flatten)]
    pub recorded: Recorded,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Strikes a design at time zero and records it.
pub fn sound(
    design: &Path,
    options: &SoundOptions,
    recording: &Recording,
    job: Job<'_>,
) -> Result<SoundReport, Error> {
    let (path, design) = (design, source::design(design)?);
    let mut strike = design.default_strike();
    strike.at = options.at.clone().unwrap_or(strike.at);
    strike.validate()?;
    within("velocity", options.velocity, 0.0..=1.0)?;
    let pending = recording.begin()?;

    job.report("Solving", 0, 1);
    let Voiced { voice, capped_at_hz } = voice::of_design(&design, &strike, job.cancel)
        .map_err(|error| Error::in_solving(path, &error))?;
    let rate_hz = f64::from(recording.rate_hz);
    let ringing: Vec<_> = voice
        .partials
        .iter()
        .filter(|partial| partial.sounds_at(rate_hz))
        .map(Partial::hz)
        .collect();
    let solved = !matches!(design.body, Body::Table(_));
    let Some(lowest_hz) = ringing.iter().copied().reduce(f64::min) else {
        let top_hz = if solved { AUDIBLE_HZ.min(rate_hz / 2.0) } else { rate_hz / 2.0 };
        return Err(Error::in_file(
            path,
            format!("body: nothing is audible; the strike wakes no mode below {top_hz} Hz"),
        ));
    };

    let head = options.mallet.map_or_else(
        || voice::mallet_head(design.mallet()).for_pitch(lowest_hz),
        voice::mallet_head,
    );
    let pulse = head.pulse(options.velocity, voice.struck_mass_kg);
    let performance = Performance {
        voices: vec![voice],
        strikes: vec![Strike { frame: 0, voice: 0, pulse }],
        rate_hz,
    };
    let warnings = [
        capped_at_hz
            .map(|hz| format!("the cap on modes leaves out those above {:.1} kHz", hz / 1e3)),
        (options.at.is_some() && !solved)
            .then(|| "a table has no shape, so the place of the strike changes nothing".into()),
        (options.velocity == 0.0).then(|| "the velocity is 0, so the file is silent".into()),
    ];
    Ok(SoundReport {
        modes: ringing.len(),
        solved,
        contact_ms: 1e3 * pulse.duration_s,
        recorded: recording.finish(pending, &performance, job)?,
        warnings: warnings.into_iter().flatten().collect(),
    })
}
