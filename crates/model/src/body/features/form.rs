//! The height and the thickness of a sheet that is spun, hammered or carved.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::contour::check_place;
use crate::invalid::{Invalid, check_count, within, within_if_given};
use crate::json::is_default;
use crate::limits;

/// What lifts a sheet out of its plane, and varies its thickness. The heights add up, and are those of its middle.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a form", default)]
pub struct Form {
    /// The centre that the profile and the taper are turned about.
    #[serde(skip_serializing_if = "is_default")]
    pub center_mm: [f64; 2],
    /// Points of a smooth curve of [radius, height], by rising radius.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub profile_mm: Vec<[f64; 2]>,
    /// Points of a smooth curve of [radius, thickness], by rising radius, in place of an even thickness.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub taper_mm: Vec<[f64; 2]>,
    /// How far a wall hangs below the outline, which it is bent down from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall_mm: Option<f64>,
    /// Points of [x, y, height] on a smooth arch, which comes down to nothing at the outline.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arching_mm: Vec<[f64; 3]>,
    /// Points of [x, y, thickness] on a smooth map, which keeps the sheet's thickness at the outline.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub graduation_mm: Vec<[f64; 3]>,
    /// Ellipses that are flattened, as a handpan's notes are.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<NoteField>,
    /// Bars of the same material that are glued under the sheet.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub braces: Vec<Brace>,
}

/// A flattened ellipse, with a dimple in its middle.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a note field")]
pub struct NoteField {
    /// The middle, as seen from above.
    pub center_mm: [f64; 2],
    /// The radius along the field's first axis, and across that.
    pub radii_mm: [f64; 2],
    /// The angle from x to the first axis, anticlockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub angle_deg: f64,
    /// How far the field bulges above its rim.
    #[serde(default, skip_serializing_if = "is_default")]
    pub crown_mm: f64,
    /// The dimple's two radii, along the same axes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dimple_radii_mm: Option<[f64; 2]>,
    /// The dimple's depth. A negative one is a boss.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dimple_mm: f64,
}

/// A straight bar with a rectangular section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a brace")]
pub struct Brace {
    /// The middle of one end, as seen from above.
    pub from_mm: [f64; 2],
    /// The middle of the other.
    pub to_mm: [f64; 2],
    /// Across the brace.
    pub width_mm: f64,
    /// How far the brace stands down from the sheet.
    pub height_mm: f64,
}

/// A set of a form's numbers that a tuner may vary.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FormGroup {
    /// The heights of the profile and the arching, and the depth of the wall.
    Heights,
    /// The thicknesses of the taper and the graduation.
    Thicknesses,
    /// The note fields' radii, crowns and dimples.
    Fields,
    /// The braces' heights.
    Braces,
}

impl Form {
    /// The numbers of a group that are not zero, each with its name.
    pub fn numbers(&mut self, group: FormGroup) -> Vec<(String, &mut f64)> {
        fn named<'a>(
            name: &'a str,
            numbers: impl Iterator<Item = &'a mut f64>,
        ) -> impl Iterator<Item = (String, &'a mut f64)> {
            numbers.zip(1..).map(move |(mm, number)| (format!("{name} no. {number}"), mm))
        }
        let mut numbers: Vec<_> = match group {
            FormGroup::Heights => {
                named("profile height", self.profile_mm.iter_mut().map(|point| &mut point[1]))
                    .chain(named(
                        "arch height",
                        self.arching_mm.iter_mut().map(|point| &mut point[2]),
                    ))
                    .chain(self.wall_mm.as_mut().map(|mm| ("wall".into(), mm)))
                    .collect()
            }
            FormGroup::Thicknesses => {
                named("taper thickness", self.taper_mm.iter_mut().map(|point| &mut point[1]))
                    .chain(named(
                        "thickness",
                        self.graduation_mm.iter_mut().map(|point| &mut point[2]),
                    ))
                    .collect()
            }
            FormGroup::Braces => {
                named("height of brace", self.braces.iter_mut().map(|brace| &mut brace.height_mm))
                    .collect()
            }
            FormGroup::Fields => {
                let each =
                    self.fields.iter_mut().zip(1..).flat_map(|(field, number): (_, usize)| {
                        let names = [
                            "first radius",
                            "second radius",
                            "crown",
                            "dimple depth",
                            "first dimple radius",
                            "second dimple radius",
                        ];
                        let numbers = field
                            .radii_mm
                            .iter_mut()
                            .chain([&mut field.crown_mm, &mut field.dimple_mm])
                            .chain(field.dimple_radii_mm.iter_mut().flatten());
                        names
                            .map(|name| format!("{name} of field no. {number}"))
                            .into_iter()
                            .zip(numbers)
                    });
                each.collect()
            }
        };
        numbers.retain(|number| *number.1 != 0.0);
        numbers
    }

    /// Carries the form along with its outline. `size` multiplies its radii and heights, and it keeps its thicknesses.
    pub fn transform(&mut self, moved: impl Fn([f64; 2]) -> [f64; 2], size: f64) {
        self.center_mm = moved(self.center_mm);
        for [x, y, _] in self.arching_mm.iter_mut().chain(&mut self.graduation_mm) {
            [*x, *y] = moved([*x, *y]);
        }
        self.fields.iter_mut().for_each(|field| field.center_mm = moved(field.center_mm));
        self.braces.iter_mut().for_each(|brace| {
            [brace.from_mm, brace.to_mm] = [brace.from_mm, brace.to_mm].map(&moved)
        });
        self.profile_mm.iter_mut().chain(&mut self.taper_mm).for_each(|point| point[0] *= size);
        for group in [FormGroup::Heights, FormGroup::Fields] {
            self.numbers(group).into_iter().for_each(|(_, mm)| *mm *= size);
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        let heights_mm = -limits::SIZE_MM.end()..=*limits::SIZE_MM.end();
        check_place("center_mm", &self.center_mm)?;
        within_if_given("wall_mm", self.wall_mm, limits::SIZE_MM)?;
        for (field, points, range) in [
            ("profile_mm", &self.profile_mm, &heights_mm),
            ("taper_mm", &self.taper_mm, &limits::THICKNESS_MM),
        ] {
            check_count(field, points.len(), limits::FORM_POINTS)?;
            Invalid::among(field, points, |&[radius_mm, mm]| {
                within("", radius_mm, 0.0..=*limits::SIZE_MM.end()).and(within(
                    "",
                    mm,
                    range.clone(),
                ))
            })?;
            if !points.is_sorted_by(|a, b| a[0] + 1e-3 < b[0]) {
                return Err(Invalid::new(
                    field,
                    "must be in order of rising radius; an upright wall is wall_mm",
                ));
            }
        }
        for (field, points, range) in [
            ("arching_mm", &self.arching_mm, &heights_mm),
            ("graduation_mm", &self.graduation_mm, &limits::THICKNESS_MM),
        ] {
            check_count(field, points.len(), limits::FORM_POINTS)?;
            Invalid::among(field, points, |&[x, y, mm]| {
                check_place("", &[x, y]).and(within("", mm, range.clone()))
            })?;
        }
        check_count("fields", self.fields.len(), limits::FORM_FEATURES)?;
        Invalid::among("fields", &self.fields, |field| {
            check_place("center_mm", &field.center_mm)?;
            within("angle_deg", field.angle_deg, limits::ANGLE_DEG)?;
            within("crown_mm", field.crown_mm, heights_mm.clone())?;
            within("dimple_mm", field.dimple_mm, heights_mm.clone())?;
            if field.dimple_mm != 0.0 && field.dimple_radii_mm.is_none() {
                return Err(Invalid::new("dimple_radii_mm", "is missing"));
            }
            (0..2).try_for_each(|axis| {
                within("radii_mm", field.radii_mm[axis], limits::SIZE_MM)?;
                let dimple_mm = field.dimple_radii_mm.map(|radii_mm| radii_mm[axis]);
                within_if_given(
                    "dimple_radii_mm",
                    dimple_mm,
                    *limits::SIZE_MM.start()..=field.radii_mm[axis],
                )
            })
        })?;
        check_count("braces", self.braces.len(), limits::FORM_FEATURES)?;
        Invalid::among("braces", &self.braces, |&Brace { from_mm, to_mm, width_mm, height_mm }| {
            check_place("from_mm", &from_mm).and(check_place("to_mm", &to_mm))?;
            within("width_mm", width_mm, limits::SIZE_MM).and(within(
                "height_mm",
                height_mm,
                limits::SIZE_MM,
            ))?;
            within(
                "to_mm (its distance)",
                (to_mm[0] - from_mm[0]).hypot(to_mm[1] - from_mm[1]),
                width_mm..=*limits::SIZE_MM.end(),
            )
        })
    }
}
