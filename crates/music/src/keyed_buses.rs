//! Buses that only keys play, on the thread that renders them.

use eigentone_synth::{BodyControls, Engine, EngineSettings, Frame, Shaft};

use crate::fader::add_ramped;
use crate::{Event, EventSink, Meters};

/// One hop of live sound.
pub type Hop = [Frame; EngineSettings::LIVE_HOP];

/// All that one hop of some buses depends on, beside their events.
#[derive(Debug, Clone, Copy)]
pub struct HopSettings<'a> {
    /// The factors on every body.
    pub controls: BodyControls,
    /// How the motors stand at the start of the hop.
    pub shaft: Shaft,
    /// The samples that held signals follow.
    pub signal: &'a [f32; EngineSettings::LIVE_HOP],
    /// Whether the hop has a deadline, and so keeps within the live budget of work.
    pub is_budgeted: bool,
}

/// Engines that take events at once, and render a hop at a time. Nothing here allocates, locks or waits.
pub struct KeyedBuses {
    engines: Vec<Engine>,
    meters: Meters,
    /// Each ear's gain at the end of the last hop.
    gain: f32,
    hops: u64,
    /// The hops since a body last moved.
    silent_hops: u64,
}

impl KeyedBuses {
    /// Engines run on for this many silent hops, which empties what they rendered ahead and zeroes the meters.
    const RUN_ON_HOPS: u64 = 2 * Meters::INTERVAL_HOPS;

    /// Buses at rest, and their meters. The engines must be [live](EngineSettings::live) ones, and `gain` brings
    /// pascals to full scale.
    pub fn new(engines: Vec<Engine>, gain: f32) -> (Self, Meters) {
        let meters = Meters::new(engines.iter());
        (
            Self { engines, meters: meters.clone(), gain, hops: 0, silent_hops: Self::RUN_ON_HOPS },
            meters,
        )
    }

    /// Whether nothing rings, and no event has come since. The buses then cost nothing.
    pub fn is_asleep(&self) -> bool {
        self.silent_hops >= Self::RUN_ON_HOPS
    }

    /// Adds the next hop of each bus to the output of the same index, or else to the last, and says so to
    /// `on_sound`. Through the hop, the gain is multiplied by `fade`.
    pub fn add_hop(
        &mut self,
        settings: HopSettings<'_>,
        fade: f32,
        outputs: &mut [Hop],
        mut on_sound: impl FnMut(usize),
    ) {
        if self.is_asleep() {
            return;
        } else if settings.is_budgeted {
            Engine::share_budget(&mut self.engines, |engine| engine);
        }
        let gains = [[self.gain; 2], [self.gain * fade; 2]];
        self.gain *= fade;
        self.silent_hops += 1;
        for (bus, engine) in self.engines.iter_mut().enumerate() {
            let output = bus.min(outputs.len() - 1);
            if !engine.is_silent() {
                self.silent_hops = 0;
                on_sound(output);
            }
            engine.set_controls(settings.controls);
            engine.set_shaft(settings.shaft);
            engine.set_signal(settings.signal);
            let mut sound: Hop = [[0.0; 2]; _];
            engine.render(&mut std::iter::empty().peekable(), &mut sound);
            add_ramped(gains, &sound, &mut outputs[output]);
        }
        if self.hops.is_multiple_of(Meters::INTERVAL_HOPS) {
            self.meters.write(self.engines.iter());
        }
        self.hops += 1;
    }

    /// Brings every body to rest at once.
    pub fn reset(&mut self) {
        self.engines.iter_mut().for_each(Engine::reset);
        self.meters.write(self.engines.iter());
        self.silent_hops = Self::RUN_ON_HOPS;
    }
}

impl EventSink for KeyedBuses {
    /// Does an event `offset` samples into the next hop.
    fn send_at(&mut self, offset: usize, event: Event) {
        self.silent_hops = 0;
        event.apply(offset, &mut self.engines[event.bus]);
    }
}
