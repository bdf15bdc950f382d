//! A solve as plain numbers, from which it can be had again with no eigensolver.

use eigentone_geometry::{Level, Part, Request, SymmetryClass, SymmetryClasses};
use eigentone_model::Design;
use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::classes::symmetry_classes;
use crate::mode::Mode;
use crate::placement::Placement;
use crate::refinement::ModeIndex;
use crate::solved::{Solved, SolvedClass};

/// A snapshot of more would take 128 MB, and is not worth copying.
const MAX_NUMBERS: usize = 16_000_000;

/// All of a [`Solved`] but its meshes, which are quick to make again, and its steps. It is only
/// good for the build that made it.
#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    classes: Vec<ClassSnapshot>,
    chosen: Vec<ModeIndex>,
    modes: Vec<Mode>,
}

#[derive(Serialize, Deserialize)]
struct ClassSnapshot {
    level: Level,
    /// How an adaptive model was divided.
    division: Option<Vec<u8>>,
    /// The rigid vectors and the wanted ones.
    numbers: [Vec<f64>; 2],
    /// The size and the shift of a model that was scaled.
    placement: (f64, [f64; 3]),
    material_losses: Vec<f64>,
}

impl Solved {
    /// The solve as plain numbers, from which [`Self::restore`] makes it again, unless there are more
    /// than `MAX_NUMBERS` of them.
    pub fn snapshot(&self) -> Option<Snapshot> {
        let numbers = |class: &SolvedClass| ClassSnapshot {
            level: class.level,
            division: class.model.as_adaptive().map(|model| model.division()),
            numbers: [&class.rigid, &class.vectors].map(|rows| rows.as_slice().to_vec()),
            placement: (class.placement.size, class.placement.shift_m.into()),
            material_losses: class.material_losses.clone(),
        };
        (self.vector_numbers() <= MAX_NUMBERS).then(|| Snapshot {
            classes: self.classes.iter().map(numbers).collect(),
            chosen: self.chosen.clone(),
            modes: self.modes.clone(),
        })
    }

    /// How many numbers the modes' vectors hold, which is nearly all of a snapshot.
    pub fn vector_numbers(&self) -> usize {
        self.classes.iter().map(|class| class.vectors.len()).sum()
    }

    /// Makes a solve again from the snapshot of one with the same arguments, or of one that was scaled from that.
    pub fn restore(
        design: &Design,
        parts: &[Part],
        request: &Request,
        snapshot: Snapshot,
    ) -> Option<Self> {
        let SymmetryClasses { first, further } = symmetry_classes(design, parts, request);
        let kept: Vec<_> = first.into_iter().chain(further).zip(snapshot.classes).collect();
        let restore = |(class, kept): (SymmetryClass, ClassSnapshot)| {
            let ClassSnapshot {
                level,
                division,
                numbers,
                placement: (size, shift_m),
                material_losses,
            } = kept;
            let mut model = (class.discretise)(level).ok()?;
            if let Some(division) = division {
                model = model.as_adaptive()?.with_division(&division).ok()?;
            }
            let unknowns = model.unknowns().count().max(1);
            let [rigid, vectors] = numbers.map(|numbers| {
                (numbers.len() % unknowns == 0)
                    .then(|| DMatrix::from_vec(numbers.len() / unknowns, unknowns, numbers))
            });
            let SymmetryClass { part, harmonic, .. } = class;
            Some(SolvedClass {
                part,
                harmonic,
                level,
                model: model.into(),
                placement: Placement { size, shift_m: shift_m.into() },
                material_losses,
                rigid: rigid?,
                vectors: vectors?,
                is_dense: false,
            })
        };
        Some(Self {
            classes: kept.into_par_iter().map(restore).collect::<Option<_>>()?,
            chosen: snapshot.chosen,
            modes: snapshot.modes,
            steps: Vec::new(),
            previous: None,
        })
    }
}
