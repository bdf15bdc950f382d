//! Every body as a solid, each resting on z = 0.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use eigentone_export::{Stl, in_columns};
use eigentone_geometry::{Part, Triangles};
use eigentone_instrument::Error;
use eigentone_outline::{Point, bounds};
use eigentone_solver::Job;
use nalgebra::Vector3;

use crate::part_solve::{PartSolve, Purpose};

use crate::{Selection, ShopReport};

const GAP_MM: f64 = 10.0;
/// The most triangles in one file, which take half a gigabyte.
const MAX_TRIANGLES: usize = 10_000_000;

/// Every body as a watertight solid, side by side on z = 0.
pub fn solids(selection: &Selection, report: &mut ShopReport, job: Job<'_>) -> Result<Stl, Error> {
    let min_count = AtomicUsize::new(0);
    let too_many =
        format!("with it the file needs more than the limit of {MAX_TRIANGLES} triangles");
    let checked = selection.each("Checking the tuning", job, |piece| {
        let parts = piece.parts()?;
        let mut warnings = Vec::new();
        let count: usize = parts.iter().map(|part| part.shape.min_casting_triangles()).sum();
        if min_count.fetch_add(count, Relaxed) + count > MAX_TRIANGLES {
            return Err(Error::in_body(&too_many));
        }
        for part in (0..parts.len()).filter(|_| !piece.design.contacts.is_empty()) {
            warnings.extend(PartSolve::new(piece, &parts, part, Purpose::Shapes, job)?.warnings);
        }
        Ok((piece, parts, warnings))
    })?;
    let mut groups = Vec::new();
    for (piece, parts, warnings) in &checked {
        report.warnings.extend(warnings.clone());
        // Parts that were drawn apart keep their places among each other. A mesh's may lie one above another.
        let size = if Part::first_overlap(parts).is_some() || piece.design.body.facets().is_some() {
            1
        } else {
            parts.len()
        };
        groups.extend(parts.chunks(size).map(|group| (piece, group)));
    }
    let plan_box = |(_, parts): &(_, &[Part])| {
        let corners = parts.iter().flat_map(|part| part.shape.bounds_m());
        bounds(&corners.map(|corner_m| corner_m.xy() * 1e3).collect::<Vec<Point>>()).map(Into::into)
    };
    let boxes: Vec<[[f64; 2]; 2]> = groups.iter().map(plan_box).collect();
    let shifts = in_columns(&boxes, GAP_MM);
    // Single precision is kept for the shape, not for its distance from the origin.
    let origin = [0, 1].map(|axis| {
        boxes
            .iter()
            .zip(&shifts)
            .map(|(bounds, shift)| bounds[0][axis] + shift[axis])
            .fold(f64::MAX, f64::min)
    });

    let mut stl = Stl::default();
    for (done, ((piece, parts), [x, y])) in groups.iter().zip(shifts).enumerate() {
        job.report("Making solids", done as u64, groups.len() as u64);
        for part in *parts {
            job.check_cancelled()?;
            let triangles: Triangles = part.shape.casting_m();
            let foot_m =
                triangles.as_flattened().iter().map(|corner| corner.z).fold(f64::MAX, f64::min);
            let shift = Vector3::new(x - origin[0], y - origin[1], -1e3 * foot_m);
            let moved = triangles
                .iter()
                .map(|triangle| triangle.map(|corner| (corner * 1e3 + shift).into()));
            let cause = if stl.count() + triangles.len() > MAX_TRIANGLES {
                &too_many
            } else if !stl.add(moved, piece.design.body.facets().is_some()) {
                "it has a feature too fine for STL to keep watertight"
            } else {
                continue;
            };
            return Err(piece.blamed(Error::in_body(cause)));
        }
    }
    Ok(stl)
}
