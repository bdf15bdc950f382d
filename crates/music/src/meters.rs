//! How strongly each voice rings, for another thread to draw.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use eigentone_synth::Engine;

use crate::BodyNote;

/// The [amplitudes](Meters::amplitudes) of each note that is ringing.
pub type Motions = BTreeMap<BodyNote, [f32; Meters::PARTIALS]>;

/// How strongly each voice of some buses is ringing. Voices are counted through the buses in turn.
#[derive(Clone)]
pub struct Meters(Arc<[[AtomicU32; Meters::PARTIALS]]>);

impl Meters {
    /// How many of each voice's first partials can be read.
    pub const PARTIALS: usize = 24;
    /// The meters are written once in this many hops.
    pub(crate) const INTERVAL_HOPS: u64 = 4;

    pub(crate) fn new<'a>(engines: impl Iterator<Item = &'a Engine>) -> Self {
        let voices = engines.flat_map(|engine| 0..engine.voice_count());
        Self(voices.map(|_| Default::default()).collect())
    }

    pub(crate) fn write<'a>(&self, engines: impl Iterator<Item = &'a Engine>) {
        let voices =
            engines.flat_map(|engine| (0..engine.voice_count()).map(move |voice| (engine, voice)));
        for ((engine, voice), meter) in voices.zip(&*self.0) {
            for (index, amplitude) in engine.amplitudes(voice).take(Self::PARTIALS) {
                meter.get(index).inspect(|bits| bits.store(amplitude.to_bits(), Relaxed));
            }
        }
    }

    /// Adds each ringing voice to the motion of its note, which `sources` gives. The voices of one note add by
    /// their energies.
    pub fn add_to(&self, sources: &[BodyNote], motions: &mut Motions) {
        for (voice, &source) in sources.iter().enumerate() {
            let amplitudes = self.amplitudes(voice);
            if amplitudes.iter().any(|&amplitude| amplitude > 0.0) {
                let sums = motions.entry(source).or_default();
                sums.iter_mut()
                    .zip(amplitudes)
                    .for_each(|(sum, amplitude)| *sum = sum.hypot(amplitude));
            }
        }
    }

    /// The size of each partial's state, which for a mass-normalised mode is the amplitude of its
    /// velocity.
    pub fn amplitudes(&self, voice: usize) -> [f32; Self::PARTIALS] {
        self.0[voice].each_ref().map(|bits| f32::from_bits(bits.load(Relaxed)))
    }
}
