//! STEP solids, as triangles that hold the same material as the exact surfaces.
//!
//! A triangle whose corners lie on a curved surface cuts inside that, by three quarters of the gap at its centroid on
//! average. Each is moved out by so much, which takes the facets' first-order effect out of every pitch.

use eigentone_model::limits;
use stepmesh::internals::{Model, Surface, Transform, decode_brep, decode_model};
use stepmesh::{Options, SolidMesh};

use crate::{TriangleMesh, Vector};

/// A facet strays from its surface by at most this share of the mean wall. The ripple that is left then moves a
/// pitch by under 0.1 cent.
const DEFLECTION: f64 = 0.008;
/// The greatest angle between the normals of a facet's corners.
const TURN_RAD: f64 = 0.15;
/// The deflection of the first, rough mesh, which only measures the wall.
const ROUGH_MM: f64 = 0.2;
/// The factors on those tolerances that are tried, until the triangles are few enough and the file's own gaps pass.
const LOOSENINGS: [f64; 3] = [1.0, 2.5, 6.0];

fn unsound(error: stepmesh::Error) -> String {
    match error {
        stepmesh::Error::TriangleLimit { limit, .. } => {
            format!("needs more than the limit of {limit} triangles")
        }
        _ => format!("cannot be read as STEP solids: {error}; export it as a fine STL instead"),
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<TriangleMesh, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let bytes = text.as_bytes();
    let tessellated = |linear_deflection: f64, angular_deflection: f64| {
        let options = Options {
            linear_deflection,
            angular_deflection,
            max_triangles: Some(limits::TRIANGLES),
        };
        stepmesh::read_step(bytes, &options).map(|file| (file.solids, linear_deflection))
    };
    let (rough, _) = tessellated(ROUGH_MM, 0.5)
        .or_else(|_| tessellated(ROUGH_MM / 10.0, 0.5))
        .map_err(unsound)?;
    let wall_mm =
        rough.iter().map(|solid| 2.0 * solid.volume() / solid.area()).fold(f64::MAX, f64::min);
    let fine = |factor: f64| tessellated(factor * DEFLECTION * wall_mm, factor.sqrt() * TURN_RAD);
    let (solids, deflection_mm) = LOOSENINGS[1..]
        .iter()
        .fold(fine(LOOSENINGS[0]), |found, &factor| found.or_else(|_| fine(factor)))
        .map_err(unsound)?;

    let exchange = stepmesh::p21::parse(bytes).map_err(unsound)?;
    let model = decode_model(&exchange).map_err(unsound)?;
    let mut whole = TriangleMesh::default();
    for (solid, (part, index, transform)) in solids.into_iter().zip(placed_solids(&model)) {
        let (id, units) = model.parts[part].breps[index];
        let faces = decode_brep(&exchange, id, units)
            .map_err(unsound)?
            .shells
            .into_iter()
            .flat_map(|shell| shell.faces);
        let surfaces: Vec<_> = faces.map(|face| face.surface).collect();
        whole.append(&corrected(solid, &surfaces, &transform, deflection_mm));
    }
    Ok(whole)
}

/// Each solid's part, its index there, and its place, in the order in which `stepmesh` meshes them.
fn placed_solids(model: &Model) -> Vec<(usize, usize, Transform)> {
    let mut pending: Vec<_> =
        model.roots.iter().rev().map(|root| (root.part, root.transform.clone())).collect();
    let mut solids = Vec::new();
    while let Some((part, transform)) = pending.pop() {
        solids.extend(
            (0..model.parts[part].breps.len()).map(|index| (part, index, transform.clone())),
        );
        let children = model.parts[part].children.iter().rev();
        pending.extend(children.map(|child| (child.part, transform.compose(&child.transform))));
    }
    solids
}

fn corrected(
    solid: SolidMesh,
    surfaces: &[Surface],
    transform: &Transform,
    deflection_mm: f64,
) -> TriangleMesh {
    let placed = TriangleMesh {
        points: solid.positions.into_iter().map(Vector::from).collect(),
        triangles: solid.triangles,
    };
    let inverse = transform.inverse();
    let local = placed.mapped(|point| inverse.apply(point.into()).into());
    // The triangles come face by face, and each point's place on its face is a start for its neighbours.
    let mut face = 0;
    let mut starts = vec![None; local.points.len()];
    let mut gap_mm = |triangle: usize| {
        let centre = local.centre(triangle);
        let corners = local.triangles[triangle].map(|point| point as usize);
        let on_face = |face: usize| {
            let surface: &Surface = &surfaces[face];
            let near = |(u, v)| {
                let apart = Vector::from(surface.point(u, v)) - centre;
                let is_level =
                    Vector::from(surface.normal(u, v)).dot(&local.normal(triangle)).abs() > 0.7;
                (is_level && apart.norm() <= 1.05 * deflection_mm).then_some((face, (u, v), apart))
            };
            let start = corners
                .iter()
                .find_map(|&point| starts[point].filter(|start: &(usize, _)| start.0 == face));
            let from_start =
                start.and_then(|(_, place)| surface.foot(centre.into(), place)).and_then(near);
            from_start.or_else(|| surface.project(centre.into(), None).and_then(near))
        };
        let Some((found, place, apart)) = (face..surfaces.len()).chain(0..face).find_map(on_face)
        else {
            return 0.0;
        };
        face = found;
        corners.iter().for_each(|&point| starts[point] = Some((face, place)));
        0.75 * apart.dot(&local.normal(triangle))
    };
    let gaps_mm: Vec<_> = (0..local.triangles.len()).map(&mut gap_mm).collect();
    placed.offset(|triangle| gaps_mm[triangle])
}
