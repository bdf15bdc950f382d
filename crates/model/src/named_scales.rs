//! The scales that pick a range's notes from the twelve.

use crate::{NoteName, json};

/// Each scale's steps in semitones, from its tonic.
const SCALES: [(&str, &[u8]); 14] = [
    ("chromatic", &[1; 12]),
    ("major", &[2, 2, 1, 2, 2, 2, 1]),
    ("diatonic", &[2, 2, 1, 2, 2, 2, 1]),
    ("minor", &[2, 1, 2, 2, 1, 2, 2]),
    ("harmonic-minor", &[2, 1, 2, 2, 1, 3, 1]),
    ("dorian", &[2, 1, 2, 2, 2, 1, 2]),
    ("phrygian", &[1, 2, 2, 2, 1, 2, 2]),
    ("lydian", &[2, 2, 2, 1, 2, 2, 1]),
    ("mixolydian", &[2, 2, 1, 2, 2, 1, 2]),
    ("pentatonic", &[2, 2, 3, 2, 3]),
    ("minor-pentatonic", &[3, 2, 2, 3, 2]),
    ("blues", &[3, 2, 1, 1, 3, 2]),
    ("whole-tone", &[2; 6]),
    ("hirajoshi", &[2, 1, 4, 1, 4]),
];

/// The notes of a scale that is typed by name or by its steps, as `dorian`, `G-major` or `2-1-4-1-4`.
pub(crate) fn scale_names(typed: &str, default_tonic: NoteName) -> Result<Vec<NoteName>, String> {
    let named_tonic = typed
        .trim()
        .split_once(['-', ' '])
        .and_then(|(tonic, rest)| Some((tonic.parse().ok()?, rest)));
    let (tonic, scale): (NoteName, _) = named_tonic.unwrap_or((default_tonic, typed.trim()));
    let steps = match scale.split('-').map(str::parse).collect::<Result<Vec<u8>, _>>() {
        Ok(steps) if steps.iter().map(|&step| u32::from(step)).sum::<u32>() == 12 => steps,
        Ok(_) => {
            return Err(format!(
                "the steps of {scale:?} must add up to 12 semitones, as in 2-2-3-2-3"
            ));
        }
        Err(_) => SCALES
            [json::position_of("scale", &scale.replace(' ', "-"), &SCALES.map(|scale| scale.0))?]
        .1
        .into(),
    };
    let rising = steps.iter().scan(tonic, |name, &step| {
        *name = name.raised(step);
        Some(*name)
    });
    Ok(rising.collect())
}

#[test]
fn a_range_keeps_the_notes_of_its_scale() {
    let notes = |typed: &str| crate::parse_notes(typed).unwrap();
    assert_eq!(notes("C4..C5:Pentatonic"), notes("C4,D4,E4,G4,A4,C5"));
    assert_eq!(notes("D4..D5:minor pentatonic"), notes("D4,F4,G4,A4,C5,D5"));
    assert_eq!(notes("D4..A4:G-major"), notes("D4,E4,F#4,G4,A4"));
    assert_eq!(notes("A3..A4:2-1-4-1-4"), notes("A3,B3,C4,E4,F4,A4"));
    assert!(SCALES.iter().all(|(_, steps)| steps.iter().sum::<u8>() == 12));
    assert!(crate::parse_notes("C4..C5:majr").unwrap_err().contains("major"));
    assert!(crate::parse_notes("C4..C5:2-2").unwrap_err().contains("12"));
    assert!((notes("A2+12")[0].hz(442.0) - 110.5 * crate::ratio_of(12.0)).abs() < 1e-9);
    assert_eq!(notes("C-1"), notes("0"));
}
