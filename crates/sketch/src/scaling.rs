//! Moving, turning and stretching whole contours, parts and bodies.

use eigentone_model::{Circle, Contour, Design, Rectangle, Role};
use nalgebra::Matrix2;

use crate::{
    Anchors, Bend, Chain, ContourId, Handle, Mm, Piece, Plan, figures, keep_notes_on_tongues,
    rounded, stored,
};

/// An affine map of the plane.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Transform {
    linear: Matrix2<f64>,
    shift: Mm,
}

impl Transform {
    pub(crate) fn shift(shift: Mm) -> Self {
        Self { linear: Matrix2::identity(), shift }
    }

    pub(crate) fn about(centre: Mm, linear: Matrix2<f64>) -> Self {
        Self { linear, shift: centre - linear * centre }
    }

    pub(crate) fn stretch(centre: Mm, factors: Mm) -> Self {
        Self::about(centre, Matrix2::from_diagonal(&factors))
    }

    pub(crate) fn mirror(axis_x: f64) -> Self {
        Self::stretch(Mm::x() * axis_x, Mm::new(-1.0, 1.0))
    }

    fn of(&self, point: Mm) -> Mm {
        self.linear * point + self.shift
    }

    pub(crate) fn of_chain(&self, chain: &Chain) -> Chain {
        let piece = |&Piece { from, to, bend }: &Piece| Piece {
            from: self.of(from),
            to: self.of(to),
            bend: match bend {
                Bend::Straight => bend,
                Bend::Arc(bulge) => Bend::Arc(bulge * self.linear.determinant().signum()),
                Bend::Cubic(controls) => Bend::Cubic(controls.map(|control| self.of(control))),
            },
        };
        Chain(chain.0.iter().map(piece).collect())
    }

    /// The transformed contour. Circles stay circles and arcs stay arcs, even under an uneven
    /// stretch.
    pub(crate) fn of_contour(&self, contour: &Contour) -> Contour {
        let chain = self.of_chain(&Chain::of(contour));
        match *contour {
            Contour::Circle(Circle { radius_mm, center_mm }) => Contour::Circle(Circle {
                radius_mm: rounded(radius_mm * self.linear.determinant().abs().sqrt()),
                center_mm: stored(self.of(center_mm.into())),
            }),
            Contour::Rectangle(_) if self.linear.m12 == 0.0 => {
                let [low, high] = chain.bounds();
                let [width_mm, height_mm] = stored(high - low);
                Contour::Rectangle(Rectangle { width_mm, height_mm, origin_mm: stored(low) })
            }
            _ => chain.to_contour(),
        }
    }

    /// Moves a part's contours, and what is fixed to it.
    pub(crate) fn apply_to_part(&self, design: &mut Design, part: usize) {
        for id in figures::all_in(design).into_iter().filter(|id| id.part == part) {
            if let Some(contour) = id.contour(design) {
                id.replace(design, self.of_contour(&contour));
            }
        }
        if let Some(form) = design.body.form_mut() {
            form.transform(
                |point| stored(self.of(point.into())),
                self.linear.determinant().abs().sqrt(),
            );
        }
        self.apply_to_fixtures(design, part);
    }

    fn apply_to_fixtures(&self, design: &mut Design, part: usize) {
        design.move_fixtures(part, |point| stored(self.of(point.into())));
    }
}

/// Scales a sheet's plan or a whole profile, with its holes, supports and masses. A sheet keeps its
/// thickness, and a dome its proportions.
pub fn scale(design: &mut Design, plan: &Plan, factor: f64) {
    let [low, _] = plan.bounds;
    let centre = if design.body.profile().is_some() { Mm::y() * low.y } else { low };
    for part in 0..design.body.part_count() {
        Transform::stretch(centre, Mm::repeat(factor)).apply_to_part(design, part);
    }
    if let Some(dome) = design.body.sheet_mut().and_then(|sheet| sheet.dome.as_mut()) {
        dome.radius_mm = rounded(dome.radius_mm * factor);
    }
}

/// Stretches one contour, and any mirror image, to a width and height: an outline from its lower
/// left corner, and a hole or a circle about its middle.
pub fn resize(design: &mut Design, plan: &Plan, id: ContourId, size: Mm, is_mirrored: bool) {
    if let Some((Handle::Whole(mirror_image), _)) =
        plan.mirror_image(Handle::Whole(id)).filter(|_| is_mirrored)
    {
        resize(design, plan, mirror_image, size, false);
    }
    let Some(contour) = id.contour(design) else { return };
    let [low, high] = Chain::of(&contour).bounds();
    let is_centred = id.hole.is_some() || matches!(contour, Contour::Circle(_));
    let centre = if is_centred { (low + high) / 2.0 } else { low };
    let factors = size
        .component_div(&(high - low))
        .map(|factor| if factor.is_finite() { factor } else { 1.0 });
    let before = design.clone();
    id.reshape(design, Transform::stretch(centre, factors).of_contour(&contour));
    keep_notes_on_tongues(&before, design);
}

/// Sets the size along x, y or z of a body that has that parameter. Its undercut and tunnels keep
/// their share of it, and its supports go as their [`Anchors`] say.
pub fn set_extent(design: &mut Design, axis: usize, mm: f64) {
    let before = design.clone();
    let anchors = Anchors::of(design, 0);
    let Some(mut extent) = design.body.parameter(Role::Extent(axis)) else { return };
    let least_mm =
        anchors.as_ref().map_or(0.0, |anchors| anchors.least_factor(axis)) * extent.value();
    let mm = rounded(mm.max(least_mm)).clamp(*extent.bounds.start(), *extent.bounds.end());
    let factor = mm / extent.value();
    extent.set(mm);
    let stretch = |value: &mut f64| *value = rounded(*value * factor);
    if let Some(undercut) = design.body.undercut().filter(|_| axis != 1) {
        let mut points_mm = undercut.points_mm.to_vec();
        points_mm.iter_mut().for_each(|point| stretch(&mut point[axis / 2]));
        design.body.set_undercut(points_mm);
    }
    for tunnel in design.body.tunnels_mut().into_iter().flatten() {
        let places = tunnel.axis.others().into_iter().zip(&mut tunnel.center_mm);
        places.filter(|place| place.0 == axis).for_each(|place| stretch(place.1));
    }
    let factors = Mm::from_fn(|row, _| if row == axis { factor } else { 1.0 });
    let transform = Transform::stretch(Mm::zeros(), factors);
    (0..design.body.part_count()).for_each(|part| transform.apply_to_fixtures(design, part));
    if let Some(anchors) = anchors {
        anchors.restore(design, &before, 0, |point| transform.of(point));
    }
}
