//! A DXF file, text or binary, as records of group codes and values.

use std::borrow::Cow;

use encoding_rs::Encoding;
use nalgebra::Vector3;

use crate::drawing::DrawingFault;

const BINARY_START: &[u8] = b"AutoCAD Binary DXF\r\n\x1a\0";

/// A group code, and its value as the file has it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pair<'a> {
    pub(super) code: u16,
    /// In a text file, the line that the value is on. In a binary one, zero.
    line: u32,
    bytes: &'a [u8],
}

/// The pairs from one code 0 to the next: an entity, a table's entry, or the whole header.
#[derive(Debug, Clone, Copy)]
pub(super) struct Record<'a>(pub(super) &'a [Pair<'a>]);

/// The bytes without a byte-order mark, and in UTF-8 if they had one.
pub(super) fn without_mark(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
        None => Cow::Borrowed(bytes),
    }
}

pub(super) fn pairs(bytes: &[u8]) -> Result<Vec<Pair<'_>>, DrawingFault> {
    if let Some(body) = bytes.strip_prefix(BINARY_START) {
        Ok(binary_pairs(body))
    } else if bytes.starts_with(b"AC10") {
        Err(DrawingFault::new("is a DWG file").or_edit("save it as DXF"))
    } else if bytes.trim_ascii().is_empty() {
        Err(DrawingFault::new("is empty"))
    } else {
        text_pairs(bytes)
    }
}

fn text_pairs(bytes: &[u8]) -> Result<Vec<Pair<'_>>, DrawingFault> {
    let line_end = if bytes.trim_ascii().contains(&b'\n') { b'\n' } else { b'\r' };
    let mut lines = bytes.split(|&byte| byte == line_end).map(<[u8]>::trim_ascii).zip(1..);
    let mut pairs = Vec::new();
    // A value may be blank, but a code may not.
    while let Some((code, line)) = lines.find(|(code, _)| !code.is_empty()) {
        let Some(code) = str::from_utf8(code).ok().and_then(|code| code.parse::<i16>().ok()) else {
            return Err(format!(
                "not a DXF file that can be read: line {line} is not a group code"
            )
            .into());
        };
        let Some((bytes, line)) = lines.next() else { break };
        if code == 0 && bytes.starts_with(b"EOF") {
            break;
        }
        pairs.extend(u16::try_from(code).ok().map(|code| Pair { code, line, bytes }));
    }
    Ok(pairs)
}

/// The pairs of a binary file, as many as are whole. Before release 13, a code is one byte, or 255
/// and then two.
fn binary_pairs(mut rest: &[u8]) -> Vec<Pair<'_>> {
    let has_wide_codes = rest.starts_with(&[0, 0]);
    let next = move || {
        let code = match *rest {
            [low, high, ..] if has_wide_codes => {
                rest.split_off(..2).map(|_| u16::from_le_bytes([low, high]))
            }
            [255, low, high, ..] => rest.split_off(..3).map(|_| u16::from_le_bytes([low, high])),
            _ => rest.split_off_first().map(|&code| code.into()),
        }?;
        let bytes = match (code, binary_width(code)) {
            (_, Some(width)) => rest.split_off(..width)?,
            (310..=319 | 1004, _) => {
                let length = *rest.split_off_first()?;
                rest.split_off(..usize::from(length))?
            }
            _ => {
                let length = rest.iter().position(|&byte| byte == 0)?;
                &rest.split_off(..=length)?[..length]
            }
        };
        Some(Pair { code, line: 0, bytes })
    };
    std::iter::from_fn(next).collect()
}

fn is_real(code: u16) -> bool {
    matches!(code, 10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059)
}

/// The bytes of a number in a binary file. Other codes hold text or chunks.
fn binary_width(code: u16) -> Option<usize> {
    match code {
        290..=299 => Some(1),
        60..=79 | 170..=179 | 270..=289 | 370..=389 | 400..=409 | 1060..=1070 => Some(2),
        90..=99 | 420..=429 | 440..=459 | 1071 => Some(4),
        160..=169 => Some(8),
        _ => is_real(code).then_some(8),
    }
}

impl<'a> Pair<'a> {
    pub(super) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Taking a misspelt number as absent would move or drop what it belongs to.
    pub(super) fn number(&self) -> Result<f64, DrawingFault> {
        let number = match *self.bytes {
            _ if self.line > 0 => {
                str::from_utf8(self.bytes).ok().and_then(|text| text.parse().ok())
            }
            [byte] => Some(byte.into()),
            [low, high] => Some(i16::from_le_bytes([low, high]).into()),
            [a, b, c, d] => Some(i32::from_le_bytes([a, b, c, d]).into()),
            _ => self.bytes.try_into().ok().map(f64::from_le_bytes),
        };
        number.filter(|number: &f64| number.is_finite()).ok_or_else(|| match self.line {
            0 => DrawingFault::new("has a value that is not a finite number"),
            line => {
                let value: String = String::from_utf8_lossy(self.bytes).chars().take(40).collect();
                format!("line {line}: {value:?} is not a number; write it as 5.5").into()
            }
        })
    }
}

impl<'a> Record<'a> {
    pub(super) fn all_in(pairs: &'a [Pair<'a>]) -> Vec<Self> {
        pairs
            .chunk_by(|_, next| next.code != 0)
            .filter(|pairs| pairs[0].code == 0)
            .map(Self)
            .collect()
    }

    /// The record's type, such as `LINE`.
    pub(super) fn kind(&self) -> &'a str {
        str::from_utf8(self.0[0].bytes).unwrap_or_default()
    }

    pub(super) fn each(&self, code: u16) -> impl Iterator<Item = &'a Pair<'a>> + use<'a> {
        self.0.iter().filter(move |pair| pair.code == code)
    }

    pub(super) fn bytes(&self, code: u16) -> Option<&'a [u8]> {
        self.each(code).next().map(Pair::bytes)
    }

    pub(super) fn number_or(&self, code: u16, default: f64) -> Result<f64, DrawingFault> {
        self.each(code).next().map_or(Ok(default), Pair::number)
    }

    /// A flag or a count, which is absent if it cannot be read.
    pub(super) fn integer(&self, code: u16) -> Option<i64> {
        self.each(code).next()?.number().ok().map(|number| number as i64)
    }

    /// Whether any of some bits is set in the flags of code 70.
    pub(super) fn has_flag(&self, bits: i64) -> bool {
        self.integer(70).is_some_and(|flags| flags & bits != 0)
    }

    /// The point whose x has this code. Its y and z have codes 10 and 20 higher.
    pub(super) fn point(&self, code: u16) -> Result<Vector3<f64>, DrawingFault> {
        Ok(self.points(code)?.first().copied().unwrap_or_default())
    }

    /// All the points whose x has this code.
    pub(super) fn points(&self, code: u16) -> Result<Vec<Vector3<f64>>, DrawingFault> {
        let mut points = Vec::new();
        for axis in 0..3 {
            for (index, pair) in self.each(code + 10 * axis).enumerate() {
                if index == points.len() {
                    points.push(Vector3::zeros());
                }
                points[index][usize::from(axis)] = pair.number()?;
            }
        }
        Ok(points)
    }

    /// One variable of the header.
    pub(super) fn variable(&self, name: &str) -> Option<Self> {
        let mut variables = self.0.chunk_by(|_, next| next.code != 9);
        variables.find(|pairs| pairs[0].bytes.eq_ignore_ascii_case(name.as_bytes())).map(Self)
    }
}
