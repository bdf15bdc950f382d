//! Rendering and analysing one blow in the background.

use std::convert::Infallible;
use std::sync::mpsc::{self, Receiver};

use eigentone_music::analysis::{Analysis, KEPT_S};
use eigentone_music::{Level, Performance};
use eigentone_synth::{Strike, Touch};

use super::Blow;
use crate::latest::Latest;

const RATE_HZ: f64 = 48_000.0;
/// When the note is let go.
const HOLD_S: f64 = KEPT_S / 2.0;

/// Shows what the solved modes sound like, with no device, volume or limiter in the way.
pub struct Analyser {
    blows: Latest<Blow>,
    answers: Receiver<Analysis>,
}

impl Analyser {
    /// `wake` is called, from another thread, whenever an answer is ready.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let (answered, answers) = mpsc::channel();
        let blows = Latest::new(move |Blow { voice, mut touch, damper, .. }| {
            if let Touch::Held(_, hold_s) = &mut touch {
                *hold_s = HOLD_S;
            }
            let damping = damper.map(|touch| Strike::new((HOLD_S * RATE_HZ) as u64, 0, touch));
            let strikes = [Strike::new(0, 0, touch)].into_iter().chain(damping).collect();
            let mut analysis = Analysis::new(RATE_HZ);
            let performance = Performance { voices: vec![voice], strikes, rate_hz: RATE_HZ };
            let Ok(()) = performance.render((KEPT_S * RATE_HZ) as u64, Level::Dry, |block| {
                analysis.push(block);
                Ok::<_, Infallible>(())
            });
            let _ = answered.send(analysis);
            wake();
        });
        Self { blows, answers }
    }

    /// Starts on a blow, in place of any that is waiting.
    pub fn analyse(&self, blow: Blow) {
        self.blows.give(blow);
    }

    /// The newest answer, if there has been one since the last call.
    pub fn answer(&self) -> Option<Analysis> {
        self.answers.try_iter().last()
    }
}
