//! What a recorded tap holds: as a report, a plot, or a body that can be played.

use std::path::Path;

use eigentone_export::{Graph, Picture};
use eigentone_instrument::Warnings;
use eigentone_model::{
    Body, Contact, Design, Document, Mallet, Note, SortByValue, Sound, Strike, TableMode, Target,
    in_figures, limits,
};
use eigentone_music::{MeasuredPartial, Tap};
use serde::Serialize;

use crate::output::{Kind, PendingFile};
use crate::{Error, Host, Job, measuring};

/// How many of the strongest partials have their decays drawn.
const DRAWN: usize = 7;
/// How many of the spectrum's tallest peaks are labelled.
const LABELLED: usize = 16;
/// A body's note is its lowest partial that is at least this strong.
const NOTE_DB: f64 = -20.0;

/// The partials that were found in a recorded tap.
#[derive(Debug, Clone, Serialize)]
pub struct AnalyzeReport {
    /// When the clearest blow lands.
    pub onset_s: f64,
    /// How much of the sound after the blow was used.
    pub length_s: f64,
    /// When the recording's other taps land.
    pub other_taps_s: Vec<f64>,
    /// When the recording has sudden sounds that leave no tone, such as a handling click.
    pub clicks_s: Vec<f64>,
    /// The partials, in rising order.
    pub partials: Vec<TapPartialReport>,
    /// What the user should know.
    pub warnings: Warnings,
}

/// One partial of a recorded tap.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct TapPartialReport {
    /// The partial's frequency.
    pub hz: f64,
    /// The partial's level against the strongest.
    pub level_db: f64,
    /// The time to fall by 60 dB, at the rate that was fitted.
    pub t60_s: f64,
    /// The fall that the decay rate was fitted to. A small fall gives an unsure rate.
    pub fitted_db: f64,
}

/// Finds a recording's partials, and writes any design or plot that is asked for.
pub fn analyze(
    recording: &Path,
    output: Option<&Path>,
    plot: Option<&Path>,
    host: &Host,
    job: Job<'_>,
) -> Result<AnalyzeReport, Error> {
    let create = |path| PendingFile::create(path, Kind::Design, &[recording], host);
    let pending = output.map(create).transpose()?;
    let pending_plot = PendingFile::for_plot(plot, &[recording], host)?;
    job.begin("Listening");
    let mut warnings = Vec::new();
    let (tap, _) = measuring::tap(recording, &mut warnings, host)?;
    let name = crate::file_names::stem(recording);
    job.check_cancelled()?;
    pending.iter().try_for_each(PendingFile::check)?;
    pending_plot.map(|pending| pending.draw(&picture(&tap, &name))).transpose()?;
    pending
        .map(|pending| pending.save(Document::Design(playable(&tap, name).into())))
        .transpose()?;
    let partial = |&MeasuredPartial { hz, level_db, t60_s, ref envelope }: &MeasuredPartial| {
        let fitted_db = 60.0 * (envelope[envelope.len() - 1][0] - envelope[0][0]) / t60_s;
        TapPartialReport { hz, level_db, t60_s, fitted_db }
    };
    Ok(AnalyzeReport {
        onset_s: tap.onset_s,
        length_s: tap.length_s,
        partials: tap.partials.iter().map(partial).collect(),
        other_taps_s: tap.other_taps_s,
        clicks_s: tap.clicks_s,
        warnings: warnings.into_iter().collect(),
    })
}

fn playable(tap: &Tap, name: String) -> Design {
    let row = |partial: &MeasuredPartial| TableMode {
        hz: in_figures(partial.hz, 7),
        t60_s: in_figures(partial.t60_s, 3).clamp(*limits::T60_S.start(), *limits::T60_S.end()),
        gain: in_figures(10_f64.powf(partial.level_db / 20.0), 3),
    };
    let modes: Vec<_> = tap.partials.iter().map(row).collect();
    let pitch = tap.partials.iter().position(|partial| partial.level_db >= NOTE_DB).unwrap_or(0);
    let target = Target::new(pitch + 1, modes[pitch].hz);
    let mut design = Design::new(Body::of_modes(modes), None);
    let (note, _) = Note::naming(target.hz);
    let strike = Strike::off_centre();
    design.contacts.push(Contact {
        note,
        hz: Some(target.hz),
        margin_cents: None,
        strike,
        targets: vec![target],
    });
    // The levels already hold the real mallet, so ours should colour them least.
    design.sound = Some(Sound { mallet: Some(Mallet::Metal), ..Sound::default() });
    design.name = Some(name);
    design
}

fn picture(tap: &Tap, name: &str) -> Picture {
    let mut strongest: Vec<_> = tap.partials.iter().collect();
    strongest.sort_falling(|partial| partial.level_db);
    strongest.truncate(DRAWN);
    strongest.sort_rising(|partial| partial.hz);
    let floored = tap.spectrum.iter().map(|&[hz, db]| [hz, db.max(-100.0)]);
    let spectrum: Vec<_> = floored.filter(|point| point[0] > tap.partials[0].hz / 3.0).collect();
    let mark = |partial: &MeasuredPartial| {
        let near = spectrum
            .partition_point(|point| point[0] < partial.hz)
            .min(spectrum.len().checked_sub(1)?);
        Some((format!("{:.1}", partial.hz), [partial.hz, spectrum[near][1]]))
    };
    // Where two labels would collide, the first is kept.
    let mut marks: Vec<_> = tap.partials.iter().filter_map(mark).collect();
    marks.sort_falling(|&(_, [_, db])| db);
    marks.iter_mut().skip(LABELLED).for_each(|(label, _)| label.clear());
    let decay = |partial: &&MeasuredPartial| {
        (
            format!("{:.1} Hz, {} s", partial.hz, in_figures(partial.t60_s, 2)),
            partial.envelope.clone(),
        )
    };
    let graphs = [
        Graph {
            labels: ["Frequency, Hz".into(), "Its first half second, dB".into()],
            is_logarithmic: true,
            marks,
            curves: vec![(String::new(), spectrum.clone())],
        },
        Graph {
            labels: [
                "Time after the blow, s".into(),
                "The strongest partials, dB, with their T60".into(),
            ],
            curves: strongest.iter().map(decay).collect(),
            ..Graph::default()
        },
    ];
    let caption = format!(
        "Measured from the blow at {:.2} s. Dots mark the partials that were found.",
        tap.onset_s
    );
    Graph::picture(&graphs, [name, &caption])
}
