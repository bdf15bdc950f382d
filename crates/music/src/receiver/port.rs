//! One port: its sixteen channels, and the messages that reach across them.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use eigentone_model::Note;
use midly::MidiMessage;

use super::action::{Action, Log, NoteTuning, Press};
use super::channel::Channel;
use super::keys::{Keys, LastNote, Pedals, TrackKey};
use super::message::Message;
use super::parameters::Parameter;
use super::zones::Zones;
use crate::Controls;
use crate::system_message::{SystemMessage, TuningProgram};

const CHANNELS: usize = 16;
const BANK_SELECT: u8 = 0;
const MOD_WHEEL: u8 = 1;
const VOLUME: u8 = 7;
const PAN: u8 = 10;
const EXPRESSION: u8 = 11;
const SUSTAIN: u8 = 64;
const SOSTENUTO: u8 = 66;
const SLIDE: u8 = 74;
const ALL_SOUND_OFF: u8 = 120;
const RESET_ALL_CONTROLLERS: u8 = 121;
const ALL_NOTES_OFF: u8 = 123;
const MONO_MODE: u8 = 126;
const POLY_MODE: u8 = 127;
/// The bend ranges that an MPE zone starts with, in semitones.
const MASTER_RANGE: u8 = 2;
const MEMBER_RANGE: u8 = 48;
/// A live port keeps the pitches of this many keys, in all its tuning programs together, and ignores any more.
const MAX_LIVE_TUNED_KEYS: usize = 16 * 128;
const ALL_KEYS: RangeInclusive<u8> = 0..=127;

pub(super) struct Port {
    /// The number of the first channel's part.
    first_part: usize,
    channels: [Channel; CHANNELS],
    keys: [Keys; CHANNELS],
    pedals: [Pedals; CHANNELS],
    zones: Zones,
    master: Master,
    /// The pitch that a tuning program gives a key.
    tables: HashMap<(TuningProgram, u8), f64>,
    /// Each part's bend and controls, as they were last logged.
    logged_semitones: [f64; CHANNELS],
    logged_controls: [Controls; CHANNELS],
}

/// The settings that all of a port's channels share.
struct Master {
    volume: u8,
    fine_semitones: f64,
    coarse_semitones: i8,
    is_xg: bool,
}

impl Default for Master {
    fn default() -> Self {
        let volume = Controls::default().master_volume;
        Self { volume, fine_semitones: 0.0, coarse_semitones: 0, is_xg: false }
    }
}

impl Port {
    pub(super) fn new(index: usize, is_live: bool) -> Self {
        let mut port = Self {
            first_part: CHANNELS * index,
            channels: std::array::from_fn(Channel::new),
            keys: Default::default(),
            pedals: Default::default(),
            zones: Zones::default(),
            master: Master::default(),
            tables: HashMap::with_capacity(if is_live { MAX_LIVE_TUNED_KEYS } else { 0 }),
            logged_semitones: [0.0; CHANNELS],
            logged_controls: Default::default(),
        };
        if is_live {
            port.keys.iter_mut().for_each(Keys::reserve_live);
            port.pedals.iter_mut().for_each(Pedals::reserve_live);
        }
        port
    }

    pub(super) fn take(&mut self, track: u16, message: &Message<impl AsRef<[u8]>>, log: &mut Log) {
        match *message {
            Message::Channel(channel, message) => {
                self.take_channel_message(channel.into(), track, message, log)
            }
            Message::System(ref bytes) => {
                SystemMessage::parse(bytes.as_ref())
                    .inspect(|message| self.take_system_message(message, log));
                (0..CHANNELS).for_each(|channel| self.log_changes(channel, log));
            }
            Message::EndOfTrack => {
                (0..CHANNELS).for_each(|channel| self.release_all(channel, Some(track), log))
            }
        }
    }

    fn take_channel_message(
        &mut self,
        channel: usize,
        track: u16,
        message: MidiMessage,
        log: &mut Log,
    ) {
        match message {
            MidiMessage::NoteOn { key, vel } if vel > 0 => {
                return self.press(channel, TrackKey { track, key: key.into() }, vel.into(), log);
            }
            MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
                if let Some(number) =
                    self.keys[channel].release(TrackKey { track, key: key.into() })
                {
                    self.pedals[self.zones.leader_of(channel)].release(number, log);
                }
                return;
            }
            MidiMessage::Aftertouch { key, vel } => {
                return self.keys[channel].set_pressure(Some(key.into()), vel.into(), log);
            }
            MidiMessage::ChannelAftertouch { vel } => {
                self.channels[channel].pressure = vel.into();
                return self
                    .reached_by(channel)
                    .for_each(|reached| self.keys[reached].set_pressure(None, vel.into(), log));
            }
            MidiMessage::PitchBend { bend } => self.channels[channel].wheel = bend.as_f64(),
            MidiMessage::ProgramChange { .. } if self.zones.master_of(channel).is_none() => {
                self.channels[channel].change_program(channel, self.master.is_xg)
            }
            MidiMessage::Controller { controller, value } => {
                self.take_controller(channel, controller.into(), value.into(), log)
            }
            _ => return,
        }
        self.log_changes(channel, log);
    }

    fn take_controller(&mut self, channel: usize, controller: u8, value: u8, log: &mut Log) {
        let settings = &mut self.channels[channel];
        match controller {
            BANK_SELECT => settings.bank = Some(value),
            MOD_WHEEL => settings.expression.wheel = value,
            SLIDE => settings.expression.slide = value as i8 - 64,
            VOLUME => settings.controls.volume = value,
            PAN => settings.controls.pan = value,
            EXPRESSION => settings.controls.expression = value,
            SUSTAIN => self.pedals[channel].set_sustain(value >= 64, log),
            SOSTENUTO => self.pedals[channel].set_sostenuto(value >= 64, log),
            RESET_ALL_CONTROLLERS => {
                self.reached_by(channel).for_each(|reached| self.reset_controllers(reached, log))
            }
            // Every change of mode also lets up the keys.
            ALL_SOUND_OFF | ALL_NOTES_OFF..=POLY_MODE => {
                if controller >= MONO_MODE {
                    settings.is_mono = controller == MONO_MODE;
                }
                for reached in self.reached_by(channel) {
                    self.release_all(reached, None, log);
                    if controller == ALL_SOUND_OFF {
                        self.keys[reached].silence(None, log);
                    }
                }
            }
            _ => {
                if let Some(parameter) = settings.parameters.take(controller, value) {
                    self.follow_parameter(channel, parameter, log);
                }
            }
        }
    }

    fn follow_parameter(&mut self, channel: usize, parameter: Parameter, log: &mut Log) {
        let bytes = *self.channels[channel].parameters.bytes_mut(parameter);
        match parameter {
            // The members of a zone share one range.
            Parameter::BendRange if self.zones.is_member(channel) => {
                let master = self.zones.leader_of(channel);
                for member in self.reached_by(master).filter(|&member| member != master) {
                    *self.channels[member].parameters.bytes_mut(parameter) = bytes;
                    self.log_changes(member, log);
                }
            }
            Parameter::TuningProgram | Parameter::TuningBank => self.retune(channel, ALL_KEYS, log),
            Parameter::MpeZone => self.configure_zone(channel, bytes[0], log),
            _ => {}
        }
    }

    pub(super) fn has_zone(&self) -> bool {
        (0..CHANNELS).any(|channel| self.zones.is_member(channel))
    }

    fn configure_zone(&mut self, master: usize, members: u8, log: &mut Log) {
        let before = self.zones;
        let Some(zones) = before.configured(master, members) else { return };
        let has_moved = |&channel: &usize| zones.master_of(channel) != before.master_of(channel);
        for channel in (0..CHANNELS).filter(has_moved) {
            self.release_all(channel, None, log);
            self.reset_controllers(channel, log);
        }
        self.zones = zones;
        let is_set_up =
            |channel: &usize| has_moved(channel) || zones.master_of(*channel) == Some(master);
        for channel in (0..CHANNELS).filter(is_set_up) {
            let range = if zones.is_member(channel) { MEMBER_RANGE } else { MASTER_RANGE };
            let settings = &mut self.channels[channel];
            *settings.parameters.bytes_mut(Parameter::BendRange) = [range, 0];
            settings.is_drum = zones.master_of(channel).is_none() && Channel::new(channel).is_drum;
            self.log_changes(channel, log);
        }
    }

    fn take_system_message(&mut self, message: &SystemMessage, log: &mut Log) {
        match *message {
            // Tuning tables are stored data, and outlast a reset.
            SystemMessage::Reset { is_xg } => {
                (0..CHANNELS).for_each(|channel| self.release_all(channel, None, log));
                (0..CHANNELS).for_each(|channel| self.reset_controllers(channel, log));
                self.channels = std::array::from_fn(Channel::new);
                self.zones = Zones::default();
                self.master = Master { is_xg, ..Master::default() };
            }
            SystemMessage::MasterVolume(volume) => self.master.volume = volume,
            SystemMessage::MasterFineTuning { semitones } => self.master.fine_semitones = semitones,
            SystemMessage::MasterCoarseTuning { semitones } => {
                self.master.coarse_semitones = semitones
            }
            SystemMessage::DrumPart { channel, is_drum } => {
                self.channels[usize::from(channel)].is_drum = is_drum
            }
            SystemMessage::KeyShift { channel, semitones } => {
                self.channels[usize::from(channel)].key_shift_semitones = semitones
            }
            SystemMessage::KeyTuning { program, ref pitches, is_real_time } => {
                for &(key, pitch) in pitches {
                    if let Some(tuned) = self.tables.get_mut(&(program, key)) {
                        *tuned = pitch;
                    } else if !log.is_live || self.tables.len() < MAX_LIVE_TUNED_KEYS {
                        self.tables.insert((program, key), pitch);
                    }
                    for channel in (0..CHANNELS).filter(|_| is_real_time) {
                        if self.channels[channel].parameters.tuning_program() == program {
                            self.retune(channel, key..=key, log);
                        }
                    }
                }
            }
            SystemMessage::OctaveTuning { channel_bits, first, ref semitones, is_real_time } => {
                for channel in (0..CHANNELS).filter(|channel| channel_bits >> channel & 1 == 1) {
                    let octave = &mut self.channels[channel].octave_semitones[first.into()..];
                    octave.iter_mut().zip(semitones).for_each(|(offset, new)| *offset = *new);
                    if is_real_time {
                        self.retune(channel, ALL_KEYS, log);
                    }
                }
            }
        }
    }

    fn press(&mut self, channel: usize, key: TrackKey, velocity: u8, log: &mut Log) {
        if self.channels[channel].is_mono {
            self.release_all(channel, None, log);
            self.keys[channel].silence(Some(key), log);
        }
        let leader = self.zones.leader_of(channel);
        let settings = &self.channels[channel];
        let is_member = leader != channel;
        let shifts = [
            self.master.coarse_semitones.into(),
            self.channels[leader].shift_semitones(),
            if is_member { settings.shift_semitones() } else { 0 },
        ];
        let shift_semitones = if settings.is_drum { 0 } else { shifts.iter().sum() };
        let ringing = LastNote {
            number: log.counts.notes,
            shift_semitones,
            table_tuning: table_tuning(&self.tables, settings, key.key, shift_semitones),
            member_semitones: if is_member { settings.bend_semitones() } else { 0.0 },
        };
        let Some(note) = Note::new((i64::from(key.key) + shift_semitones).clamp(0, 127)) else {
            return;
        };
        (log.emit)(Action::Press(Press {
            number: ringing.number,
            part: self.first_part + leader,
            channel: leader as u8 + 1,
            sent_key: 128 * channel as u16 + u16::from(key.key),
            note,
            velocity,
            is_drum: settings.is_drum,
            tuning: ringing.tuning(),
            bend_semitones: self.logged_semitones[leader],
            expression: if is_member {
                settings.expression.within(self.channels[leader].expression)
            } else {
                settings.expression
            },
            controls: self.logged_controls[leader],
        }));
        if let pressure @ 1.. = settings.pressure.max(self.channels[leader].pressure) {
            (log.emit)(Action::Pressure(ringing.number, pressure));
        }
        self.keys[channel].press(key, ringing);
        log.counts.notes += 1;
    }

    /// A channel and, if it is a zone's master, its members.
    fn reached_by(&self, channel: usize) -> impl Iterator<Item = usize> + use<> {
        let zones = self.zones;
        (0..CHANNELS).filter(move |&other| other == channel || zones.leader_of(other) == channel)
    }

    fn release_all(&mut self, channel: usize, track: Option<u16>, log: &mut Log) {
        let pedals = &mut self.pedals[self.zones.leader_of(channel)];
        self.keys[channel].release_all(track, |number| pedals.release(number, log));
    }

    fn reset_controllers(&mut self, channel: usize, log: &mut Log) {
        self.channels[channel].reset_controllers();
        self.pedals[channel].set_sustain(false, log);
        self.pedals[channel].set_sostenuto(false, log);
        self.log_changes(channel, log);
    }

    /// Gives the notes that ring on some keys the tuning that those now have.
    fn retune(&mut self, channel: usize, keys: RangeInclusive<u8>, log: &mut Log) {
        let notes =
            self.keys[channel].ringing.range_mut((*keys.start(), 0)..=(*keys.end(), u16::MAX));
        for (key, note) in notes.filter_map(|(&(key, _), note)| Some((key, note.as_mut()?))) {
            let tuning =
                table_tuning(&self.tables, &self.channels[channel], key, note.shift_semitones);
            note.retune(log, |note| note.table_tuning = tuning);
        }
    }

    /// Logs whatever a channel's settings have changed of its pitch and its gains.
    fn log_changes(&mut self, channel: usize, log: &mut Log) {
        let settings = &self.channels[channel];
        if self.zones.is_member(channel) {
            return self.keys[channel].bend_held(settings.bend_semitones(), log);
        }
        let part = self.first_part + channel;
        let master_semitones = if settings.is_drum { 0.0 } else { self.master.fine_semitones };
        let semitones = settings.bend_semitones() + master_semitones;
        if std::mem::replace(&mut self.logged_semitones[channel], semitones) != semitones {
            (log.emit)(Action::Bend { part, semitones });
        }
        let controls = Controls { master_volume: self.master.volume, ..settings.controls };
        if std::mem::replace(&mut self.logged_controls[channel], controls) != controls {
            (log.emit)(Action::Mix { part, controls });
        }
    }
}

/// What a channel's tuning program and scale tuning give a key that is transposed by some semitones.
fn table_tuning(
    tables: &HashMap<(TuningProgram, u8), f64>,
    channel: &Channel,
    key: u8,
    shift_semitones: i64,
) -> NoteTuning {
    if channel.is_drum {
        return NoteTuning::default();
    }
    let pitch = tables.get(&(channel.parameters.tuning_program(), key));
    let pitch = pitch.map(|pitch| pitch + shift_semitones as f64);
    // A key that is transposed off the keyboard plays its end, bent the rest of the way.
    let shifted = i64::from(key) + shift_semitones;
    let beyond = if pitch.is_some() { 0 } else { shifted - shifted.clamp(0, 127) };
    NoteTuning { pitch, semitones: channel.octave_semitones[usize::from(key % 12)] + beyond as f64 }
}
