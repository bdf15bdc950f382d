//! The holes of a free bar or beam, which follow the nodes of its note as it is tuned.

use eigentone_geometry::Part;
use eigentone_instrument::Error;
use eigentone_instrument::cord_holes::{Carrier, ON_NODE, outer_nodes};
use eigentone_modal::{Request, Solved};
use eigentone_model::Design;

use super::{Tuned, Tuner};
use crate::Partial;

impl Tuner<'_> {
    /// What carries the blank, if it is to be drilled.
    pub(super) fn carrier(self) -> Option<Carrier> {
        let is_drilled = |&carrier: &Carrier| match self.problem.hole_mm {
            Some(mm) => mm > 0.0,
            None => carrier != Carrier::Felts,
        };
        Carrier::of(self.blank).filter(is_drilled)
    }

    /// The blank with holes on the nodes that a coarse solve gives its note.
    pub(super) fn drilled_blank(self) -> Result<Design, Error> {
        let mut blank = self.blank.clone();
        let Some(carrier) = self.carrier() else { return Ok(blank) };
        let Partial { number, .. } = self.problem.partials[0];
        let parts = Part::all_of(&blank).map_err(Error::Document)?;
        let solved =
            Solved::new(&blank, &parts, &Request::preview(4 * number + 2), self.job.quiet())?;
        let mode = eigentone_instrument::numbering::Counting::Partials
            .mode(0, number)
            .index(&blank, solved.modes());
        if let Some(nodes) = mode.and_then(|mode| outer_nodes(&parts[0].shape, &solved, mode)) {
            blank.cord_holes =
                carrier.holes(&blank, nodes.map(|node| node.fraction), self.problem.hole_mm)?;
        }
        Ok(blank)
    }
}

impl Tuned {
    /// The outermost nodes of the first tuned mode, as fractions of the length.
    pub(super) fn nodes(&self) -> Option<[f64; 2]> {
        let parts = Part::all_of(&self.design).ok()?;
        Some(outer_nodes(&parts[0].shape, &self.solved, self.modes[0])?.map(|node| node.fraction))
    }

    /// Whether every hole that the body has is on one of some nodes.
    pub(super) fn is_drilled_on(&self, nodes: [f64; 2]) -> bool {
        let places = self.design.cord_holes.iter().flat_map(|holes| holes.drilled());
        places.zip(nodes).all(|(at, node)| (at - node).abs() <= ON_NODE)
    }
}
