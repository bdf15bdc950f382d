//! How much of each mode a frame shows.

use std::f64::consts::TAU;

use nalgebra::Complex;

use super::model::{Model, Pose};
use super::{Showing, View};
use crate::session::Session;

/// The strongest modes that make up the sounding motion.
const MOST_MOVING: usize = 16;

impl View {
    /// A share of 1 moves the body by `reach`.
    pub(super) fn pose(&mut self, session: &Session, time_s: f64, reach: f32) -> Pose {
        let Some(model @ Model { ringing, .. }) = &self.model else {
            return Pose::default();
        };
        // The lowest mode swings about once a second, and the others faster, though not in proportion.
        let swing = |mode: usize| {
            let pace = (ringing.modes[mode].hz / ringing.modes[0].hz).sqrt().min(5.0);
            Complex::<f32>::cis((TAU * (0.9 * pace * time_s).fract()) as f32)
        };
        let mode = session.mode.min(ringing.modes.len() - 1);
        let alone = |motion: Complex<f32>, reach: f32| Pose {
            marked: Some(mode),
            ..moving(vec![(mode, motion * model.steady_sign(mode))], reach)
        };
        let strongest = |mut peaks: Vec<(usize, Complex<f32>)>| {
            peaks.sort_by(|a, b| b.1.norm().total_cmp(&a.1.norm()));
            let size = peaks.iter().fold(0.0, |sum, peak| peak.1.norm().hypot(sum));
            peaks.truncate(MOST_MOVING);
            (peaks, size)
        };
        let at_peak = |(mode, (motion, peak)): (usize, (Complex<f32>, &f32))| (mode, motion * peak);
        match (self.showing, session.driven_hz().zip(session.instrument.as_ref())) {
            (Showing::Mode, _) => alone(swing(0), reach),
            (Showing::Nodes, _) => alone(1.0.into(), 0.0),
            (Showing::Sand, _) => Pose { marked: Some(mode), ..Pose::default() },
            (Showing::Mesh, _) => Pose::default(),
            // Under a tone every mode moves at that one pace.
            (Showing::Sounding, Some((hz, instrument))) => {
                let motions = instrument
                    .driven(hz)
                    .into_iter()
                    .map(|motion| Complex::new(motion.re as f32, motion.im as f32));
                let (peaks, size) = strongest(
                    motions.zip(&ringing.picture.peaks).enumerate().map(at_peak).collect(),
                );
                moving(
                    peaks
                        .into_iter()
                        .map(|(mode, peak)| (mode, peak * swing(0) / size.max(1e-30)))
                        .collect(),
                    reach,
                )
            }
            (Showing::Sounding, None) => {
                let motions = session.sound.motion(&ringing.modes).into_iter().map(Complex::from);
                let (mut peaks_m, motion_m) = strongest(
                    motions.zip(&ringing.picture.peaks).enumerate().map(at_peak).collect(),
                );
                (self.motion_m, self.reference_m) = (motion_m, self.reference_m.max(motion_m));
                peaks_m.retain(|peak| peak.1.norm() > 0.003 * self.reference_m);
                moving(
                    peaks_m
                        .into_iter()
                        .map(|(mode, peak_m)| (mode, peak_m * swing(mode) / self.reference_m))
                        .collect(),
                    reach,
                )
            }
        }
    }
}

/// The first of the modes lends its air.
fn moving(motions: Vec<(usize, Complex<f32>)>, reach: f32) -> Pose {
    Pose {
        shares: motions.iter().map(|&(mode, motion)| (mode, motion.re)).collect(),
        air: motions.first().map(|&(mode, motion)| (mode, [motion.re, motion.im])),
        reach,
        marked: None,
    }
}
