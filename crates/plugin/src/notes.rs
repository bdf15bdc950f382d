//! CLAP's notes and their expressions, as the player's MIDI messages and expressions.

use clack_plugin::events::Match;
use clack_plugin::events::event_types::{NoteEndEvent, NoteExpressionType, NoteOffEvent};
use clack_plugin::events::spaces::CoreEventSpace;
use clack_plugin::prelude::*;
use eigentone_daw::Player;
use eigentone_instrument::ensemble::NoteExpression;

const NOTE_OFF: u8 = 0x80;
const NOTE_ON: u8 = 0x90;
const KEY_PRESSURE: u8 = 0xa0;
/// The ranges that CLAP gives to a note's tuning, in semitones either way, and to its volume.
const MAX_SEMITONES: f64 = 120.0;
const MAX_VOLUME: f64 = 4.0;

/// The last note of one key on one channel.
#[derive(Clone, Copy)]
struct Note {
    /// The identifier that the host gave the note, if it gave one.
    id: Match<u32>,
    is_down: bool,
}

/// The last note of each key of each channel, so that an event can name a note by its identifier alone.
pub(crate) struct Notes {
    last: Box<[[Option<Note>; 128]; 16]>,
    /// Whether a note-on of no velocity is a note-off, as it is in a VST3 and is not in CLAP.
    is_vst3: bool,
}

impl Notes {
    pub(crate) fn new(is_vst3: bool) -> Self {
        Self { last: [[None; _]; _].into(), is_vst3 }
    }

    pub(crate) fn reset(&mut self) {
        self.last.as_flattened_mut().fill(None);
    }

    /// Follows an event if it is a note's or is MIDI. The host is told when a note's key is up.
    pub(crate) fn take(
        &mut self,
        event: &UnknownEvent,
        player: &mut Player,
        output: &mut OutputEvents,
    ) {
        let time = event.header().time();
        let mut end = |channel: u8, key: u8, note: &mut Note| {
            if std::mem::take(&mut note.is_down) {
                _ = output
                    .try_push(NoteEndEvent::new(time, Pckn::new(0_u16, channel, key, note.id)));
            }
        };
        match event.as_core_event() {
            Some(CoreEventSpace::NoteOn(event)) if self.is_vst3 && event.velocity() == 0.0 => {
                let off =
                    NoteOffEvent::new(time, Pckn { note_id: Match::All, ..event.pckn() }, 0.0);
                self.take(off.as_ref(), player, output);
            }
            Some(CoreEventSpace::NoteOn(event)) => {
                let channel = event.channel().into_specific().unwrap_or(0);
                let Some(key) =
                    event.key().into_specific().filter(|&key| key < 128 && channel < 16)
                else {
                    return;
                };
                let last = self.last[usize::from(channel)][usize::from(key)]
                    .replace(Note { id: event.note_id(), is_down: true });
                let [channel, key] = [channel, key].map(|number| number as u8);
                last.into_iter().for_each(|mut note| end(channel, key, &mut note));
                player.take_midi(&[NOTE_ON | channel, key, data_byte(event.velocity()).max(1)]);
            }
            Some(CoreEventSpace::NoteOff(event)) => {
                self.for_each(event.pckn(), |channel, key, note| {
                    player.take_midi(&[NOTE_OFF | channel, key, 0]);
                    end(channel, key, note);
                })
            }
            Some(CoreEventSpace::NoteChoke(event)) => {
                self.for_each(event.pckn(), |channel, key, note| {
                    player.take_midi(&[NOTE_OFF | channel, key, 0]);
                    player.choke(channel, key);
                    end(channel, key, note);
                })
            }
            Some(CoreEventSpace::NoteExpression(event)) if event.value().is_finite() => {
                let value = event.value();
                // clack's `expression_type` overlooks this one.
                let is_swell =
                    event.as_raw().expression_id == NoteExpressionType::Expression.into_raw();
                let kind =
                    event.expression_type().or(is_swell.then_some(NoteExpressionType::Expression));
                self.for_each(event.pckn(), |channel, key, _| match kind {
                    Some(NoteExpressionType::Pressure) => {
                        player.take_midi(&[KEY_PRESSURE | channel, key, data_byte(value)])
                    }
                    kind => kind
                        .and_then(|kind| expression(kind, value))
                        .into_iter()
                        .for_each(|expression| player.express(channel, key, expression)),
                });
            }
            Some(CoreEventSpace::Midi(event)) => player.take_midi(&event.data()),
            #[allow(unsafe_code, reason = "the host lends a message's bytes by a pointer")]
            // SAFETY: the bytes last until the block has been processed, and are not kept.
            Some(CoreEventSpace::MidiSysEx(event)) => player.take_midi(unsafe { event.data() }),
            _ => {}
        }
    }

    /// Calls `act` with the channel, the key and the last note of each key that an event names.
    fn for_each(&mut self, named: Pckn, mut act: impl FnMut(u8, u8, &mut Note)) {
        let channels =
            (0_u8..).zip(&mut *self.last).filter(|(channel, _)| named.channel.matches(*channel));
        for (channel, keys) in channels {
            for (key, note) in (0_u8..128).zip(keys).filter(|(key, _)| named.key.matches(*key)) {
                note.iter_mut()
                    .filter(|note| named.note_id.matches(note.id))
                    .for_each(|note| act(channel, key, note));
            }
        }
    }
}

/// A share from 0 to 1 as MIDI's seven bits.
fn data_byte(share: f64) -> u8 {
    (127.0 * share.clamp(0.0, 1.0)).round() as u8
}

/// What one of CLAP's expressions does. A body has no vibrato of its own.
fn expression(kind: NoteExpressionType, value: f64) -> Option<NoteExpression> {
    let share = value.clamp(0.0, 1.0);
    Some(match kind {
        NoteExpressionType::Tuning => {
            NoteExpression::Tuning(value.clamp(-MAX_SEMITONES, MAX_SEMITONES))
        }
        NoteExpressionType::Volume => NoteExpression::Volume(value.clamp(0.0, MAX_VOLUME)),
        NoteExpressionType::Expression => NoteExpression::Swell(share),
        NoteExpressionType::Pan => NoteExpression::Pan(2.0 * share - 1.0),
        NoteExpressionType::Brightness => NoteExpression::Place(2.0 * share - 1.0),
        _ => return None,
    })
}
