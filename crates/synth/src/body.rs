//! One voice's ringing state, and the choice of kernel for each hop.

use num_complex::Complex64;
use pulp::Arch;

use crate::coupled::Contacts;
use crate::direct::DirectBank;
use crate::fan::Fan;
use crate::mallet::LONGEST_CONTACT_S;
use crate::modulation::Modulation;
use crate::spectral::{EXACT_DECAY, MOST_DECAY, Spectrum};
use crate::spread::SpectralBank;
use crate::stride::{Horizon, Lead};
use crate::{Accelerator, Decay, Held, Hop, Line, Partial, Pulse, Settings, Tables, Touch, Voice};

/// The hops that a body with damped modes stays on the direct kernel after a force. In them such a
/// mode falls by more than the spectral kernel's error grows, and one that is too damped for that
/// kernel falls by 139 dB, and is let go.
const SETTLING_HOPS: u64 = 2;
/// A damped body falls by this much, in nepers, in this time, and is then let go.
const DAMPED_FALL: f64 = 11.5;
const DAMPED_S: f64 = 0.1;

/// A voice in the engine.
pub(crate) struct Body {
    /// Each mode's z. Those that are too damped for the spectral kernel come last.
    states: Vec<Complex64>,
    /// Each state's index among the voice's partials.
    indices: Vec<usize>,
    lasting: usize,
    /// The lasting modes up to the highest that is not yet spent.
    ringing: usize,
    pub(crate) contacts: Contacts,
    fan: Option<Fan>,
    /// Whether its states have been taken back from an accelerator.
    is_recalled: bool,
    struck_mass_kg: f64,
    direct: DirectBank,
    spectral: SpectralBank,
    lead: Option<Lead>,
    modulation: Modulation,
    /// The impulse in each sample from the start of this hop. Strikes add to it, so any number
    /// of them can overlap.
    impulses: Vec<f64>,
    /// How many of those samples a strike reaches.
    forced: usize,
    settling_hops: u64,
    /// Hops since the last force.
    free_hops: u64,
    /// Once it is damped, the hops for which it still sounds.
    damped_hops: Option<usize>,
    /// Whether a touch would end that.
    is_fading: bool,
    /// Hops since the last touch began.
    pub(crate) untouched_hops: u64,
    /// What its damping multiplies each step by.
    damping: f64,
    /// The hops after a force at which its last mode is spent.
    lifetime_hops: u64,
}

impl Body {
    pub(crate) fn new(voice: &Voice, settings: Settings) -> Self {
        let Settings { rate_hz, hop, .. } = settings;
        let voice = &voice.sampled_at(rate_hz);
        let decay = |partial: &Partial| -partial.pole.re * hop as f64 / rate_hz;
        let mut indices: Vec<_> = (0..voice.partials.len()).collect();
        indices.retain(|&index| voice.sounds(index, rate_hz));
        // In order of pitch, modes walk through the spectrum's memory once.
        indices.sort_by(|&a, &b| {
            let (a, b) = (&voice.partials[a], &voice.partials[b]);
            (decay(a) > MOST_DECAY).cmp(&(decay(b) > MOST_DECAY)).then(a.hz().total_cmp(&b.hz()))
        });
        let partials: Vec<_> = indices.iter().map(|&index| voice.partials[index]).collect();
        let lasting = &partials[..partials.partition_point(|partial| decay(partial) <= MOST_DECAY)];
        let is_damped = partials.iter().any(|partial| decay(partial) > EXACT_DECAY);
        let lines: Vec<_> = lasting.iter().map(|own| Line::new(own, rate_hz, hop)).collect();
        Self {
            states: vec![Complex64::ZERO; partials.len()],
            contacts: Contacts::new(voice, &indices, rate_hz),
            indices,
            lasting: lasting.len(),
            ringing: 0,
            fan: voice.motor.as_ref().map(|motor| Fan::new(motor, &voice.partials, rate_hz, hop)),
            is_recalled: false,
            struck_mass_kg: voice.struck_mass_kg,
            direct: DirectBank::new(&partials, rate_hz),
            lifetime_hops: lines.iter().map(|line| line.lifetime_hops).max().unwrap_or(0),
            spectral: SpectralBank::new(&lines),
            lead: Lead::new(lasting, &lines, settings),
            modulation: Modulation::new(partials, lines.len(), rate_hz),
            impulses: vec![0.0; hop + (LONGEST_CONTACT_S * rate_hz) as usize + 1],
            forced: 0,
            settling_hops: if is_damped { SETTLING_HOPS } else { 0 },
            free_hops: u64::MAX,
            damped_hops: None,
            is_fading: false,
            untouched_hops: 0,
            damping: 1.0,
        }
    }

    /// Starts a touch `offset` samples into the coming hop, at one of the voice's places.
    pub(crate) fn touch(
        &mut self,
        offset: usize,
        (touch, place): (Touch, usize),
        settings: Settings,
    ) {
        if self.states.is_empty() {
            return;
        } else if touch == Touch::Fade {
            return self.fade(settings);
        } else if let Touch::Bend(ratio) = touch {
            return self.modulation.bend(ratio);
        } else if !matches!(touch, Touch::Held(Held::Damper { .. }, _)) {
            self.revive();
        }
        let rate_hz = settings.rate_hz;
        match touch {
            Touch::Pulse(pulse) => self.push(offset, pulse, rate_hz),
            _ if self.contacts.add((touch, place), offset, rate_hz) => {}
            Touch::Swing(swing) => self.push(offset, swing.pulse(self.struck_mass_kg), rate_hz),
            _ => {}
        }
    }

    /// Sets each ear's gain, which ramps through the coming hop if the body is sounding.
    pub(crate) fn set_gains(&mut self, gains: [f64; 2]) {
        let is_silent = self.is_silent();
        self.modulation.set_gains(gains, is_silent);
    }

    /// Whether it has ever been bent or given a gain, which an accelerator cannot follow.
    pub(crate) fn is_modulated(&self) -> bool {
        self.modulation.has_moved
    }

    fn fade(&mut self, settings: Settings) {
        if self.damped_hops.is_none() {
            self.damp(settings);
            self.is_fading = true;
        }
    }

    fn revive(&mut self) {
        if std::mem::take(&mut self.is_fading) {
            self.direct.damp(self.damping.recip());
            (self.damping, self.damped_hops) = (1.0, None);
        }
        self.contacts.workings.wake();
        self.untouched_hops = 0;
    }

    /// What it costs beyond its touches and its free ringing, in units of one mode's step.
    pub(crate) fn work(&self) -> usize {
        if self.damped_hops.is_some() { 0 } else { self.contacts.workings.work() }
    }

    /// Ends that work: it rings on as a linear body if it can, and otherwise fades.
    pub(crate) fn shed(&mut self, settings: Settings) {
        if self.contacts.workings.is_linked() {
            self.fade(settings)
        } else {
            self.contacts.workings.still()
        }
    }

    pub(crate) fn energy(&self) -> f64 {
        self.contacts.workings.energy(&self.states)
    }

    /// Moves one of its two places to where the voice's partials have these inputs.
    pub(crate) fn move_place(&mut self, place: usize, inputs: &[f64]) {
        let own = self.indices.iter().map(|&index| inputs.get(index).copied().unwrap_or(0.0));
        self.contacts.set_place(place, own);
        self.fan.iter_mut().for_each(|fan| fan.move_place(place, inputs));
    }

    fn push(&mut self, offset: usize, pulse: Pulse, rate_hz: f64) {
        let samples = pulse.samples(rate_hz);
        self.forced = self.forced.max(offset + samples.len());
        self.impulses[offset..].iter_mut().zip(samples).for_each(|(sum, impulse)| *sum += impulse);
    }

    /// Adds so much loss to every mode that it falls silent.
    pub(crate) fn damp(&mut self, Settings { rate_hz, hop, .. }: Settings) {
        self.contacts.held().for_each(|junction| junction.lift());
        self.is_fading = false;
        if self.damped_hops.is_none() {
            self.damping = (-DAMPED_FALL / (DAMPED_S * rate_hz)).exp();
            self.direct.damp(self.damping);
            self.damped_hops = Some((DAMPED_S * rate_hz) as usize / hop + 1);
        }
    }

    /// For each partial that sounds, its index in the voice and the size of its state.
    pub(crate) fn amplitudes(&self) -> impl Iterator<Item = (usize, f32)> {
        self.indices.iter().copied().zip(self.states.iter().map(|z| z.norm_sqr().sqrt() as f32))
    }

    /// Renders the coming hops at once, if it is ringing freely and is large enough to gain by that.
    pub(crate) fn stride(&mut self, arch: Arch, horizon: &mut Horizon) {
        let is_due = self.is_free() && self.ringing > 0 && !self.modulation.has_stale_lines();
        if let Some(lead) = self.lead.as_mut().filter(|_| is_due) {
            lead.stride((arch, self.free_hops), &mut self.states[..self.ringing], horizon);
        }
    }

    /// As [`Self::run`], for a body that [is modulated](Self::is_modulated). `scratch` is one hop long.
    pub(crate) fn run_modulated(
        &mut self,
        settings: Settings,
        frame: u64,
        output: &mut [[f64; 2]],
        scratch: &mut [[f64; 2]],
        spectrum: &mut Spectrum,
    ) {
        let clock = (settings.arch, frame);
        if self.is_silent() {
            return self.run(clock, output, spectrum);
        }
        if let Some(ratio) = self.modulation.take_new_ratio() {
            self.direct.set(self.modulation.bent_partials(), settings.rate_hz);
            self.direct.damp(self.damping);
            self.fan.iter_mut().for_each(|fan| fan.bend(ratio, settings.rate_hz));
            self.contacts.workings.bend(ratio, settings.rate_hz);
        }
        for index in self.modulation.take_due_lines(settings.hop) {
            let partial = self.modulation.heard_partial(index);
            self.spectral.set_line(index, &Line::new(&partial, settings.rate_hz, settings.hop));
            self.lead.iter_mut().for_each(|lead| lead.set_partial(index, &partial, settings));
        }
        let Some([from, to]) = self.modulation.take_ramp() else {
            return self.run(clock, output, spectrum);
        };
        scratch.fill([0.0; 2]);
        self.run(clock, scratch, spectrum);
        for (index, (sum, sound)) in output.iter_mut().zip(scratch).enumerate() {
            let share = index as f64 / settings.hop as f64;
            let gain = |ear: usize| from[ear] + (to[ear] - from[ear]) * share;
            *sum = [0, 1].map(|ear| sum[ear] + sound[ear] * gain(ear));
        }
    }

    /// Advances the hop that begins at `frame`, adding its sound to `output` or to `spectrum`.
    pub(crate) fn run(
        &mut self,
        (arch, frame): (Arch, u64),
        output: &mut [[f64; 2]],
        spectrum: &mut Spectrum,
    ) {
        let (hop, is_free) = (output.len(), self.is_free());
        let has_stale_lines = self.modulation.has_stale_lines();
        let is_rendered = self.lead.as_mut().is_some_and(|lead| {
            if !is_free || has_stale_lines {
                lead.give_up(&self.spectral, &mut self.states[..self.ringing]);
            }
            lead.pass(arch, &self.spectral, spectrum)
        });
        if self.has_ended() {
            return;
        }
        if let Some(start) = self.contacts.start() {
            let Self { contacts, direct, states, impulses, fan, damping, .. } = self;
            let kicks = fan.as_mut().map_or(&mut [][..], |fan| &mut fan.kicks);
            direct.run(arch, states, &impulses[..start], &mut output[..start]);
            let end =
                contacts.run((arch, direct, *damping), states, (start, impulses, kicks), output);
            direct.run(arch, states, &impulses[end..hop], &mut output[end..]);
            self.forced = self.forced.max(1);
        } else if !is_free {
            self.direct.run(arch, &mut self.states, &self.impulses[..hop], output);
        } else if self.ringing > 0 {
            let states = &mut self.states[..self.ringing];
            if has_stale_lines {
                self.direct.run(arch, states, &self.impulses[..hop], output);
                self.spectral.let_go(states, self.free_hops);
            } else if !is_rendered {
                self.spectral.run(arch, states, self.free_hops, spectrum);
            }
            self.ringing -= states.iter().rev().take_while(|&&z| z == Complex64::ZERO).count();
        }
        self.end_hop(frame, output);
    }

    /// Gives a new body to an accelerator, which then keeps its states.
    pub(crate) fn load_on(
        &self,
        accelerator: &mut dyn Accelerator,
        voice: usize,
        hop: usize,
    ) -> Result<(), String> {
        let steppers = self.direct.steppers().take(self.states.len()).collect();
        let (slots, lines) = (Spectrum::len(hop), &self.spectral.lines());
        accelerator.load(voice, &Tables { hop, slots, steppers, lines })
    }

    /// Advances one hop on an accelerator, and returns whether that has sound to give. While the body
    /// is touched it runs on the CPU instead.
    pub(crate) fn run_on(
        &mut self,
        (accelerator, voice): (&mut dyn Accelerator, usize),
        (arch, frame): (Arch, u64),
        output: &mut [[f64; 2]],
        spectrum: &mut Spectrum,
    ) -> Result<bool, String> {
        let hop = output.len();
        if self.contacts.start().is_some() {
            self.recall(accelerator, voice)?;
            self.run((arch, frame), output, spectrum);
            return Ok(false);
        } else if self.has_ended() {
            return Ok(false);
        } else if std::mem::take(&mut self.is_recalled) {
            accelerator.write_states(voice, &self.states)?;
        }
        let decay = if self.is_dying_fast() {
            Decay::Direct
        } else if self.ringing > 0 {
            Decay::Spectral(self.free_hops)
        } else {
            Decay::Still
        };
        let impulses = &self.impulses[..self.forced.min(hop)];
        let sounds = decay != Decay::Still || !impulses.is_empty();
        if sounds {
            accelerator.run(voice, Hop { decay, damping: self.damping, impulses })?;
        }
        if matches!(decay, Decay::Spectral(free_hops) if free_hops >= self.lifetime_hops) {
            self.ringing = 0;
        }
        self.end_hop(frame, output);
        Ok(sounds)
    }

    /// Takes its states back from an accelerator, to run on the CPU.
    pub(crate) fn recall(
        &mut self,
        accelerator: &mut dyn Accelerator,
        voice: usize,
    ) -> Result<(), String> {
        self.read_from(accelerator, voice)?;
        self.is_recalled = true;
        Ok(())
    }

    /// Brings its states back from an accelerator, which keeps them too.
    pub(crate) fn read_from(
        &mut self,
        accelerator: &mut dyn Accelerator,
        voice: usize,
    ) -> Result<(), String> {
        let is_moving = self.ringing > 0 || self.is_dying_fast();
        if self.is_recalled {
            return Ok(());
        } else if is_moving && self.damped_hops != Some(0) && !self.states.is_empty() {
            return accelerator.read_states(voice, &mut self.states);
        }
        self.states.fill(Complex64::ZERO);
        Ok(())
    }

    /// Counts off a damped body's hop, and returns whether it has none left.
    fn has_ended(&mut self) -> bool {
        if self.damped_hops == Some(0) {
            self.states.fill(Complex64::ZERO);
            self.contacts.clear();
            self.impulses[..std::mem::take(&mut self.forced)].fill(0.0);
            return true;
        }
        self.damped_hops = self.damped_hops.map(|hops| hops - 1);
        false
    }

    fn is_silent(&self) -> bool {
        let has_faded = self.damped_hops == Some(0);
        has_faded || (self.is_free() && self.ringing == 0)
    }

    /// Whether it rings on with no force, as the spectral kernel can follow.
    fn is_free(&self) -> bool {
        self.contacts.start().is_none() && self.forced == 0 && !self.is_dying_fast()
    }

    /// Whether it has motion that the spectral kernel cannot follow.
    fn is_dying_fast(&self) -> bool {
        self.free_hops < self.settling_hops || self.damped_hops.is_some()
    }

    fn end_hop(&mut self, frame: u64, output: &mut [[f64; 2]]) {
        let (hop, is_moving) = (output.len(), self.forced > 0 || self.ringing > 0);
        self.untouched_hops += 1;
        if let Some(fan) = self.fan.as_mut().filter(|_| is_moving) {
            fan.run(frame, self.damping, &self.impulses, output);
        }
        if self.forced > 0 {
            let carried = self.forced.saturating_sub(hop);
            self.impulses.copy_within(hop..hop + carried, 0);
            self.impulses[carried..self.forced].fill(0.0);
            (self.forced, self.free_hops, self.ringing) = (carried, 0, self.lasting);
            return;
        }
        self.free_hops = self.free_hops.saturating_add(1);
        if self.free_hops == self.settling_hops {
            self.states[self.lasting..].fill(Complex64::ZERO);
        }
    }
}
