//! Users' text, made safe for each kind of file.

use itertools::Itertools;

/// Text on one line, without what XML cannot hold even when it is escaped.
pub(crate) fn printable(words: &str) -> String {
    let is_illegal = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
    };
    words.replace(is_illegal, " ")
}

pub(crate) fn in_xml(words: &str) -> String {
    printable(words).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Text for a format with no escapes: its words and harmless signs alone.
pub(crate) fn harmless(words: &str) -> String {
    let is_break = |letter: char| !letter.is_alphanumeric() && !"-_.,()+#&!".contains(letter);
    words.split(is_break).filter(|word| !word.is_empty()).take(40).join(" ")
}
