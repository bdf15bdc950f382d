//! Reading one track of a MIDI file into messages.
//!
//! midly ends a track silently at the first event that it cannot read, so this reads event by
//! event, and checks that the track reached its end.

use std::collections::{BTreeMap, BTreeSet};

use midly::{EventIter, MetaMessage, TrackEventKind};

use crate::receiver::Message;
use crate::system_message::{SYSEX_END, SYSEX_START};
use crate::tempo::Meter;

/// The most ports that a file names by their devices. Any further ones are taken as the last.
const MAX_DEVICES: usize = 128;
/// No system exclusive message that is followed is longer.
const MAX_SYSEX_BYTES: usize = 1024;

/// One message, with its time still in ticks.
pub(crate) struct TrackEvent {
    pub(crate) tick: u64,
    /// Whether the event goes before other tracks' events of its tick, as a reset must so as not to
    /// undo them.
    pub(crate) is_early: bool,
    pub(crate) port: u8,
    pub(crate) message: Message,
}

#[derive(Default)]
pub(crate) struct Track<'a> {
    pub(crate) events: Vec<TrackEvent>,
    /// The track's name, in whatever encoding the file has.
    pub(crate) name: Option<&'a [u8]>,
    pub(crate) tempos: Vec<(u64, u32)>,
    pub(crate) meters: Vec<Meter>,
    pub(crate) end_tick: u64,
    pub(crate) damage: Option<String>,
    port: u8,
    has_port_number: bool,
    /// The packets so far of a system exclusive message that is not yet whole.
    sysex: Vec<u8>,
}

/// The port of each device name in a file, in the order that they came.
pub(crate) type Devices<'a> = BTreeMap<&'a [u8], u8>;

impl<'a> Track<'a> {
    pub(crate) fn read(events: EventIter<'a>, devices: &mut Devices<'a>) -> Self {
        let mut track = Self::default();
        track.damage = track.read_to_end(events, devices).err();
        let ports: BTreeSet<_> = track.events.iter().map(|event| event.port).collect();
        for port in ports {
            track.port = port;
            track.push(Message::EndOfTrack);
        }
        track
    }

    fn read_to_end(
        &mut self,
        mut events: EventIter<'a>,
        devices: &mut Devices<'a>,
    ) -> Result<(), String> {
        let mut has_ended = false;
        loop {
            let unread = events.unread();
            let status = events.running_status();
            // Some writers pad a track with zeros after its end.
            if has_ended && unread.iter().all(|&byte| byte == 0) {
                return Ok(());
            }
            if has_ended && unread.starts_with(b"MTrk") {
                return Err("its length runs on into the next track".into());
            }
            // midly gives up at a SMPTE offset that is out of range, and we have no use for one.
            if let [0, 0xff, 0x54, 5, _, _, _, _, _, rest @ ..] = unread {
                events = EventIter::new(rest);
                *events.running_status_mut() = status;
                continue;
            }
            let Some(Ok(event)) = events.next() else {
                return Err(match unread.len() {
                    0 => "its end is missing".into(),
                    bytes => format!("its last {bytes} bytes cannot be read"),
                });
            };
            // The standard cancels running status at meta and sysex events, but files carry it on.
            *events.running_status_mut() = events.running_status().or(status);
            self.end_tick += u64::from(event.delta.as_int());
            has_ended = event.kind == TrackEventKind::Meta(MetaMessage::EndOfTrack);
            self.take(event.kind, devices);
        }
    }

    fn take(&mut self, event: TrackEventKind<'a>, devices: &mut Devices<'a>) {
        match event {
            TrackEventKind::Midi { channel, message } => {
                self.push(Message::Channel(channel.as_int(), message))
            }
            TrackEventKind::SysEx(packet) => {
                self.sysex = vec![SYSEX_START];
                self.take_packet(packet);
            }
            TrackEventKind::Escape(packet) => self.take_packet(packet),
            TrackEventKind::Meta(MetaMessage::Tempo(beat_us)) if beat_us > 0 => {
                self.tempos.push((self.end_tick, beat_us.as_int()))
            }
            TrackEventKind::Meta(MetaMessage::TimeSignature(
                beats @ 1..,
                log2_unit @ 0..=6,
                ..,
            )) => self.meters.push(Meter { tick: self.end_tick, beats, unit: 1 << log2_unit }),
            TrackEventKind::Meta(MetaMessage::TrackName(name)) => _ = self.name.get_or_insert(name),
            TrackEventKind::Meta(MetaMessage::MidiPort(port)) => {
                self.port = port.as_int();
                self.has_port_number = true;
            }
            TrackEventKind::Meta(MetaMessage::DeviceName(name)) if !self.has_port_number => {
                let next = devices.len().min(MAX_DEVICES - 1) as u8;
                self.port = *devices.entry(name).or_insert(next);
            }
            TrackEventKind::Meta(_) => {}
        }
    }

    /// Takes more of a system exclusive message or, if none is under way, a whole message of any kind.
    fn take_packet(&mut self, packet: &[u8]) {
        let mut bytes = std::mem::take(&mut self.sysex);
        bytes.extend(packet.iter().take(MAX_SYSEX_BYTES));
        let is_unfinished = bytes.first() == Some(&SYSEX_START) && bytes.last() != Some(&SYSEX_END);
        if is_unfinished && bytes.len() < MAX_SYSEX_BYTES {
            self.sysex = bytes;
        } else if let Some(message) = Message::parse(&bytes) {
            self.push(message);
        }
    }

    fn push(&mut self, message: Message) {
        let tick = self.end_tick;
        let is_early = matches!(message, Message::System(_));
        if is_early {
            // The track's order holds, so what came before at this tick is early too.
            let before = self.events.iter_mut().rev();
            let before = before.take_while(|event| event.tick == tick && !event.is_early);
            before.for_each(|event| event.is_early = true);
        }
        self.events.push(TrackEvent { tick, is_early, port: self.port, message });
    }
}
