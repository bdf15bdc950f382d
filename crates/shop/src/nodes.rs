//! Where a free bar or beam is carried, and the holes that an export adds to one that has none.

use eigentone_geometry::Shape;
use eigentone_instrument::cord_holes::{Carrier, NodalLine, depth_mm, outer_nodes};
use eigentone_instrument::{Error, Setting};
use eigentone_model::{CordHoles, Design, limits};
use eigentone_solver::Job;

use crate::part_solve::{PartSolve, Purpose};
use crate::{Piece, Selection};

/// A hole further than this share of the length from its node takes much from the note.
const OFF_NODE: f64 = 0.01;

#[derive(Debug, Clone)]
pub(crate) struct Hanging {
    pub(crate) carrier: Carrier,
    /// The outermost nodal lines of the note.
    pub(crate) lines: [NodalLine; 2],
    /// The design's holes or, if it has none, the nodes that carry it.
    pub(crate) places: Vec<CarriedPlace>,
    /// The holes' diameter, if there are any.
    pub(crate) hole_mm: Option<f64>,
}

#[derive(Debug, Clone)]
pub(crate) struct CarriedPlace {
    /// The distance from the first end, to a tenth of a millimetre.
    pub(crate) along_mm: f64,
    /// The body's thickness there.
    pub(crate) depth_mm: f64,
}

impl Hanging {
    /// How a free bar or beam is hung, or `None` for any other body, or if its note has under two nodes.
    pub(crate) fn new(design: &Design, part_solve: &PartSolve) -> Option<Self> {
        let carrier = Carrier::of(design)?;
        let shape = &part_solve.vibration.parts[0].shape;
        let lines = outer_nodes(shape, &part_solve.vibration.solves[0], part_solve.pitch?)?;
        let holes = design.cord_holes.as_ref().filter(|holes| !holes.drilled().is_empty());
        let nodes = lines.each_ref().map(|line| line.fraction);
        let place = |&fraction: &f64| CarriedPlace {
            along_mm: (10.0 * fraction * size_mm(shape)[0]).round() / 10.0,
            depth_mm: depth_mm(design, fraction),
        };
        let fractions = holes.map_or(&nodes[..carrier.node_count()], CordHoles::drilled);
        let places = fractions.iter().map(place).collect();
        Some(Self { carrier, lines, places, hole_mm: holes.map(|holes| holes.diameter_mm) })
    }

    /// A warning, if the body has changed since its holes were put on its nodes.
    pub(crate) fn off_node(&self, length_mm: f64) -> Option<String> {
        let apart_mm = |place: &CarriedPlace| {
            let each =
                self.lines.iter().map(|line| (line.fraction * length_mm - place.along_mm).abs());
            each.fold(f64::MAX, f64::min)
        };
        let worst_mm = self.places.iter().map(apart_mm).fold(0.0, f64::max);
        (worst_mm > OFF_NODE * length_mm)
            .then(|| format!("a hole is {worst_mm:.1} mm from its node; tuning again puts it back"))
    }
}

impl Selection {
    /// Gives each free bar or beam the holes that it will be drilled with, so that every solve and every
    /// solid has them. A diameter replaces that of any holes in a design, and 0 leaves them out.
    pub fn drill(&mut self, hole_mm: Option<f64>, job: Job<'_>) -> Result<(), Error> {
        Setting::HoleMm.check(hole_mm.filter(|&mm| mm != 0.0), limits::CORD_HOLE_MM)?;
        let holes = self.each("Finding the nodes", job, |piece| holes(piece, hole_mm, job))?;
        let members = self.ensemble.sets.iter_mut().flat_map(|set| &mut set.members);
        for (member, holes) in members.filter(|member| !member.disabled).zip(holes) {
            member.design.cord_holes = holes;
        }
        Ok(())
    }
}

fn holes(piece: Piece<'_>, hole_mm: Option<f64>, job: Job<'_>) -> Result<Option<CordHoles>, Error> {
    let design = piece.design;
    let given = design.cord_holes.clone();
    let diameter_mm = hole_mm.or(given.as_ref().map(|holes| holes.diameter_mm));
    let Some(carrier) = Carrier::of(design) else { return Ok(given) };
    let places = given.as_ref().map_or(&[][..], CordHoles::drilled);
    let nodes = match *places {
        _ if diameter_mm == Some(0.0) => return Ok(Some(CordHoles::default())),
        [_, ..] if hole_mm.is_none() => return Ok(given),
        [first, last] => Some([first, last]),
        _ => {
            let part_solve = PartSolve::new(piece, &piece.parts()?, 0, Purpose::Nodes, job)?;
            let hanging = Hanging::new(design, &part_solve);
            hanging.map(|hanging| hanging.lines.map(|line| line.fraction))
        }
    };
    Ok(nodes.map(|nodes| carrier.holes(design, nodes, diameter_mm)).transpose()?.flatten())
}

/// The size of the box round a shape.
pub(crate) fn size_mm(shape: &Shape) -> [f64; 3] {
    let [low, high] = shape.bounds_m();
    ((high - low) * 1e3).into()
}
