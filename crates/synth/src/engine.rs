//! The engine: strikes in, pressure at two ears out.

use std::iter::Peekable;

use pulp::{Arch, Simd, WithSimd};

use crate::body::Body;
use crate::junction::Junction;
use crate::spectral::Spectrum;
use crate::stride::{Horizon, STRIDE};
use crate::{Accelerator, Frame, Touch, Voice};

/// What a live engine spends on strains, bridges and loops: about a third of a core, in units of one
/// mode's step for each sample at 48 kHz.
const LIVE_WORK: f64 = 8000.0;

/// One touch on one voice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Strike {
    /// The sample at which it begins, counted from the engine's first.
    pub frame: u64,
    /// An index into the engine's voices.
    pub voice: usize,
    /// 0 for the voice's own, and then its further ones. A pulse lands only on its own.
    pub place: usize,
    /// What is done.
    pub touch: Touch,
}

impl Strike {
    /// At the voice's own place.
    pub fn new(frame: u64, voice: usize, touch: Touch) -> Self {
        Self { frame, voice, place: 0, touch }
    }
}

/// A source of strikes in order of time. The engine reads it up to one hop ahead of its output.
pub trait Strikes {
    /// Takes the next strike, if it begins before `frame`.
    fn next_before(&mut self, frame: u64) -> Option<Strike>;
}

impl<I: Iterator<Item = Strike>> Strikes for Peekable<I> {
    fn next_before(&mut self, frame: u64) -> Option<Strike> {
        self.next_if(|strike| strike.frame < frame)
    }
}

/// How an engine runs.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// Samples a second.
    pub rate_hz: f64,
    /// The samples computed at once: a power of two, from 32. It changes the output by rounding alone.
    pub hop: usize,
    /// The vector instructions to use.
    pub arch: Arch,
}

impl Settings {
    /// For rendering ahead of time, with the widest instructions that this processor has.
    ///
    /// Ringing costs less with a longer hop and a strike costs more, so the hop grows with the
    /// number of modes for each body.
    pub fn offline(rate_hz: f64, voices: &[Voice]) -> Self {
        let most_modes = voices.iter().map(|voice| voice.partials.len()).max().unwrap_or(0);
        Self { rate_hz, hop: most_modes.next_power_of_two().clamp(512, 4096), arch: Arch::new() }
    }

    /// For playing live, with a hop of under 3 ms at the usual rates.
    pub fn live(rate_hz: f64) -> Self {
        Self { rate_hz, hop: 128, arch: Arch::new() }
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

/// How long a touch on a still voice lasts; for a mallet, until it has bounced clear.
pub fn contact_s(voice: &Voice, touch: Touch, rate_hz: f64) -> f64 {
    match touch {
        Touch::Swing(_) if voice.struck_mass_kg.is_finite() => {
            f64::from(touched(voice, (touch, 0), rate_hz).1.saturating_sub(1)) / rate_hz
        }
        Touch::Swing(_) | Touch::Pulse(_) => touch.like_pulse(voice).duration_s,
        _ => touch.duration_s(),
    }
}

/// The size of each partial's state as a blow or a pluck leaves a still voice, were that plain modes.
pub fn woken(voice: &Voice, touch: Touch, rate_hz: f64) -> Vec<f64> {
    let is_pulse = matches!(touch, Touch::Pulse(_)) || voice.struck_mass_kg.is_infinite();
    let least = if is_pulse { touch.like_pulse(voice).samples(rate_hz).len() } else { 0 };
    let modes = Voice { strain: None, mechanism: None, ..voice.clone() };
    let body = touched(&modes, (touch, least as u32), rate_hz).0;
    let mut sizes = vec![0.0; voice.partials.len()];
    body.amplitudes().for_each(|(index, size)| sizes[index] = size.into());
    sizes
}

/// A still voice once a touch has left it and `least` frames have passed, and the frames that took.
fn touched(voice: &Voice, (touch, least): (Touch, u32), rate_hz: f64) -> (Body, u32) {
    let settings = Settings::live(rate_hz);
    let (mut body, mut spectrum) = (Body::new(voice, settings), Spectrum::new(settings.hop));
    body.touch(0, (touch, 0), settings);
    let mut frames = 0;
    while body.contacts.is_touched() || frames < least {
        body.run((settings.arch, 0), &mut [[0.0; 2]], &mut spectrum);
        frames += 1;
    }
    (body, frames)
}

/// Rings some voices.
pub struct Engine {
    settings: Settings,
    pub(crate) bodies: Vec<Body>,
    spectrum: Spectrum,
    horizon: Option<Horizon>,
    /// The current hop, of which `delivered` frames have been handed out.
    sound: Vec<[f64; 2]>,
    delivered: usize,
    /// One hop of one body, before its gains.
    scratch: Vec<[f64; 2]>,
    next_hop_frame: u64,
    accelerator: Option<Box<dyn Accelerator>>,
    fault: Option<String>,
    is_budgeted: bool,
}

impl Engine {
    /// Builds every table and buffer that rendering will need.
    pub fn new(voices: &[Voice], settings: Settings) -> Self {
        assert!(
            settings.hop.is_power_of_two() && settings.hop >= 32,
            "the hop is a power of two, from 32"
        );
        Self {
            settings,
            bodies: voices.iter().map(|voice| Body::new(voice, settings)).collect(),
            spectrum: Spectrum::new(settings.hop),
            horizon: Horizon::new(settings.hop),
            sound: vec![[0.0; 2]; settings.hop],
            delivered: settings.hop,
            scratch: vec![[0.0; 2]; settings.hop],
            next_hop_frame: 0,
            accelerator: None,
            fault: None,
            is_budgeted: false,
        }
    }

    /// The same, for playing live, with a [budget](Self::share_budget) to itself.
    #[must_use]
    pub fn budgeted(self) -> Self {
        Self { is_budgeted: true, ..self }
    }

    /// Gives a voice, or the one after the last, a still body. It allocates.
    pub fn set_voice(&mut self, index: usize, voice: &Voice) {
        let body = Body::new(voice, self.settings);
        match self.bodies.get_mut(index) {
            Some(own) => *own = body,
            None => self.bodies.push(body),
        }
    }

    /// That of a voice at the end of the last hop, in joules.
    pub fn energy(&self, voice: usize) -> f64 {
        self.bodies[voice].energy()
    }

    /// Moves its bodies, which must not have been struck, to another device, if one could be had.
    /// Rendering may then allocate and wait.
    pub fn accelerate(&mut self, accelerator: Result<Box<dyn Accelerator>, String>) {
        (self.fault, self.accelerator) = (accelerator.as_ref().err().cloned(), accelerator.ok());
        let hop = self.settings.hop;
        self.for_each_body_on_accelerator(|body, device, voice| body.load_on(device, voice, hop));
    }

    /// Why its accelerator was given up. It has gone on since then on the CPU, from the states that
    /// were last read back, so its sound is no longer exact.
    pub fn take_fault(&mut self) -> Option<String> {
        self.fault.take()
    }

    /// Fills `output` with the next frames, in pascals. On the CPU it does not allocate.
    ///
    /// Hops are counted from the first sample, so the result is the same however it is divided
    /// between calls. A strike that arrives too late begins with the next hop.
    pub fn render(&mut self, strikes: &mut impl Strikes, mut output: &mut [Frame]) {
        while !output.is_empty() {
            if self.delivered == self.sound.len() {
                self.run_hop(strikes);
            }
            let ready = &self.sound[self.delivered..];
            let (filled, rest) = output.split_at_mut(ready.len().min(output.len()));
            filled
                .iter_mut()
                .zip(ready)
                .for_each(|(frame, sound)| *frame = sound.map(|sample| sample as f32));
            self.delivered += filled.len();
            output = rest;
        }
    }

    /// Starts a touch with the next hop.
    pub fn touch(&mut self, voice: usize, place: usize, touch: Touch) {
        self.bodies[voice].touch(0, (touch, place), self.settings);
    }

    /// Sets a voice's gain at each ear. If it is sounding, that ramps through the next hop.
    pub fn set_gains(&mut self, voice: usize, gains: [f32; 2]) {
        self.bodies[voice].set_gains(gains.map(f64::from));
    }

    /// Takes off whatever is held at one place of a voice, and leaves it ringing.
    pub fn lift(&mut self, voice: usize, place: usize) {
        let there = self.bodies[voice].contacts.held().filter(|junction| junction.aim == place);
        there.for_each(Junction::lift);
    }

    /// The same everywhere.
    pub fn lift_all(&mut self) {
        self.bodies.iter_mut().flat_map(|body| body.contacts.held()).for_each(Junction::lift);
    }

    /// For each partial of a voice that sounds, from the lowest, its index and the size of its state.
    pub fn amplitudes(&self, voice: usize) -> impl Iterator<Item = (usize, f32)> {
        self.bodies[voice].amplitudes()
    }

    /// Silences one voice for good.
    pub(crate) fn damp(&mut self, voice: usize) {
        self.bodies[voice].damp(self.settings);
    }

    /// Gives a voice a new body, and leaves the old one in its place.
    pub(crate) fn exchange(&mut self, voice: usize, body: &mut Body) {
        std::mem::swap(&mut self.bodies[voice], body);
        let hop = self.settings.hop;
        self.on_accelerator(|engine, device| engine.bodies[voice].load_on(device, voice, hop));
    }

    /// Brings the bodies' amplitudes up to date.
    pub(crate) fn read_back(&mut self) {
        self.for_each_body_on_accelerator(Body::read_from);
    }

    fn for_each_body_on_accelerator(
        &mut self,
        mut work: impl FnMut(&mut Body, &mut dyn Accelerator, usize) -> Result<(), String>,
    ) {
        self.on_accelerator(|engine, device| {
            let mut bodies = engine.bodies.iter_mut().enumerate();
            bodies.try_for_each(|(voice, body)| work(body, device, voice))
        });
    }

    /// Does nothing without an accelerator, and gives it up if the work fails.
    fn on_accelerator(
        &mut self,
        work: impl FnOnce(&mut Self, &mut dyn Accelerator) -> Result<(), String>,
    ) {
        if let Some(mut accelerator) = self.accelerator.take() {
            self.fault = work(self, &mut *accelerator).err();
            self.accelerator = self.fault.is_none().then_some(accelerator);
        }
    }

    /// Brings some engines that play live, side by side, within one budget. The body that was touched
    /// longest ago becomes linear or, if it is on a bridge or is a loop, fades.
    pub fn share_budget<Holder>(
        holders: &mut [Holder],
        engine_of: impl Fn(&mut Holder) -> &mut Self,
    ) {
        let Some(settings) = holders.first_mut().map(|own| engine_of(own).settings) else { return };
        loop {
            let (mut work, mut oldest) = (0, None::<&mut Body>);
            for body in holders.iter_mut().flat_map(|own| &mut engine_of(own).bodies) {
                let own_work = body.work();
                work += own_work;
                if own_work > 0
                    && oldest.as_ref().is_none_or(|own| own.untouched_hops <= body.untouched_hops)
                {
                    oldest = Some(body);
                }
            }
            match oldest.filter(|_| work as f64 > LIVE_WORK * 48e3 / settings.rate_hz) {
                Some(body) => body.shed(settings),
                None => return,
            }
        }
    }

    fn run_hop(&mut self, strikes: &mut impl Strikes) {
        let start = self.next_hop_frame;
        self.next_hop_frame += self.settings.hop as u64;
        while let Some(strike) = strikes.next_before(self.next_hop_frame) {
            let offset = strike.frame.saturating_sub(start) as usize;
            self.bodies[strike.voice].touch(offset, (strike.touch, strike.place), self.settings);
        }
        if self.is_budgeted {
            Self::share_budget(std::slice::from_mut(self), |own| own);
        }
        self.sound.fill([0.0; 2]);
        if let Some(horizon) = &mut self.horizon {
            let turn = (start / self.settings.hop as u64) as usize % STRIDE;
            let due = self.bodies.iter_mut().skip(turn).step_by(STRIDE);
            due.filter(|_| self.accelerator.is_none())
                .for_each(|body| body.stride(self.settings.arch, horizon));
            horizon.drain_into(&mut self.sound);
        }
        if self.accelerator.is_none() {
            for body in self.bodies.iter_mut().filter(|body| !body.is_modulated()) {
                body.run((self.settings.arch, start), &mut self.sound, &mut self.spectrum);
            }
        }
        self.on_accelerator(|Self { settings, bodies, sound, spectrum, .. }, device| {
            let mut has_sound = false;
            for (voice, body) in bodies.iter_mut().enumerate() {
                if body.is_modulated() {
                    body.recall(device, voice)?;
                } else {
                    has_sound |=
                        body.run_on((device, voice), (settings.arch, start), sound, spectrum)?;
                }
            }
            if has_sound { device.drain(sound, spectrum.slots_mut()) } else { Ok(()) }
        });
        // These come after an accelerator, since that replaces the spectrum.
        let Self { settings, bodies, sound, scratch, spectrum, .. } = self;
        for body in bodies.iter_mut().filter(|body| body.is_modulated()) {
            body.run_modulated(*settings, start, sound, scratch, spectrum);
        }
        self.spectrum.drain_into(&mut self.sound);
        self.delivered = 0;
    }
}
