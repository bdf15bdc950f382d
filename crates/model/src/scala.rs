//! Scala's scale (.scl) and keyboard mapping (.kbm) files.

use std::ops::RangeInclusive;

use crate::{Invalid, Note, limits, within};

const MAX_DEGREES: f64 = 10_000.0;

/// The steps of a scale.
#[derive(Debug, Clone, PartialEq)]
pub struct Scale {
    /// The pitch of each degree from 1 on. The last is the interval at which it repeats.
    degrees_cents: Vec<f64>,
}

/// Which degree each key plays, and the frequency of one of them.
#[derive(Debug, Clone, PartialEq)]
pub struct Keymap {
    keys: RangeInclusive<i64>,
    /// The key of the pattern's first entry.
    middle: i64,
    reference: i64,
    reference_hz: f64,
    /// The degree by which each pattern lies above the last; the scale's last if 0.
    repeat: i64,
    /// The degree of each key in one repeat. If it is empty, each key is the next degree.
    pattern: Vec<Option<i64>>,
}

/// The lines that are not comments.
struct Lines<'a>(Box<dyn Iterator<Item = (&'a str, usize)> + 'a>);

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        // Old Macintosh files end their lines with a return alone.
        let lines = text.lines().flat_map(|line| line.split('\r')).zip(1..);
        Self(Box::new(lines.filter(|line| !line.0.trim_start().starts_with('!'))))
    }

    /// Reads the next line that is not blank, less any comment.
    fn next<T>(&mut self, read: impl Fn(&str) -> Result<T, String>) -> Option<Result<T, Invalid>> {
        let (line, number) = self.0.find(|line| !line.0.trim().is_empty())?;
        let value = line.split('!').next().unwrap_or_default().trim();
        Some(read(value).map_err(|cause| Invalid::new(format!("line {number}"), cause)))
    }

    fn number(&mut self, what: &str, range: RangeInclusive<f64>) -> Result<f64, Invalid> {
        let read = |line: &str| {
            let word = first_word(line);
            let number = word.parse().map_err(|_| format!("{word:?} is not {what}"))?;
            within(what, number, range.clone()).map_err(|fault| fault.to_string())?;
            Ok(number)
        };
        self.next(read).unwrap_or_else(|| Err(Invalid::new("", format!("ends before {what}"))))
    }

    fn whole(&mut self, what: &str, range: RangeInclusive<f64>) -> Result<i64, Invalid> {
        let number = self.number(what, range)?;
        let fault = || Invalid::new(what, format!("{number} is not a whole number"));
        (number.fract() == 0.0).then_some(number as i64).ok_or_else(fault)
    }
}

fn first_word(line: &str) -> &str {
    let word = line.split_whitespace().next().unwrap_or_default();
    &word[..word.char_indices().nth(40).map_or(word.len(), |letter| letter.0)]
}

/// Reads a pitch, which is cents if it has a point and a ratio if not. Whatever follows it is a
/// remark.
fn pitch_cents(line: &str) -> Result<f64, String> {
    let split = |text: &'_ str| -> (String, String) {
        let end = text.find(|letter: char| !(letter.is_ascii_digit() || "+-.,".contains(letter)));
        let (number, rest) = text.split_at(end.unwrap_or(text.len()));
        (number.into(), rest.trim_start().into())
    };
    let (over, rest) = split(line);
    let under = rest.strip_prefix('/').map(|rest| split(rest.trim_start()).0);
    let whole = |digits: &str| digits.parse::<f64>().ok().filter(|_| !digits.contains(['.', '-']));
    let cents = match under {
        None if over.contains('.') => over.parse().ok(),
        _ => whole(&over)
            .zip(under.as_deref().map_or(Some(1.0), whole))
            .map(|(over, under)| crate::cents(over, under)),
    };
    // Other programs' 7\12, 5:4 and 2^(1/3) would pass as a whole number and a remark.
    let is_foreign = under.is_none()
        && line[over.len()..].starts_with(['\\', ':', '^', '*'])
        && !over.contains('.');
    cents.filter(|cents| cents.abs() < 1e5 && !is_foreign).ok_or_else(|| {
        format!(
            "{:?} is not a pitch; write cents with a point, as 701.955, or a ratio, as 3/2",
            first_word(line)
        )
    })
}

impl Scale {
    /// The largest file of either kind that is read.
    pub const MAX_BYTES: u64 = 1 << 20;

    /// Reads a .scl file.
    pub fn parse(bytes: &[u8]) -> Result<Self, Invalid> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let mut lines = Lines::new(&text);
        // The description, which may be blank.
        lines.0.next();
        let count = lines.whole("the number of degrees", 1.0..=MAX_DEGREES)? as usize;
        let pitches = std::iter::from_fn(|| lines.next(pitch_cents)).take(count);
        let degrees_cents: Vec<_> = pitches.collect::<Result<_, _>>()?;
        if degrees_cents.len() < count {
            let cause = format!("promises {count} degrees, and holds {}", degrees_cents.len());
            return Err(Invalid::new("", cause));
        }
        Ok(Self { degrees_cents })
    }

    pub(crate) fn twelve_equal() -> Self {
        Self { degrees_cents: (1..=12).map(|step| 100.0 * f64::from(step)).collect() }
    }

    /// The cents of any degree above degree 0.
    fn cents(&self, degree: i64) -> f64 {
        let count = self.degrees_cents.len() as i64;
        let within = (degree.rem_euclid(count) as usize).checked_sub(1);
        degree.div_euclid(count) as f64 * self.degrees_cents[count as usize - 1]
            + within.map_or(0.0, |index| self.degrees_cents[index])
    }
}

impl Keymap {
    /// Reads a .kbm file.
    pub fn parse(bytes: &[u8]) -> Result<Self, Invalid> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let mut lines = Lines::new(&text);
        let size = lines.whole("the size of the map", 0.0..=MAX_DEGREES)? as usize;
        let mut key = |what: &str| lines.whole(what, -256.0..=256.0);
        let keys = key("the first key")?..=key("the last key")?;
        let middle = key("the middle key")?;
        let reference = key("the reference key")?;
        let reference_hz = lines.number("the reference frequency", limits::FREQUENCY_HZ)?;
        let repeat = lines.whole("the degree of the octave", 0.0..=MAX_DEGREES)?;
        let entry = |line: &str| match first_word(line) {
            "x" | "X" => Ok(None),
            word => (word.parse::<i16>().map(|degree| Some(degree.into())))
                .map_err(|_| format!("{word:?} is not a degree, or x for a silent key")),
        };
        let entries = std::iter::from_fn(|| lines.next(entry)).take(size);
        let mut pattern: Vec<_> = entries.collect::<Result<_, _>>()?;
        pattern.resize(size, None);
        let keymap = Self { keys, middle, reference, reference_hz, repeat, pattern };
        match keymap.cents(&Scale::twelve_equal(), reference) {
            Some(_) => Ok(keymap),
            None => Err(Invalid::new("the reference key", format!("{reference} has no degree"))),
        }
    }

    /// Each key is the next degree, from degree 0 on the key C4 at its own pitch.
    pub(crate) fn linear(a4_hz: f64) -> Self {
        let reference_hz = a4_hz * (-0.75_f64).exp2();
        Self {
            keys: 0..=127,
            middle: 60,
            reference: 60,
            reference_hz,
            repeat: 0,
            pattern: Vec::new(),
        }
    }

    /// A key's frequency, unless it is silent.
    pub(crate) fn hz(&self, scale: &Scale, note: Note) -> Option<f64> {
        let key = Some(note.number().into()).filter(|key| self.keys.contains(key))?;
        let cents = self.cents(scale, key)? - self.cents(scale, self.reference)?;
        Some(self.reference_hz * crate::ratio_of(cents))
    }

    fn cents(&self, scale: &Scale, key: i64) -> Option<f64> {
        let steps = key - self.middle;
        let size = self.pattern.len() as i64;
        if size == 0 {
            return Some(scale.cents(steps));
        }
        let repeat = if self.repeat == 0 { scale.degrees_cents.len() as i64 } else { self.repeat };
        let degree = self.pattern[steps.rem_euclid(size) as usize]?;
        Some(steps.div_euclid(size) as f64 * scale.cents(repeat) + scale.cents(degree))
    }
}
