//! The design at any setting of the parameters, with its supports and masses in their places.

use std::f64::consts::PI;

use eigentone_model::{Contour, Design, FormGroup, Role, Section, Sheet, Undercut};
use eigentone_sketch::{Anchors, Chain, Mm, Piece, bent, holes_of, is_slit};
use nalgebra::{DVector, Vector3};
use serde_json::Value;

use super::contours::{has_arcs, moved};
use super::parameters::{Parameter, Quantity, mean_wall_mm};
use super::slits::{is_branched, lengthened, notch_ends, tips};

/// At a parameter's setting of one, a ripple of n waves moves an outline by this share over n, and a
/// flare a profile's radius likewise.
const RIPPLE: f64 = 0.6;
const FLARE: f64 = 0.25;

/// Some parameters, each at a setting.
pub(super) struct Variation<'a> {
    pub(super) parameters: &'a [Parameter],
    pub(super) settings: &'a DVector<f64>,
    pub(super) floor_mm: f64,
}

impl Variation<'_> {
    pub(super) fn of(&self, blank: &Design, part: usize) -> Design {
        let mut design = blank.clone();
        let scale = self.factor(Quantity::Scale);
        // A size that is varied by itself does not follow the scale, so that its bounds hold.
        let size =
            |quantity: Quantity| if self.has(quantity) { self.factor(quantity) } else { scale };
        let stretch = Vector3::from_fn(|axis, _| size(Quantity::Stretch(axis)));
        let thickness = size(Quantity::Thickness);
        let mut carry: Box<dyn Fn(Mm) -> Mm> =
            Box::new(move |point| point.component_mul(&stretch.xy()));
        let anchors = Anchors::of(blank, part);
        let body = &mut design.body;
        let is_uncut = body.undercut().is_some_and(|undercut| undercut.points_mm.is_empty());
        if is_uncut && self.has(Quantity::Arch(0)) {
            eigentone_sketch::arch(body);
        }
        for mut parameter in body.parameters() {
            let factor = match parameter.role {
                Some(Role::Extent(axis)) => stretch[axis],
                Some(Role::Thickness) => thickness,
                Some(Role::Radius) => scale,
                Some(Role::Tension) => self.factor(Quantity::Tension),
                Some(Role::Pitch) | None => continue,
            };
            parameter.set(parameter.value() * factor);
        }
        if let Some((facets, before)) = body
            .facets_mut()
            .zip(blank.body.facets())
            .filter(|(facets, _)| facets.thickness_mm.is_none())
        {
            // The offset makes up whatever the stretch has not given the wall.
            let lacking_mm =
                |facets: &_| (thickness * mean_wall_mm(before) - mean_wall_mm(facets)) / 2.0;
            facets.offset_mm = match self.has(Quantity::Thickness) {
                true => Some(facets.offset_mm.unwrap_or(0.0) + lacking_mm(facets)),
                false => facets.offset_mm.map(|mm| mm * scale),
            };
        }
        match body.section_mut() {
            Some(Section::Rectangle(flat)) => {
                flat.width_mm *= stretch.y;
                flat.thickness_mm *= stretch.z;
            }
            Some(Section::SquareTube(tube)) => {
                tube.width_mm *= stretch.y;
                tube.wall_mm *= thickness;
            }
            Some(Section::Tube(tube)) => {
                // A rod stays solid.
                let is_rod = 2.0 * tube.wall_mm == tube.outer_diameter_mm;
                tube.outer_diameter_mm *= stretch.y;
                tube.wall_mm *=
                    if is_rod && !self.has(Quantity::Thickness) { stretch.y } else { thickness };
            }
            None => {}
        }
        if let Some(points_mm) = body.undercut().map(|undercut| self.recut(undercut, stretch)) {
            body.set_undercut(points_mm);
        }
        for tunnel in body.tunnels_mut().into_iter().flatten() {
            tunnel.radius_mm *= scale * self.factor(Quantity::Hole(None));
            let places = tunnel.center_mm.iter_mut().zip(tunnel.axis.others());
            places.for_each(|(mm, axis)| *mm *= stretch[axis]);
        }
        if let Some(profile) = body.profile_mut() {
            carry = self.turn_profile(profile, stretch.xy());
        }
        if let Some(sheet) = body.sheet_mut() {
            carry = self.cut_sheet(sheet, part, stretch.xy());
        }

        design.move_fixtures(part, |point| carry(point.into()).into());
        if let Some(anchors) = anchors {
            self.restore_fixed(&mut design, blank, part, &anchors, carry);
        }
        let masses = design.masses.iter_mut().filter(|mass| mass.part.unwrap_or(0) == part);
        for (index, mass) in masses.enumerate() {
            mass.mass_g *= self.factor(Quantity::Mass(index));
        }
        design
    }

    /// Puts back what must not follow the shape: the supports, and any hole that a bolt holds.
    fn restore_fixed(
        &self,
        design: &mut Design,
        blank: &Design,
        part: usize,
        anchors: &Anchors,
        carry: impl Fn(Mm) -> Mm,
    ) {
        anchors.restore(design, blank, part, &carry);
        for before in blank.supports.iter().filter(|support| support.part.unwrap_or(0) == part) {
            if let (Some(index), Some(sheet), Some(blank)) =
                (before.hole, design.body.sheet_mut(), blank.body.sheet())
            {
                let hole = &blank.holes_of(part)[index];
                let centre = Chain::of(hole).centre();
                let place = anchors.moved(centre, &carry);
                let size =
                    self.factor(Quantity::Hole(None)) * self.factor(Quantity::Hole(Some(index)));
                holes_of(sheet, part)[index] =
                    moved(hole, size, |point| place + (point - centre) * size);
            }
        }
    }

    fn each(&self) -> impl Iterator<Item = (Quantity, f64)> {
        self.parameters
            .iter()
            .map(|parameter| parameter.quantity)
            .zip(self.settings.iter().copied())
    }

    fn has(&self, quantity: Quantity) -> bool {
        self.each().any(|(other, _)| other == quantity)
    }

    fn factor(&self, quantity: Quantity) -> f64 {
        self.each().find(|&(other, _)| other == quantity).map_or(1.0, |(_, setting)| setting.exp())
    }

    /// The factor that some waves give, each by its own shape.
    fn waves(&self, shape: impl Fn(Quantity) -> Option<f64>) -> f64 {
        self.each()
            .filter_map(|(quantity, setting)| Some(setting * shape(quantity)?))
            .sum::<f64>()
            .exp()
    }

    /// The new points of an undercut whose box has already been stretched.
    fn recut(&self, undercut: Undercut<'_>, stretch: Vector3<f64>) -> Vec<[f64; 2]> {
        let Undercut { points_mm, thickness_mm, .. } = undercut;
        let [first, last] =
            [points_mm.first(), points_mm.last()].map(|end| end.map_or(0.0, |end| end[0]));
        let floor_mm = if self.has(Quantity::Arch(0)) { self.floor_mm } else { 0.0 };
        let point = |&[x, remaining]: &[f64; 2]| {
            let out = (2.0 * x - first - last) / (last - first);
            let depth = self.waves(|quantity| {
                let Quantity::Arch(waves) = quantity else { return None };
                Some((1.0 - out * out) * (PI * waves as f64 * out).cos() / (1 + waves) as f64)
            });
            [x * stretch.x, (remaining * stretch.z * depth).max(floor_mm).min(thickness_mm)]
        };
        points_mm.iter().map(point).collect()
    }

    /// Returns where it takes each point.
    fn cut_sheet<'b>(
        &'b self,
        sheet: &mut Sheet,
        part: usize,
        stretch: Mm,
    ) -> Box<dyn Fn(Mm) -> Mm + 'b> {
        let mut sheet_part = sheet.part(part).expect("the blank has that part");
        if self.has(Quantity::Notch(0)) || self.has(Quantity::Tip(0)) {
            let notches = notch_ends(&sheet_part).into_iter().zip((0..).map(Quantity::Notch));
            let tips = tips(&sheet_part).into_iter().zip((0..).map(Quantity::Tip));
            for (slide, quantity) in notches.chain(tips) {
                slide.apply(&mut sheet_part, self.factor(quantity));
            }
        }
        let chain = Chain::of(&sheet_part.outline);
        let bounds @ [low, high] = chain.bounds();
        let middle = (low + high) / 2.0;
        let mean = stretch.product().sqrt();
        let fixed = if matches!(sheet_part.outline, Contour::Circle(_)) { middle } else { low };
        let stretched = move |point: Mm| fixed + (point - fixed).component_mul(&stretch);
        let rippled = move |point: Mm| {
            let out = (point - middle).component_div(&(high - middle));
            let factor = self.waves(|quantity| {
                let Quantity::Ripple(waves, is_sine) = quantity else { return None };
                let (sin, cos) = (waves as f64 * out.y.atan2(out.x)).sin_cos();
                Some(RIPPLE / waves as f64 * out.norm().min(1.0) * if is_sine { sin } else { cos })
            });
            middle + (point - middle) * factor
        };

        let ripples = self.has(Quantity::Ripple(2, false));
        let is_uneven = (0..2).any(|axis| self.has(Quantity::Stretch(axis)));
        sheet_part.outline = if ripples || (is_uneven && has_arcs(&chain)) {
            bent(&chain, |_| !ripples, |piece, share| stretched(rippled(chain.0[piece].at(share))))
        } else {
            moved(&sheet_part.outline, mean, stretched)
        };
        for (index, hole) in sheet_part.holes.iter_mut().enumerate() {
            let factor = |quantity: fn(Option<usize>) -> Quantity| {
                self.factor(quantity(None)) * self.factor(quantity(Some(index)))
            };
            let centre = Chain::of(hole).centre();
            let mut size = factor(Quantity::Hole);
            if is_branched(hole) {
                size = 1.0;
            } else if is_slit(hole) {
                let keeps_tip = self
                    .parameters
                    .iter()
                    .any(|parameter| parameter.dimension == super::Dimension::Roots);
                *hole = lengthened(hole, factor(Quantity::Slit), bounds, keeps_tip);
                size = 1.0;
            }
            *hole = moved(hole, size * mean, |point| {
                stretched(rippled(centre) + (point - centre) * size)
            });
        }

        if self.has(Quantity::Form(FormGroup::Thicknesses, 0)) {
            eigentone_sketch::graduate(sheet);
        }
        if let Some(form) = &mut sheet.form {
            form.transform(|point| stretched(rippled(point.into())).into(), mean);
            for group in
                [FormGroup::Heights, FormGroup::Thicknesses, FormGroup::Fields, FormGroup::Braces]
            {
                let stock = if group == FormGroup::Thicknesses {
                    self.factor(Quantity::Thickness)
                } else {
                    1.0
                };
                for (index, (_, mm)) in form.numbers(group).into_iter().enumerate() {
                    *mm *= stock * self.factor(Quantity::Form(group, index));
                }
            }
        }
        // A sheet keeps its stock when it is scaled.
        let thickness_mm = sheet_part.thickness_mm.map(|mm| mm * self.factor(Quantity::Thickness));
        match sheet.parts.get_mut(part) {
            Some(kept) => {
                sheet_part.thickness_mm =
                    if self.has(Quantity::Thickness) { thickness_mm } else { kept.thickness_mm };
                *kept = sheet_part;
            }
            None => {
                (sheet.outline, sheet.holes, sheet.thickness_mm) =
                    (Some(sheet_part.outline), sheet_part.holes, thickness_mm)
            }
        }
        Box::new(move |point| stretched(rippled(point)))
    }

    /// Returns where it takes each point.
    fn turn_profile<'b>(
        &'b self,
        profile: &mut Contour,
        stretch: Mm,
    ) -> Box<dyn Fn(Mm) -> Mm + 'b> {
        let chain = Chain::of(profile);
        let fixed = Mm::y() * chain.bounds()[0].y;
        let stretched = move |point: Mm| fixed + (point - fixed).component_mul(&stretch);
        if !self.has(Quantity::Wall(0)) {
            *profile = moved(profile, stretch.product().sqrt(), stretched);
            return Box::new(stretched);
        }
        let points = chain.points();
        let area_mm2 = chain.area_mm2();
        let perimeter_mm = chain.perimeter_mm();
        let pieces = chain.0.clone();
        let crown = points.iter().copied().min_by(|a, b| a.x.total_cmp(&b.x)).unwrap_or(fixed);
        let reach_mm = points.iter().map(|point| (point - crown).norm()).fold(0.0, f64::max);
        let map = move |piece: usize, share: f64| {
            let point = pieces[piece].at(share);
            let wave = |waves: usize| (PI * waves as f64 * (point - crown).norm() / reach_mm).cos();
            let wall = self.waves(|quantity| {
                if let Quantity::Wall(waves) = quantity {
                    Some(wave(waves) / (1 + waves / 2) as f64)
                } else {
                    None
                }
            });
            let flare = self.waves(|quantity| {
                if let Quantity::Flare(waves) = quantity {
                    Some(FLARE * wave(waves) / waves as f64)
                } else {
                    None
                }
            });
            // The signed area over the perimeter is half the mean wall, toward the outside.
            let point =
                point + offset(&pieces, piece, share) * (area_mm2 / perimeter_mm * (wall - 1.0));
            stretched(Mm::new(point.x * flare, point.y))
        };
        let flares = self.has(Quantity::Flare(1));
        *profile = bent(&chain, |piece| !flares || is_axis(piece), &map);
        Box::new(move |point| {
            chain.nearest(point).map_or(point, |(piece, share, _)| {
                map(piece, share) + (point - chain.0[piece].at(share))
            })
        })
    }
}

fn is_axis(piece: &Piece) -> bool {
    piece.from.x.abs().max(piece.to.x.abs()).max(piece.at(0.5).x.abs()) < 1e-6
}

/// How a point of a profile moves when each side moves to its right by one. Corners are mitred, and
/// what is on the axis stays there.
fn offset(pieces: &[Piece], index: usize, share: f64) -> Mm {
    let right = |piece: &Piece, share: f64| {
        let along = (piece.at(share + 1e-4) - piece.at(share - 1e-4)).normalize();
        Mm::new(along.y, -along.x)
    };
    let mitre = |after: usize| {
        let [before, after] =
            [after + pieces.len() - 1, after].map(|at| &pieces[at % pieces.len()]);
        let [a, b] = [right(before, 1.0), right(after, 0.0)];
        if after.from.x.abs() < 1e-6 {
            return Mm::y() * (a.y + b.y).clamp(-1.0, 1.0);
        }
        (a + b) / (1.0 + a.dot(&b)).max(0.5)
    };
    let piece = &pieces[index];
    let ends = [mitre(index), mitre(index + 1)];
    if is_axis(piece) {
        return ends[0].lerp(&ends[1], share);
    }
    right(piece, share) + (ends[0] - right(piece, 0.0)).lerp(&(ends[1] - right(piece, 1.0)), share)
}

/// In figures fit to write down, which move no pitch by more than a few hundredths of a cent.
pub(super) fn rounded(mut design: Design) -> Design {
    fn round(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(round),
            Value::Object(fields) => fields
                .iter_mut()
                .filter(|(key, _)| *key != "bulge")
                .for_each(|(_, field)| round(field)),
            Value::Number(number) if number.is_f64() => {
                let figure = number.as_f64().unwrap_or_default();
                let scale = if figure.abs() < 1.0 {
                    1e7
                } else if figure.abs() < 10.0 {
                    1e5
                } else {
                    1e4
                };
                *value = ((figure * scale).round() / scale + 0.0).into();
            }
            _ => {}
        }
    }
    let mut figures = serde_json::json!([design.body, design.supports, design.masses]);
    round(&mut figures);
    // Only a figure that is not finite fails to come back, and validation then refuses it.
    if let Ok(figures) = serde_json::from_value(figures) {
        (design.body, design.supports, design.masses) = figures;
    }
    design
}
