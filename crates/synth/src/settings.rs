//! How an engine runs.

use pulp::{Arch, Simd, WithSimd};

use crate::Voice;

/// An engine's sample rate, block size and instruction set.
#[derive(Debug, Clone, Copy)]
pub struct EngineSettings {
    /// The sample rate.
    pub rate_hz: f64,
    /// The samples computed at once: a power of two, from 32. But for a cascade, it changes the
    /// output by rounding alone.
    pub hop: usize,
    /// The vector instructions to use.
    pub arch: Arch,
}

impl EngineSettings {
    /// The samples in a live engine's hop, which is under 3 ms at 44.1 kHz and above.
    pub const LIVE_HOP: usize = 128;

    /// Settings for rendering ahead of time, with the widest instructions that this processor has.
    ///
    /// Ringing costs less with a longer hop and a touch costs more, so the hop grows with the
    /// number of modes in a body. A cascade steps once a hop, and so keeps that short.
    pub fn offline(rate_hz: f64, voices: &[Voice]) -> Self {
        let max_modes = voices.iter().map(|voice| voice.partials.len()).max().unwrap_or(0);
        let max_hop = if voices.iter().any(|voice| voice.cascade.is_some()) { 512 } else { 4096 };
        Self { rate_hz, hop: max_modes.next_power_of_two().clamp(512, max_hop), arch: Arch::new() }
    }

    /// Settings for playing live, with a hop of [`Self::LIVE_HOP`].
    pub fn live(rate_hz: f64) -> Self {
        Self { rate_hz, hop: Self::LIVE_HOP, arch: Arch::new() }
    }
}

/// The width of the vector instructions that this processor's kernels use; 64 if it has none.
pub fn vector_bits() -> usize {
    struct Width;
    impl WithSimd for Width {
        type Output = usize;

        fn with_simd<S: Simd>(self, _: S) -> usize {
            8 * size_of::<S::f64s>()
        }
    }
    Arch::new().dispatch(Width)
}
