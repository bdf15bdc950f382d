//! A body of any shape, from CAD or a scanner.

use super::capabilities::{Capabilities, Grain, Layout};
use crate::invalid::{Invalid, check_count, within, within_if_given};
use crate::{Facets, MeshPart, Parameter, Parametric, Role, limits};

impl Facets {
    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        if self.parts.is_empty() {
            return Err(Invalid::new("parts", "is empty; `import` makes a mesh from a file"));
        }
        check_count("parts", self.parts.len(), limits::PARTS)?;
        let triangles = self.parts.iter().map(|part| part.triangles().len()).sum();
        check_count("parts (their triangles)", triangles, limits::MENDED_TRIANGLES)?;
        // The middle of a wall may be flat.
        let min_mm = if self.thickness_mm.is_some() { 0.0 } else { *limits::SIZE_MM.start() };
        self.size_mm
            .iter()
            .try_for_each(|&mm| within("size_mm", mm, min_mm..=*limits::SIZE_MM.end()))?;
        let largest_mm = self.size_mm.into_iter().fold(0.0, f64::max);
        within("size_mm (the greatest)", largest_mm, limits::SIZE_MM)?;
        within_if_given("thickness_mm", self.thickness_mm, limits::THICKNESS_MM)?;
        if self.thickness_mm.is_some() && self.offset_mm.is_some() {
            return Err(Invalid::new(
                "offset_mm",
                "is for a closed mesh; change thickness_mm instead",
            ));
        }
        within_if_given("offset_mm", self.offset_mm, -largest_mm..=largest_mm)
    }

    /// A wedge.
    pub(super) fn example() -> Self {
        let section = [[0.0, 0.0], [40.0, 0.0], [10.0, 15.0]];
        let points = [0.0, 200.0].into_iter().flat_map(|x| section.map(|[y, z]| [x, y, z]));
        let sides = [[0, 1], [1, 2], [2, 0]]
            .into_iter()
            .flat_map(|[a, b]| [[a, b, b + 3], [a, b + 3, a + 3]]);
        Self::new(vec![MeshPart::new(
            points.collect(),
            sides.chain([[0, 2, 1], [3, 4, 5]]).collect(),
        )])
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities {
            grain: Grain::Turnable,
            ..Capabilities::solved("3-D elasticity", Layout::Box(self.size_mm))
        }
    }
}

impl Parametric for Facets {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let mut parameters = Parameter::extents(&mut self.size_mm);
        parameters[2].name = "Height";
        parameters.retain(|extent| extent.value() > 0.0);
        parameters.push(match &mut self.thickness_mm {
            Some(mm) => Parameter::new("Thickness", mm, limits::THICKNESS_MM, "mm")
                .with_role(Role::Thickness),
            None => Parameter::optional("Offset", &mut self.offset_mm, 0.0, -100.0..=100.0, "mm"),
        });
        parameters
    }

    fn facets(&self) -> Option<&Facets> {
        Some(self)
    }

    fn facets_mut(&mut self) -> Option<&mut Facets> {
        Some(self)
    }
}
