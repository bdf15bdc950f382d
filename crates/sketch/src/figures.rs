//! Finding, replacing and removing the contours of any body.

use eigentone_model::{Circle, Contour, Design, Sheet};

use crate::{Chain, Mm, stored};

/// A stretch of support is carried along by a boundary that it lies this near.
const ON_BOUNDARY_MM: f64 = 0.01;

/// Names an outline or a profile, or a hole or a tunnel.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ContourId {
    /// The index of the part.
    pub part: usize,
    /// The index of the hole in its part, or `None` for the outline.
    pub hole: Option<usize>,
}

impl ContourId {
    /// The outline of a part.
    pub fn outline(part: usize) -> Self {
        Self { part, hole: None }
    }

    /// The contour's field path, as a fault in the design would name it.
    pub fn field(self, design: &Design) -> String {
        let has_parts = design.body.sheet().is_some_and(|sheet| !sheet.parts.is_empty());
        let part = if has_parts { format!("parts[{}].", self.part) } else { String::new() };
        match self.hole {
            _ if design.body.profile().is_some() => "body.profile".into(),
            Some(tunnel) if design.body.tunnels().is_some() => format!("body.tunnels[{tunnel}]"),
            Some(hole) => format!("body.{part}holes[{hole}]"),
            None => format!("body.{part}outline"),
        }
    }

    /// The contour that this names. A bar, beam, string or block has dimensions in place of an
    /// outline.
    pub fn contour(self, design: &Design) -> Option<Contour> {
        let body = &design.body;
        match self.hole {
            None if let Some(profile) = body.profile() => Some(profile.clone()),
            Some(index) if let Some(tunnels) = body.tunnels() => tunnels.get(index).map(|tunnel| {
                Contour::Circle(Circle { radius_mm: tunnel.radius_mm, center_mm: tunnel.center_mm })
            }),
            hole => {
                let sheet = body.sheet()?;
                let (outline, holes) = match sheet.parts.get(self.part) {
                    Some(part) => (&part.outline, &part.holes),
                    None => (sheet.outline.as_ref()?, &sheet.holes),
                };
                hole.map_or(Some(outline), |hole| holes.get(hole)).cloned()
            }
        }
    }

    /// Puts another contour in this one's place, and moves nothing else.
    pub fn replace(self, design: &mut Design, contour: Contour) {
        let body = &mut design.body;
        if let Some(profile) = body.profile_mut() {
            *profile = contour;
        } else if let (Some(tunnels), Some(index), Contour::Circle(circle)) =
            (body.tunnels_mut(), self.hole, &contour)
        {
            tunnels[index].center_mm = circle.center_mm;
            tunnels[index].radius_mm = circle.radius_mm;
        } else if let Some(sheet) = body.sheet_mut() {
            match (self.hole, sheet.parts.get_mut(self.part)) {
                (Some(hole), _) => holes_of(sheet, self.part)[hole] = contour,
                (None, Some(part)) => part.outline = contour,
                (None, None) => sheet.outline = Some(contour),
            }
        }
    }

    /// Replaces the contour by one with the same pieces in other places, and moves the supports
    /// that lie along it.
    pub(crate) fn reshape(self, design: &mut Design, contour: Contour) {
        let Some(before) = self.contour(design).as_ref().map(Chain::of) else { return };
        let after = Chain::of(&contour);
        let supports =
            design.supports.iter_mut().filter(|support| support.part.unwrap_or(0) == self.part);
        for end in supports.flat_map(|support| [&mut support.from_mm, &mut support.to_mm]).flatten()
        {
            if let Some((piece, share, distance)) = before.nearest(Mm::from(*end))
                && distance < ON_BOUNDARY_MM
                && before.0.len() == after.0.len()
            {
                *end = stored(after.0[piece].at(share));
            }
        }
        self.replace(design, contour);
    }

    /// Removes the supports that lie along the contour.
    pub(crate) fn release(self, design: &mut Design) {
        let Some(chain) = self.contour(design).as_ref().map(Chain::of) else { return };
        design.supports.retain(|support| {
            let nearest = support.from_mm.and_then(|end| chain.nearest(end.into()));
            support.part.unwrap_or(0) != self.part
                || nearest.is_none_or(|found| found.2 > ON_BOUNDARY_MM)
        });
    }

    /// Removes a hole, a tunnel, or one of several parts, with whatever refers to it.
    pub(crate) fn remove(self, design: &mut Design) -> Result<(), &'static str> {
        if self.hole.is_none() && design.body.part_count() == 1 {
            return Err("A body needs its outline. Draw another to replace it.");
        }
        self.release(design);
        match (design.body.tunnels_mut(), self.hole) {
            (Some(tunnels), Some(index)) => drop(tunnels.remove(index)),
            (None, Some(hole)) => {
                design.body.sheet_mut().map(|sheet| holes_of(sheet, self.part).remove(hole));
                design.supports.retain_mut(|support| {
                    support.part.unwrap_or(0) != self.part
                        || support.hole.is_none()
                        || survives_removal(&mut support.hole, hole)
                });
            }
            (_, None) => {
                design.body.sheet_mut().map(|sheet| sheet.parts.remove(self.part));
                design
                    .supports
                    .retain_mut(|support| survives_removal(&mut support.part, self.part));
                design.masses.retain_mut(|mass| survives_removal(&mut mass.part, self.part));
                design.mounts.retain_mut(|mount| survives_removal(&mut mount.part, self.part));
                design.resonators.retain_mut(|resonator| {
                    resonator.is_sealed() || survives_removal(&mut resonator.part, self.part)
                });
                design
                    .contacts
                    .retain_mut(|contact| survives_removal(&mut contact.strike.part, self.part));
                design.strike.take_if(|strike| !survives_removal(&mut strike.part, self.part));
            }
        }
        Ok(())
    }
}

/// Whether an index, which is 0 when absent, names anything once one is removed. It moves down if need be.
fn survives_removal(index: &mut Option<usize>, removed: usize) -> bool {
    let is_other = index.unwrap_or(0) != removed;
    *index = index.map(|index| index - usize::from(index > removed));
    is_other
}

/// The holes of one part of a sheet.
pub fn holes_of(sheet: &mut Sheet, part: usize) -> &mut Vec<Contour> {
    sheet.parts.get_mut(part).map_or(&mut sheet.holes, |part| &mut part.holes)
}

/// Every outline, each followed by its holes.
pub(crate) fn all_in(design: &Design) -> Vec<ContourId> {
    let holes = |part: usize| match (design.body.tunnels(), design.body.sheet()) {
        (Some(tunnels), _) => tunnels.len(),
        (_, Some(sheet)) => sheet.holes_of(part).len(),
        _ => 0,
    };
    let of_part = |part: usize| {
        std::iter::once(None)
            .chain((0..holes(part)).map(Some))
            .map(move |hole| ContourId { part, hole })
    };
    (0..design.body.part_count()).flat_map(of_part).collect()
}
