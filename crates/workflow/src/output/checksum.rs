//! A comment that holds a file's checksum, by which an untouched output is told from a user's work.

use std::ops::Range;

use super::Kind;

const LABEL: &str = "Written by eigentone; checksum ";
const DIGITS: usize = 32;
const STL_HEADER_BYTES: usize = 80;
/// A PNG ends with an empty chunk: its length, its name and its CRC.
const PNG_END_BYTES: usize = 12;
const PNG_CRC_BYTES: usize = 4;
const PNG_COMMENT: &[u8] = b"tEXtComment\0";

/// Whether a file of ours bears a checksum, and still matches it.
pub(super) enum Verdict {
    Absent,
    Wrong,
    Right,
}

/// The file with its checksum, if its format has comments.
pub(super) fn sign(kind: Kind, mut bytes: Vec<u8>) -> Vec<u8> {
    let text = format!("{LABEL}{:0DIGITS$}", 0);
    let end = bytes.len();
    let (place, comment) = match kind {
        Kind::Svg => (end..end, format!("<!-- {text} -->\n").into_bytes()),
        Kind::Sfz | Kind::Faust => (end..end, format!("// {text}\n").into_bytes()),
        Kind::Dxf => {
            let newline = if bytes.ends_with(b"\r\n") { "\r\n" } else { "\n" };
            (0..0, format!("999{newline}{text}{newline}").into_bytes())
        }
        // Here it moves no object, so the table of their offsets stays true.
        Kind::Pdf => {
            let at = rfind(&bytes, b"startxref").unwrap_or(end);
            (at..at, format!("% {text}\n").into_bytes())
        }
        Kind::Stl => (0..STL_HEADER_BYTES, format!("{text:STL_HEADER_BYTES$}").into_bytes()),
        Kind::Png => {
            let length = (PNG_COMMENT.len() - b"tEXt".len() + text.len()) as u32;
            let chunk = [&length.to_be_bytes(), PNG_COMMENT, text.as_bytes(), &[0; PNG_CRC_BYTES]];
            (end - PNG_END_BYTES..end - PNG_END_BYTES, chunk.concat())
        }
        Kind::Design | Kind::Ensemble | Kind::Scene | Kind::ModeTable => return bytes,
        Kind::Settings | Kind::CutList | Kind::Wav | Kind::Midi => return bytes,
    };
    bytes.splice(place, comment);
    let digits = digits_in(kind, &bytes).expect("the comment was just added");
    let checksum = checksum(kind, &bytes, &digits);
    bytes[digits.clone()].copy_from_slice(checksum.as_bytes());
    if kind == Kind::Png {
        let chunk_start = digits.start - LABEL.len() - PNG_COMMENT.len();
        let crc = crc32fast::hash(&bytes[chunk_start..digits.end]);
        bytes[digits.end..][..PNG_CRC_BYTES].copy_from_slice(&crc.to_be_bytes());
    }
    bytes
}

pub(super) fn verify(kind: Kind, bytes: &[u8]) -> Verdict {
    match digits_in(kind, bytes) {
        None => Verdict::Absent,
        Some(digits) if checksum(kind, bytes, &digits).as_bytes() == &bytes[digits.clone()] => {
            Verdict::Right
        }
        Some(_) => Verdict::Wrong,
    }
}

/// The search starts from the comment's end of the file, since a title may hold the same words.
fn digits_in(kind: Kind, bytes: &[u8]) -> Option<Range<usize>> {
    let label = match kind {
        Kind::Dxf | Kind::Stl => bytes.windows(LABEL.len()).position(|at| at == LABEL.as_bytes()),
        _ => rfind(bytes, LABEL.as_bytes()),
    };
    let start = label? + LABEL.len();
    Some(start..start + DIGITS).filter(|digits| digits.end <= bytes.len())
}

fn rfind(bytes: &[u8], text: &[u8]) -> Option<usize> {
    bytes.windows(text.len()).rposition(|window| window == text)
}

/// A file's hash. It leaves out its own digits, the CRC that covers them, and carriage returns, which
/// version control may add or drop.
fn checksum(kind: Kind, bytes: &[u8], digits: &Range<usize>) -> String {
    let rest = digits.end + if kind == Kind::Png { PNG_CRC_BYTES } else { 0 };
    let mut hasher = blake3::Hasher::new();
    for part in [&bytes[..digits.start], bytes.get(rest..).unwrap_or_default()] {
        part.split(|&byte| byte == b'\r').for_each(|run| _ = hasher.update(run));
    }
    hasher.finalize().to_hex()[..DIGITS].into()
}
