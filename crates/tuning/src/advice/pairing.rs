//! Which measured partial is which mode of the drawing.

use eigentone_instrument::Message;
use eigentone_model::{ExtremeByValue, cents};

use crate::calibration::Measured;

/// The first recorded partial of a piece that has not been heard before lies within this of its mode.
pub(crate) const NEAR_CENTS: f64 = 400.0;
/// Beyond this the drawing no longer describes the piece well.
pub(crate) const UNLIKE_CENTS: f64 = 150.0;
/// A partial that is nearer to another mode by this much is taken to be that mode.
const TWIN_CENTS: f64 = 30.0;
/// A partial that is this near to a mode is at that mode.
const SAME_CENTS: f64 = 10.0;
/// Each cent from where a partial is expected counts against it as this many decibels.
const DB_PER_CENT: f64 = 0.06;

/// Where a piece's modes are expected.
pub(crate) struct Expectation<'a> {
    /// Every mode's frequency.
    pub(crate) all_hz: &'a [f64],
    /// The indices of the tuned modes.
    pub(crate) tuned: &'a [usize],
    /// Whether the partials are a note and its overtones, which are sharp or flat together. Several notes are not.
    pub(crate) is_one_note: bool,
    /// How far from its mode the first partial may be.
    pub(crate) reach_cents: f64,
}

impl Expectation<'_> {
    /// Whether the drawing has a mode at a frequency.
    fn has_mode_at(&self, hz: f64) -> bool {
        self.all_hz.iter().any(|&drawn_hz| cents(hz, drawn_hz).abs() < SAME_CENTS)
    }

    /// The index of each tuned mode's partial among those of a recording, if it has one.
    pub(crate) fn recorded(&self, measured: &[Measured]) -> Vec<Option<usize>> {
        let mut found: Vec<Option<usize>> = Vec::new();
        let mut shift = 1.0;
        for &mode in self.tuned {
            let leads = self.is_one_note && found.is_empty();
            let off = |index: usize, mode: usize| {
                cents(measured[index].hz, shift * self.all_hz[mode]).abs()
            };
            let is_another = |index: usize| match leads {
                // The piece's shift is still unknown, so only the interval from a nearer partial can tell.
                true => (0..measured.len()).any(|nearer| {
                    off(nearer, mode) < off(index, mode) - TWIN_CENTS
                        && self.has_mode_at(
                            measured[index].hz / measured[nearer].hz * self.all_hz[mode],
                        )
                }),
                false => (0..self.all_hz.len()).any(|other| {
                    let margin_cents = if self.tuned.contains(&other) { 0.0 } else { TWIN_CENTS };
                    off(index, other) < off(index, mode) - margin_cents
                }),
            };
            let reach = if leads { self.reach_cents } else { UNLIKE_CENTS };
            let near = (0..measured.len()).filter(|&index| {
                off(index, mode) < reach && !found.contains(&Some(index)) && !is_another(index)
            });
            let best = near.max_by_value(|&index| {
                measured[index].level_db.unwrap_or(0.0) - DB_PER_CENT * off(index, mode)
            });
            match best {
                Some(index) if leads => shift = measured[index].hz / self.all_hz[mode],
                // With no note, the sound is some other piece's.
                None if leads => return vec![None; self.tuned.len()],
                _ => {}
            }
            found.push(best);
        }
        found
    }

    /// Whether the note's partial is well off its own mode, and just where the drawing has another.
    pub(crate) fn is_at_another_mode(&self, note_hz: f64) -> bool {
        cents(note_hz, self.all_hz[self.tuned[0]]).abs() > TWIN_CENTS && self.has_mode_at(note_hz)
    }

    /// The same for typed frequencies, of which there is one for each tuned mode.
    pub(crate) fn typed(&self, measured: &[Measured]) -> Result<Vec<Option<usize>>, Message> {
        if measured.len() != self.tuned.len() {
            return Err(format!(
                "needs one frequency for each target, so {} in all; leave out the partials that are not tuned",
                self.tuned.len()
            )
            .into());
        }
        let mut rising: Vec<_> = (0..measured.len()).collect();
        rising.sort_by(|&a, &b| measured[a].hz.total_cmp(&measured[b].hz));
        let of_mode = |&mode: &usize| {
            let index = rising[self.tuned.iter().filter(|&&other| other < mode).count()];
            let [hz, drawn_hz] = [measured[index].hz, self.all_hz[mode]];
            let fault = || {
                format!(
                    "{hz:.1} Hz is far from the tuned partial, which the drawing has at {drawn_hz:.0} Hz; give that partial, or draw the piece as it now is"
                )
                .into()
            };
            (cents(hz, drawn_hz).abs() < 2.0 * NEAR_CENTS).then_some(Some(index)).ok_or_else(fault)
        };
        self.tuned.iter().map(of_mode).collect()
    }
}

#[test]
fn a_loud_neighbour_is_not_taken_for_a_weak_note() {
    let all_hz = [507.0, 534.0, 707.0];
    let expectation =
        Expectation { all_hz: &all_hz, tuned: &[0], is_one_note: true, reach_cents: NEAR_CENTS };
    let heard = |hz: f64, level_db: f64| Measured {
        level_db: Some(level_db),
        hz,
        doubt_cents: 0.1,
        t60_s: None,
        mode: None,
    };
    for shift in [0.99, 1.0, 1.03] {
        let tap = [heard(507.0 * shift, -18.0), heard(534.0 * shift, 0.0)];
        assert_eq!(expectation.recorded(&tap), [Some(0)]);
    }
    // A hum that stands at no mode's interval does not displace the note.
    assert_eq!(expectation.recorded(&[heard(500.0, -40.0), heard(560.0, 0.0)]), [Some(1)]);
    assert!(expectation.is_at_another_mode(534.2) && !expectation.is_at_another_mode(520.0));
}
