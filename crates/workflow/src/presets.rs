//! The instruments and scores that are built in, so that the program needs no other file.

/// A built-in file.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct Preset {
    /// What users type in place of a path.
    pub name: &'static str,
    /// One line about it.
    pub about: &'static str,
    #[serde(skip)]
    pub(crate) bytes: &'static [u8],
}

macro_rules! preset {
    ($folder:literal, $name:literal, $extension:literal, $about:literal) => {
        Preset {
            name: $name,
            about: $about,
            bytes: include_bytes!(concat!("../../../", $folder, "/", $name, $extension)),
        }
    };
}

/// Stored, tuned ensembles. Each one's loss factor is fitted to recordings.
pub const INSTRUMENTS: [Preset; 4] = [
    preset!("instruments", "marimba", ".json", "61 rosewood bars, C2 to C7, tuned 1:4:10"),
    preset!("instruments", "xylophone", ".json", "44 rosewood bars, F4 to C8, tuned 1:3"),
    preset!("instruments", "vibraphone", ".json", "37 aluminium bars, F3 to F6, tuned 1:4:10"),
    preset!("instruments", "glockenspiel", ".json", "30 uncut steel bars, G5 to C8"),
];

/// Public-domain pieces.
pub const SCORES: [Preset; 2] = [
    preset!("scores", "prelude", ".mid", "J. S. Bach, Prelude in C, BWV 846"),
    preset!("scores", "minuet", ".mid", "Christian Petzold, Minuet in G, BWV Anh. 114"),
];
