//! What a design's model leaves out, and its maker may not expect.

use eigentone_geometry::Part;
use eigentone_model::Design;

/// The warnings on a valid design with its parts.
pub fn of(design: &Design, parts: &[Part]) -> Vec<String> {
    let overlap = Part::first_overlap(parts).map(|[first, second]| {
        format!(
            "parts {first} and {second} overlap but are not joined, so each rings as if it were alone; to join them, \
             draw one outline, or make one a brace of a formed sheet"
        )
    });
    let is_hammered =
        design.body.form().is_some_and(|form| !form.fields.is_empty()) && !design.has_grain();
    let stress = is_hammered.then(|| {
        "a hammered note field holds stress that is not modelled, and that can move its partials by semitones; \
         these pitches are those of an annealed, cast or machined piece"
            .into()
    });
    overlap.into_iter().chain(stress).collect()
}
