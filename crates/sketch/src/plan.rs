//! A design seen from one side.

use eigentone_mesh::TriangleMesh;
use eigentone_model::{Body, Contour, Design, Grip, Layout, Patch};
use eigentone_outline::{bounds, triangles_within};
use nalgebra::Vector3;

use crate::{Bend, Chain, ContourId, Facing, Handle, Mm, figures, forming};

/// A contour with more points than this shows none of them; it is moved and scaled as a whole.
const MAX_POINTS: usize = 400;

/// One closed curve of a plan.
#[derive(Debug, Clone)]
pub struct Figure {
    /// The contour or outline that the figure shows.
    pub id: ContourId,
    /// The figure's pieces.
    pub chain: Chain,
    /// The figure as a polygon.
    pub points: Vec<Mm>,
    /// Whether the figure is a contour of the design, rather than a picture of its dimensions.
    pub is_contour: bool,
}

/// A support or a mass, as a plan shows it.
#[derive(Debug, Clone)]
pub struct FixtureMark {
    /// The handle that names the support or the mass.
    pub handle: Handle,
    /// How a support holds the body, or `None` for a mass.
    pub grip: Option<Grip>,
    /// The boundary that a support holds, or only the centre of a patch.
    pub points: Vec<Mm>,
    /// The radius of the patch, or 0 for a boundary.
    pub radius_mm: f64,
}

/// What is drawn of a design, and what can be picked.
#[derive(Debug, Clone)]
pub struct Plan {
    /// The side that is seen.
    pub facing: Facing,
    /// Each outline, followed by its holes. A table has none.
    pub figures: Vec<Figure>,
    /// Further rings of a mesh's outline, such as those of its openings, each with its part.
    pub openings: Vec<(usize, Vec<Mm>)>,
    /// Rings that show a form's features.
    pub guides: Vec<Vec<Mm>>,
    /// Each handle, with its position.
    pub handles: Vec<(Handle, Mm)>,
    /// The supports and masses.
    pub marks: Vec<FixtureMark>,
    /// The minimum and maximum coordinates of the outlines.
    pub bounds: [Mm; 2],
    /// The position in the plan of the solved body's origin.
    origin: Mm,
    /// Whether the body is a profile turned about an axis.
    pub(crate) is_profile: bool,
    /// Whether the body is struck on whichever face is seen, as a block or a mesh is.
    pub(crate) is_struck_all_over: bool,
}

impl Plan {
    /// The plan of any design, valid or not.
    pub fn of(design: &Design, facing: Facing) -> Self {
        let of_mesh = mesh_silhouettes(&design.body, facing);
        let figure = |id: ContourId| {
            let contour = id.contour(design).filter(|_| is_contour_in_view(design, id, facing));
            let chain = match &contour {
                Some(contour) => Chain::of(contour),
                None if let Some(rings) = of_mesh.get(id.part) => Chain::through(rings.first()?),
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
            openings: of_mesh
                .into_iter()
                .enumerate()
                .flat_map(|(part, rings)| rings.into_iter().skip(1).map(move |ring| (part, ring)))
                .collect(),
            guides: design
                .body
                .form()
                .filter(|_| facing == Facing::Top)
                .map(forming::guides)
                .unwrap_or_default(),
            marks: Vec::new(),
            bounds: if corners.is_empty() { [Mm::zeros(); 2] } else { bounds(&corners) },
            origin: match (design.body.undercut(), facing) {
                (Some(bar), Facing::Top) => Mm::y() * bar.width_mm / 2.0,
                _ => Mm::zeros(),
            },
            is_profile: design.body.profile().is_some(),
            is_struck_all_over: design.body.tunnels().is_some() || design.body.facets().is_some(),
        };
        if facing == Facing::of_fixtures(&design.body) {
            plan.marks = plan.marks_of(design);
        }
        plan.handles = plan.handles_of(design);
        plan
    }

    /// Triangles that cover the body's material.
    pub fn triangles(&self) -> Vec<[Mm; 3]> {
        let parts = self.figures.chunk_by(|a, b| a.id.part == b.id.part);
        let rings = |part: &[Figure]| {
            let openings = self
                .openings
                .iter()
                .filter(|opening| opening.0 == part[0].id.part)
                .map(|opening| &opening.1);
            part.iter().map(|figure| &figure.points).chain(openings).cloned().collect::<Vec<_>>()
        };
        parts.flat_map(|part| triangles_within(&rings(part))).collect()
    }

    /// The figure with this id.
    pub fn figure(&self, id: ContourId) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.id == id)
    }

    /// Where a handle is, if the plan has it.
    pub fn place(&self, handle: Handle) -> Option<Mm> {
        self.handles.iter().find(|found| found.0 == handle).map(|found| found.1)
    }

    /// Where a point of the solved body is seen.
    pub fn project(&self, position_m: Vector3<f64>) -> Mm {
        Mm::from(self.facing.axes().map(|axis| 1e3 * position_m[axis])) + self.origin
    }

    fn handles_of(&self, design: &Design) -> Vec<(Handle, Mm)> {
        let mut handles = Vec::new();
        for Figure { id, chain, .. } in self.figures.iter().filter(|figure| figure.is_contour) {
            handles.push((Handle::Whole(*id), chain.centre()));
            for (index, piece) in chain.0.iter().enumerate().filter(|_| chain.0.len() <= MAX_POINTS)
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
        let [low, high] = self.bounds;
        let [across, up] = self.facing.axes();
        let length = (Handle::Extent(across), Mm::new(high.x, (low.y + high.y) / 2.0));
        match design.body.layout() {
            Layout::Unshaped => {}
            Layout::Line { .. } => handles.push(length),
            Layout::Box(_)
                if self.facing == Facing::Front
                    && let Some(bar) = design.body.undercut() =>
            {
                handles.extend([length, (Handle::Extent(up), Mm::new(0.0, -bar.thickness_mm))]);
                let points = bar.rising_mm().into_iter().enumerate();
                handles.extend(
                    points.map(|(index, [x, left])| (Handle::Undercut(index), Mm::new(x, -left))),
                );
            }
            Layout::Box(_) => {
                handles.extend([length, (Handle::Extent(up), Mm::new(low.x, high.y))])
            }
            Layout::Plan if self.facing == Facing::Front => {}
            // Clear of a rectangle's own corner.
            Layout::Plan | Layout::Profile => {
                handles.push((Handle::Scale, low + (high - low) * 1.07))
            }
        }
        if let Some((sheet, form)) = design.body.sheet().zip(design.body.form()) {
            handles.extend(forming::handles(sheet, form, self.facing));
        }
        handles.extend(self.marks.iter().map(|mark| match mark.points[..] {
            [from, to] => (mark.handle, (from + to) / 2.0),
            ref points => (mark.handle, points[points.len() / 8]),
        }));
        handles
    }

    fn marks_of(&self, design: &Design) -> Vec<FixtureMark> {
        let is_line = design.body.layout().line_length_mm().is_some();
        let on_patch = |Patch { centre_mm, radius_mm }| {
            (vec![centre_mm.into()], if is_line { 0.0 } else { radius_mm })
        };
        let supports = design.supports.iter().enumerate().filter_map(|(index, support)| {
            let (points, radius_mm) = match (support.patch(), support.from_mm.zip(support.to_mm)) {
                (Some(patch), _) => on_patch(patch),
                (_, Some((from, to))) => (vec![from.into(), to.into()], 0.0),
                _ => {
                    let rim = &self
                        .figure(ContourId { part: support.part.unwrap_or(0), hole: support.hole })?
                        .points;
                    (rim.iter().chain(&rim[..1]).copied().collect(), 0.0)
                }
            };
            Some(FixtureMark {
                handle: Handle::Support(index),
                grip: Some(support.grip),
                points,
                radius_mm,
            })
        });
        let masses = design.masses.iter().enumerate().map(|(index, mass)| {
            let (points, radius_mm) = on_patch(mass.patch());
            FixtureMark { handle: Handle::Mass(index), grip: None, points, radius_mm }
        });
        supports.chain(masses).collect()
    }
}

/// The rings round each part of a mesh, the largest first.
fn mesh_silhouettes(body: &Body, facing: Facing) -> Vec<Vec<Vec<Mm>>> {
    let Some(facets) = body.facets() else { return Vec::new() };
    let place = facets.placement();
    let of_part = |part| {
        let mesh = TriangleMesh::from(part).mapped(|point| place(point.into()).into());
        // The middle of a wall covers nothing where it is seen edge on.
        facets
            .thickness_mm
            .map_or_else(|| mesh.clone(), |mm| mesh.thickened(mm))
            .silhouette(facing.axes())
    };
    facets.parts.iter().map(of_part).collect()
}

/// Whether a contour is seen from a side. A tunnel is seen only end on, and a sheet's from above.
fn is_contour_in_view(design: &Design, id: ContourId, facing: Facing) -> bool {
    if design.body.form().is_some() {
        return facing == Facing::Top;
    }
    let (Some(tunnels), Some(index)) = (design.body.tunnels(), id.hole) else { return true };
    tunnels[index].axis.others() == facing.axes()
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
    Some(match body.layout() {
        Layout::Line { length_mm, depth_mm } => rectangle(length_mm, depth_mm, -depth_mm / 2.0),
        Layout::Box(_)
            if facing != Facing::Top
                && let Some(bar) = body.undercut() =>
        {
            let underside = bar.notch_mm().into_iter();
            let mut points = rectangle(bar.length_mm, bar.thickness_mm, -bar.thickness_mm);
            points.splice(1..1, underside.map(|[x, left]| Mm::new(x, -left)));
            points
        }
        Layout::Box(size_mm) => {
            rectangle(size_mm[facing.axes()[0]], size_mm[facing.axes()[1]], 0.0)
        }
        Layout::Plan if body.form().is_some() => forming::section(body.sheet()?),
        Layout::Plan | Layout::Profile | Layout::Unshaped => return None,
    })
}
