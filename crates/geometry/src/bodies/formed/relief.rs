//! The height and the thickness of a formed sheet at each place of its plan.

use std::f64::consts::TAU;

use eigentone_model::{Form, Invalid, NoteField, Sheet};
use eigentone_outline::{Point, Region};
use nalgebra::{Matrix2, Rotation2};

use super::curves::{Map, RadialCurve};

/// A note field joins the sheet round it over this share of its radii.
const SHOULDER: f64 = 0.3;
/// The points round a field's rim that its plane is fitted to.
const RIM_POINTS: u32 = 24;

/// A formed sheet, in metres.
pub struct Relief {
    pub(super) region: Region,
    pub(super) form: Form,
    even_m: f64,
    profile: RadialCurve,
    taper: RadialCurve,
    arching: Map,
    /// The logarithm of the factor on the thickness.
    graduation: Map,
    fields: Vec<Field>,
}

/// A note field.
struct Field {
    centre_m: Point,
    /// What takes an offset from the centre to a point of the unit disc, for the field and for its dimple.
    to_disc: [Matrix2<f64>; 2],
    /// The height at the centre, and the slope, of the plane through the rim.
    plane: (f64, Point),
    crown_m: f64,
    dimple_m: f64,
}

impl Relief {
    /// The relief of a validated formed sheet.
    pub fn new(sheet: &Sheet) -> Result<Self, Invalid> {
        let (Some(form), Some(outline)) = (&sheet.form, &sheet.outline) else {
            return Err(Invalid::new("form", "is missing"));
        };
        let mut relief = Self {
            region: Region::new("outline", outline, &sheet.holes)?,
            form: form.clone(),
            even_m: sheet.thickness_mm.unwrap_or_default() / 1e3,
            profile: RadialCurve::new(&form.profile_mm),
            taper: RadialCurve::new(&form.taper_mm),
            arching: Map::default(),
            graduation: Map::default(),
            fields: Vec::new(),
        };
        let within = Region::new("outline", outline, &[])?;
        let map = |field: &str, points: &[[f64; 3]], value: &dyn Fn(Point, f64) -> f64| {
            let placed = points.iter().map(|&[x, y, mm]| (Point::new(x, y) / 1e3, mm / 1e3));
            if let Some(index) = placed.clone().position(|(place_m, _)| !within.contains(place_m)) {
                return Err(Invalid::new(
                    format!("form.{field}[{index}]"),
                    "lies outside the outline",
                )
                .at([points[index][0], points[index][1]]));
            }
            let values = placed.map(|(place_m, given_m)| (place_m, value(place_m, given_m)));
            Map::new(&within, values).ok_or_else(|| {
                Invalid::new(format!("form.{field}"), "has a point on another, or on the outline")
            })
        };
        let arching = map("arching_mm", &form.arching_mm, &|_, height_m| height_m)?;
        relief.graduation = map("graduation_mm", &form.graduation_mm, &|place_m, given_m| {
            (given_m / relief.tapered_m(place_m)).ln()
        })?;
        relief.arching = arching;
        relief.fields = form.fields.iter().map(|field| relief.field(field)).collect();
        Ok(relief)
    }

    fn field(&self, field: &NoteField) -> Field {
        let centre_m = Point::from(field.center_mm) / 1e3;
        let turn = Rotation2::new(field.angle_deg.to_radians()).into_inner();
        let to_disc =
            [field.radii_mm, field.dimple_radii_mm.unwrap_or(field.radii_mm)].map(|radii_mm| {
                Matrix2::from_diagonal(&Point::from(radii_mm).map(|mm| 1e3 / mm)) * turn.transpose()
            });
        let (mut mean_m, mut rise_m) = (0.0, Point::zeros());
        for step in 0..RIM_POINTS {
            let way = Rotation2::new(TAU * f64::from(step) / f64::from(RIM_POINTS)) * Point::x();
            let height_m = self.unflattened_m(
                centre_m + turn * way.component_mul(&Point::from(field.radii_mm)) / 1e3,
            ) / f64::from(RIM_POINTS);
            mean_m += height_m;
            rise_m += way * (2.0 * height_m);
        }
        Field {
            centre_m,
            to_disc,
            plane: (mean_m, to_disc[0].tr_mul(&rise_m)),
            crown_m: field.crown_mm / 1e3,
            dimple_m: field.dimple_mm / 1e3,
        }
    }

    fn radius_m(&self, place_m: Point) -> f64 {
        (place_m - Point::from(self.form.center_mm) / 1e3).norm()
    }

    fn tapered_m(&self, place_m: Point) -> f64 {
        let last_m = self.form.taper_mm.last().map_or(0.0, |point| point[0] / 1e3);
        self.taper.at(self.radius_m(place_m).min(last_m)).unwrap_or(self.even_m)
    }

    fn unflattened_m(&self, place_m: Point) -> f64 {
        self.profile.at(self.radius_m(place_m)).unwrap_or(0.0) + self.arching.at(place_m)
    }

    /// The height of the sheet's middle.
    pub fn height_m(&self, place_m: Point) -> f64 {
        let mut height_m = self.unflattened_m(place_m);
        for Field { centre_m, to_disc, plane, crown_m, dimple_m } in &self.fields {
            let offset_m = place_m - centre_m;
            let square = (to_disc[0] * offset_m).norm_squared();
            if square < (1.0 + SHOULDER).powi(2) {
                let dimple = (1.0 - (to_disc[1] * offset_m).norm_squared()).max(0.0).powi(2);
                let flattened_m =
                    plane.0 + plane.1.dot(&offset_m) + crown_m * (1.0 - square) - dimple_m * dimple;
                let out = ((square.sqrt() - 1.0) / SHOULDER).max(0.0);
                height_m = flattened_m + (height_m - flattened_m) * out * out * (3.0 - 2.0 * out);
            }
        }
        height_m
    }

    /// The sheet's thickness along its normal, without any brace.
    pub fn thickness_m(&self, place_m: Point) -> f64 {
        self.tapered_m(place_m) * self.graduation.at(place_m).exp()
    }

    /// Whether a place of the plan is on the sheet.
    pub fn contains(&self, place_m: Point) -> bool {
        self.region.contains(place_m)
    }
}
