//! The small unevenness of a real round body, which splits each pair of equal modes so that it beats.
//!
//! The unevenness fixes the angle at which a pair's two shapes stand. A blow then gives them the shares
//! cos²α and sin²α of its energy. Their pitches part about the mean that those shares weight, which is the
//! solved pitch.

use eigentone_geometry::Kind;
use eigentone_modal::Force;
use eigentone_model::{Design, Strike, cents, ratio_of};
use eigentone_synth::{Pair, Partial};
use nalgebra::{Rotation3, Vector3};

use super::{Radiation, Vibration};
use crate::striking;

/// Two modes of a round body are a pair if their solved pitches are this close.
const PAIRED_CENTS: f64 = 1.0;
/// The range of α at the design's strike, in radians. It is fitted to the swing of recorded bowls and bells.
const ANGLES: [f64; 2] = [0.42, 0.55];
/// The share by which each pair's split differs from the mean, either way.
const SPLIT_SPREAD: f64 = 0.4;
/// The angle over which a pair's waves are measured. It is under half a wave of any solved mode.
const PROBE_ANGLE: f64 = 0.002;
const SEED: u64 = 2;

/// A part's pairs, and how its unevenness turns and splits each.
#[derive(Clone)]
pub(super) struct Unevenness(Vec<UnevenPair>);

#[derive(Clone)]
struct UnevenPair {
    /// The indices of the two partials.
    partials: [usize; 2],
    /// The angle from the solved shapes to the uneven ones.
    turn: f64,
    /// How far each partial's pitch moves.
    cents: [f64; 2],
}

impl Unevenness {
    /// No pairs.
    pub(super) const NONE: Self = Self(Vec::new());

    /// Finds a part's pairs. Where the solve lists only one mode of each, the other is added to `partials`,
    /// with no input.
    pub(super) fn new(
        design: &Design,
        vibration: &Vibration,
        radiation: &Radiation,
        partials: &mut Vec<Partial>,
    ) -> Self {
        let shape = &vibration.parts[radiation.part].shape;
        let modes = &vibration.modes;
        let mut pairs = Vec::new();
        if design.material.as_ref().is_some_and(|material| shape.lists_pairs_once(material)) {
            let has_twin =
                |&&mode: &&usize| matches!(modes[mode].kind, Kind::Transverse | Kind::Oval);
            for &mode in radiation
                .indices
                .iter()
                .filter(has_twin)
                .filter(|_| design.unevenness_cents() > 0.0)
            {
                pairs.push([mode, partials.len()]);
                partials.push(Partial {
                    input: 0.0,
                    damper_input: 0.0,
                    ears: Default::default(),
                    ..partials[mode]
                });
            }
        } else if shape.axis_m().is_some() {
            pairs = equal_neighbours(radiation);
        }
        if pairs.is_empty() {
            return Self::NONE;
        }

        let strike = design.default_strike().unwrap_or_else(|| Strike::at(vec![0.9, 0.5]));
        let strike = Strike { part: Some(radiation.part), ..strike };
        let inputs = vibration.inputs(&[striking::force(&vibration.parts, &strike)]);
        let mut random = fastrand::Rng::with_seed(SEED);
        let uneven = |pair: [usize; 2]| {
            let [first, second] = pair.map(|index| inputs.get(index).copied().unwrap_or(0.0));
            let angle = ANGLES[0] + (ANGLES[1] - ANGLES[0]) * random.f64();
            let split =
                design.unevenness_cents() * (1.0 + SPLIT_SPREAD * (2.0 * random.f64() - 1.0));
            let split = if random.bool() { split } else { -split };
            // A mount that damps one shape faster than the two would beat holds them where they are.
            let [one, other] = pair.map(|index| partials[index].pole);
            let is_held = (one.re - other.re).abs() >= one.im * (ratio_of(split.abs()) - 1.0);
            let split = if is_held { 0.0 } else { split };
            UnevenPair {
                partials: pair,
                turn: if is_held { 0.0 } else { angle - second.atan2(first) },
                cents: [-split * angle.sin().powi(2), split * angle.cos().powi(2)],
            }
        };
        Self(pairs.into_iter().map(uneven).collect())
    }

    /// Turns and splits the pairs among some partials.
    pub(super) fn apply(&self, partials: &mut [Partial]) {
        for pair in &self.0 {
            let [first, second] = pair.partials.map(|index| partials[index]);
            let inputs = pair.turned([first.input, second.input]);
            let damper_inputs = pair.turned([first.damper_input, second.damper_input]);
            let ears = [0, 1].map(|ear| pair.turned([first.ears[ear], second.ears[ear]]));
            let kept = pair.turn.cos().powi(2);
            let decays = [kept, 1.0 - kept]
                .map(|share| share * first.pole.re + (1.0 - share) * second.pole.re);
            for (side, &index) in pair.partials.iter().enumerate() {
                let partial = &mut partials[index];
                partial.pole.re = decays[side];
                partial.pole.im *= ratio_of(pair.cents[side]);
                (partial.input, partial.damper_input) = (inputs[side], damper_inputs[side]);
                partial.ears = ears.map(|ear| ear[side]);
            }
        }
    }

    /// Turns the inputs of the solved shapes into those of the uneven ones.
    pub(super) fn turn_inputs(&self, inputs: &mut [f64]) {
        for pair in &self.0 {
            let [first, second] = pair.partials;
            [inputs[first], inputs[second]] = pair.turned([inputs[first], inputs[second]]);
        }
    }

    /// The pairs as a tool meets them, when it travels round the body from a force.
    pub(super) fn travelled(&self, vibration: &Vibration, force: Force) -> Vec<Pair> {
        let Some(axis_m) =
            vibration.parts[force.part].shape.axis_m().filter(|_| !self.0.is_empty())
        else {
            // A tube's solve cannot be probed round it, so each pair is given the one wave of its bending modes.
            return self
                .0
                .iter()
                .map(|pair| Pair { partials: pair.partials, waves: 1.0 })
                .collect();
        };
        let turn = Rotation3::new(Vector3::z() * PROBE_ANGLE);
        let position_m = axis_m + turn * (force.position_m - axis_m);
        let moved = Force { position_m, direction: turn * force.direction, ..force };
        let [here, there] = [force, moved].map(|force| vibration.inputs(&[force]));
        let pair = |&UnevenPair { partials: partials @ [a, b], .. }: &UnevenPair| {
            let angle = (here[a] * there[b] - here[b] * there[a])
                .atan2(here[a] * there[a] + here[b] * there[b]);
            Pair { partials, waves: (angle / PROBE_ANGLE).round() }
        };
        self.0.iter().map(pair).collect()
    }
}

impl UnevenPair {
    fn turned<T>(&self, [first, second]: [T; 2]) -> [T; 2]
    where
        T: Copy + std::ops::Mul<f64, Output = T> + std::ops::Add<Output = T>,
    {
        let (sin, cos) = self.turn.sin_cos();
        [first * cos + second * -sin, first * sin + second * cos]
    }
}

/// The indices of each two modes that are nearly equal, and nearer to each other than to the next.
fn equal_neighbours(Radiation { modes, indices, .. }: &Radiation) -> Vec<[usize; 2]> {
    let gap = |rank: usize| {
        modes.get(rank + 1).map_or(f64::INFINITY, |next| cents(next.hz, modes[rank].hz).abs())
    };
    let mut pairs = Vec::new();
    let mut rank = 0;
    while rank < modes.len() {
        let is_pair = gap(rank) < PAIRED_CENTS
            && gap(rank) <= gap(rank + 1)
            && modes[rank].kind == modes[rank + 1].kind;
        pairs.extend(is_pair.then(|| [indices[rank], indices[rank + 1]]));
        rank += 1 + usize::from(is_pair);
    }
    pairs
}
