//! The independent eigenproblems of a design, gathered from its parts.

use std::sync::Arc;

use eigentone_geometry::{
    OrientedMaterial, Part, PartTask, Request, SymmetryClasses, Wanted, hz_where,
};
use eigentone_model::Design;

/// The symmetry classes of the parts that a request asks for.
pub(crate) fn symmetry_classes(
    design: &Design,
    parts: &[Part],
    request: &Request,
) -> SymmetryClasses {
    let oriented = Arc::new(OrientedMaterial::of(design));
    let is_wanted = |(index, _): &(usize, &Part)| request.part.is_none_or(|only| only == *index);
    let wanted: Vec<_> = parts.iter().enumerate().filter(is_wanted).collect();
    let counters: Vec<_> =
        wanted.iter().map(|(_, part)| part.shape.mode_counter(&oriented.elasticity)).collect();
    let counts_others =
        !request.only_transverse && !matches!(request.wanted, Wanted::Transverse(_));
    let others = wanted.iter().filter(|_| counts_others);
    let others: Vec<_> =
        others.map(|(_, part)| part.shape.other_mode_counter(&oriented.elasticity)).collect();
    let hz_of_mode = |count: usize| {
        hz_where(|hz| {
            let each = counters.iter().chain(&others);
            each.map(|below| (below(hz) - 2.0).max(0.0)).sum::<f64>() >= count as f64
        })
    };
    let top_hz = match request.wanted {
        Wanted::Lowest(count) | Wanted::Bending(count) | Wanted::Transverse(count) => {
            hz_of_mode(count)
        }
        Wanted::Below { hz, max_count } => hz.min(hz_of_mode(max_count)),
    };
    let mut first = Vec::new();
    let mut further = Vec::new();
    for &(index, part) in &wanted {
        let classes = part.shape.symmetry_classes(&PartTask {
            part: index,
            is_alone: wanted.len() == 1,
            loads: &part.loads,
            oriented: &oriented,
            request,
            top_hz,
        });
        first.extend(classes.first);
        further.push(classes.further);
    }
    SymmetryClasses { first, further: Box::new(further.into_iter().flatten()) }
}
