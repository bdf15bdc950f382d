//! How much of each mode a frame shows.

use std::f64::consts::TAU;

use eigentone_model::SortByValue;
use nalgebra::Complex;

use super::model::{BodyModel, Pose};
use super::state::{View, ViewMode};
use crate::session::Session;

/// The sounding motion is made of at most this many of the strongest modes.
const MAX_MOVING_MODES: usize = 16;

impl View {
    /// This frame's pose, in which a share of 1 moves the body by `reach`.
    pub(super) fn pose(&mut self, session: &Session, time_s: f64, reach: f32) -> Pose {
        let Some(model @ BodyModel { solved, .. }) = &self.model else {
            return Pose::default();
        };
        // The lowest mode swings about once a second, and the others faster, though not in proportion.
        let swing = |mode: usize| {
            let rate = (solved.modes[mode].hz / solved.modes[0].hz).sqrt().min(5.0);
            Complex::<f32>::cis((TAU * (0.9 * rate * time_s).fract()) as f32)
        };
        let mode = session.mode.min(solved.modes.len() - 1);
        let alone = |motion: Complex<f32>, reach: f32| Pose {
            marked: Some(mode),
            ..moving(vec![(mode, motion * model.steady_sign(mode))], reach)
        };
        let strongest = |motions: Vec<Complex<f32>>| {
            let peaks =
                motions.iter().zip(&solved.shapes.peaks).map(|(motion, peak)| motion * peak);
            let mut peaks: Vec<_> = peaks.enumerate().collect();
            peaks.sort_falling(|peak| peak.1.norm());
            let size = peaks.iter().fold(0.0, |sum, peak| peak.1.norm().hypot(sum));
            peaks.truncate(MAX_MOVING_MODES);
            (peaks, size)
        };

        match (self.view_mode, session.driven_hz().zip(session.instrument.as_ref())) {
            (ViewMode::Mode, _) => alone(swing(0), reach),
            (ViewMode::Nodes, _) => alone(1.0.into(), 0.0),
            (ViewMode::Sand, _) => Pose { marked: Some(mode), ..Pose::default() },
            (ViewMode::Mesh, _) => Pose::default(),
            // Under a tone every mode moves at that one pace.
            (ViewMode::Sounding, Some((hz, instrument))) => {
                let motions = instrument
                    .driven(hz)
                    .into_iter()
                    .map(|motion| Complex::new(motion.re as f32, motion.im as f32));
                let (peaks, size) = strongest(motions.collect());
                moving(
                    peaks
                        .into_iter()
                        .map(|(mode, peak)| (mode, peak * swing(0) / size.max(1e-30)))
                        .collect(),
                    reach,
                )
            }
            (ViewMode::Sounding, None) => {
                let motions = session.sound.motion(&solved.modes).into_iter().map(Complex::from);
                let (mut peaks_m, motion_m) = strongest(motions.collect());
                self.motion_m = motion_m;
                self.reference_m = self.reference_m.max(motion_m);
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

/// The pose for some modes' complex motions. The air of the first mode is shown.
fn moving(motions: Vec<(usize, Complex<f32>)>, reach: f32) -> Pose {
    Pose {
        shares: motions.iter().map(|&(mode, motion)| (mode, motion.re)).collect(),
        air: motions.first().map(|&(mode, motion)| (mode, [motion.re, motion.im])),
        reach,
        marked: None,
    }
}
