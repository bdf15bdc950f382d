//! Listening to one piece of a project, with each tap saved as it comes.

use std::path::{Path, PathBuf};

use eigentone_instrument::{Setting, Warnings};
use eigentone_model::{Document, Ensemble, limits};
use eigentone_music::Clip;
use eigentone_tuning::advice::Limits;
use eigentone_tuning::bench::{Needle, Station, Tapping};
use eigentone_tuning::calibration::Measured;
use serde::Serialize;

use super::{Choice, PieceId, PieceReport};
use crate::listener::{Event, Listener};
use crate::{Error, Host, InFile, Job, source};

/// What to listen to, and for how long.
#[derive(Debug, Clone, Default)]
pub struct ListenRequest {
    /// The project, or a tuned design, which keeps nothing. With neither, each tap's partials are only shown.
    pub project: Option<PathBuf>,
    /// The piece.
    pub choice: Choice,
    /// Some of the microphone's name; the default when absent.
    pub microphone: Option<String>,
    /// The piece's temperature; the plan's when absent.
    pub temperature_c: Option<f64>,
    /// Whether the piece has been changed otherwise than as advised.
    pub is_recut: bool,
    /// The number of taps after which to stop. When absent, it stops when its job is cancelled.
    pub max_taps: Option<usize>,
    /// What the advice may ask for.
    pub limits: Limits,
    /// Where to write the last tap, followed by the model.
    pub comparison: Option<PathBuf>,
}

/// Something to show while listening.
pub enum Update<'a> {
    /// The microphone is open, for the piece with this title if there is one.
    Ready(Option<String>),
    /// The tuned partials, with the latest tap counted. The flag is false while that tap is still ringing.
    Needles(&'a [Needle], bool),
    /// The partials of a tap on no piece in particular.
    Partials(&'a [Measured]),
    /// The advice that was asked for.
    Advice(&'a PieceReport),
    /// A sentence about something that the user should put right.
    Trouble(&'a str),
}

/// What was heard.
#[derive(Debug, Clone, Default, Serialize)]
pub struct ListenReport {
    /// The frequencies of each tap's partials: the tuned ones or, with no piece, all of them.
    pub taps: Vec<Vec<f64>>,
    /// The piece and its next cut, if there is one and it was tapped.
    pub piece: Option<PieceReport>,
    /// Whether the microphone stopped before it was asked to.
    pub was_cut_off: bool,
    /// What the user should know.
    pub warnings: Warnings,
}

/// The piece that is being listened to.
struct Subject<'a> {
    path: &'a Path,
    request: &'a ListenRequest,
    host: &'a Host,
    /// The project as it was last read or saved.
    ensemble: Ensemble,
    id: PieceId,
    station: Station,
    is_saved: bool,
}

impl<'a> Subject<'a> {
    fn open(
        path: &'a Path,
        request: &'a ListenRequest,
        host: &'a Host,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let document = source::document(path, host, job)?;
        let is_saved = host.is_file(path) && matches!(document, Document::Ensemble(_));
        let ensemble = source::ensemble_in(path, document, job)?;
        let id = request.choice.piece_in(&ensemble).in_file(path)?;
        let station =
            Station::new(&ensemble.sets[id.set].members[id.member], &id.plan(&ensemble), job)
                .in_file(path)?;
        Ok(Self { path, request, host, ensemble, id, station, is_saved })
    }

    /// Applies an action to the piece. The file is read afresh, so that work on its other pieces is kept.
    fn change<T>(
        &mut self,
        action: impl FnOnce(&mut Ensemble, PieceId) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if !self.is_saved {
            return action(&mut self.ensemble, self.id);
        }
        super::update(self.path, self.host, self.host.plain_job(), |ensemble| {
            self.id = self.request.choice.piece_in(ensemble)?;
            let outcome = action(ensemble, self.id)?;
            self.ensemble = ensemble.clone();
            Ok(outcome)
        })
    }

    /// Shows a tap and, if it is whole, keeps it. Returns its tuned partials, unless it has none or is not whole.
    fn take(
        &mut self,
        partials: &[Measured],
        is_whole: bool,
        show: &dyn Fn(Update<'_>),
    ) -> Result<Option<Vec<f64>>, Error> {
        let plan = self.id.plan(&self.ensemble);
        let member = &self.ensemble.sets[self.id.set].members[self.id.member];
        let Some(tap) = self.station.read(
            member,
            partials,
            Tapping {
                temperature_c: self.request.temperature_c.unwrap_or(plan.temperature_c),
                is_recut: self.request.is_recut,
            },
        )?
        else {
            if is_whole {
                show(Update::Trouble(Station::NOT_THIS_PIECE));
            }
            return Ok(None);
        };
        show(Update::Needles(&Station::needles_with(member, &plan, &tap), is_whole));
        if !is_whole {
            return Ok(None);
        }
        let heard_hz = tap.readings.iter().map(|reading| reading.hz).collect();
        self.change(|ensemble, id| Ok(Station::keep(id.member_mut(ensemble), tap)?))?;
        Ok(Some(heard_hz))
    }

    fn advise(&mut self) -> Result<PieceReport, Error> {
        let Self { request, host, .. } = *self;
        self.change(|ensemble, id| super::advise(ensemble, id, &request.limits, host.plain_job()))
    }
}

/// Listens until the job is cancelled, enough taps have come or the microphone stops, and then advises on the next cut.
/// It also advises whenever `wants_advice` says so.
pub fn listen(
    request: &ListenRequest,
    show: &dyn Fn(Update<'_>),
    wants_advice: &dyn Fn() -> bool,
    host: &Host,
    job: Job<'_>,
) -> Result<ListenReport, Error> {
    Setting::TemperatureC.check(request.temperature_c, limits::TEMPERATURE_C)?;
    let mut subject = request
        .project
        .as_deref()
        .map(|path| Subject::open(path, request, host, job))
        .transpose()?;
    let mut listener = Some(Listener::open(request.microphone.as_deref(), host)?);
    show(Update::Ready(
        subject
            .as_ref()
            .map(|subject| super::report(&subject.ensemble, subject.id, None).row.title()),
    ));
    let mut report = ListenReport::default();
    let mut last_tap: Option<Clip> = None;
    while let Some(open) = &mut listener
        && request.max_taps.is_none_or(|max| report.taps.len() < max)
    {
        let events = match open.next_event() {
            Ok(event) if job.check_cancelled().is_ok() => Vec::from_iter(event),
            Ok(event) => event
                .into_iter()
                .chain(listener.take().into_iter().flat_map(Listener::close))
                .collect(),
            Err(error) if report.taps.is_empty() => return Err(error),
            Err(error) => {
                report.warnings.push(error.message());
                report.was_cut_off = true;
                break;
            }
        };
        for event in events {
            match (event, &mut subject) {
                (Event::Trouble(words), _) => show(Update::Trouble(words)),
                (Event::FirstReading(partials), Some(subject)) => {
                    _ = subject.take(&partials, false, show)?
                }
                (Event::Tap(partials, clip), Some(subject)) => {
                    if let Some(heard_hz) = subject.take(&partials, true, show)? {
                        report.taps.push(heard_hz);
                        last_tap = Some(clip);
                    }
                }
                (Event::Tap(partials, _), None) => {
                    show(Update::Partials(&partials));
                    report.taps.push(partials.iter().map(|partial| partial.hz).collect());
                }
                (Event::Level(_) | Event::FirstReading(_), _) => {}
            }
        }
        if let Some(subject) = subject.as_mut().filter(|_| wants_advice()) {
            show(Update::Advice(&subject.advise()?));
        }
    }
    drop(listener);
    if let Some((subject, tap)) = subject.as_mut().zip(last_tap) {
        let piece = subject.advise()?;
        report.warnings.extend(piece.warnings.clone());
        report.warnings.extend(
            (!subject.is_saved)
                .then_some("the taps were not saved, since only a project file keeps them"),
        );
        report.piece = Some(piece);
        if let Some(output) = &request.comparison {
            let design = &subject.id.member_mut(&mut subject.ensemble).design;
            super::write_comparison(&tap, design, output, &[], host, host.plain_job())?;
        }
    }
    Ok(report)
}
