//! The system exclusive messages that are followed: the universal ones, Roland's GS and Yamaha's XG.

use arrayvec::ArrayVec;

/// Starts a system exclusive message, and ends one.
pub(crate) const SYSEX_START: u8 = 0xf0;
pub(crate) const SYSEX_END: u8 = 0xf7;
const SYSTEM_RESET: u8 = 0xff;
const REAL_TIME: u8 = 0x7f;
/// The name in a tuning dump has this many bytes.
const NAME_BYTES: usize = 16;
/// In place of a key's frequency, this leaves it as it is.
const NO_CHANGE: [u8; 3] = [0x7f; 3];

/// One of the tuning tables of the MIDI Tuning Standard (MTS).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct TuningProgram {
    pub(crate) bank: u8,
    pub(crate) number: u8,
}

/// A message for a whole port. Channels count from 0.
#[derive(Debug, Clone, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "it is read on the audio thread, which cannot box it")]
pub(crate) enum SystemMessage {
    /// GM, GM2 or XG System On, GS Reset, or System Reset.
    Reset {
        is_xg: bool,
    },
    /// The port's volume, from 0 to 127.
    MasterVolume(u8),
    MasterFineTuning {
        semitones: f64,
    },
    MasterCoarseTuning {
        semitones: i8,
    },
    DrumPart {
        channel: u8,
        is_drum: bool,
    },
    KeyShift {
        channel: u8,
        semitones: i8,
    },
    /// Keys, each with its pitch as a key number with a fraction.
    KeyTuning {
        program: TuningProgram,
        pitches: ArrayVec<(u8, f64), 128>,
        is_real_time: bool,
    },
    /// Offsets from equal temperament for some pitch classes from `first`, where C is 0.
    OctaveTuning {
        channel_bits: u16,
        first: u8,
        semitones: ArrayVec<f64, 12>,
        is_real_time: bool,
    },
}

impl SystemMessage {
    /// Reads a whole message, from its status byte. It answers to every device number, and does not check sums.
    pub(crate) fn parse(bytes: &[u8]) -> Option<Self> {
        let bytes = match *bytes {
            [SYSEX_START, ref rest @ ..] => rest,
            [SYSTEM_RESET, ..] => return Some(Self::Reset { is_xg: false }),
            _ => return None,
        };
        let bytes = bytes.strip_suffix(&[SYSEX_END]).unwrap_or(bytes);
        if bytes.iter().any(|&byte| byte > 0x7f) {
            return None;
        }
        match *bytes {
            [0x7e, _, 0x09, 1..=3] => Some(Self::Reset { is_xg: false }),
            [REAL_TIME, _, 0x04, 1, _, volume] => Some(Self::MasterVolume(volume)),
            [REAL_TIME, _, 0x04, 3, low, high] => {
                Some(Self::MasterFineTuning { semitones: fine_semitones([high, low]) })
            }
            [REAL_TIME, _, 0x04, 4, _, high] => {
                Some(Self::MasterCoarseTuning { semitones: centred(high) })
            }
            [kind @ (0x7e | REAL_TIME), _, 0x08, ref rest @ ..] => {
                Self::tuning(rest, kind == REAL_TIME)
            }
            [0x41, _, 0x42, 0x12, ref rest @ .., _checksum] => Self::gs(rest),
            [0x43, 0x10..=0x1f, 0x4c, ref rest @ ..] => Self::xg(rest),
            _ => None,
        }
    }

    fn tuning(bytes: &[u8], is_real_time: bool) -> Option<Self> {
        let (&form, rest) = bytes.split_first()?;
        let (program, rest) = match (form, rest) {
            (1 | 2, &[number, ref rest @ ..]) => (TuningProgram { bank: 0, number }, rest),
            (4..=7, &[bank, number, ref rest @ ..]) => (TuningProgram { bank, number }, rest),
            (8 | 9, &[high, middle, low, ref rest @ ..]) => {
                let channel_bits = u16::from(high) << 14 | u16::from(middle) << 7 | u16::from(low);
                let semitones = octave(rest, form == 9)?;
                return Some(Self::OctaveTuning {
                    channel_bits,
                    first: 0,
                    semitones,
                    is_real_time,
                });
            }
            _ => return None,
        };
        let pitches = match form {
            1 | 4 => {
                let table = rest.get(NAME_BYTES..NAME_BYTES + 3 * 128)?.as_chunks().0;
                (0..).zip(table).filter_map(|(key, &bytes)| Some((key, pitch(bytes)?))).collect()
            }
            2 | 7 => {
                let (&count, changes) = rest.split_first()?;
                let changes = changes.as_chunks::<4>().0.get(..count.into())?;
                changes.iter().filter_map(|&[key, bytes @ ..]| Some((key, pitch(bytes)?))).collect()
            }
            _ => {
                let semitones = octave(rest.get(NAME_BYTES..)?, form == 6)?;
                (0..128)
                    .map(|key| (key, f64::from(key) + semitones[usize::from(key % 12)]))
                    .collect()
            }
        };
        Some(Self::KeyTuning { program, pitches, is_real_time })
    }

    /// Reads a GS address and its data.
    fn gs(bytes: &[u8]) -> Option<Self> {
        Some(match *bytes {
            [0x40 | 0x00, 0x00, 0x7f, _] => Self::Reset { is_xg: false },
            [0x40, 0x00, 0x00, a, b, c, d] => Self::master_tune([a, b, c, d]),
            [0x40, 0x00, 0x04, volume] => Self::MasterVolume(volume),
            [0x40, 0x00, 0x05, shift] => Self::MasterCoarseTuning { semitones: centred(shift) },
            [0x40, block @ 0x10..=0x1f, ref parameter @ ..] => {
                // The blocks are those of parts 10, 1 to 9, and 11 to 16.
                let channel = match block & 0x0f {
                    0 => 9,
                    part @ 1..=9 => part - 1,
                    channel => channel,
                };
                match *parameter {
                    [0x15, map] => Self::DrumPart { channel, is_drum: map > 0 },
                    [0x16, shift] => Self::KeyShift { channel, semitones: centred(shift) },
                    [first @ 0x40..=0x4b, ref cents @ ..] => {
                        Self::scale(channel, first - 0x40, cents)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// Reads an XG address and its data.
    fn xg(bytes: &[u8]) -> Option<Self> {
        Some(match *bytes {
            [0x00, 0x00, 0x7e | 0x7f, 0x00] => Self::Reset { is_xg: true },
            [0x00, 0x00, 0x00, a, b, c, d] => Self::master_tune([a, b, c, d]),
            [0x00, 0x00, 0x04, volume] => Self::MasterVolume(volume),
            [0x00, 0x00, 0x06, shift] => Self::MasterCoarseTuning { semitones: centred(shift) },
            [0x08, channel @ 0..16, 0x07, mode] => Self::DrumPart { channel, is_drum: mode > 0 },
            [0x08, channel @ 0..16, 0x08, shift] => {
                Self::KeyShift { channel, semitones: centred(shift) }
            }
            [0x08, channel @ 0..16, first @ 0x41..=0x4c, ref cents @ ..] => {
                Self::scale(channel, first - 0x41, cents)
            }
            _ => return None,
        })
    }

    /// Four nibbles count tenths of a cent from 0x400.
    fn master_tune(nibbles: [u8; 4]) -> Self {
        let tenths = nibbles.iter().fold(0, |sum, nibble| 16 * sum + i32::from(nibble & 0x0f));
        Self::MasterFineTuning { semitones: f64::from(tenths.min(0x800) - 0x400) / 1000.0 }
    }

    fn scale(channel: u8, first: u8, cents: &[u8]) -> Self {
        let semitones =
            cents.iter().take(12).map(|&byte| f64::from(centred(byte)) / 100.0).collect();
        Self::OctaveTuning { channel_bits: 1 << channel, first, semitones, is_real_time: true }
    }
}

/// A data byte, with 64 as zero.
pub(crate) fn centred(byte: u8) -> i8 {
    byte.cast_signed() - 64
}

/// Fourteen bits, the high byte first, that span a semitone either way.
pub(crate) fn fine_semitones([high, low]: [u8; 2]) -> f64 {
    (128.0 * f64::from(high) + f64::from(low)) / 8192.0 - 1.0
}

/// Reads a pitch: a key, and fourteen bits of the semitone above it.
fn pitch(bytes @ [key, high, low]: [u8; 3]) -> Option<f64> {
    let fraction = (128.0 * f64::from(high) + f64::from(low)) / 16_384.0;
    (bytes != NO_CHANGE).then_some(f64::from(key) + fraction)
}

/// Reads the offsets of the twelve pitch classes, in semitones.
fn octave(bytes: &[u8], has_two_bytes: bool) -> Option<ArrayVec<f64, 12>> {
    Some(if has_two_bytes {
        bytes.as_chunks().0.get(..12)?.iter().copied().map(fine_semitones).collect()
    } else {
        bytes.get(..12)?.iter().map(|&byte| f64::from(centred(byte)) / 100.0).collect()
    })
}
