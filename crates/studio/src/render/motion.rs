//! A ringing body's modes, slowed down until they can be seen.

use std::f64::consts::TAU;

use eigentone_instrument::ModeShapes;
use eigentone_modal::Mode;
use eigentone_model::SortByValue;
use nalgebra::Complex;

/// Motion below this share of the greatest is not drawn.
const STILL: f32 = 0.004;
const MAX_MOVING_MODES: usize = 4;

/// Each mode that shows, with its motion in this frame as a share of its greatest. The strongest comes first.
pub(crate) type Pose = Vec<(usize, Complex<f32>)>;

/// Follows one body's motion.
#[derive(Default)]
pub(crate) struct SlowMotion {
    /// The greatest motion that the body has had.
    max_motion_m: f32,
}

impl SlowMotion {
    /// The pose at a time, for the modes' amplitudes of velocity.
    pub(crate) fn pose(
        &mut self,
        modes: &[Mode],
        shapes: &ModeShapes,
        amplitudes: &[f32],
        time_s: f64,
    ) -> Pose {
        let each = modes.iter().zip(amplitudes).zip(&shapes.peaks);
        let mut motions_m: Vec<_> = each
            .map(|((mode, speed), peak)| speed * peak / (TAU * mode.hz) as f32)
            .enumerate()
            .collect();
        let motion_m = motions_m.iter().fold(0.0, |sum, motion| motion.1.hypot(sum));
        self.max_motion_m = self.max_motion_m.max(motion_m);
        motions_m.retain(|motion| motion.1 > STILL * self.max_motion_m);
        motions_m.sort_falling(|motion| motion.1);
        motions_m.truncate(MAX_MOVING_MODES);
        // The root keeps a quiet note in view beside a loud one.
        let unit_m = motion_m.sqrt() * self.max_motion_m.sqrt();
        let swing = |mode: usize| {
            Complex::cis(
                (TAU * (2.5 * (modes[mode].hz / modes[0].hz).sqrt().min(3.0) * time_s).fract())
                    as f32,
            )
        };
        motions_m
            .into_iter()
            .map(|(mode, mode_m)| (mode, swing(mode) * (mode_m / unit_m)))
            .collect()
    }
}
