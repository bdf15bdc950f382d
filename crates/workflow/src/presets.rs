//! The instruments and scores that are built in, so that the program needs no other file.

use std::path::Path;

use eigentone_model::Document;

/// A built-in file.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct Preset {
    /// What users type in place of a path.
    pub name: &'static str,
    /// One line that describes the preset.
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

/// The built-in instruments: tuned keyboards, and then single designs.
pub const INSTRUMENTS: [Preset; 32] = [
    preset!("instruments", "marimba", ".json", "61 rosewood bars, C2 to C7, tuned 1:4:10"),
    preset!("instruments", "xylophone", ".json", "44 rosewood bars, F4 to C8, tuned 1:3"),
    preset!("instruments", "vibraphone", ".json", "37 aluminium bars, F3 to F6, tuned 1:4:10"),
    preset!("instruments", "glockenspiel", ".json", "30 uncut steel bars, G5 to C8"),
    preset!("instruments", "bell-plate", ".json", "a thick aluminium plate with a handle, C5"),
    preset!("instruments", "perforated-plate", ".json", "a brass disc with nine holes, C4"),
    preset!("instruments", "porous-plate", ".json", "a glass pane with 18 scattered holes, A4"),
    preset!("instruments", "gong", ".json", "a shallow bronze dome that glides, G#4"),
    preset!("instruments", "drumhead", ".json", "a 14-inch mylar membrane, C3"),
    preset!("instruments", "kettledrum", ".json", "a 26-inch head on its cavity, D3"),
    preset!(
        "instruments",
        "tongue-drum",
        ".json",
        "a clamped steel plate with six tongues, C4 to C5"
    ),
    preset!("instruments", "kalimba-tine", ".json", "a clamped steel beam, A4"),
    preset!("instruments", "chime-tube", ".json", "an aluminium tube, C5"),
    preset!("instruments", "tubular-bell", ".json", "a brass orchestral chime, heard as C5"),
    preset!("instruments", "church-bell", ".json", "a bronze bell with a minor third, C5"),
    preset!("instruments", "singing-bowl", ".json", "a bronze bowl, D4"),
    preset!("instruments", "string", ".json", "a struck steel wire, A3"),
    preset!("instruments", "tunnelled-block", ".json", "a slate block with two tunnels, C6"),
    preset!("instruments", "wind-gong", ".json", "a 22-inch bronze disc that blooms, B2"),
    preset!("instruments", "cymbal", ".json", "a thin 14-inch crash cymbal, C#4"),
    preset!("instruments", "wine-glass", ".json", "a glass on its stem, to strike or rub, A5"),
    preset!("instruments", "wood-block", ".json", "a maple tongue over its slot, E5"),
    preset!("instruments", "kalimba", ".json", "a plucked tine on a wooden box, A4"),
    preset!("instruments", "sympathy", ".json", "a string with seven that answer, D3"),
    preset!("instruments", "handpan", ".json", "one note field on its dome, tuned 1:2:3, D4"),
    preset!(
        "instruments",
        "tank-drum",
        ".json",
        "a dished steel head with three tongues, C4, E4 and G4"
    ),
    preset!("instruments", "cowbell", ".json", "a tapered steel box, E5"),
    preset!("instruments", "handbell", ".json", "a bronze bell tuned 1:3, G5"),
    preset!("instruments", "triangle", ".json", "a bent steel rod, C7"),
    preset!("instruments", "tuning-fork", ".json", "a steel fork held to the ear, A4"),
    preset!("instruments", "wire", ".json", "a plucked waveguide, A3"),
    preset!("instruments", "pipe", ".json", "a blown waveguide, A4"),
];

/// The built-in ensembles of several sets.
pub const ENSEMBLES: [Preset; 3] = [
    preset!("instruments", "gamelan", ".json", "paired bronze keys that beat, over gongs"),
    preset!("instruments", "glass", ".json", "glass bars over bowed bowls"),
    preset!("instruments", "thumbs", ".json", "plucked tines, a tongue drum and a plucked bass"),
];

/// The built-in scenes.
pub const SCENES: [Preset; 2] = [
    preset!(
        "instruments",
        "marbles",
        ".json",
        "glass balls roll down ramps and fall on tuned bars"
    ),
    preset!("instruments", "wind-chimes", ".json", "six tubes and their clappers in a gusty wind"),
];

/// The built-in scores.
pub const SCORES: [Preset; 3] = [
    preset!(
        "scores",
        "lanterns",
        ".mid",
        "written to show off the gamelan, glass and thumbs ensembles"
    ),
    preset!("scores", "prelude", ".mid", "J. S. Bach, Prelude in C, BWV 846"),
    preset!("scores", "minuet", ".mid", "Christian Petzold, Minuet in G, BWV Anh. 114"),
];

/// The groups in which an editor lists the instruments and the ensembles, each with the names of its presets.
pub const GROUPS: [(&str, &[&str]); 6] = [
    (
        "Keyboards and ensembles",
        &["marimba", "xylophone", "vibraphone", "glockenspiel", "gamelan", "glass", "thumbs"],
    ),
    (
        "Plates, gongs and cymbals",
        &["bell-plate", "perforated-plate", "porous-plate", "gong", "wind-gong", "cymbal"],
    ),
    (
        "Bells and bowls",
        &[
            "church-bell",
            "handbell",
            "cowbell",
            "singing-bowl",
            "wine-glass",
            "tubular-bell",
            "chime-tube",
            "triangle",
        ],
    ),
    (
        "Drums and blocks",
        &[
            "drumhead",
            "kettledrum",
            "tongue-drum",
            "tank-drum",
            "handpan",
            "wood-block",
            "tunnelled-block",
        ],
    ),
    ("Tines and strings", &["kalimba", "kalimba-tine", "tuning-fork", "string", "sympathy"]),
    ("Waveguides", &["wire", "pipe"]),
];

/// The instrument, the ensemble or the scene that has a name, in any letter case.
pub fn named(name: &Path) -> Option<Preset> {
    INSTRUMENTS
        .into_iter()
        .chain(ENSEMBLES)
        .chain(SCENES)
        .find(|preset| name.as_os_str().eq_ignore_ascii_case(preset.name))
}

impl Preset {
    /// The document of an instrument, an ensemble or a scene.
    pub fn document(&self) -> Document {
        Document::parse(self.bytes).expect("the presets are valid")
    }
}

#[test]
fn every_instrument_and_ensemble_is_in_one_group() {
    let mut grouped: Vec<_> = GROUPS.iter().flat_map(|group| group.1).copied().collect();
    let mut all: Vec<_> = INSTRUMENTS.iter().chain(&ENSEMBLES).map(|preset| preset.name).collect();
    grouped.sort_unstable();
    all.sort_unstable();
    assert_eq!(grouped, all);
}
