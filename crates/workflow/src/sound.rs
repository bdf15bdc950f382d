//! Striking one body once.

use std::path::Path;

use eigentone_model::{Body, Mallet, Strike, within};
use eigentone_music::Performance;
use eigentone_synth::Partial;
use serde::Serialize;

use crate::voice::{self, AUDIBLE_HZ, Voiced};
use crate::{Error, Job, Recorded, Recording, source, staleness};

/// How a body is struck.
#[derive(Debug, Clone)]
pub struct SoundOptions {
    /// Fractions of its bounding box; the design's own place when absent.
    pub at: Option<Vec<f64>>,
    /// Which piece, from 0.
    pub part: Option<usize>,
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
    /// Where it was struck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strike: Option<Strike>,
    /// How long the mallet touched.
    pub contact_ms: f64,
    /// The file.
    #[serde(flatten)]
    pub recorded: Recorded,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// Strikes a design at time zero and records it or plays it aloud.
pub fn sound(
    design: &Path,
    options: &SoundOptions,
    recording: &Recording,
    job: Job<'_>,
) -> Result<SoundReport, Error> {
    let (path, design) = (design, source::design(design)?);
    let mut strike = design.default_strike();
    if let Some(at) = &options.at {
        strike = Some(Strike { at: at.clone(), ..strike.unwrap_or(Strike::at(Vec::new())) });
    }
    if let Some(part) = options.part {
        strike = Some(Strike { part: Some(part), ..strike.unwrap_or(Strike::on_bar()) });
    }
    strike.as_ref().map_or(Ok(()), |strike| strike.validate(&design.body))?;
    within("velocity", options.velocity, 0.0..=1.0)?;
    let outlet = recording.begin(&[path])?;

    job.report("Solving", 0, 1);
    let Voiced { voice, modes, strike, capped_at_hz } =
        voice::of_design(path, &design, &[strike.as_ref()], job.means())?.remove(0);
    let rate_hz = outlet.rate_hz;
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
        strikes: vec![eigentone_synth::Strike { frame: 0, voice: 0, pulse }],
        rate_hz,
    };
    let first_contact = design.contacts.first();
    let is_overruled = first_contact
        .zip(design.strike.as_ref())
        .is_some_and(|(contact, own)| contact.strike != *own);
    let warnings = [
        first_contact.and_then(|contact| staleness::warning(&design, contact, &modes)),
        (is_overruled && options.at.is_none())
            .then(|| "strike is not used, since contacts[0].strike comes before it".into()),
        capped_at_hz
            .filter(|&hz| hz < rate_hz / 2.0)
            .map(|hz| format!("the cap on modes leaves out those above {:.1} kHz", hz / 1e3)),
        (options.at.is_some() && !solved)
            .then(|| "a table has no shape, so the place of the strike changes nothing".into()),
        (options.velocity == 0.0).then(|| "the velocity is 0, so the file is silent".into()),
    ];
    Ok(SoundReport {
        modes: ringing.len(),
        solved,
        strike,
        contact_ms: 1e3 * pulse.duration_s,
        recorded: outlet.finish(&performance, job)?,
        warnings: warnings.into_iter().flatten().collect(),
    })
}
