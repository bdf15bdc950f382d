//! Fitting a design's material to the real piece.

use std::path::Path;

use eigentone_export::Diagram;
use eigentone_model::{DEFAULT_A4_HZ, Design, Document, cents, ratio_of};
use eigentone_tuning::calibration::{
    self, CalibrateOptions, CalibrateReport, GuidedTap, Measured, PlacedTap,
};
use serde::Serialize;

use crate::listener::{Event, Listener};
use crate::output::PendingFile;
use crate::{Error, Host, InFile, Job, Measurement, source};

/// The taps that are asked for at each place. Only the last counts as made there, since moving the piece can sound it too.
const TAPS_AT_EACH_PLACE: usize = 3;
/// The most further places that are asked for while pairings are in doubt.
const MAX_SETTLING_TAPS: usize = 3;
/// A tap with no partial this near to any guided mode is some other sound.
const PLAUSIBLE_CENTS: f64 = 700.0;

/// Where a calibration's taps come from.
#[derive(Debug, Clone)]
pub enum TapSource {
    /// Taps that were made anywhere on the piece, or typed frequencies.
    Given(Measurement),
    /// Recordings that were made as the guide says, in its order, and then any that a calibration asked for.
    Guided(Measurement),
    /// The microphone whose name holds some text, or else the default.
    Microphone(Option<String>),
}

/// What a calibration that is listening asks of its user.
#[derive(Debug, Clone)]
pub enum Prompt {
    /// Make this tap, for the first number's time out of the second.
    Tap(GuidedTap, [usize; 2]),
    /// Every tap at that place has been heard.
    Heard,
    /// A sentence about the microphone.
    Trouble(&'static str),
}

/// Is given each prompt.
pub type Prompter<'a> = &'a dyn Fn(Prompt);

/// All that is known of a real piece.
#[derive(Debug, Clone)]
pub struct CalibrateRequest {
    /// The piece's partials.
    pub source: TapSource,
    /// The piece's weight, and which modes the partials are.
    pub options: CalibrateOptions,
}

/// Where to hold and strike a piece, for each mode that its calibration needs.
#[derive(Debug, Clone, Serialize)]
pub struct GuideReport {
    /// The taps, in order.
    pub taps: Vec<GuidedTap>,
}

/// How the taps' frequencies are to be understood.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Conditions {
    /// The pitch of A4 on the tuner.
    pub(crate) a4_hz: f64,
    /// How much sharper the piece was than it is at the temperature that its constants are for.
    pub(crate) warming_cents: f64,
}

/// The taps for a design, with a picture of them at any `plot`.
pub fn guide(
    design: &Design,
    title: &str,
    plot: Option<&Path>,
    inches: bool,
    host: &Host,
    job: Job<'_>,
) -> Result<GuideReport, Error> {
    let pending = PendingFile::for_plot(plot, &[], host)?;
    job.begin("Solving");
    let taps = calibration::guide(design, job)?;
    let diagrams: Vec<_> = taps
        .iter()
        .zip(1..)
        .map(|(tap, number)| (&tap.diagram, vec![format!("{number}. {}", tap.told(inches))]))
        .collect();
    pending.map(|pending| pending.draw(&Diagram::picture(&diagrams, title, inches))).transpose()?;
    Ok(GuideReport { taps })
}

impl CalibrateRequest {
    /// Whether the request can be run again with no more taps.
    pub fn can_be_repeated(&self) -> bool {
        !matches!(self.source, TapSource::Microphone(_))
    }

    /// Fits the constants of a design's material to the piece's partials.
    pub fn calibrate(
        &self,
        design: Design,
        prompt: Prompter<'_>,
        host: &Host,
        job: Job<'_>,
    ) -> Result<(Design, CalibrateReport), Error> {
        self.calibrate_in(
            Conditions { a4_hz: DEFAULT_A4_HZ, warming_cents: 0.0 },
            design,
            prompt,
            host,
            job,
        )
    }

    pub(crate) fn calibrate_in(
        &self,
        conditions: Conditions,
        design: Design,
        prompt: Prompter<'_>,
        host: &Host,
        job: Job<'_>,
    ) -> Result<(Design, CalibrateReport), Error> {
        let fit = |taps: &[PlacedTap]| {
            let mut taps = taps.to_vec();
            taps.iter_mut()
                .flat_map(|tap| &mut tap.partials)
                .for_each(|partial| partial.hz /= ratio_of(conditions.warming_cents));
            Ok(calibration::calibrate(design.clone(), &taps, &self.options, job)?)
        };
        let mut warnings = Vec::new();
        let (fitted, mut report) = match &self.source {
            TapSource::Given(measurement) => {
                let taps = measurement.taps(conditions.a4_hz, &mut warnings, host)?.into_iter();
                fit(&taps.map(|partials| PlacedTap { at: None, partials }).collect::<Vec<_>>())
                    .map_err(|error: Error| measurement.blame(error))?
            }
            TapSource::Guided(measurement) => {
                let mut taps = measurement.taps(conditions.a4_hz, &mut warnings, host)?.into_iter();
                follow_guide(&design, |_, _| Ok(Vec::from_iter(taps.next())), fit, job)
                    .map_err(|error| measurement.blame(error))?
            }
            TapSource::Microphone(name) => {
                let mut listener = Listener::open(name.as_deref(), host)?;
                let mut has_any = false;
                let hear = |asked: &GuidedTap, guide: &[GuidedTap]| {
                    let mut taps = Vec::new();
                    let heard = hear_taps(&mut listener, asked, guide, &mut taps, prompt, job);
                    has_any |= !taps.is_empty();
                    match heard {
                        Err(error @ Error::Microphone(_)) if has_any => {
                            warnings.push(format!("{error}, so only the taps until then were used"))
                        }
                        heard => heard?,
                    }
                    Ok(taps)
                };
                follow_guide(&design, hear, fit, job)?
            }
        };
        report.warnings.extend(warnings);
        report.warnings.dedup();
        Ok((fitted, report))
    }

    /// Calibrates the design at `source`, and writes it. A guess is written too, but not over its blank.
    pub fn calibrate_file(
        &self,
        source: &Path,
        output: &Path,
        prompt: Prompter<'_>,
        host: &Host,
        job: Job<'_>,
    ) -> Result<CalibrateReport, Error> {
        let (design, mut pending) = source::design_to_rewrite(source, output, host, job)?;
        // Taps that are made now cannot be made again, so their file is judged first.
        if !self.can_be_repeated() {
            pending.check()?;
        }
        let (fitted, report) = self.calibrate(design, prompt, host, job).in_file(source)?;
        // The pairings are numbered from the design's constants, so a guess must not become those.
        if let Some(ambiguity) = report.ambiguity().filter(|_| report.is_ambiguous)
            && host.are_same(source, output)
        {
            pending.keep_existing(format!(
                "is the blank of a calibration that is a guess ({ambiguity})"
            ));
        }
        pending.save(Document::Design(fitted.into()))?;
        Ok(report)
    }
}

/// Asks for each tap of a design's guide, and then for more while rival pairings remain. `ask` gives no taps once it has run out.
fn follow_guide(
    design: &Design,
    mut ask: impl FnMut(&GuidedTap, &[GuidedTap]) -> Result<Vec<Vec<Measured>>, Error>,
    fit: impl Fn(&[PlacedTap]) -> Result<(Design, CalibrateReport), Error>,
    job: Job<'_>,
) -> Result<(Design, CalibrateReport), Error> {
    let guide = calibration::guide(design, job)?;
    let mut placed = |asked: &GuidedTap| -> Result<Vec<PlacedTap>, Error> {
        let latest_first = ask(asked, &guide)?.into_iter().rev().enumerate();
        Ok(latest_first
            .map(|(age, partials)| PlacedTap { at: (age == 0).then(|| asked.at.clone()), partials })
            .collect())
    };
    let mut taps = Vec::new();
    for asked in &guide {
        taps.extend(placed(asked)?);
    }
    let mut fitted = fit(&taps)?;
    for _ in 0..MAX_SETTLING_TAPS {
        let Some(asked) = &fitted.1.next_tap else { break };
        let more = placed(&GuidedTap::settling(design, asked)?)?;
        if more.is_empty() {
            break;
        }
        taps.extend(more);
        fitted = fit(&taps)?;
    }
    Ok(fitted)
}

fn hear_taps(
    listener: &mut Listener<'_>,
    asked: &GuidedTap,
    guide: &[GuidedTap],
    taps: &mut Vec<Vec<Measured>>,
    prompt: Prompter<'_>,
    job: Job<'_>,
) -> Result<(), Error> {
    let is_plausible = |partial: &Measured| {
        guide.iter().any(|tap| cents(partial.hz, tap.near_hz).abs() < PLAUSIBLE_CENTS)
    };
    while taps.len() < TAPS_AT_EACH_PLACE {
        prompt(Prompt::Tap(asked.clone(), [taps.len() + 1, TAPS_AT_EACH_PLACE]));
        loop {
            job.check_cancelled()?;
            match listener.next_event()? {
                Some(Event::Tap(partials, _)) if partials.iter().any(is_plausible) => {
                    break taps.push(partials);
                }
                Some(Event::Trouble(words)) => prompt(Prompt::Trouble(words)),
                _ => {}
            }
        }
    }
    prompt(Prompt::Heard);
    Ok(())
}
