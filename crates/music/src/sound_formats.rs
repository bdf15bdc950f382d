//! What to tell the user of a sound file that the decoder cannot read.

use symphonia::core::codecs::audio::AudioCodecId;
use symphonia::core::codecs::audio::well_known::{
    CODEC_ID_AC3, CODEC_ID_EAC3, CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_OPUS, CODEC_ID_SPEEX,
};

/// How the formats begin that recorders write, and that the `infer` crate does not know.
const SIGNATURES: [(&[u8], &str); 6] = [
    (b"RF64", "RF64"),
    (b"BW64", "BW64"),
    (b"riff\x2e\x91", "Wave64"),
    (b".snd", "Sun AU"),
    (b"wvpk", "WavPack"),
    (b"\x0b\x77", "Dolby AC-3"),
];

/// The name of a file's format, if no decoder here reads that.
pub(crate) fn unread_format(bytes: &[u8]) -> Option<&'static str> {
    if let Some((_, name)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Some(name);
    }
    Some(match infer::get(bytes)?.extension() {
        "opus" => "Opus",
        "amr" => "AMR",
        "webm" => "WebM",
        "mkv" => "Matroska",
        "wmv" => "Windows Media",
        "avi" => "AVI",
        "ape" => "Monkey's Audio",
        "dsf" => "DSD",
        _ => return None,
    })
}

/// The name of a codec within a format that is read, if no decoder here reads it.
pub(crate) fn unread_codec(codec: AudioCodecId) -> Option<&'static str> {
    Some(match codec {
        CODEC_ID_OPUS => "Opus",
        CODEC_ID_SPEEX => "Speex",
        CODEC_ID_AC3 | CODEC_ID_EAC3 => "Dolby AC-3",
        CODEC_ID_MP1 | CODEC_ID_MP2 => "MPEG layer 1 or 2",
        _ => return None,
    })
}

/// What any other file seems to be, once the decoder has failed on it.
pub(crate) fn unreadable_cause(bytes: &[u8]) -> String {
    const READ: &str = "WAV, AIFF, FLAC, M4A, MP3 or Ogg Vorbis";
    let Some(kind) = infer::get(bytes) else { return format!("cannot be read as {READ} sound") };
    let name = kind.extension().to_uppercase();
    let is_sound =
        matches!(kind.matcher_type(), infer::MatcherType::Audio | infer::MatcherType::Video);
    if is_sound && name != "MIDI" {
        format!("cannot be read: it is {name}, but is damaged, unfinished or in a rare encoding")
    } else {
        format!("cannot be read: it is {name}, and not {READ} sound")
    }
}

pub(crate) fn with_remedy(cause: &str) -> String {
    format!("{cause}; convert it to WAV in a sound editor, or with `ffmpeg -i FILE sound.wav`")
}
