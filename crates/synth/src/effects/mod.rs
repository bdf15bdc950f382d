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
        }
    }

    /// Applies the effects to the next frames, in place.
    pub fn process(&mut self, frames: &mut [Frame]) {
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
            for frame in &mut *frames {
                *frame =
                    [0, 1].map(|ear| mixed(frame[ear], reverbs[ear].process(frame[ear]), *mix));
            }
        }
        self.small_room.iter_mut().for_each(|room| room.process(frames));
        let Some((mix, rooms)) = &mut self.rooms else { return };
        let [mut dry, mut wet] = [[0.0; BLOCK]; 2];
        for block in frames.chunks_mut(BLOCK) {
            let (dry, wet) = (&mut dry[..block.len()], &mut wet[..block.len()]);
            for (ear, room) in rooms.iter_mut().enumerate() {
                dry.iter_mut()
                    .zip(&*block)
                    .for_each(|(dry, frame)| *dry = frame[ear] + SUBNORMAL_GUARD);
                room.process(dry, wet).expect("the blocks are of one length");
                for (frame, &wet) in block.iter_mut().zip(&*wet) {
                    frame[ear] = mixed(frame[ear], wet, *mix);
                }
            }
        }
    }
}

fn mixed(dry: f32, wet: f32, mix: f32) -> f32 {
    dry * (1.0 - mix).sqrt() + wet * mix.sqrt()
}
