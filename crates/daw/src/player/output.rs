//! One stereo output: its effects, its gain and its limiter, which sleep once its sound has died away.

use eigentone_music::Hop;
use eigentone_synth::{EffectChain, Effects, EngineSettings, Limiter};

/// The effects sleep after this many of their decay times, by when they have fallen 120 dB.
const DECAY_TIMES: f64 = 2.0;
/// Filters and the limiter's delay are empty after this long.
const MIN_TAIL_S: f64 = 0.3;

pub(super) struct Output {
    effects: EffectChain,
    limiter: Limiter,
    rate_hz: f64,
    /// The hops for which the output runs after its last sound.
    tail_hops: u64,
    /// How many of those are left.
    hops_left: u64,
}

impl Output {
    pub(super) fn new(rate_hz: f64) -> Self {
        let effects = EffectChain::new(&Effects::default(), rate_hz);
        Self { effects, limiter: Limiter::new(rate_hz), rate_hz, tail_hops: 1, hops_left: 0 }
    }

    /// Swaps the effects with others, which ring for `tail_s`.
    pub(super) fn exchange(&mut self, effects: &mut EffectChain, tail_s: f64) {
        std::mem::swap(&mut self.effects, effects);
        let frames = (DECAY_TIMES * tail_s + MIN_TAIL_S) * self.rate_hz;
        self.tail_hops = frames as u64 / EngineSettings::LIVE_HOP as u64;
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.hops_left == 0
    }

    /// Says that the next hop has sound. An output that was asleep starts with its room already turned.
    pub(super) fn wake(&mut self, room_turn: f32) {
        if self.is_asleep() {
            self.effects.turn_room(room_turn);
            self.effects.reset();
            self.limiter = Limiter::new(self.rate_hz);
        }
        self.hops_left = self.tail_hops;
    }

    pub(super) fn reset(&mut self) {
        self.hops_left = 0;
    }

    /// Finishes one hop, through which the gain moves in a straight line.
    pub(super) fn process(&mut self, sound: &mut Hop, room_turn: f32, [from, to]: [f32; 2]) {
        self.hops_left -= 1;
        self.effects.turn_room(room_turn);
        self.effects.process(sound);
        let step = (to - from) / sound.len() as f32;
        for (index, frame) in sound.iter_mut().enumerate() {
            *frame = frame.map(|sample| sample * (from + step * index as f32));
        }
        self.limiter.process(sound);
    }
}
