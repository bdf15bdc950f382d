//! The engine: touches in, pressure at two ears out.

use std::iter::Peekable;
use std::ops::Range;
use std::sync::Arc;

use crate::body::BodyState;
use crate::controls::HopInput;
use crate::lookahead::{LOOKAHEAD_HOPS, LookaheadBuffer};
use crate::spectral::HopSpectrum;
use crate::{Accelerator, BodyControls, EngineSettings, Frame, Shaft, Touch, Voice};

/// What a live engine may spend on strains, bridges and waveguides: about a third of a core, in
/// units of one mode's step for each sample at 48 kHz.
const MAX_LIVE_WORK: f64 = 8000.0;

/// One touch on one voice, at a sample time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TouchEvent {
    /// The sample at which the touch begins, counted from the engine's first.
    pub frame: u64,
    /// An index into the engine's voices.
    pub voice: usize,
    /// Where the touch lands: 0 for the voice's playing place, and from 1 for its extra places. A
    /// pulse always lands on the playing place.
    pub place: usize,
    /// What is done to the body.
    pub touch: Touch,
}

impl TouchEvent {
    /// A touch at the voice's playing place.
    pub fn new(frame: u64, voice: usize, touch: Touch) -> Self {
        Self { frame, voice, place: 0, touch }
    }
}

/// A source of touch events in order of time. The engine reads it up to one hop ahead of its
/// output.
pub trait TouchEvents {
    /// Takes the next event, if it begins before `frame`.
    fn next_before(&mut self, frame: u64) -> Option<TouchEvent>;
}

impl<I: Iterator<Item = TouchEvent>> TouchEvents for Peekable<I> {
    fn next_before(&mut self, frame: u64) -> Option<TouchEvent> {
        self.next_if(|event| event.frame < frame)
    }
}

/// How long a touch on a voice at rest lasts; for a mallet, until it has bounced clear.
pub fn contact_s(voice: &Voice, touch: Touch, rate_hz: f64) -> f64 {
    match touch {
        Touch::Swing(_) if voice.struck_mass_kg.is_finite() => {
            let (_, frames) = after_touch(voice, touch, 0, rate_hz);
            f64::from(frames.saturating_sub(1)) / rate_hz
        }
        Touch::Swing(_) | Touch::Pulse(_) => voice.equivalent_pulse(touch).duration_s,
        _ => touch.duration_s(),
    }
}

/// The size of each partial's state as a blow or a pluck leaves a voice that was at rest. Any
/// strain, bridge or waveguide is left out.
pub fn excited_amplitudes(voice: &Voice, touch: Touch, rate_hz: f64) -> Vec<f64> {
    let is_pulse = matches!(touch, Touch::Pulse(_)) || voice.struck_mass_kg.is_infinite();
    let min_frames =
        if is_pulse { voice.equivalent_pulse(touch).samples(rate_hz).len() } else { 0 };
    let modes = Voice { strain: None, cascade: None, mechanism: None, ..voice.clone() };
    let (body, _) = after_touch(&modes, touch, min_frames as u32, rate_hz);
    let mut sizes = vec![0.0; voice.partials.len()];
    body.amplitudes().for_each(|(index, size)| sizes[index] = size.into());
    sizes
}

/// Touches a voice at rest, and runs it until the touch has left and `min_frames` have passed. Returns
/// the body and the number of frames.
fn after_touch(voice: &Voice, touch: Touch, min_frames: u32, rate_hz: f64) -> (BodyState, u32) {
    let settings = EngineSettings::live(rate_hz);
    let mut body = BodyState::new(voice, settings);
    let mut spectrum = HopSpectrum::new(settings.hop);
    body.touch(0, 0, touch, settings);
    let mut frames = 0;
    while body.coupled.is_touched() || frames < min_frames {
        let input = HopInput { shaft: Shaft::default(), signal: &[0.0] };
        body.run(settings.arch, input, &mut [[0.0; 2]], &mut spectrum);
        frames += 1;
    }
    (body, frames)
}

/// Renders the sound of some voices as they are touched.
pub struct Engine {
    settings: EngineSettings,
    pub(crate) bodies: Vec<BodyState>,
    spectrum: HopSpectrum,
    lookahead: Option<LookaheadBuffer>,
    /// The current hop, of which `delivered` frames have been handed out.
    sound: Vec<[f64; 2]>,
    delivered: usize,
    /// One hop of one body, before its gains.
    scratch: Vec<[f64; 2]>,
    next_hop_frame: u64,
    controls: BodyControls,
    shaft: Shaft,
    /// The next hop of the signal.
    signal: Vec<f32>,
    /// A whole signal, from the first frame, which each hop's is taken from.
    recorded_signal: Option<Arc<[f32]>>,
    accelerator: Option<Box<dyn Accelerator>>,
    fault: Option<String>,
    is_budgeted: bool,
}

impl Engine {
    /// Builds every table and buffer that rendering will need.
    pub fn new(voices: &[Voice], settings: EngineSettings) -> Self {
        assert!(
            settings.hop.is_power_of_two() && settings.hop >= 32,
            "the hop is a power of two, from 32"
        );
        Self {
            settings,
            bodies: voices.iter().map(|voice| BodyState::new(voice, settings)).collect(),
            spectrum: HopSpectrum::new(settings.hop),
            lookahead: LookaheadBuffer::new(settings.hop),
            sound: vec![[0.0; 2]; settings.hop],
            delivered: settings.hop,
            scratch: vec![[0.0; 2]; settings.hop],
            next_hop_frame: 0,
            controls: BodyControls::default(),
            shaft: Shaft::default(),
            signal: vec![0.0; settings.hop],
            recorded_signal: None,
            accelerator: None,
            fault: None,
            is_budgeted: false,
        }
    }

    /// Makes the engine keep within the live [budget](Self::share_budget) of work by itself.
    #[must_use]
    pub fn budgeted(self) -> Self {
        Self { is_budgeted: true, ..self }
    }

    /// Gives the engine a whole signal, from its first frame, in place of [one hop at a time](Self::set_signal).
    #[must_use]
    pub fn with_signal(self, recorded_signal: Option<Arc<[f32]>>) -> Self {
        Self { recorded_signal, ..self }
    }

    /// Sets the samples that every [held signal](crate::Held::Signal) follows through the next hop.
    pub fn set_signal(&mut self, samples: &[f32]) {
        self.signal.copy_from_slice(samples);
    }

    /// Changes all of the present bodies, from the next hop.
    pub fn set_controls(&mut self, controls: BodyControls) {
        if std::mem::replace(&mut self.controls, controls) != controls {
            self.bodies.iter_mut().for_each(|body| body.set_controls(controls));
        }
    }

    /// Sets the motors' shaft as it stands at the start of the next hop.
    pub fn set_shaft(&mut self, shaft: Shaft) {
        self.shaft = shaft;
    }

    /// Whether no body is touched or ringing.
    pub fn is_silent(&self) -> bool {
        self.bodies.iter().all(BodyState::is_silent)
    }

    /// Brings every body to rest at once. The engine must be on the CPU.
    pub fn reset(&mut self) {
        self.bodies.iter_mut().for_each(BodyState::reset);
        self.lookahead.iter_mut().for_each(LookaheadBuffer::clear);
        self.sound.fill([0.0; 2]);
    }

    /// The number of voices.
    pub fn voice_count(&self) -> usize {
        self.bodies.len()
    }

    /// Replaces a voice by one at rest, or appends one if `index` is past the last. It allocates.
    pub fn set_voice(&mut self, index: usize, voice: &Voice) {
        let body = BodyState::new(voice, self.settings);
        match self.bodies.get_mut(index) {
            Some(old) => *old = body,
            None => self.bodies.push(body),
        }
    }

    /// The energy of a voice at the end of the last hop, in joules.
    pub fn energy(&self, voice: usize) -> f64 {
        self.bodies[voice].energy()
    }

    /// Moves the bodies, which must not have been touched, to an accelerator if one could be had.
    /// Rendering may then allocate and wait.
    pub fn accelerate(&mut self, accelerator: Result<Box<dyn Accelerator>, String>) {
        self.fault = accelerator.as_ref().err().cloned();
        self.accelerator = accelerator.ok();
        let hop = self.settings.hop;
        self.for_each_body_on_accelerator(|body, device, voice| body.load_on(device, voice, hop));
    }

    /// Why the accelerator was given up, if it was. The engine has since run on the CPU, from the
    /// states that were last read back, so its sound is no longer exact.
    pub fn take_fault(&mut self) -> Option<String> {
        self.fault.take()
    }

    /// Fills `output` with the next frames, in pascals. On the CPU it does not allocate.
    ///
    /// Hops are counted from the first sample, so the result is the same however it is divided
    /// between calls. An event that arrives too late begins with the next hop.
    pub fn render(&mut self, events: &mut impl TouchEvents, mut output: &mut [Frame]) {
        while !output.is_empty() {
            if self.delivered == self.sound.len() {
                self.run_hop(events);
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

    /// Starts a touch `offset` samples into the next hop. The offset must be less than a hop.
    pub fn touch(&mut self, offset: usize, voice: usize, place: usize, touch: Touch) {
        self.bodies[voice].touch(offset, place, touch, self.settings);
    }

    /// Sets a voice's gain at each ear. If it is sounding, that ramps through the next hop.
    pub fn set_gains(&mut self, voice: usize, gains: [f32; 2]) {
        self.bodies[voice].set_gains(gains.map(f64::from));
    }

    /// Takes off whatever is held at one place of a voice, `offset` samples into the next hop, and
    /// leaves the voice ringing.
    pub fn lift(&mut self, offset: usize, voice: usize, place: usize) {
        let there =
            self.bodies[voice].coupled.held().filter(|junction| junction.aimed_place == place);
        there.for_each(|junction| junction.lift(offset));
    }

    /// Takes every held touch off every voice, and leaves them ringing.
    pub fn lift_all(&mut self) {
        let held = self.bodies.iter_mut().flat_map(|body| body.coupled.held());
        held.for_each(|junction| junction.lift(0));
    }

    /// The index and the size of the state of each sounding partial of a voice, from the lowest.
    pub fn amplitudes(&self, voice: usize) -> impl Iterator<Item = (usize, f32)> {
        self.bodies[voice].amplitudes()
    }

    /// The frames of the next hop to be computed.
    pub(crate) fn next_hop(&self) -> Range<u64> {
        self.next_hop_frame..self.next_hop_frame + self.settings.hop as u64
    }

    /// How many frames can be output up to the end of the next hop.
    pub(crate) fn frames_through_next_hop(&self) -> usize {
        2 * self.sound.len() - self.delivered
    }

    /// Silences one voice for good.
    pub(crate) fn damp(&mut self, voice: usize) {
        self.bodies[voice].damp(self.settings);
    }

    /// Swaps a voice's body with `body`.
    pub(crate) fn exchange(&mut self, voice: usize, body: &mut BodyState) {
        std::mem::swap(&mut self.bodies[voice], body);
        let hop = self.settings.hop;
        self.on_accelerator(|engine, device| engine.bodies[voice].load_on(device, voice, hop));
    }

    /// Brings the bodies' amplitudes up to date.
    pub(crate) fn read_back(&mut self) {
        self.for_each_body_on_accelerator(BodyState::read_from);
    }

    fn for_each_body_on_accelerator(
        &mut self,
        mut work: impl FnMut(&mut BodyState, &mut dyn Accelerator, usize) -> Result<(), String>,
    ) {
        self.on_accelerator(|engine, device| {
            let mut bodies = engine.bodies.iter_mut().enumerate();
            bodies.try_for_each(|(voice, body)| work(body, device, voice))
        });
    }

    /// Runs some work on the accelerator, if there is one, and gives it up if the work fails.
    fn on_accelerator(
        &mut self,
        work: impl FnOnce(&mut Self, &mut dyn Accelerator) -> Result<(), String>,
    ) {
        if let Some(mut accelerator) = self.accelerator.take() {
            self.fault = work(self, &mut *accelerator).err();
            self.accelerator = self.fault.is_none().then_some(accelerator);
        }
    }

    /// Brings live engines that run side by side within one budget of work. The body that was
    /// touched longest ago becomes linear or, if it is on a bridge or is a waveguide, fades.
    pub fn share_budget<Holder>(
        holders: &mut [Holder],
        engine_of: impl Fn(&mut Holder) -> &mut Self,
    ) {
        let Some(settings) = holders.first_mut().map(|holder| engine_of(holder).settings) else {
            return;
        };
        loop {
            let mut work = 0;
            let mut oldest = None::<&mut BodyState>;
            for body in holders.iter_mut().flat_map(|holder| &mut engine_of(holder).bodies) {
                let body_work = body.work();
                work += body_work;
                if body_work > 0
                    && oldest
                        .as_ref()
                        .is_none_or(|oldest| oldest.untouched_hops <= body.untouched_hops)
                {
                    oldest = Some(body);
                }
            }
            match oldest.filter(|_| work as f64 > MAX_LIVE_WORK * 48e3 / settings.rate_hz) {
                Some(body) => body.shed_work(settings),
                None => return,
            }
        }
    }

    fn run_hop(&mut self, events: &mut impl TouchEvents) {
        let start = self.next_hop_frame;
        self.next_hop_frame += self.settings.hop as u64;
        while let Some(event) = events.next_before(self.next_hop_frame) {
            let offset = event.frame.saturating_sub(start) as usize;
            self.bodies[event.voice].touch(offset, event.place, event.touch, self.settings);
        }
        if self.is_budgeted {
            Self::share_budget(std::slice::from_mut(self), |engine| engine);
        }
        if let Some(recorded) = &self.recorded_signal {
            let mut samples = recorded.get(start as usize..).unwrap_or_default().iter().copied();
            self.signal.fill_with(|| samples.next().unwrap_or(0.0));
        }
        let shaft = self.shaft;
        self.shaft.turn(self.settings.hop);
        self.sound.fill([0.0; 2]);
        if let Some(lookahead) = &mut self.lookahead {
            let turn = (start / self.settings.hop as u64) as usize % LOOKAHEAD_HOPS;
            let due = self.bodies.iter_mut().skip(turn).step_by(LOOKAHEAD_HOPS);
            due.filter(|_| self.accelerator.is_none())
                .for_each(|body| body.render_ahead(self.settings.arch, lookahead));
            lookahead.drain_into(&mut self.sound);
        }
        let is_accelerated = self.accelerator.is_some();
        self.on_accelerator(|Self { settings, bodies, sound, spectrum, .. }, device| {
            let mut has_sound = false;
            for (voice, body) in bodies.iter_mut().enumerate() {
                if body.is_modulated() {
                    body.take_back(device, voice)?;
                } else {
                    has_sound |= body.run_on(device, voice, settings.arch, shaft, sound)?;
                }
            }
            if has_sound { device.drain(sound, spectrum.slots_mut()) } else { Ok(()) }
        });
        // These come after an accelerator, since that replaces the spectrum.
        let Self { settings, bodies, sound, scratch, spectrum, signal, .. } = self;
        let input = HopInput { shaft, signal };
        let is_left = |body: &&mut BodyState| {
            !body.is_modulated() && (!is_accelerated || body.coupled.start().is_some())
        };
        for body in bodies.iter_mut().filter(is_left) {
            body.run(settings.arch, input, sound, spectrum);
        }
        for body in bodies.iter_mut().filter(|body| body.is_modulated()) {
            body.run_modulated(*settings, input, sound, scratch, spectrum);
        }
        self.spectrum.drain_into(&mut self.sound);
        self.delivered = 0;
    }
}
