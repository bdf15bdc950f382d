//! The top of the ladder: the piece as it is made, with its holes on its nodes, and in air.

use eigentone_geometry::Part;
use eigentone_instrument::{Error, in_air};
use eigentone_model::{CordHoles, cents};

use super::{Tuned, Tuner};
use crate::TunedPartial;

/// The most times that the targets in vacuum are moved to allow for the air.
const MAX_ROUNDS: usize = 8;
/// The air is allowed for once it is predicted this well.
const PREDICTED_CENTS: f64 = 0.3;

/// What the air does to one partial.
pub(super) struct AirShare {
    /// The pitch in air over that in vacuum.
    ratio: f64,
    error_cents: f64,
}

impl AirShare {
    pub(super) fn applied_to(&self, vacuum: &TunedPartial) -> TunedPartial {
        TunedPartial { hz: vacuum.hz * self.ratio, air_error_cents: self.error_cents, ..*vacuum }
    }
}

impl Tuned {
    pub(super) fn air_shares(&self) -> Vec<AirShare> {
        let share = |(air, vacuum): (&TunedPartial, &TunedPartial)| AirShare {
            ratio: air.hz / vacuum.hz,
            error_cents: air.air_error_cents,
        };
        self.heard().iter().zip(&self.partials).map(share).collect()
    }
}

impl Tuner<'_> {
    /// A body's tuned partials in air, against some targets.
    pub(super) fn partials_in_air(
        self,
        tuned: &Tuned,
        targets_hz: &[f64],
    ) -> Result<Vec<TunedPartial>, Error> {
        let parts = Part::all_of(&tuned.design).map_err(Error::Document)?;
        let solved = tuned.solved.clone();
        let reports =
            in_air::reports_without_tubes(&tuned.design, &parts, solved, self.job.quiet())?;
        let each = tuned.partials.iter().zip(&tuned.modes).zip(targets_hz);
        let heard = |((vacuum, &mode), &target_hz): ((&TunedPartial, &usize), _)| TunedPartial {
            hz: reports[mode].hz_in_air,
            air_error_cents: reports[mode].air_error_cents,
            target_hz,
            ..*vacuum
        };
        Ok(each.map(heard).collect())
    }

    /// Tunes a body again until its holes are on its nodes and it has its first targets in its medium.
    pub(super) fn as_made(self, mut tuned: Tuned) -> Result<Tuned, Error> {
        let mut blank = self.blank.clone();
        for _ in 0..MAX_ROUNDS {
            let Some((carrier, nodes)) =
                self.carrier().and_then(|carrier| Some((carrier, tuned.nodes()?)))
            else {
                break;
            };
            let holes = carrier.holes(&tuned.design, nodes, self.problem.hole_mm)?;
            let diameter_mm =
                |holes: &Option<CordHoles>| holes.as_ref().map(|holes| holes.diameter_mm);
            if tuned.is_drilled_on(nodes)
                && diameter_mm(&holes) == diameter_mm(&tuned.design.cord_holes)
            {
                break;
            }
            blank.cord_holes = holes;
            let targets_hz: Vec<_> =
                tuned.partials.iter().map(|partial| partial.target_hz).collect();
            let moved = Tuner { blank: &blank, ..self }.in_vacuum(&targets_hz, Some(&tuned))?;
            tuned = Tuned { solves: tuned.solves + moved.solves, ..moved };
        }
        blank.cord_holes.clone_from(&tuned.design.cord_holes);
        Tuner { blank: &blank, ..self }.allow_for_air(tuned)
    }

    /// If the targets are pitches in air, tunes a body again until it has its first targets there.
    fn allow_for_air(self, mut tuned: Tuned) -> Result<Tuned, Error> {
        if !self.problem.in_air {
            return Ok(tuned);
        }
        let targets_hz: Vec<_> = tuned.partials.iter().map(|partial| partial.target_hz).collect();
        let mut solves = 0;
        let mut last: Vec<[f64; 2]> = Vec::new();
        for round in 0.. {
            let heard = self.partials_in_air(&tuned, &targets_hz)?;
            solves += tuned.solves;
            // Once the air is allowed for, what is left is the search's own miss.
            let is_predicted = |(air, vacuum): (&TunedPartial, &TunedPartial)| {
                (air.cents() - vacuum.cents()).abs() < PREDICTED_CENTS
            };
            let is_stuck =
                !tuned.obstacles.is_empty() && heard.iter().zip(&tuned.partials).all(is_predicted);
            if heard.iter().all(TunedPartial::reached) || is_stuck || round == MAX_ROUNDS {
                return Ok(Tuned { solves, in_air: Some(heard), ..tuned });
            }
            // A cavity's spring does not follow the sheet, so a pitch in air moves by less.
            let now: Vec<_> = tuned
                .partials
                .iter()
                .zip(&heard)
                .map(|(vacuum, air)| [vacuum.hz, air.hz])
                .collect();
            let moved = |(index, &[hz, air_hz]): (usize, &[f64; 2])| {
                let before = last.get(index).filter(|before| cents(hz, before[0]).abs() > 3.0);
                let gain =
                    before.map_or(1.0, |before| cents(hz, before[0]) / cents(air_hz, before[1]));
                hz * (targets_hz[index] / air_hz).powf(gain.clamp(0.7, 3.0))
            };
            let moved: Vec<_> = now.iter().enumerate().map(moved).collect();
            last = now;
            tuned = self.in_vacuum(&moved, Some(&tuned))?;
        }
        unreachable!("the last round returns")
    }
}
