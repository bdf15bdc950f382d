//! Reading SVG and DXF drawings into the parts of a sheet.

mod chaining;
mod dxf;
mod nesting;
mod spline;
mod stroke;
mod svg;

use eigentone_model::Part;
use nalgebra::Matrix3;

use crate::Point;
use stroke::Stroke;

/// The segments of one drawing, with its blocks expanded.
const MOST_SEGMENTS: usize = 500_000;

/// A drawing's visible lines, in its own units, with y upward.
#[derive(Debug, Clone)]
pub struct Drawing {
    strokes: Vec<Stroke>,
    /// The length of its unit, as it declares or as is usual for its format.
    pub unit_mm: f64,
    /// What was assumed of its unit, if it declares none.
    pub assumption: Option<&'static str>,
}

/// The material that a drawing bounds, with the lower left corner of its box at the origin.
#[derive(Debug, Clone)]
pub struct Cutout {
    /// Largest first.
    pub parts: Vec<Part>,
    /// Of the box round them all.
    pub size_mm: [f64; 2],
    /// Less the holes.
    pub area_mm2: f64,
}

impl Drawing {
    /// The largest file that is read.
    pub const MOST_BYTES: u64 = 64 << 20;

    fn new(
        strokes: Vec<Stroke>,
        unit_mm: f64,
        assumption: Option<&'static str>,
    ) -> Result<Self, String> {
        if strokes.iter().map(|stroke| stroke.path.segments.len()).sum::<usize>() > MOST_SEGMENTS {
            return Err(too_many_segments());
        }
        Ok(Self { strokes, unit_mm, assumption })
    }

    /// The layers that have lines, in order of name.
    pub fn layers(&self) -> Vec<&str> {
        let mut names: Vec<_> = self
            .strokes
            .iter()
            .flat_map(|stroke| stroke.layers.iter())
            .map(String::as_str)
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Drops every line but those on some layers, named in any letter case.
    pub fn keep_layers(&mut self, names: &[String]) -> Result<(), String> {
        let is_named =
            |layer: &str, name: &String| layer.to_lowercase() == name.trim().to_lowercase();
        let layers = self.layers();
        if let Some(name) =
            names.iter().find(|name| !layers.iter().any(|layer| is_named(layer, name)))
        {
            return Err(format!(
                "no visible layer {name:?} has lines; those that do are {layers:?}"
            ));
        }
        self.strokes.retain(|stroke| {
            stroke.layers.iter().any(|layer| names.iter().any(|name| is_named(layer, name)))
        });
        Ok(())
    }

    /// Drops the layer NOTES of a shop drawing, which is one that also has a layer CUT.
    pub fn drop_notes(&mut self) {
        let is_on = |stroke: &Stroke, name: &str| {
            stroke.layers.iter().any(|layer| layer.eq_ignore_ascii_case(name))
        };
        if self.strokes.iter().any(|stroke| is_on(stroke, "cut") && !is_on(stroke, "notes")) {
            self.strokes.retain(|stroke| !is_on(stroke, "notes"));
        }
    }

    /// Joins the lines into contours and nests them, scaled by its unit or to a width.
    pub fn cutout(&self, width_mm: Option<f64>) -> Result<Cutout, String> {
        let scaled = self
            .strokes
            .iter()
            .map(|stroke| stroke.transformed(&Matrix3::new_scaling(self.unit_mm)));
        let (contours, [low, high]) = chaining::close(scaled.collect())?;
        // Faults are found at the drawing's own coordinates, where its author can look for them.
        let (groups, area_mm2) = nesting::nest(&contours)?;

        let scale = width_mm.map_or(1.0, |width_mm| width_mm / (high.x - low.x));
        let (placing, size): (_, Point) =
            (Matrix3::new_translation(&-low).append_scaling(scale), (high - low) * scale);
        let contour =
            |&index: &usize| contours[index].transformed(&placing).into_contour(size.max());
        let part = |group: &Vec<usize>| Part {
            thickness_mm: None,
            outline: contour(&group[0]),
            holes: group[1..].iter().map(contour).collect(),
        };
        Ok(Cutout {
            parts: groups.iter().map(part).collect(),
            size_mm: size.into(),
            area_mm2: area_mm2 * scale * scale,
        })
    }
}

fn too_many_segments() -> String {
    format!("has more than the limit of {MOST_SEGMENTS} segments")
}
