//! The handles of a formed sheet. Its profile and its wall are drawn from the front, and the rest from above.

use std::f64::consts::TAU;

use eigentone_geometry::Relief;
use eigentone_model::{Brace, Design, Form, NoteField, Sheet, limits};
use nalgebra::Rotation2;

use crate::{Chain, Facing, Handle, Mm, rounded, stored};

const MIN_MM: f64 = *limits::SIZE_MM.start();
/// The points of an ellipse, and the steps across a section.
const ELLIPSE_POINTS: u32 = 64;
const SECTION_STEPS: u32 = 400;

/// One of a form's points or features, by its index.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FormHandle {
    /// The centre of the profile and the taper.
    Centre,
    /// A point of the profile.
    Profile(usize),
    /// A point of the taper.
    Taper(usize),
    /// The foot of the wall.
    Wall,
    /// A point of the arching.
    Arch(usize),
    /// A point of the graduation.
    Thickness(usize),
    /// The middle of a note field.
    Field(usize),
    /// The end of one of a field's two axes. The first turns the field too.
    FieldAxis(usize, usize),
    /// The end of one of a dimple's two axes.
    DimpleAxis(usize, usize),
    /// One end of a brace.
    BraceEnd(usize, usize),
}

/// Something that can be added to a form.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named as its handle is")]
pub enum FormFeature {
    Profile,
    Taper,
    Wall,
    Arch,
    Thickness,
    Field,
    Brace,
}

fn axis_of(field: &NoteField, axis: usize) -> Mm {
    Rotation2::new(field.angle_deg.to_radians()) * Mm::ith(axis, 1.0)
}

fn bounds_of(sheet: &Sheet) -> [Mm; 2] {
    sheet.outline.as_ref().map_or([Mm::zeros(); 2], |outline| Chain::of(outline).bounds())
}

/// The sheet's section along x through its centre, as one polygon. A form that is not valid is shown flat.
pub(crate) fn section(sheet: &Sheet) -> Vec<Mm> {
    let [low, high] = bounds_of(sheet);
    let relief = Relief::new(sheet).ok();
    let y = sheet
        .form
        .as_ref()
        .filter(|form| !form.profile_mm.is_empty())
        .map_or((low.y + high.y) / 2.0, |form| form.center_mm[1]);
    let at = |step: u32| {
        let x = low.x + (high.x - low.x) * f64::from(step) / f64::from(SECTION_STEPS);
        let place_m = Mm::new(x, y) / 1e3;
        let flat = (0.0, sheet.thickness_mm.unwrap_or(1.0));
        let (z, thickness_mm) = relief.as_ref().map_or(flat, |relief| {
            (1e3 * relief.height_m(place_m), 1e3 * relief.thickness_m(place_m))
        });
        (Mm::new(x, z), thickness_mm)
    };
    let mut middle: Vec<_> = (0..=SECTION_STEPS).map(at).collect();
    if let Some(wall_mm) = sheet.form.as_ref().and_then(|form| form.wall_mm) {
        let foot = |(rim, thickness_mm): (Mm, f64), side: f64| {
            [thickness_mm, wall_mm]
                .map(|down_mm| (rim + Mm::new(side * thickness_mm, -down_mm), thickness_mm))
        };
        middle.extend(foot(middle[middle.len() - 1], 1.0));
        middle.splice(..0, foot(middle[0], -1.0).into_iter().rev());
    }
    let face = |side: f64| {
        let middle = &middle;
        (0..middle.len()).map(move |index| {
            let along =
                middle[(index + 1).min(middle.len() - 1)].0 - middle[index.saturating_sub(1)].0;
            middle[index].0
                + Mm::new(-along.y, along.x).try_normalize(0.0).unwrap_or_default()
                    * (side * middle[index].1 / 2.0)
        })
    };
    face(-1.0).chain(face(1.0).rev()).collect()
}

/// The form's handles that are seen from a side.
pub(crate) fn handles(sheet: &Sheet, form: &Form, facing: Facing) -> Vec<(Handle, Mm)> {
    let centre = Mm::from(form.center_mm);
    let mut handles = Vec::new();
    if facing == Facing::Front {
        handles.extend(
            form.profile_mm
                .iter()
                .enumerate()
                .map(|(index, &[r, z])| (FormHandle::Profile(index), Mm::new(centre.x + r, z))),
        );
        let foot = |_| {
            section(sheet)
                .into_iter()
                .reduce(|a, b| if b.x - 1e-3 * b.y > a.x - 1e-3 * a.y { b } else { a })
        };
        handles.extend(form.wall_mm.and_then(foot).map(|foot| (FormHandle::Wall, foot)));
    } else {
        handles.extend(
            (!form.profile_mm.is_empty() || !form.taper_mm.is_empty())
                .then_some((FormHandle::Centre, centre)),
        );
        // The taper's points lie on a diagonal, clear of the outline's own handles.
        let diagonal = Mm::new(1.0, -1.0).normalize();
        handles.extend(
            form.taper_mm
                .iter()
                .enumerate()
                .map(|(index, point)| (FormHandle::Taper(index), centre + diagonal * point[0])),
        );
        for (points, handle) in [
            (&form.arching_mm, FormHandle::Arch as fn(_) -> _),
            (&form.graduation_mm, FormHandle::Thickness),
        ] {
            handles.extend(
                points.iter().enumerate().map(|(index, &[x, y, _])| (handle(index), Mm::new(x, y))),
            );
        }
        for (index, field) in form.fields.iter().enumerate() {
            let end = |radii_mm: [f64; 2], axis: usize| {
                Mm::from(field.center_mm) + axis_of(field, axis) * radii_mm[axis]
            };
            handles.push((FormHandle::Field(index), field.center_mm.into()));
            for axis in 0..2 {
                handles.push((FormHandle::FieldAxis(index, axis), end(field.radii_mm, axis)));
                handles.extend(
                    field
                        .dimple_radii_mm
                        .map(|radii_mm| (FormHandle::DimpleAxis(index, axis), end(radii_mm, axis))),
                );
            }
        }
        for (index, brace) in form.braces.iter().enumerate() {
            handles.extend([
                (FormHandle::BraceEnd(index, 0), brace.from_mm.into()),
                (FormHandle::BraceEnd(index, 1), brace.to_mm.into()),
            ]);
        }
    }
    handles.into_iter().map(|(handle, place)| (Handle::Form(handle), place)).collect()
}

/// The rings that show a form from above: its fields, their dimples, and its braces.
pub(crate) fn guides(form: &Form) -> Vec<Vec<Mm>> {
    let ellipse = |field: &NoteField, radii_mm: [f64; 2]| {
        let point = |step: u32| {
            let (sin, cos) = (TAU * f64::from(step) / f64::from(ELLIPSE_POINTS)).sin_cos();
            Mm::from(field.center_mm)
                + axis_of(field, 0) * (radii_mm[0] * cos)
                + axis_of(field, 1) * (radii_mm[1] * sin)
        };
        (0..ELLIPSE_POINTS).map(point).collect()
    };
    let fields = form.fields.iter().flat_map(|field| {
        [field.radii_mm]
            .into_iter()
            .chain(field.dimple_radii_mm)
            .map(move |radii_mm| ellipse(field, radii_mm))
    });
    let rectangle = |brace: &Brace| {
        let [from, to] = [brace.from_mm, brace.to_mm].map(Mm::from);
        let across = Mm::new(from.y - to.y, to.x - from.x).try_normalize(0.0).unwrap_or_default()
            * (brace.width_mm / 2.0);
        vec![from - across, to - across, to + across, from + across]
    };
    fields.chain(form.braces.iter().map(rectangle)).collect()
}

impl FormHandle {
    /// The height or the thickness that the handle stands for, if its place does not show that.
    pub fn hidden_mm(self, form: &Form) -> Option<f64> {
        match self {
            Self::Taper(index) => Some(form.taper_mm.get(index)?[1]),
            Self::Arch(index) => Some(form.arching_mm.get(index)?[2]),
            Self::Thickness(index) => Some(form.graduation_mm.get(index)?[2]),
            _ => None,
        }
    }

    pub(crate) fn drag(self, form: &mut Form, from: Mm, to: Mm) {
        let centre = Mm::from(form.center_mm);
        // A point of a curve keeps between its neighbours.
        let set_radius = |points: &mut [[f64; 2]], index: usize, radius_mm: f64| {
            let min_mm = index.checked_sub(1).map_or(0.0, |before| points[before][0] + MIN_MM);
            let max_mm = points.get(index + 1).map_or(f64::MAX, |after| after[0] - MIN_MM);
            points[index][0] = rounded(radius_mm.min(max_mm).max(min_mm));
        };
        match self {
            Self::Centre => form.center_mm = stored(to),
            Self::Profile(index) => {
                set_radius(&mut form.profile_mm, index, to.x - centre.x);
                form.profile_mm[index][1] = rounded(to.y);
            }
            Self::Taper(index) => set_radius(&mut form.taper_mm, index, (to - centre).norm()),
            Self::Wall => {
                form.wall_mm = form.wall_mm.map(|mm| rounded(mm + from.y - to.y).max(MIN_MM))
            }
            Self::Arch(index) => form.arching_mm[index][..2].copy_from_slice(&stored(to)),
            Self::Thickness(index) => form.graduation_mm[index][..2].copy_from_slice(&stored(to)),
            Self::Field(index) => form.fields[index].center_mm = stored(to),
            Self::FieldAxis(index, axis) => {
                let field = &mut form.fields[index];
                let arm = to - Mm::from(field.center_mm);
                if axis == 0 {
                    field.angle_deg = rounded(arm.y.atan2(arm.x).to_degrees());
                }
                field.radii_mm[axis] = rounded(arm.dot(&axis_of(field, axis)).abs()).max(MIN_MM);
                field
                    .dimple_radii_mm
                    .iter_mut()
                    .for_each(|radii_mm| radii_mm[axis] = radii_mm[axis].min(field.radii_mm[axis]));
            }
            Self::DimpleAxis(index, axis) => {
                let field = &mut form.fields[index];
                let radius_mm =
                    rounded((to - Mm::from(field.center_mm)).dot(&axis_of(field, axis)).abs());
                field.dimple_radii_mm.iter_mut().for_each(|radii_mm| {
                    radii_mm[axis] = radius_mm.min(field.radii_mm[axis]).max(MIN_MM)
                });
            }
            Self::BraceEnd(index, 0) => form.braces[index].from_mm = stored(to),
            Self::BraceEnd(index, _) => form.braces[index].to_mm = stored(to),
        }
    }

    pub(crate) fn delete(self, form: &mut Form) {
        match self {
            Self::Centre => (form.profile_mm, form.taper_mm) = Default::default(),
            Self::Profile(index) => drop(form.profile_mm.remove(index)),
            Self::Taper(index) => drop(form.taper_mm.remove(index)),
            Self::Wall => form.wall_mm = None,
            Self::Arch(index) => drop(form.arching_mm.remove(index)),
            Self::Thickness(index) => drop(form.graduation_mm.remove(index)),
            Self::Field(index) | Self::FieldAxis(index, _) => drop(form.fields.remove(index)),
            Self::DimpleAxis(index, _) => {
                (form.fields[index].dimple_radii_mm, form.fields[index].dimple_mm) = (None, 0.0)
            }
            Self::BraceEnd(index, _) => drop(form.braces.remove(index)),
        }
    }
}

/// The places of a grid of `count` by `count` that lie on a sheet, nearest to its middle first.
fn places_on(sheet: &Sheet, count: u32) -> Vec<Mm> {
    let [low, high] = bounds_of(sheet);
    let outline = sheet.outline.as_ref().map(Chain::of);
    let place = |index: u32| {
        low + (high - low).component_mul(&Mm::from(
            [index % count, index / count].map(|step| f64::from(step + 1) / f64::from(count + 1)),
        ))
    };
    let is_inside = |place: &Mm| {
        outline.as_ref().is_some_and(|outline| {
            outline.contains(*place)
                && outline.nearest(*place).is_some_and(|found| found.2 > 0.02 * (high - low).min())
        })
    };
    let mut places: Vec<_> = (0..count * count).map(place).filter(is_inside).collect();
    places.sort_by(|a, b| (2.0 * a - low - high).norm().total_cmp(&(2.0 * b - low - high).norm()));
    places
}

/// Gives a formed sheet of even thickness a grid of thicknesses that can then be varied.
pub fn graduate(sheet: &mut Sheet) {
    let places = places_on(sheet, 3);
    let thickness_mm = sheet.thickness_mm.unwrap_or(1.0);
    if let Some(form) =
        sheet.form.as_mut().filter(|form| form.graduation_mm.is_empty() && form.taper_mm.is_empty())
    {
        form.graduation_mm = places
            .into_iter()
            .map(|place| [rounded(place.x), rounded(place.y), thickness_mm])
            .collect();
    }
}

/// A plain arch for a sheet that has just become a formed one.
pub(crate) fn plain_form(sheet: &Sheet) -> Form {
    let [low, high] = bounds_of(sheet);
    let top = places_on(sheet, 7)
        .first()
        .map(|place| [rounded(place.x), rounded(place.y), ((high - low).min() / 14.0).ceil()]);
    Form {
        center_mm: stored((low + high) / 2.0),
        arching_mm: top.into_iter().collect(),
        ..Form::default()
    }
}

/// Adds a feature to a formed sheet, clear of its like. Returns its handle, and the side from which that is seen.
pub fn add_feature(design: &mut Design, feature: FormFeature) -> Option<(Handle, Facing)> {
    let sheet = design.body.sheet_mut()?;
    let [low, high] = bounds_of(sheet);
    let size = high - low;
    let even_mm = sheet.thickness_mm?;
    let relief = Relief::new(sheet).ok();
    let taken = handles(sheet, sheet.form.as_ref()?, Facing::Top);
    let places = places_on(sheet, 5);
    let free = places
        .iter()
        .find(|&place| taken.iter().all(|other| (other.1 - place).norm() > 0.05 * size.min()));
    let place = *free.or(places.first())?;
    let [x, y] = stored(place);
    let form = sheet.form.as_mut()?;
    let radius_mm = rounded(size.max() / 2.0);
    // A new point halves the longest stretch.
    let add_to = |points: &mut Vec<[f64; 2]>, first: [[f64; 2]; 2]| {
        let widest = (1..points.len()).max_by(|&a, &b| {
            (points[a][0] - points[a - 1][0]).total_cmp(&(points[b][0] - points[b - 1][0]))
        });
        match widest {
            Some(index) => points.insert(
                index,
                stored((Mm::from(points[index - 1]) + Mm::from(points[index])) / 2.0),
            ),
            None => *points = first.into(),
        }
        widest.unwrap_or(1)
    };
    let handle = match feature {
        FormFeature::Profile => FormHandle::Profile(add_to(
            &mut form.profile_mm,
            [[0.0, 0.0], [radius_mm, -(radius_mm / 8.0).ceil()]],
        )),
        FormFeature::Taper => FormHandle::Taper(add_to(
            &mut form.taper_mm,
            [[0.0, even_mm], [radius_mm, rounded(0.6 * even_mm)]],
        )),
        FormFeature::Wall => {
            form.wall_mm.get_or_insert((size.min() / 5.0).max(6.0 * even_mm).ceil());
            FormHandle::Wall
        }
        FormFeature::Arch => {
            let bare = Sheet {
                form: Some(Form { arching_mm: form.arching_mm.clone(), ..Form::default() }),
                outline: sheet.outline.clone(),
                ..Sheet::default()
            };
            let height_mm =
                Relief::new(&bare).map_or(0.0, |bare| rounded(1e3 * bare.height_m(place / 1e3)));
            form.arching_mm.push([
                x,
                y,
                if height_mm == 0.0 { (size.min() / 14.0).ceil() } else { height_mm },
            ]);
            FormHandle::Arch(form.arching_mm.len() - 1)
        }
        FormFeature::Thickness => {
            form.graduation_mm.push([
                x,
                y,
                relief.map_or(even_mm, |relief| rounded(1e3 * relief.thickness_m(place / 1e3))),
            ]);
            FormHandle::Thickness(form.graduation_mm.len() - 1)
        }
        FormFeature::Field => {
            let radii_mm = [0.24, 0.19].map(|share| (share * size.min()).ceil());
            let dimple_radii_mm = Some(radii_mm.map(|mm| rounded(0.35 * mm)));
            form.fields.push(NoteField {
                center_mm: [x, y],
                radii_mm,
                angle_deg: 0.0,
                crown_mm: rounded(radii_mm[1] / 50.0),
                dimple_radii_mm,
                dimple_mm: rounded(radii_mm[1] / 14.0),
            });
            FormHandle::Field(form.fields.len() - 1)
        }
        FormFeature::Brace => {
            let [from_mm, to_mm] =
                [-0.2, 0.2].map(|share| stored(place + Mm::x() * (share * size.x)));
            form.braces.push(Brace {
                from_mm,
                to_mm,
                width_mm: (size.min() / 30.0).ceil(),
                height_mm: (3.0 * even_mm).ceil(),
            });
            FormHandle::BraceEnd(form.braces.len() - 1, 1)
        }
    };
    Some((
        Handle::Form(handle),
        if matches!(feature, FormFeature::Profile | FormFeature::Wall) {
            Facing::Front
        } else {
            Facing::Top
        },
    ))
}
