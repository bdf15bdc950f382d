//! Solving one part, as far as the shop needs.

use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_instrument::voicing::{self, Vibration, VoiceRequest};
use eigentone_instrument::{Error, in_air, numbering, staleness};
use eigentone_modal::Error::NoBendingMode;
use eigentone_modal::{MAX_MODES, Request};
use eigentone_model::{Contact, Medium, Strike};
use eigentone_solver::Job;

use crate::Piece;

/// How many partials are listed for a body that has no targets.
pub(crate) const UNTUNED_PARTIALS: usize = 3;
/// How many modes are solved above the last that is wanted, so that its twins are among them.
const SPARE_MODES: usize = 3;

/// What a solve is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The note's nodes, which settle long before its pitch does.
    Nodes,
    /// The note's nodes, and the pitch of any partial that was tuned.
    Shapes,
    /// Every partial's pitch.
    Pitches,
}

pub(crate) struct PartSolve {
    pub(crate) vibration: Arc<Vibration>,
    /// The mode that gives the part its pitch.
    pub(crate) pitch: Option<usize>,
    /// A warning for each note that misses its target.
    pub(crate) warnings: Vec<String>,
}

impl PartSolve {
    pub(crate) fn new(
        piece: Piece<'_>,
        parts: &[Part],
        part: usize,
        purpose: Purpose,
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let design = piece.design;
        let is_on_part = |contact: &&Contact| contact.strike.part.unwrap_or(0) == part;
        let contacts: Vec<_> = design.contacts.iter().filter(is_on_part).collect();
        let by_bending = design.body.capabilities().is_tuned_by_bending;
        let default_count = if purpose == Purpose::Pitches { UNTUNED_PARTIALS } else { 1 };
        let targets = contacts.iter().flat_map(|contact| &contact.targets);
        let count = targets
            .map(|target| target.mode)
            .max()
            .unwrap_or(default_count)
            .min(MAX_MODES - SPARE_MODES);
        let needs_pitch =
            purpose == Purpose::Pitches || (purpose == Purpose::Shapes && !contacts.is_empty());
        let cents = match purpose {
            Purpose::Pitches => 0.3,
            _ if needs_pitch => 1.0,
            _ => 30.0,
        };
        let lowest = |count| Request {
            part: Some(part),
            wanted: numbering::wanted_up_to(design, count + SPARE_MODES),
            ..Request::lowest(1, cents)
        };
        let solve = |request: Request| {
            let (solved, _) = voicing::solve(design, parts, &request, job.quiet())?;
            let mut vibration = Vibration::new(design, parts, vec![solved.into()], job.quiet())?;
            // A real piece rings in air, even if its design was tuned before that was allowed for.
            if needs_pitch && design.medium != Some(Medium::Vacuum) {
                vibration.modes = in_air::heard(design, parts, &vibration.solves[0], job.quiet())?;
            }
            Ok(Arc::new(vibration))
        };
        let vibration = if design.is_loaded() {
            // A cavity or a bridge mixes each mode with far higher ones, so it takes those that a sound would.
            let strike = Strike { part: Some(part), ..Strike::off_centre() };
            let request = VoiceRequest {
                strikes: &[Some(&strike)],
                is_ideal: true,
                ..VoiceRequest::default()
            };
            let report = voicing::of_design(design, request, job.quiet())?.remove(0);
            report.vibration.expect("it has parts")
        } else {
            let solved = match solve(if by_bending {
                Request::bending(count, cents)
            } else {
                lowest(count)
            }) {
                Err(NoBendingMode(_)) => solve(lowest(4 * count.min(100))),
                solved => solved,
            };
            solved?
        };
        let modes = &vibration.modes;
        let warning = |contact: &&Contact| staleness::warning(design, contact, modes);
        Ok(Self {
            pitch: numbering::pitch_mode(design, modes, part),
            // A piece that has been cut is judged at the bench.
            warnings: contacts
                .iter()
                .filter(|_| !piece.member.is_cut())
                .filter_map(warning)
                .collect(),
            vibration,
        })
    }
}
