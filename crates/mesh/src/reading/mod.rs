//! Meshes from the files of CAD programs, slicers and scanners.

mod gltf_file;
mod obj;
mod ply;
mod step;
mod stl;
mod three_mf;

use eigentone_model::limits;
use nalgebra::Matrix4;

use crate::polygon::triangulated;
use crate::{TriangleMesh, Vector};

/// The greatest size of a file, and of what a 3MF file unpacks to.
pub const MAX_BYTES: u64 = 512 << 20;
/// The deepest nesting of a scene's nodes or a model's components.
const MAX_DEPTH: usize = 64;

/// A kind of file that holds a mesh or a solid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is the format's name")]
pub enum Format {
    Stl,
    Obj,
    Ply,
    ThreeMf,
    Gltf,
    Step,
}

/// What a file holds.
#[derive(Debug, Clone)]
pub struct Contents {
    /// All its triangles, each in its place.
    pub mesh: TriangleMesh,
    /// The length of the mesh's unit, if the file gives that.
    pub unit_mm: Option<f64>,
    /// Whether the triangles were made from exact surfaces, and moved to hold the same material as those.
    pub is_corrected: bool,
}

/// Gives the bytes of a file that another names, or the reason that it cannot.
pub type Sibling<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

impl Format {
    /// Each file extension, in lower case.
    pub const EXTENSIONS: [(&str, Self); 8] = [
        ("stl", Self::Stl),
        ("obj", Self::Obj),
        ("ply", Self::Ply),
        ("3mf", Self::ThreeMf),
        ("glb", Self::Gltf),
        ("gltf", Self::Gltf),
        ("step", Self::Step),
        ("stp", Self::Step),
    ];

    /// The format of a file with an extension, which is in lower case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        Self::EXTENSIONS.iter().find(|known| known.0 == extension).map(|known| known.1)
    }

    /// Reads a file. A glTF file may keep its numbers in a `sibling`.
    pub fn read(self, bytes: &[u8], sibling: Sibling<'_>) -> Result<Contents, String> {
        let (mesh, unit_mm) = match self {
            Self::Stl => (stl::read(bytes)?, None),
            Self::Obj => (obj::read(bytes)?, None),
            Self::Ply => (ply::read(bytes)?, None),
            Self::ThreeMf => three_mf::read(bytes).map(|(mesh, unit_mm)| (mesh, Some(unit_mm)))?,
            Self::Gltf => (gltf_file::read(bytes, sibling)?, Some(1e3)),
            Self::Step => (step::read(bytes)?, Some(1.0)),
        };
        if mesh.triangles.is_empty() {
            return Err("has no faces; a cloud of points or a set of lines must be made into a surface first".into());
        }
        check_points(&mesh.points)?;
        Ok(Contents { mesh, unit_mm, is_corrected: self == Self::Step })
    }
}

fn check_count(triangles: usize) -> Result<(), String> {
    match triangles <= limits::TRIANGLES {
        true => Ok(()),
        false => Err(format!("has more than the limit of {} triangles", limits::TRIANGLES)),
    }
}

fn check_points(points: &[Vector]) -> Result<(), String> {
    match points.iter().position(|point| !point.iter().all(|at| at.abs() < 1e12)) {
        Some(index) => Err(format!("vertex {} is not a finite place", index + 1)),
        None => Ok(()),
    }
}

/// The mesh of some polygons, whose corners may be any numbers.
fn of_polygons<Polygon: AsRef<[u32]>>(
    points: Vec<Vector>,
    polygons: impl IntoIterator<Item = Polygon>,
) -> Result<TriangleMesh, String> {
    check_points(&points)?;
    let mut triangles = Vec::new();
    for (polygon, number) in polygons.into_iter().zip(1_usize..) {
        let corners = polygon.as_ref();
        if corners.iter().any(|&corner| corner as usize >= points.len()) {
            return Err(format!(
                "face {number} names a vertex beyond the {} that there are",
                points.len()
            ));
        }
        check_count(triangles.len() + corners.len().saturating_sub(2))?;
        triangles.extend(triangulated(&points, corners));
    }
    Ok(TriangleMesh { points, triangles })
}

/// Adds a copy of a mesh in its place. A mirrored copy still faces outward.
fn place(
    whole: &mut TriangleMesh,
    mesh: &TriangleMesh,
    transform: &Matrix4<f64>,
) -> Result<(), String> {
    check_count(
        (whole.triangles.len() + mesh.triangles.len())
            .max((whole.points.len() + mesh.points.len()) / 4),
    )?;
    let mut placed = mesh.mapped(|point| (transform * point.push(1.0)).xyz());
    if transform.determinant() < 0.0 {
        placed.reverse();
    }
    whole.append(&placed);
    Ok(())
}

/// Counts one more node of a scene, at a depth. Nodes that name each other could otherwise go on without end.
fn visit(visits: &mut usize, depth: usize) -> Result<(), String> {
    *visits += 1;
    match depth <= MAX_DEPTH && *visits <= limits::TRIANGLES {
        true => Ok(()),
        false => Err(format!(
            "nests its objects more than {MAX_DEPTH} deep, or has more than {} of them",
            limits::TRIANGLES
        )),
    }
}
