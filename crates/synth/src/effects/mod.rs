//! What is done to the sound after the ears: gate, filter, reverb and rooms, in that order.

mod gate;
mod reverb;
mod small_room;

use std::sync::Arc;

use biquad::{Biquad, Coefficients, DirectForm2Transposed, Q_BUTTERWORTH_F64, ToHertz, Type};
use fft_convolver::TwoStageFFTConvolver;
use gate::NoiseGate;
use reverb::{Reverb, SUBNORMAL_GUARD};

use small_room::SmallRoom;

use crate::Frame;

/// The convolution's shortest partition.
const BLOCK: usize = 256;
/// The hall's share of the power with the room turned right up, and its decay time if the effects give none.
const MAX_HALL: ReverbSettings = ReverbSettings { mix: 0.7, t60_s: 1.8 };

/// A hall that is switched in takes its input in full after this long.
const HALL_ONSET_S: f64 = 0.05;

/// The settings of the effects, for a sound whose full scale is 1.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Effects {
    /// The noise gate's threshold.
    pub gate_db: Option<f64>,
    /// The corner of a high-pass filter of 12 dB an octave.
    pub low_cut_hz: Option<f64>,
    /// The corner of a low-pass filter of 12 dB an octave.
    pub high_cut_hz: Option<f64>,
    /// An algorithmic reverb.
    pub reverb: Option<ReverbSettings>,
    /// Whether the sound is heard in a small room.
    pub has_small_room: bool,
    /// A convolution with a recorded room.
    pub room: Option<RoomSettings>,
}

/// The settings of the algorithmic reverb.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ReverbSettings {
    /// The wet share of the power, from 0 to 1.
    pub mix: f64,
    /// The time in which the tail falls by 60 dB.
    pub t60_s: f64,
}

/// The settings of the convolution reverb.
#[derive(Debug, Clone, PartialEq)]
pub struct RoomSettings {
    /// The wet share of the power, from 0 to 1.
    pub mix: f64,
    /// The room's impulse response, at the sound's sample rate.
    pub response: Arc<[Frame]>,
}

impl Effects {
    /// These effects with a hall, which is unheard unless they had one or the [room is turned up](EffectChain::turn_room).
    #[must_use]
    pub fn with_hall(self) -> Self {
        Self { reverb: self.reverb.or(Some(ReverbSettings { mix: 0.0, ..MAX_HALL })), ..self }
    }

    /// How long the effects ring after their input has ended.
    pub fn tail_s(&self, rate_hz: f64) -> f64 {
        self.reverb.map_or(0.0, |reverb| reverb.t60_s)
            + if self.has_small_room { small_room::T60_S } else { 0.0 }
            + self.room.as_ref().map_or(0.0, |room| room.response.len() as f64 / rate_hz)
    }
}

/// The effects as they run. They add no delay, and once built they do not allocate.
pub struct EffectChain {
    gate: Option<NoiseGate>,
    filters: Vec<[DirectForm2Transposed<f64>; 2]>,
    reverbs: Option<(f32, [Reverb; 2])>,
    small_room: Option<SmallRoom>,
    rooms: Option<(f32, [TwoStageFFTConvolver<f32>; 2])>,
    /// How far the room is turned at the start of the next frames, and at their end.
    room_turns: [f32; 2],
    /// The gain of the hall's input, and its rise in each frame. A hall that starts in mid-sound would echo a click.
    hall_send: f32,
    hall_rise: f32,
}

impl EffectChain {
    /// Builds the effects, with no sound in them yet.
    pub fn new(effects: &Effects, rate_hz: f64) -> Self {
        let filter = |(kind, hz): (Type<f64>, Option<f64>)| {
            let hz = hz?.min(0.49 * rate_hz).hz();
            let coefficients = Coefficients::from_params(kind, rate_hz.hz(), hz, Q_BUTTERWORTH_F64);
            Some([DirectForm2Transposed::new(coefficients.expect("it is below half the rate")); 2])
        };
        let cuts = [(Type::HighPass, effects.low_cut_hz), (Type::LowPass, effects.high_cut_hz)];
        let room = |response: &[Frame], ear: usize| {
            let taps: Vec<_> = response.iter().map(|frame| frame[ear]).collect();
            let mut convolver = TwoStageFFTConvolver::default();
            convolver.init_default(BLOCK, &taps).expect("the block is not empty");
            convolver
        };
        Self {
            gate: effects.gate_db.map(|db| NoiseGate::new(db, rate_hz)),
            filters: cuts.into_iter().filter_map(filter).collect(),
            reverbs: effects.reverb.map(|ReverbSettings { mix, t60_s }| {
                (mix as f32, [0, 1].map(|ear| Reverb::new(t60_s, rate_hz, ear)))
            }),
            small_room: effects.has_small_room.then(|| SmallRoom::new(rate_hz)),
            rooms: (effects.room.as_ref()).map(|RoomSettings { mix, response }| {
                (*mix as f32, [0, 1].map(|ear| room(response, ear)))
            }),
            room_turns: [0.0; 2],
            hall_send: 1.0,
            hall_rise: (HALL_ONSET_S * rate_hz).recip() as f32,
        }
    }

    /// Turns the room through the next frames: from as it was built, at 0, to none at −1, or to more of its hall
    /// at 1.
    pub fn turn_room(&mut self, turn: f32) {
        self.room_turns[1] = turn;
    }

    /// Empties the effects of sound, and ends any turn of the room.
    pub fn reset(&mut self) {
        self.gate.iter_mut().for_each(NoiseGate::reset);
        self.filters.as_flattened_mut().iter_mut().for_each(Biquad::reset_state);
        self.reverbs.iter_mut().flat_map(|(_, reverbs)| reverbs).for_each(Reverb::reset);
        self.small_room.iter_mut().for_each(SmallRoom::reset);
        self.rooms.iter_mut().flat_map(|(_, rooms)| rooms).for_each(TwoStageFFTConvolver::reset);
        self.room_turns[0] = self.room_turns[1];
        self.hall_send = 1.0;
    }

    /// Applies the effects to the next frames, in place.
    pub fn process(&mut self, frames: &mut [Frame]) {
        let [first_turn, last_turn] = self.room_turns;
        self.room_turns[0] = last_turn;
        let step = (last_turn - first_turn) / frames.len() as f32;
        let turn_at = |index: usize| first_turn + step * index as f32;
        // The share of each room's own level that is heard.
        let kept_at = |index: usize| (1.0 + turn_at(index)).clamp(0.0, 1.0);
        if let Some(gate) = &mut self.gate {
            frames.iter_mut().for_each(|frame| *frame = gate.process(*frame));
        }
        for filters in &mut self.filters {
            for frame in &mut *frames {
                *frame = [0, 1]
                    .map(|ear| filters[ear].run(f64::from(frame[ear] + SUBNORMAL_GUARD)) as f32);
            }
        }
        if let Some((mix, reverbs)) = &mut self.reverbs {
            let spare = (MAX_HALL.mix as f32 - *mix).max(0.0);
            let is_heard = |turn: f32| *mix > 0.0 || turn > 0.0;
            if is_heard(first_turn.max(last_turn)) {
                for (index, frame) in frames.iter_mut().enumerate() {
                    let mix =
                        *mix * kept_at(index).powi(2) + spare * turn_at(index).max(0.0).powi(2);
                    self.hall_send = (self.hall_send + self.hall_rise).min(1.0);
                    *frame = [0, 1].map(|ear| {
                        mixed(frame[ear], reverbs[ear].process(self.hall_send * frame[ear]), mix)
                    });
                }
            } else {
                self.hall_send = 0.0;
            }
            if is_heard(first_turn) && !is_heard(last_turn) {
                reverbs.iter_mut().for_each(Reverb::reset);
            }
        }
        self.small_room.iter_mut().for_each(|room| room.process(frames, kept_at));
        let Some((mix, rooms)) = &mut self.rooms else { return };
        let [mut dry, mut wet] = [[0.0; BLOCK]; 2];
        for (block, start) in frames.chunks_mut(BLOCK).zip((0..).step_by(BLOCK)) {
            let (dry, wet) = (&mut dry[..block.len()], &mut wet[..block.len()]);
            for (ear, room) in rooms.iter_mut().enumerate() {
                dry.iter_mut()
                    .zip(&*block)
                    .for_each(|(dry, frame)| *dry = frame[ear] + SUBNORMAL_GUARD);
                room.process(dry, wet).expect("the blocks are of one length");
                for ((frame, &wet), index) in block.iter_mut().zip(&*wet).zip(start..) {
                    frame[ear] = mixed(frame[ear], wet, *mix * kept_at(index).powi(2));
                }
            }
        }
    }
}

fn mixed(dry: f32, wet: f32, mix: f32) -> f32 {
    dry * (1.0 - mix).sqrt() + wet * mix.sqrt()
}
