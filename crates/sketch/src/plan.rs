//! A design seen from one side.

use eigentone_geometry::{bounds, triangles_within};
use eigentone_model::{Beam, Body, Contour, Design, Grip, Patch, Section, Strike};
use nalgebra::Vector3;

use crate::{Bend, Chain, FigureId, Mm, figures, reflected};

/// A contour with more points than this shows none of them; it is moved and scaled as a whole.
const MOST_POINTS: usize = 400;

/// The side from which a body is seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facing {
    /// x and y.
    Top,
    /// x and z, or a profile's r and z.
    Front,
    /// y and z.
    End,
}

impl Facing {
    /// Those from which a body can be changed, the most useful first.
    pub fn all_for(body: &Body) -> &'static [Self] {
        match body {
            Body::Bar(_) => &[Self::Front, Self::Top],
            Body::Solid(_) => &[Self::Front, Self::Top, Self::End],
            Body::String(_) | Body::Beam(_) | Body::Revolved(_) => &[Self::Front],
            _ => &[Self::Top],
        }
    }

    /// The one in which a body's supports and masses are placed.
    pub fn of_fixtures(body: &Body) -> Self {
        if Self::all_for(body).contains(&Self::Top) { Self::Top } else { Self::Front }
    }

    /// The body's axes that run across and up.
    pub(crate) fn axes(self) -> [usize; 2] {
        [[0, 1], [0, 2], [1, 2]][self as usize]
    }
}

/// Something that can be picked and dragged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Handle {
    /// The start of one piece of a contour.
    Point(FigureId, usize),
    /// One piece.
    Side(FigureId, usize),
    /// A cubic piece's first or second control point.
    Control(FigureId, usize, usize),
    /// A hole, or a part with all that is on it.
    Whole(FigureId),
    /// The body's size along x, y or z.
    Extent(usize),
    /// A point of a bar's undercut, in order of x.
    Undercut(usize),
    /// The size of the whole drawing.
    Scale,
    /// One of the design's supports.
    Support(usize),
    /// One of its masses.
    Mass(usize),
}

impl Handle {
    /// The contour that it belongs to.
    pub fn figure(self) -> Option<FigureId> {
        match self {
            Self::Point(id, _) | Self::Side(id, _) | Self::Control(id, ..) | Self::Whole(id) => {
                Some(id)
            }
            _ => None,
        }
    }
}

/// One closed curve of a plan.
#[derive(Debug, Clone)]
pub struct Figure {
    /// Its name.
    pub id: FigureId,
    /// Its pieces.
    pub chain: Chain,
    /// Its chords' ends.
    pub points: Vec<Mm>,
    /// Whether it is a contour of the design, rather than a picture of its dimensions.
    pub is_contour: bool,
}

/// A support or a mass.
#[derive(Debug, Clone)]
pub struct Mark {
    /// Which.
    pub handle: Handle,
    /// A mass has none.
    pub grip: Option<Grip>,
    /// The boundary that it holds, or its patch's centre alone.
    pub points: Vec<Mm>,
    /// Its patch's.
    pub radius_mm: f64,
}

/// What is drawn of a design, and what can be picked.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The side that is seen.
    pub facing: Facing,
    /// Each outline, followed by its holes. A table has none.
    pub figures: Vec<Figure>,
    /// Each with its place.
    pub handles: Vec<(Handle, Mm)>,
    /// The supports and masses.
    pub marks: Vec<Mark>,
    /// Its least and greatest coordinates.
    pub bounds: [Mm; 2],
    /// What is added to a point of the solved body, in these axes.
    origin: Mm,
    kind: &'static str,
}

impl Plan {
    /// The plan of any design, valid or not.
    pub fn of(design: &Design, facing: Facing) -> Self {
        let figure = |id: FigureId| {
            let contour = id.contour(design).filter(|_| is_seen(design, id, facing));
            let chain = match &contour {
                Some(contour) => Chain::of(contour),
                None => {
                    Chain::through(&silhouette(&design.body, facing).filter(|_| id.hole.is_none())?)
                }
            };
            let points = Some(chain.points()).filter(|points| !points.is_empty())?;
            Some(Figure { id, chain, points, is_contour: contour.is_some() })
        };
        let figures: Vec<_> = figures::all_in(design).into_iter().filter_map(figure).collect();
        let outlines = figures.iter().filter(|figure| figure.id.hole.is_none());
        let corners: Vec<_> = outlines.flat_map(|figure| bounds(&figure.points)).collect();
        let mut plan = Self {
            facing,
            figures,
            handles: Vec::new(),
            marks: Vec::new(),
            bounds: if corners.is_empty() { [Mm::zeros(); 2] } else { bounds(&corners) },
            origin: match (&design.body, facing) {
                (Body::Bar(bar), Facing::Top) => Mm::y() * bar.width_mm / 2.0,
                _ => Mm::zeros(),
            },
            kind: design.body.kind(),
        };
        if facing == Facing::of_fixtures(&design.body) {
            plan.marks = plan.marks_of(design);
        }
        plan.handles = plan.handles_of(design);
        plan
    }

    /// Triangles that cover its material.
    pub fn triangles(&self) -> Vec<[Mm; 3]> {
        let parts = self.figures.chunk_by(|a, b| a.id.part == b.id.part);
        let rings =
            |part: &[Figure]| part.iter().map(|figure| figure.points.clone()).collect::<Vec<_>>();
        parts.flat_map(|part| triangles_within(&rings(part))).collect()
    }

    /// One of its curves.
    pub fn figure(&self, id: FigureId) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.id == id)
    }

    /// Where a handle is, if the plan has it.
    pub fn place(&self, handle: Handle) -> Option<Mm> {
        self.handles.iter().find(|found| found.0 == handle).map(|found| found.1)
    }

    /// The nearest handle within reach that `is_shown`, or else a side, or a hole from inside.
    pub fn pick(&self, point: Mm, reach: f64, is_shown: impl Fn(Handle) -> bool) -> Option<Handle> {
        let shown = self.handles.iter().filter(|found| is_shown(found.0));
        let near = shown.map(|&(handle, place)| (handle, (place - point).norm()));
        let nearest = near.filter(|near| near.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1));
        let on_side = || {
            let (figure, piece, _) =
                self.boundary_near(point, 0.6 * reach).filter(|found| found.0.is_contour)?;
            let side = Some(Handle::Side(figure.id, piece)).filter(|&side| {
                is_shown(Handle::Point(figure.id, piece)) && self.place(side).is_some()
            });
            side.or(Some(Handle::Whole(figure.id)))
        };
        let mut holes = self.figures.iter().filter(|figure| figure.id.hole.is_some());
        let hole = holes.find(|hole| hole.chain.contains(point));
        // A small hole lies wholly within reach of its rim, and must still be movable.
        let is_central = |hole: &&Figure| {
            let [low, high] = hole.chain.bounds();
            (point - (low + high) / 2.0).norm() < (high - low).min() / 4.0
        };
        let whole = |hole: &Figure| Handle::Whole(hole.id);
        let central = hole.filter(is_central).map(whole);
        central.or(nearest.map(|near| near.0)).or_else(on_side).or(hole.map(whole))
    }

    /// The curve that passes nearest to a point, if within reach, with the piece and the share of it.
    pub(crate) fn boundary_near(&self, point: Mm, reach: f64) -> Option<(&Figure, usize, f64)> {
        let near =
            self.figures.iter().filter_map(|figure| Some((figure, figure.chain.nearest(point)?)));
        let (figure, (piece, share, distance)) = near.min_by(|a, b| a.1.2.total_cmp(&b.1.2))?;
        (distance <= reach).then_some((figure, piece, share))
    }

    /// The part whose outline encloses a point.
    pub fn part_at(&self, point: Mm) -> Option<usize> {
        let mut outlines = self.figures.iter().rev().filter(|figure| figure.id.hole.is_none());
        outlines.find(|figure| figure.chain.contains(point)).map(|figure| figure.id.part)
    }

    /// The strike at a point that is on the body or within reach of it.
    pub fn strike_at(&self, point: Mm, reach: f64) -> Option<Strike> {
        let part =
            self.part_at(point).or_else(|| Some(self.boundary_near(point, reach)?.0.id.part))?;
        let [low, high] = bounds(&self.figure(FigureId::outline(part))?.points);
        let share = |share: f64| crate::rounded(share.clamp(0.0, 1.0));
        let [across, up] = (point - low).component_div(&(high - low)).map(share).into();
        let at = match (self.kind, self.facing) {
            ("solid", Facing::Front) => vec![across, 0.0, up],
            (_, Facing::End) => vec![1.0, across, up],
            ("revolved", _) | (_, Facing::Top) => vec![across, up],
            _ => vec![across, 0.5],
        };
        Some(Strike { part: (part > 0).then_some(part), ..Strike::at(at) })
    }

    /// Where a point of the solved body is seen.
    pub fn seen(&self, position_m: Vector3<f64>) -> Mm {
        Mm::from(self.facing.axes().map(|axis| 1e3 * position_m[axis])) + self.origin
    }

    /// The upright line that a part is mirrored in: through the middle of its outline. A profile has none.
    pub fn mirror_x(&self, part: usize) -> Option<f64> {
        let outline = self.figure(FigureId::outline(part)).filter(|_| self.kind != "revolved")?;
        Some(outline.chain.centre().x)
    }

    /// The handle of the same sort at the mirror image of one, which may be itself, and the mirror.
    pub(crate) fn twin(&self, handle: Handle) -> Option<(Handle, f64)> {
        if matches!(
            handle,
            Handle::Extent(_) | Handle::Scale | Handle::Whole(FigureId { hole: None, .. })
        ) {
            return None;
        }
        let axis_x = self.mirror_x(handle.figure().unwrap_or_default().part)?;
        let (image, [low, high]) = (reflected(self.place(handle)?, axis_x), self.bounds);
        let sort = |handle: Handle| {
            (std::mem::discriminant(&handle), handle.figure().map(|id| id.hole.is_some()))
        };
        let alike = self.handles.iter().filter(|other| sort(other.0) == sort(handle));
        let (twin, distance) = alike
            .map(|other| (other.0, (other.1 - image).norm()))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        (distance < 2e-4 * (high - low).norm()).then_some((twin, axis_x))
    }

    /// A point moved to the nearest lines of a grid or, within reach, into line with a corner other
    /// than `moving`, or with the mirror.
    pub fn snap(&self, point: Mm, grid_mm: f64, reach: f64, moving: Option<Handle>) -> Mm {
        let is_moved = |corner: Handle| match (moving, corner) {
            (Some(Handle::Whole(id) | Handle::Side(id, _)), Handle::Point(own, _)) => id == own,
            _ => moving == Some(corner),
        };
        let corners = self.handles.iter().filter(|found| {
            matches!(found.0, Handle::Point(..) | Handle::Undercut(_)) && !is_moved(found.0)
        });
        Mm::from_fn(|axis, _| {
            let mirror = self.mirror_x(0).filter(|_| axis == 0);
            let lines = corners.clone().map(|found| found.1[axis]).chain(mirror);
            let off = |line: &f64| (line - point[axis]).abs();
            let nearest =
                lines.filter(|line| off(line) <= reach).min_by(|a, b| off(a).total_cmp(&off(b)));
            nearest.unwrap_or((point[axis] / grid_mm).round() * grid_mm)
        })
    }

    fn handles_of(&self, design: &Design) -> Vec<(Handle, Mm)> {
        let mut handles = Vec::new();
        for Figure { id, chain, .. } in self.figures.iter().filter(|figure| figure.is_contour) {
            handles.push((Handle::Whole(*id), chain.centre()));
            for (index, piece) in
                chain.0.iter().enumerate().filter(|_| chain.0.len() <= MOST_POINTS)
            {
                handles.extend([
                    (Handle::Point(*id, index), piece.from),
                    (Handle::Side(*id, index), piece.at(0.5)),
                ]);
                if let Bend::Cubic(controls) = piece.bend {
                    handles.extend(
                        [0, 1].map(|end| (Handle::Control(*id, index, end), controls[end])),
                    );
                }
            }
        }
        let ([low, high], [across, up]) = (self.bounds, self.facing.axes());
        let length = (Handle::Extent(across), Mm::new(high.x, (low.y + high.y) / 2.0));
        match &design.body {
            body if !body.has_shape() => {}
            Body::String(_) | Body::Beam(_) => handles.push(length),
            Body::Bar(bar) if self.facing == Facing::Front => {
                handles.extend([length, (Handle::Extent(up), Mm::new(0.0, -bar.thickness_mm))]);
                let points = bar.undercut_rising_mm().into_iter().enumerate();
                handles.extend(
                    points.map(|(index, [x, left])| (Handle::Undercut(index), Mm::new(x, -left))),
                );
            }
            Body::Bar(_) | Body::Solid(_) => {
                handles.extend([length, (Handle::Extent(up), Mm::new(low.x, high.y))])
            }
            // Clear of a rectangle's own corner.
            _ => handles.push((Handle::Scale, low + (high - low) * 1.07)),
        }
        handles.extend(self.marks.iter().map(|mark| match mark.points[..] {
            [from, to] => (mark.handle, (from + to) / 2.0),
            ref points => (mark.handle, points[points.len() / 8]),
        }));
        handles
    }

    fn marks_of(&self, design: &Design) -> Vec<Mark> {
        let is_line = matches!(design.body, Body::String(_) | Body::Beam(_));
        let on_patch = |Patch { centre_mm, radius_mm }| {
            (vec![centre_mm.into()], if is_line { 0.0 } else { radius_mm })
        };
        let supports = design.supports.iter().enumerate().filter_map(|(index, support)| {
            let (points, radius_mm) = match (support.patch(), support.from_mm.zip(support.to_mm)) {
                (Some(patch), _) => on_patch(patch),
                (_, Some((from, to))) => (vec![from.into(), to.into()], 0.0),
                _ => {
                    let rim = &self
                        .figure(FigureId { part: support.part.unwrap_or(0), hole: support.hole })?
                        .points;
                    (rim.iter().chain(&rim[..1]).copied().collect(), 0.0)
                }
            };
            Some(Mark {
                handle: Handle::Support(index),
                grip: Some(support.grip),
                points,
                radius_mm,
            })
        });
        let masses = design.masses.iter().enumerate().map(|(index, mass)| {
            let (points, radius_mm) = on_patch(mass.patch());
            Mark { handle: Handle::Mass(index), grip: None, points, radius_mm }
        });
        supports.chain(masses).collect()
    }
}

/// A tunnel is a contour only when it is seen end on.
fn is_seen(design: &Design, id: FigureId, facing: Facing) -> bool {
    let (Body::Solid(solid), Some(index)) = (&design.body, id.hole) else { return true };
    solid.tunnels[index].axis.others() == facing.axes()
}

/// The outline of a body that is given by its dimensions.
fn silhouette(body: &Body, facing: Facing) -> Option<Vec<Mm>> {
    let rectangle = |width_mm: f64, height_mm: f64, bottom: f64| {
        let origin_mm = [0.0, bottom];
        Chain::of(&Contour::Rectangle(eigentone_model::Rectangle {
            width_mm,
            height_mm,
            origin_mm,
        }))
        .points()
    };
    let strip = |length_mm: f64, depth_mm: f64| rectangle(length_mm, depth_mm, -depth_mm / 2.0);
    Some(match body {
        Body::String(wire) => strip(wire.length_mm, wire.diameter_mm),
        Body::Beam(Beam { length_mm, section: Section::Rectangle(flat), .. }) => {
            strip(*length_mm, flat.thickness_mm)
        }
        Body::Beam(Beam { length_mm, section: Section::Tube(tube), .. }) => {
            strip(*length_mm, tube.outer_diameter_mm)
        }
        Body::Solid(solid) => {
            rectangle(solid.size_mm[facing.axes()[0]], solid.size_mm[facing.axes()[1]], 0.0)
        }
        Body::Bar(bar) if facing == Facing::Top => rectangle(bar.length_mm, bar.width_mm, 0.0),
        Body::Bar(bar) => {
            let underside = bar.notch_mm().into_iter();
            let mut points = rectangle(bar.length_mm, bar.thickness_mm, -bar.thickness_mm);
            points.splice(1..1, underside.map(|[x, left]| Mm::new(x, -left)));
            points
        }
        _ => return None,
    })
}
