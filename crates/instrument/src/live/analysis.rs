//! Rendering and analysing one blow.

use std::convert::Infallible;

use eigentone_music::analysis::{Analysis, KEPT_S};
use eigentone_music::{Mastering, Performance};
use eigentone_synth::{Touch, TouchEvent};

use super::Excitation;

const RATE_HZ: f64 = 48_000.0;
/// When the note is let go.
const HOLD_S: f64 = KEPT_S / 2.0;

impl Excitation {
    /// What the solved modes sound like, with no device, volume or limiter in the way.
    pub fn analysis(self) -> Analysis {
        let Self { voice, mut touch, damper, .. } = self;
        if let Touch::Held(_, hold_s) = &mut touch {
            *hold_s = HOLD_S;
        }
        let damping = damper.map(|touch| TouchEvent::new((HOLD_S * RATE_HZ) as u64, 0, touch));
        let events = [TouchEvent::new(0, 0, touch)].into_iter().chain(damping).collect();
        let mut analysis = Analysis::new(RATE_HZ);
        let performance =
            Performance { voices: vec![voice], events, rate_hz: RATE_HZ, signal: None };
        let Ok(()) = performance.render((KEPT_S * RATE_HZ) as u64, Mastering::Dry, |block| {
            analysis.push(block);
            Ok::<_, Infallible>(())
        });
        analysis
    }
}
