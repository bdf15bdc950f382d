//! A document in a link.
//!
//! The link ends in `#open=` and the document's JSON, deflated and in URL-safe Base64. A browser never sends that part
//! of an address to a server. The JSON has its own version, so an old link is migrated like an old file.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use eigentone_model::Document;
use eigentone_workflow::file_names::plain;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

/// What stands between the page's address and the document.
pub const PREFIX: &str = "#open=";
/// Firefox opens no address that is longer than 1 MiB.
const MAX_LETTERS: usize = 1_000_000;
const MAX_JSON_BYTES: usize = 8 << 20;

/// The end of the link that opens a document, or why it has none.
pub fn fragment(document: &Document) -> Result<String, String> {
    document.validate().map_err(|fault| format!("No link was made: {fault}"))?;
    let too_large =
        || format!("This {} is too large for a link. Save it, and send the file.", document.kind());
    let json = Some(document.to_json())
        .filter(|json| json.len() <= MAX_JSON_BYTES)
        .ok_or_else(too_large)?;
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    let deflated = encoder.write_all(json.as_bytes()).and_then(|()| encoder.finish());
    let letters = URL_SAFE_NO_PAD.encode(deflated.map_err(|error| error.to_string())?);
    (letters.len() <= MAX_LETTERS).then(|| format!("{PREFIX}{letters}")).ok_or_else(too_large)
}

/// The name and the contents of the file that the end of a link holds, or why it holds none.
pub fn file(fragment: &str) -> Result<(String, Vec<u8>), String> {
    const DAMAGED: &str =
        "The link does not open: it is cut short or damaged. Ask for the whole of it.";
    let too_large = || {
        format!(
            "The link does not open: it is past the limit of {MAX_LETTERS} letters, or holds more than {} MiB.",
            MAX_JSON_BYTES >> 20
        )
    };
    let letters = fragment.strip_prefix(PREFIX).ok_or(DAMAGED)?;
    if letters.len() > MAX_LETTERS {
        return Err(too_large());
    }
    // A link that ends a sentence is often copied with its stop or its bracket.
    let letters = letters.trim_end_matches(['.', ',', ')', ']', '!', '?', ';', ':', '=']);
    let deflated = URL_SAFE_NO_PAD.decode(letters).map_err(|_| DAMAGED)?;
    let mut json = Vec::new();
    let mut decoder = ZlibDecoder::new(&*deflated).take(MAX_JSON_BYTES as u64 + 1);
    decoder.read_to_end(&mut json).map_err(|_| DAMAGED)?;
    if json.len() > MAX_JSON_BYTES {
        return Err(too_large());
    }
    let document =
        Document::parse(&json).map_err(|fault| format!("The link does not open: {fault}"))?;
    let name = Some(plain(document.name().unwrap_or_default(), 60)).filter(|name| !name.is_empty());
    Ok((format!("{}.json", name.as_deref().unwrap_or("linked")), json))
}
