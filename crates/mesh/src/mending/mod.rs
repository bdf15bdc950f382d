//! Making sound parts of a mesh as a program or a scanner left it.

mod holes;
mod orienting;
mod uniting;
mod welding;

use std::collections::BTreeMap;

use eigentone_model::limits;

use crate::{TriangleMesh, Vector};

/// A piece that is less than this share of the largest is a scanner's speck, and no part.
const SPECK: f64 = 1e-5;

/// A kind of flaw that was mended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repair {
    /// A point that another had the same place as.
    DuplicatePoint,
    /// A triangle with two equal corners, or the same corners as another.
    IdleTriangle,
    /// A triangle that faced inward.
    FlippedFace,
    /// A gap between triangles that should have met.
    Crack,
    /// A small opening.
    Hole,
    /// Surfaces that crossed or lay within each other.
    Overlap,
    /// A piece too small to be a part.
    Speck,
}

impl Repair {
    /// The name in a report.
    pub fn key(self) -> &'static str {
        [
            "duplicate_points",
            "idle_triangles",
            "flipped_faces",
            "cracks",
            "holes",
            "overlaps",
            "specks",
        ][self as usize]
    }

    /// What was done to some of them.
    pub fn words(self, count: usize) -> String {
        let (verb, noun) = match self {
            Self::DuplicatePoint => ("joined", "duplicate point"),
            Self::IdleTriangle => ("dropped", "empty or repeated triangle"),
            Self::FlippedFace => ("turned", "flipped face"),
            Self::Crack => ("closed", "crack"),
            Self::Hole => ("filled", "small hole"),
            Self::Overlap => return "united overlapping surfaces".into(),
            Self::Speck => ("dropped", "loose speck"),
        };
        format!("{verb} {count} {noun}{}", if count == 1 { "" } else { "s" })
    }
}

/// Why a mesh makes no body.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum MendingFault {
    /// The surface has a rim, or a hole that is too large to fill.
    #[error("the surface is open near ({:.4}, {:.4}, {:.4}), so it holds no material", .0.x, .0.y, .0.z)]
    Open(Vector),
    /// A surface that is to be thickened has no front and back.
    #[error("the surface branches or has only one side, so it cannot be the middle of a wall")]
    Branched,
    /// Nothing is left.
    #[error("the mesh encloses no material")]
    Empty,
    /// The overlaps could not be resolved.
    #[error("the mesh crosses itself in a way that could not be mended")]
    Tangled,
    /// The pieces are too many.
    #[error("the mesh has {0} separate pieces, which is over the limit of {limit}", limit = limits::PARTS)]
    TooManyParts(usize),
}

/// A mesh's separate pieces, the largest first.
#[derive(Debug, Clone)]
pub struct Mended {
    /// Each piece, with the walls of any cavities.
    pub parts: Vec<TriangleMesh>,
    /// How many flaws of each kind were mended.
    pub repairs: BTreeMap<Repair, usize>,
}

/// Mends a mesh, which is to be closed unless it `is_mid_surface`.
pub fn mend(mesh: &TriangleMesh, is_mid_surface: bool) -> Result<Mended, MendingFault> {
    let mut repairs = BTreeMap::new();
    let mut count = |repair: Repair, count: usize| {
        if count > 0 {
            *repairs.entry(repair).or_default() += count;
        }
    };
    let used = mesh.subset(0..mesh.triangles.len()).points.len();
    let mut mesh = TriangleMesh::of_corners(mesh.all_corners());
    count(Repair::DuplicatePoint, used - mesh.points.len());
    count(Repair::IdleTriangle, welding::drop_idle(&mut mesh));
    count(Repair::Crack, welding::close_cracks(&mut mesh));
    let mut flipped = orienting::align(&mut mesh);
    let filled = holes::fill(&mut mesh, is_mid_surface)?;
    count(Repair::Crack, filled.cracks);
    count(Repair::Hole, filled.holes);
    let mut parts = if is_mid_surface {
        let is_branch = |edge: &[crate::edges::Side]| {
            edge.len() > 2 || edge.len() == 2 && edge[0].is_rising == edge[1].is_rising
        };
        if mesh.sides().chunk_by(|a, b| a.ends == b.ends).any(is_branch) {
            return Err(MendingFault::Branched);
        }
        mesh.shells()
    } else {
        let oriented = orienting::face_outward(mesh.shells());
        flipped = flipped.abs_diff(oriented.flipped);
        let united = uniting::united(&oriented.mesh, oriented.has_buried_piece)?;
        count(Repair::Overlap, united.iter().count());
        orienting::with_cavities(united.unwrap_or(oriented.mesh).shells())
    };
    count(Repair::FlippedFace, flipped);
    let amount = |part: &TriangleMesh| if is_mid_surface { part.area() } else { part.volume() };
    parts.sort_by_cached_key(|part| std::cmp::Reverse(amount(part).max(0.0).to_bits()));
    let largest = parts.first().filter(|part| {
        amount(part) > 1e-9 * part.extent().norm().powi(if is_mid_surface { 2 } else { 3 })
    });
    let least = SPECK * largest.map(amount).ok_or(MendingFault::Empty)?;
    count(Repair::Speck, parts.extract_if(.., |part| amount(part) < least).count());
    if parts.len() > limits::PARTS {
        return Err(MendingFault::TooManyParts(parts.len()));
    }
    Ok(Mended { parts, repairs })
}
