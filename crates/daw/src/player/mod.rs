//! The audio thread's part of an instance. In real time it never allocates, locks or waits.
//!
//! It gathers one hop of events and input, and then renders that hop while the next is gathered. So every note lands
//! on its sample whatever the size of the DAW's blocks, and the sound is the same for any of them.

mod output;
mod ringing;
mod smoothing;

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::Duration;

use eigentone_instrument::ensemble::{KeyControls, NoteExpression};
use eigentone_model::Tool;
use eigentone_music::{Action, Hop, HopSettings, Receiver};
use eigentone_synth::{BodyControls, EngineSettings, Frame, Limiter, Shaft};
use output::Output;
use ringing::Ringing;
use smoothing::Smoothed;

use crate::delivery::{Delivery, PlayerEnd};
use crate::parameter::{AUDIO_IN, tool_at};
use crate::shared::Shared;
use crate::{Parameter, Values};

const HOP: usize = EngineSettings::LIVE_HOP;
const CONTROL_CHANGE: u8 = 0xb0;
const ALL_SOUND_OFF: u8 = 120;
const RESET_ALL_CONTROLLERS: u8 = 121;
/// An input below this, −140 dB, is silence. A greater one than +24 dB is clipped.
const MIN_INPUT: f32 = 1e-7;
const MAX_INPUT: f32 = 16.0;
/// The input stays on the body for this long after each hop that has any.
const DRIVEN_S: f64 = 0.02;
/// The longest ring that the tail allows for, as in a rendered file.
const MAX_RING_S: f64 = 60.0;
const WAITING_STEP: Duration = Duration::from_millis(1);

/// Plays an [`Instance`](crate::Instance). Each event lands on the next frame that is to be [passed](Self::advance).
pub struct Player {
    shared: Arc<Shared>,
    link: PlayerEnd,
    receiver: Receiver,
    ringing: Ringing,
    outputs: Vec<Output>,
    /// Each output's last hop, which is being handed out.
    sounds: Vec<Hop>,
    /// The input of the hop that is being gathered.
    signal: [f32; HOP],
    /// How many frames of that hop have passed.
    passed: usize,
    smoothed: Smoothed,
    shaft: Shaft,
    /// The tool that the loader was last told of.
    tool: Option<Tool>,
    is_mpe: bool,
    is_playing: bool,
    is_bouncing: bool,
    rate_hz: f64,
    effects_tail_s: f64,
}

impl Player {
    /// The frames by which the sound lags its notes and its input.
    pub const LATENCY: usize = HOP + Limiter::DELAY;

    pub(crate) fn new(shared: Arc<Shared>, link: PlayerEnd, rate_hz: f64, outputs: usize) -> Self {
        // The loader may have read the tool before this does, so it looks once more.
        let tool = tool_at(shared.values.get(Parameter::Tool));
        shared.revise(|_| {});
        let (receiver, is_mpe) = shared
            .lock()
            .midi_settings
            .take()
            .unwrap_or_else(|| (Receiver::with_live_ports(1), false));
        Self {
            link,
            receiver,
            ringing: Ringing::new(),
            outputs: (0..outputs).map(|_| Output::new(rate_hz)).collect(),
            sounds: vec![[[0.0; 2]; HOP]; outputs],
            signal: [0.0; HOP],
            passed: 0,
            smoothed: Smoothed::new(&shared.values, rate_hz / HOP as f64),
            shaft: Shaft::default(),
            tool,
            is_mpe,
            is_playing: false,
            is_bouncing: false,
            rate_hz,
            effects_tail_s: 0.0,
            shared,
        }
    }

    /// Ends the sound. The next player keeps the tunings, bend ranges and volumes that this one was sent.
    pub fn stop(mut self) {
        self.reset();
        self.shared.lock().midi_settings = Some((self.receiver, self.is_mpe));
    }

    /// Waits until there are voices for the keys, or until a time has passed.
    pub(crate) fn wait_for_keys(&mut self, max_wait: Duration) {
        let threads = self.shared.host.threads.clone();
        let end = threads.now() + max_wait;
        while self.ringing.keys.is_none() && threads.now() < end {
            threads.sleep(WAITING_STEP);
            self.take_deliveries();
        }
    }

    /// Follows one MIDI message.
    pub fn take_midi(&mut self, bytes: &[u8]) {
        self.catch_up();
        self.follow(bytes);
    }

    /// Changes the sounding notes of a key on a channel, which counts from 0.
    pub fn express(&mut self, channel: u8, key: u8, expression: NoteExpression) {
        self.ringing
            .all()
            .for_each(|voices| voices.keys.express(sent_key(channel, key), expression));
    }

    /// Stops the sounding notes of a key on a channel at once.
    pub fn choke(&mut self, channel: u8, key: u8) {
        self.ringing.all().for_each(|voices| voices.keys.choke(sent_key(channel, key)));
    }

    /// The input for the next frames, as many as can pass at once, to be filled before they do. It starts as silence.
    pub fn input(&mut self) -> &mut [f32] {
        &mut self.signal[self.passed..]
    }

    /// One output's sound for the next frames, as many as can pass at once.
    pub fn output(&self, index: usize) -> &[Frame] {
        &self.sounds[index][self.passed..]
    }

    /// Passes some frames, at most as many as the [input](Self::input) has.
    pub fn advance(&mut self, frames: usize) {
        self.passed += frames;
        if self.passed == HOP {
            self.catch_up();
            self.render();
            self.passed = 0;
            self.signal.fill(0.0);
        }
    }

    /// The time for which the sound may go on after its last note or input.
    pub fn tail_s(&self) -> f64 {
        let value = |parameter: Parameter| parameter.value(self.shared.values.get(parameter));
        let stretched = |ring_s: f64| ring_s * value(Parameter::Ring) * value(Parameter::Size);
        let ring_s =
            self.ringing.keys.as_ref().map_or(MAX_RING_S, |voices| stretched(voices.ring_s));
        ring_s.min(MAX_RING_S) + self.effects_tail_s
    }

    /// Stops all sound at once, and lets up every key and pedal. Tunings and bend ranges stay.
    pub fn reset(&mut self) {
        self.passed = 0;
        for channel in 0..16 {
            self.follow(&[CONTROL_CHANGE | channel, ALL_SOUND_OFF, 0]);
            self.follow(&[CONTROL_CHANGE | channel, RESET_ALL_CONTROLLERS, 0]);
        }
        self.ringing.reset();
        self.outputs.iter_mut().for_each(Output::reset);
        self.sounds.as_flattened_mut().fill([0.0; 2]);
        self.signal.fill(0.0);
        self.shaft = Shaft::default();
    }

    /// Says whether the DAW is evidently rendering with no deadline, though it has not [said so](crate::Instance::set_offline).
    pub fn set_bouncing(&mut self, is_bouncing: bool) {
        self.is_bouncing = is_bouncing;
    }

    /// Says whether the DAW is playing its project. Repeated notes vary in the same way from each start.
    pub fn set_playing(&mut self, is_playing: bool) {
        if !std::mem::replace(&mut self.is_playing, is_playing) && is_playing {
            self.ringing.keys.iter_mut().for_each(|voices| voices.keys.forget_repeats());
        }
    }

    /// Gives up the voices after a fault in them, and has the loader make new ones.
    pub fn fail(&mut self) {
        self.ringing.give_up(&mut self.link.retired);
        self.reset();
        self.shared.has_failed.store(true, SeqCst);
        self.shared.revision.fetch_add(1, SeqCst);
    }

    fn has_deadline(&self) -> bool {
        !self.is_bouncing && !self.shared.is_offline.load(SeqCst)
    }

    fn follow(&mut self, bytes: &[u8]) {
        let Self { receiver, ringing, shared, passed, .. } = self;
        receiver.take_live(0, bytes, |action| match action {
            Action::Press(press) => {
                shared.played[usize::from(press.note.number())]
                    .fetch_or(1 << (press.channel - 1), Relaxed);
                ringing.keys.iter_mut().for_each(|voices| voices.keys.follow_at(*passed, action));
            }
            _ => ringing.all().for_each(|voices| voices.keys.follow_at(*passed, action)),
        });
    }

    /// Takes up the parameters and any new voices. With no deadline, it waits until the voices are the last.
    fn catch_up(&mut self) {
        let tool = tool_at(self.shared.values.get(Parameter::Tool));
        if std::mem::replace(&mut self.tool, tool) != tool {
            self.shared.revision.fetch_add(1, SeqCst);
        }
        loop {
            let must_wait = !self.has_deadline() && !self.shared.is_settled();
            self.take_deliveries();
            if !must_wait {
                break;
            }
            self.shared.host.threads.sleep(WAITING_STEP);
        }
        let controls = key_controls(&self.shared.values);
        self.ringing.keys.iter_mut().for_each(|voices| voices.keys.set_controls(controls));
        let is_mpe = self.shared.values.get(Parameter::Mpe) > 0.0;
        // A reset message takes the zone away.
        if std::mem::replace(&mut self.is_mpe, is_mpe) != is_mpe
            || (is_mpe && !self.receiver.has_zone(0))
        {
            // The MPE Configuration Message for the lower zone, and then the null parameter.
            let members = if is_mpe { 15 } else { 0 };
            for [controller, value] in [[101, 0], [100, 6], [6, members], [101, 127], [100, 127]] {
                self.follow(&[CONTROL_CHANGE, controller, value]);
            }
        }
    }

    fn take_deliveries(&mut self) {
        let PlayerEnd { deliveries, retired } = &mut self.link;
        while retired.slots() > Ringing::MAX_VOICES
            && let Ok(delivery) = deliveries.pop()
        {
            match delivery {
                Delivery::Keys(voices) => self.ringing.replace_keys(voices, retired),
                Delivery::Strike(voices) => self.ringing.add(voices, retired),
                Delivery::Effects(mut chains, tail_s) => {
                    self.outputs
                        .iter_mut()
                        .zip(&mut chains)
                        .for_each(|(output, chain)| output.exchange(chain, tail_s));
                    self.effects_tail_s = tail_s;
                    _ = retired.push(Delivery::Effects(chains, tail_s));
                }
            }
        }
    }

    fn render(&mut self) {
        let is_at_rest = self.outputs.iter().all(Output::is_asleep);
        let before = self.smoothed.clone();
        self.smoothed.follow(&self.shared.values, is_at_rest);
        // With nothing to hear, the parameters are at their places before the first note.
        let ramp = |parameter: Parameter| {
            [if is_at_rest { &self.smoothed } else { &before }, &self.smoothed]
                .map(|smoothed| smoothed.value(parameter) as f32)
        };
        let [input_gains, gains, [_, room_turn]] =
            [Parameter::Input, Parameter::Gain, Parameter::Room].map(ramp);
        self.drive(input_gains);

        let size = self.smoothed.value(Parameter::Size);
        // With a constant loss factor, a body rings for as many cycles at any size.
        let ring = size * self.smoothed.value(Parameter::Ring);
        self.shaft.speed = self.smoothed.value(Parameter::Motor);
        let settings = HopSettings {
            controls: BodyControls {
                pitch: size.recip(),
                ring,
                unevenness: self.smoothed.value(Parameter::Unevenness),
            },
            shaft: self.shaft,
            signal: &self.signal,
            is_budgeted: self.has_deadline(),
        };
        self.shaft.turn(HOP);
        self.sounds.as_flattened_mut().fill([0.0; 2]);
        self.ringing.add_hop(
            settings,
            &mut self.sounds,
            |index| self.outputs[index].wake(room_turn),
            &mut self.link.retired,
        );
        let awake =
            self.outputs.iter_mut().zip(&mut self.sounds).filter(|(output, _)| !output.is_asleep());
        let mut is_finite = true;
        for (output, sound) in awake {
            output.process(sound, room_turn, gains);
            is_finite &= sound.as_flattened().iter().all(|sample| sample.is_finite());
            for (ear, bits) in self.shared.peaks.iter().enumerate() {
                let peak = sound.iter().fold(0.0, |peak: f32, frame| peak.max(frame[ear].abs()));
                bits.fetch_max(peak.to_bits(), Relaxed);
            }
        }
        if !is_finite {
            self.fail();
        }
    }

    /// Brings the input to its level and, unless the keys choose its bodies, holds it on the middle note.
    fn drive(&mut self, [from, to]: [f32; 2]) {
        if self.signal.iter().all(|&sample| sample == 0.0) {
            return;
        }
        for (index, sample) in self.signal.iter_mut().enumerate() {
            let clean = if sample.abs() > MIN_INPUT && sample.is_finite() {
                sample.clamp(-MAX_INPUT, MAX_INPUT)
            } else {
                0.0
            };
            *sample = clean * (from + (to - from) * index as f32 / HOP as f32);
        }
        let is_driven = !key_controls(&self.shared.values).holds_signal
            && self.signal.iter().any(|&sample| sample != 0.0);
        if let Some(voices) = self.ringing.keys.as_mut().filter(|_| is_driven) {
            let hold_s = DRIVEN_S + HOP as f64 / self.rate_hz;
            voices.driven.inspect(|&source| voices.keys.drive(source, hold_s));
        }
    }
}

fn sent_key(channel: u8, key: u8) -> u16 {
    128 * u16::from(channel) + u16::from(key)
}

/// What the parameters do to each new touch.
pub(crate) fn key_controls(values: &Values) -> KeyControls {
    let value = |parameter: Parameter| parameter.value(parameter.resting(values.get(parameter)));
    KeyControls {
        hardness: value(Parameter::Hardness),
        place: value(Parameter::Place),
        pitch: value(Parameter::Size).recip(),
        holds_signal: values.get(Parameter::Tool) as usize == AUDIO_IN,
    }
}
