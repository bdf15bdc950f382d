//! A performance's dry sound, from whichever device serves.

use std::iter::{Copied, Peekable};
use std::slice::Iter;

use eigentone_music::Performance;
use eigentone_synth::{Engine, Frame, TouchEvent};

use crate::host::Accelerators;
use crate::{Error, Job};

pub(crate) struct DrySound<'a> {
    performance: &'a Performance,
    accelerators: &'a dyn Accelerators,
    job: Job<'a>,
    engine: Engine,
    events: Peekable<Copied<Iter<'a, TouchEvent>>>,
    delivered: usize,
    pub(crate) is_from_gpu: bool,
}

impl<'a> DrySound<'a> {
    /// Starts a performance on the GPU or the CPU. `seconds` is how much of it will be asked for.
    pub(crate) fn new(
        performance: &'a Performance,
        seconds: f64,
        accelerators: &'a dyn Accelerators,
        job: Job<'a>,
    ) -> Self {
        let mut sound = Self::on_cpu(performance, accelerators, job);
        sound.is_from_gpu = accelerators.takes_sound(performance, seconds);
        if sound.is_from_gpu {
            sound.engine.accelerate(accelerators.accelerator());
        }
        sound
    }

    fn on_cpu(
        performance: &'a Performance,
        accelerators: &'a dyn Accelerators,
        job: Job<'a>,
    ) -> Self {
        let engine = performance.engine();
        let events = performance.events.iter().copied().peekable();
        Self { performance, accelerators, job, engine, events, delivered: 0, is_from_gpu: false }
    }

    pub(crate) fn fill(&mut self, block: &mut [Frame]) -> Result<(), Error> {
        self.engine.render(&mut self.events, block);
        if let Some(cause) = self.engine.take_fault() {
            self.accelerators.fall_back(cause).map_err(eigentone_instrument::Error::of_gpu)?;
            // The states are lost with the GPU, so the CPU catches up from the start.
            let missed = std::mem::replace(
                self,
                Self::on_cpu(self.performance, self.accelerators, self.job),
            )
            .delivered;
            self.skip_to(missed, block)?;
            return self.fill(block);
        }
        self.delivered += block.len();
        Ok(())
    }

    /// Renders the sound up to a frame, into some `scratch` that must not be empty.
    pub(crate) fn skip_to(&mut self, frame: usize, scratch: &mut [Frame]) -> Result<(), Error> {
        while self.delivered < frame {
            let length = scratch.len().min(frame - self.delivered);
            self.job.check_cancelled()?;
            self.fill(&mut scratch[..length])?;
        }
        Ok(())
    }
}
