//! New outlines, holes and parts.

use eigentone_model::{Axis, Circle, Contour, Design, Part, Rectangle, Tunnel, limits};

use crate::figures::{self, holes_of};
use crate::notch::notch;
use crate::scaling::Transform;
use crate::{Bend, Chain, ContourId, Facing, Mm, Piece, Plan, reflected, rounded, stored};

const SPLITS_BODY: &str = "That would cut the body in two. A cut may cross its edge only once.";
const CUTS_PIECE_LOOSE: &str =
    "That would cut a piece loose. A cut may cross each hole's edge only once.";

/// A shape that a drawing tool made.
#[derive(Debug, Clone, PartialEq)]
pub enum Stroke {
    /// A rectangle between opposite corners.
    Rectangle([Mm; 2]),
    /// A circle, given by its centre and a point on its rim.
    Circle([Mm; 2]),
    /// A slit between the centres of two round ends, with its width in millimetres.
    Slit([Mm; 2], f64),
    /// A slit of some width round three sides of a tongue, from the middle of its root to that of its tip.
    #[allow(missing_docs, reason = "the names carry their units")]
    Tongue { ends: [Mm; 2], width_mm: f64, slit_mm: f64 },
    /// A polygon through these corners.
    Polygon(Vec<Mm>),
    /// A smooth closed curve through these points.
    Curve(Vec<Mm>),
}

/// What a stroke is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StrokeRole {
    /// A hole, a tunnel or, where it crosses the edge or a hole, a notch in that.
    Cut,
    /// The new outline or profile.
    Outline,
    /// Another piece of the sheet.
    Part,
}

impl Stroke {
    /// The contours that the stroke makes in a role. With a mirror, a cut to one side is doubled,
    /// and any other shape is made symmetric.
    pub fn contours(&self, role: StrokeRole, mirror_x: Option<f64>) -> Vec<Contour> {
        let Some(contour) = self.contour() else { return Vec::new() };
        let Some(axis_x) = mirror_x else { return vec![contour] };
        let [low, high] = Chain::of(&contour).bounds();
        let is_aside = match self {
            Self::Polygon(points) | Self::Curve(points) => {
                role != StrokeRole::Outline
                    && points.iter().all(|point| (point.x - axis_x) * (points[0].x - axis_x) > 0.0)
            }
            _ => role != StrokeRole::Outline && (low.x > axis_x || high.x < axis_x),
        };
        if is_aside {
            return vec![contour.clone(), Transform::mirror(axis_x).of_contour(&contour)];
        }
        let whole = |half: &[Mm]| {
            let images = half.iter().rev().map(|&point| reflected(point, axis_x));
            let mut points: Vec<_> = half.iter().copied().chain(images).collect();
            points.dedup_by(|a, b| (*a - *b).norm() < 1e-6);
            points.pop_if(|last| (*last - half[0]).norm() < 1e-6);
            points
        };
        let symmetric = match self {
            Self::Polygon(half) => Self::Polygon(whole(half)).contour(),
            Self::Curve(half) => Self::Curve(whole(half)).contour(),
            _ => Some(
                Transform::shift(Mm::x() * (axis_x - (low.x + high.x) / 2.0)).of_contour(&contour),
            ),
        };
        symmetric.into_iter().collect()
    }

    fn contour(&self) -> Option<Contour> {
        let contour = match *self {
            Self::Rectangle([a, b]) => {
                let [width_mm, height_mm] = stored((b - a).abs());
                Contour::Rectangle(Rectangle { width_mm, height_mm, origin_mm: stored(a.inf(&b)) })
            }
            Self::Circle([centre, rim]) => Contour::Circle(Circle {
                radius_mm: rounded((rim - centre).norm()),
                center_mm: stored(centre),
            }),
            Self::Slit([a, b], width_mm) => {
                let along = (b - a).try_normalize(1e-6)?;
                let right = Mm::new(along.y, -along.x) * (width_mm / 2.0);
                let mut chain = Chain::through(&[a + right, b + right, b - right, a - right]);
                chain.0[1].bend = Bend::Arc(1.0);
                chain.0[3].bend = Bend::Arc(1.0);
                chain.to_contour()
            }
            Self::Tongue { ends: [root, tip], width_mm, slit_mm } => {
                let along = (tip - root).try_normalize(1e-6)?;
                let [inner, outer] =
                    [0.0, slit_mm].map(|mm| Mm::new(along.y, -along.x) * (width_mm / 2.0 + mm));
                let end = tip + along * slit_mm;
                let corners = [
                    root + inner,
                    root + outer,
                    end + outer,
                    end - outer,
                    root - outer,
                    root - inner,
                    tip - inner,
                    tip + inner,
                ];
                Chain::through(&corners).to_contour()
            }
            Self::Polygon(ref points) => Chain::through(points).welded().to_contour(),
            Self::Curve(ref points) => smoothed(&Chain::through(points).welded()).to_contour(),
        };
        let chain = Chain::of(&contour);
        let [low, high] = chain.bounds();
        (chain.0.len() >= 3 && (high - low).min() >= *limits::SIZE_MM.start()).then_some(contour)
    }
}

/// Cubics through a polygon's corners. Each leaves a corner along the bisector, with a control point
/// a third of its own chord away, so that uneven spacing makes no loops.
fn smoothed(polygon: &Chain) -> Chain {
    let direction = |index: usize| (polygon.0[index].to - polygon.0[index].from).normalize();
    let tangent = |index: usize| {
        (direction(polygon.before(index)) + direction(index))
            .try_normalize(1e-9)
            .unwrap_or_default()
    };
    let piece = |(index, &line): (usize, &Piece)| {
        let third = (line.to - line.from).norm() / 3.0;
        let next = (index + 1) % polygon.0.len();
        Piece {
            bend: Bend::Cubic([
                line.from + tangent(index) * third,
                line.to - tangent(next) * third,
            ]),
            ..line
        }
    };
    Chain(polygon.0.iter().enumerate().map(piece).collect())
}

/// A profile whose cubics run straight along the axis and leave it level, as a smooth crown does.
fn square_to_axis(contour: Contour) -> Contour {
    if !matches!(contour, Contour::Path(_)) {
        return contour;
    }
    let mut chain = Chain::of(&contour);
    for Piece { from, to, bend } in &mut chain.0 {
        let Bend::Cubic(controls) = bend else { continue };
        for (control, end) in controls.iter_mut().zip([*from, *to]).filter(|pair| pair.1.x == 0.0) {
            *control = end + Mm::x() * (*control - end).norm();
        }
        if from.x == 0.0 && to.x == 0.0 {
            *bend = Bend::Straight;
        }
    }
    chain.to_contour()
}

/// Adds a stroke to a design, and names what it made; or says why it cannot, and changes nothing.
/// `part` is the one whose outline is replaced, and whose mirror is used.
pub fn draw(
    design: &mut Design,
    plan: &Plan,
    stroke: &Stroke,
    role: StrokeRole,
    part: usize,
    is_mirrored: bool,
) -> Result<ContourId, &'static str> {
    if design.body.form().is_some() && plan.facing != Facing::Top {
        return Err("A sheet's outline and holes are drawn in the view from the top.");
    }
    let mut edited = design.clone();
    let mut made = None;
    for contour in stroke.contours(role, plan.mirror_x(part).filter(|_| is_mirrored)) {
        let id = match role {
            StrokeRole::Cut => cut(&mut edited, plan, contour)?,
            StrokeRole::Outline if design.body.profile().is_some() => {
                replace_outline(&mut edited, part, square_to_axis(contour))?
            }
            StrokeRole::Outline => replace_outline(&mut edited, part, contour)?,
            StrokeRole::Part => add_part(&mut edited, contour)?,
        };
        made.get_or_insert(id);
    }
    let made = made.ok_or("That shape has no area.")?;
    *design = edited;
    Ok(made)
}

fn cut(design: &mut Design, plan: &Plan, contour: Contour) -> Result<ContourId, &'static str> {
    if let Some(tunnels) = design.body.tunnels_mut() {
        let Contour::Circle(Circle { radius_mm, center_mm }) = contour else {
            return Err("A block takes only round tunnels.");
        };
        let axis = match plan.facing {
            Facing::Top => Axis::Z,
            Facing::Front => Axis::Y,
            Facing::End => Axis::X,
        };
        tunnels.push(Tunnel { axis, center_mm, radius_mm });
        return Ok(ContourId { part: 0, hole: Some(tunnels.len() - 1) });
    }
    let cutter = Chain::of(&contour);
    for id in (0..design.body.part_count()).rev().map(ContourId::outline) {
        let outline =
            Chain::of(&id.contour(design).ok_or("This body is changed by its dimensions.")?);
        let outline = outline.wound(true);
        let is_inside = notch(&outline, &cutter).map_err(|_| SPLITS_BODY)?.is_none();
        if is_inside && !outline.contains(cutter.0[0].from) {
            continue;
        }
        let (whole, mut joined) = with_holes(design, id.part, cutter)?;
        let (made, contour) = if !is_inside {
            (id, notch(&outline, &whole).ok().flatten().ok_or(SPLITS_BODY)?.to_contour())
        } else if joined.is_empty() {
            let sheet =
                design.body.sheet_mut().ok_or("A profile has no holes. Cut across its edge.")?;
            let holes = holes_of(sheet, id.part);
            holes.push(contour);
            return Ok(ContourId { hole: Some(holes.len() - 1), ..id });
        } else {
            (joined.remove(0), whole.to_contour())
        };
        joined.into_iter().rev().try_for_each(|hole| hole.remove(design))?;
        made.replace(design, contour);
        return Ok(made);
    }
    Err("That cut misses the body. To start a new shape, draw it as the outline.")
}

/// The union of a cutter with each hole of a part that it crosses, and those holes.
fn with_holes(
    design: &Design,
    part: usize,
    mut cutter: Chain,
) -> Result<(Chain, Vec<ContourId>), &'static str> {
    let mut joined = Vec::new();
    for (index, hole) in design.body.contours(part).iter().skip(1).enumerate() {
        if let Some(both) =
            notch(&Chain::of(hole).wound(false), &cutter).map_err(|_| CUTS_PIECE_LOOSE)?
        {
            cutter = both;
            joined.push(ContourId { part, hole: Some(index) });
        }
    }
    Ok((cutter, joined))
}

/// Replaces a part's outline, and drops the part's tuning and whatever lies outside the new
/// outline.
fn replace_outline(
    design: &mut Design,
    part: usize,
    contour: Contour,
) -> Result<ContourId, &'static str> {
    let id = ContourId::outline(part);
    let outline = Chain::of(&contour);
    id.contour(design).ok_or("This body is changed by its dimensions.")?;
    for hole in
        figures::all_in(design).into_iter().rev().filter(|id| id.part == part && id.hole.is_some())
    {
        let points = hole.contour(design).map(|hole| Chain::of(&hole).points()).unwrap_or_default();
        if !points.into_iter().all(|point| outline.contains(point)) {
            hole.remove(design)?;
        }
    }
    id.release(design);
    let stays = |fixture_part: Option<usize>, centre_mm: [f64; 2]| {
        fixture_part.unwrap_or(0) != part || outline.contains(centre_mm.into())
    };
    design
        .supports
        .retain(|support| support.patch().is_none_or(|patch| stays(support.part, patch.centre_mm)));
    design.masses.retain(|mass| stays(mass.part, mass.patch().centre_mm));
    design.contacts.retain(|contact| contact.strike.part.unwrap_or(0) != part);
    id.replace(design, contour);
    Ok(id)
}

fn add_part(design: &mut Design, outline: Contour) -> Result<ContourId, &'static str> {
    let sheet = design
        .body
        .sheet_mut()
        .filter(|sheet| sheet.form.is_none())
        .ok_or("Only a flat sheet or a dome has several parts.")?;
    if let Some(outline) = sheet.outline.take() {
        sheet.parts.push(Part {
            thickness_mm: None,
            outline,
            holes: std::mem::take(&mut sheet.holes),
        });
    }
    let thickness_mm = sheet.parts.first().and_then(|first| first.thickness_mm);
    sheet.parts.push(Part { thickness_mm, outline, holes: Vec::new() });
    Ok(ContourId::outline(sheet.parts.len() - 1))
}
