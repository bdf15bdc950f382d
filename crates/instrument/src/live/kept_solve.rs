//! Keeping the final answer of the design that is being edited in a cache, for the next run.

use std::sync::Arc;

use eigentone_geometry::Part;
use eigentone_modal::{Snapshot, Solved};
use eigentone_model::{Design, Document};
use eigentone_solver::Job;
use postcard::ser_flavors::Size;

use super::solved_design::{SolveRecord, SolvedDesign, Stage, audible_request, refined_request};
use crate::cache::{CacheKey, DerivedResults};

/// Larger vectors would push most other entries out of a browser's cache, and copying them might exhaust a phone.
const MAX_VECTOR_BYTES: usize = 96 << 20;

/// One design's entry in a cache.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KeptSolve(CacheKey);

/// What an entry holds before its [`DerivedResults`].
#[derive(serde::Serialize, serde::Deserialize)]
struct StoredSolves {
    /// Each solve, after the JSON of the design that was meshed for it.
    solves: Vec<(String, Snapshot)>,
    is_scaled: bool,
    is_capped: bool,
}

impl KeptSolve {
    /// A design's entry, whether or not anything is stored there. A job with no cache has none.
    pub fn of(design: &Design, job: Job<'_>) -> Option<Self> {
        CacheKey::new(&("final answer", SolvedDesign::inputs(design)), job).map(Self)
    }

    /// Fills the entry with the design's final answer, unless that is too large or was not solved on a mesh.
    pub fn store(self, solved: &SolvedDesign, job: Job<'_>) {
        if let Some((cache, bytes)) = job.cache.zip(encoded(solved)) {
            cache.store(&self.0.0, &bytes);
        }
    }

    /// The final answer that the entry holds. Its meshes are made again, and nothing is solved on them.
    pub fn restore(self, design: &Design, parts: &[Part], job: Job<'_>) -> Option<SolvedDesign> {
        let (stored, derived): (StoredSolves, DerivedResults) = self.0.load(job)?;
        let restore = |(index, (json, snapshot)): (usize, (String, Snapshot))| {
            let Ok(Document::Design(meshed)) = Document::parse(json.as_bytes()) else {
                return None;
            };
            let parts = Part::all_of(&meshed).ok()?;
            let request = match index {
                0 => refined_request(&meshed, &parts),
                _ => audible_request(&parts).0,
            };
            let solved = Solved::restore(&meshed, &parts, &request, snapshot)?;
            Some((Arc::from(meshed), Arc::new(solved)))
        };
        let (meshed, solves) =
            stored.solves.into_iter().enumerate().map(restore).collect::<Option<_>>()?;
        let record = SolveRecord { meshed, is_capped: stored.is_capped, derived };
        let mut solved =
            SolvedDesign::new(design, parts, solves, Stage::Audible, record, job).ok()?;
        solved.is_scaled = stored.is_scaled;
        Some(solved)
    }

    /// Empties the entry.
    pub fn forget(self, job: Job<'_>) {
        job.cache.inspect(|cache| cache.forget(&self.0.0));
    }
}

fn encoded(solved: &SolvedDesign) -> Option<Vec<u8>> {
    let SolveRecord { meshed, is_capped, derived } = &solved.record;
    let snapshot = |(meshed, solve): (&Arc<Design>, &Arc<Solved>)| {
        // A GPU's answer differs in its rounding, so it is kept apart from the cache.
        let snapshot = (!solve.is_dense()).then(|| solve.snapshot())??;
        Some((Document::Design(Design::clone(meshed).into()).to_json(), snapshot))
    };
    let solves = &solved.vibration.as_ref()?.solves;
    let numbers: usize = solves.iter().map(|solve| solve.vector_numbers()).sum();
    if numbers > MAX_VECTOR_BYTES / size_of::<f64>() {
        return None;
    }
    let stored = StoredSolves {
        solves: meshed.iter().zip(solves).map(snapshot).collect::<Option<_>>()?,
        is_scaled: solved.is_scaled,
        is_capped: *is_capped,
    };
    // A buffer that grew as it was filled could take twice the room.
    let entry = (stored, derived);
    let size = postcard::serialize_with_flavor(&entry, Size::default()).ok()?;
    postcard::to_io(&entry, Vec::with_capacity(size)).ok()
}
