//! The problems that are given to both devices.

use std::f64::consts::{PI, TAU};

use eigentone_music::Performance;
use eigentone_solver::{Eigensolver, Search};
use eigentone_synth::{Mallet, Partial, TouchEvent, Voice};
use nalgebra_sparse::{CooMatrix, CscMatrix};
use num_complex::Complex64;

pub(super) const RATE_HZ: f64 = 48_000.0;

/// A free rectangular membrane of bilinear elements, and the search for its rigid mode and twelve
/// more. `unknowns` is a power of two.
pub(super) fn membrane(unknowns: usize) -> (Eigensolver, Search<'static>) {
    let rows = 1 << (unknowns.ilog2() / 2);
    let columns = unknowns / rows;
    let width = 0.83;
    let along = 1.0 / (columns - 1) as f64;
    let across = width / (rows - 1) as f64;
    // A linear element's stiffness and mass between two of its ends.
    let line = |length: f64, is_same: bool| {
        if is_same { (1.0 / length, length / 3.0) } else { (-1.0 / length, length / 6.0) }
    };
    let [mut stiffness, mut mass] = [(); 2].map(|()| CooMatrix::new(unknowns, unknowns));
    for first in (0..unknowns - rows).filter(|node| node % rows + 1 < rows) {
        let node = |corner: usize| first + corner % 2 + rows * (corner / 2);
        for (a, b) in (0..4).flat_map(|a| (0..=a).map(move |b| (a, b))) {
            let (k_x, m_x) = line(along, a / 2 == b / 2);
            let (k_y, m_y) = line(across, a % 2 == b % 2);
            stiffness.push(node(a), node(b), k_x * m_y + m_x * k_y);
            mass.push(node(a), node(b), m_x * m_y);
        }
    }
    let solver = Eigensolver::new(CscMatrix::from(&stiffness), CscMatrix::from(&mass));
    let search = Search::new(13, -PI * PI, 1e-4);
    (solver.expect("a few thousand unknowns fit"), search)
}

/// One blow on a body whose modes all ring long.
pub(super) fn ringing(modes: usize) -> Performance {
    let voice = random_voice(modes, 20.0, 200.0, &mut fastrand::Rng::with_seed(1));
    let strike = TouchEvent::new(0, 0, Mallet::PLASTIC.pulse(0.8, 1.0).into());
    Performance { voices: vec![voice], events: vec![strike], rate_hz: RATE_HZ, signal: None }
}

/// Overlapping blows in the first half second, on bodies with modes that die within a hop.
pub(super) fn flurry() -> Performance {
    let mut random = fastrand::Rng::with_seed(2);
    let voices = [(1, 1.0), (40, 1e-3), (300, 0.05)]
        .map(|(modes, min_s)| random_voice(modes, min_s, 30.0, &mut random));
    let strike = |index: u64| TouchEvent {
        frame: 15 * index * index,
        voice: random.usize(..voices.len()),
        place: 0,
        touch: [Mallet::YARN, Mallet::PLASTIC][random.usize(..2)].pulse(random.f64(), 1.0).into(),
    };
    let events = (0..40).map(strike).collect();
    Performance { voices: voices.into(), events, rate_hz: RATE_HZ, signal: None }
}

fn random_voice(modes: usize, min_s: f64, max_s: f64, random: &mut fastrand::Rng) -> Voice {
    let partial = |_| {
        let ears = [(); 2].map(|()| Complex64::from_polar(random.f64(), TAU * random.f64()));
        let t60_s = min_s * (max_s / min_s).powf(random.f64());
        Partial::new(20.0 + 19_980.0 * random.f64(), t60_s, random.f64() - 0.5, ears)
    };
    Voice::rigid((0..modes).map(partial).collect())
}
