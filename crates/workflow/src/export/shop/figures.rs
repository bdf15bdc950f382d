//! The views of each kind of body, with their notes.

use eigentone_export::{Figure, Layer, Mm, in_columns};
use eigentone_geometry::{Shape, Theory};
use eigentone_model::{Axis, Beam, Body, Contour, Section, Sheet, Solid, Tube};

use super::keyboard::Key;
use super::nodes::{Carrier, Hanging};
use super::{Plan, overlap, size_mm};
use crate::export::ExportOptions;
use crate::striking;

/// Between views, and the height of small notes.
const GAP_MM: f64 = 12.0;
const SMALL_MM: f64 = 2.2;

/// A figure, and the lines that will stand over it.
struct Drafter<'a> {
    plan: &'a Plan<'a>,
    options: &'a ExportOptions,
    figure: Figure,
    remarks: Vec<String>,
}

pub(super) fn of(plan: &Plan<'_>, key: Option<Key>, options: &ExportOptions) -> Figure {
    let mut drafter = Drafter { plan, options, figure: Figure::default(), remarks: Vec::new() };
    match &plan.piece.design.body {
        Body::Bar(_) | Body::Beam(_) => drafter.slender(key),
        Body::Revolved(body) => drafter.revolved(&body.profile),
        Body::Solid(block) => drafter.block(block),
        body => body.sheet().into_iter().for_each(|sheet| drafter.sheet(sheet)),
    }
    drafter.titled()
}

impl Drafter<'_> {
    fn lengths(&self, each_mm: &[f64], joint: &str) -> String {
        let each: Vec<_> = each_mm.iter().map(|&mm| self.options.length(mm)).collect();
        format!("{} {}", each.join(joint), self.options.unit())
    }

    fn titled(mut self) -> Figure {
        let Plan { piece, warnings, .. } = self.plan;
        let material = piece.design.material.as_ref().and_then(|own| own.name.clone());
        let mut first: Vec<_> = material.into_iter().collect();
        if let [only] = &piece.notes()[..] {
            first.extend(only.contact.map(|own| format!("target {:.2} Hz", own.note_hz())));
        }
        first.extend((!warnings.is_empty()).then(|| "OFF ITS TARGET: tune it again".into()));
        self.remarks.splice(..0, (!first.is_empty()).then(|| first.join("; ")));
        let [[left, _], [_, mut y]] = self.figure.bounds();
        for remark in self.remarks.iter().rev() {
            self.figure.text([left, y + 2.5], SMALL_MM, remark);
            y += 4.0;
        }
        self.figure.text([left, y + 3.5], 4.0, &piece.label());
        self.figure
    }

    /// A plan, and under it a side view.
    fn slender(&mut self, key: Option<Key>) {
        let (shape, body) = (&self.plan.parts[0].shape, &self.plan.piece.design.body);
        let size @ [length, width, depth] = size_mm(shape);
        let mut side = Figure::default();
        self.figure.rectangle(Layer::Cut, [0.0; 2], [length, width]);
        match (shape, body) {
            (Shape::Bar(bar), _) => {
                let corners: Vec<Mm> =
                    bar.side_view_m().iter().map(|&own| (own * 1e3).into()).collect();
                side.polygon(Layer::Cut, corners.iter().copied());
                self.stations(&corners, depth, &mut side);
                self.remarks.push(self.lengths(&size, " × "));
            }
            (_, &Body::Beam(Beam { section: Section::Tube(Tube { wall_mm, .. }), .. })) => {
                let centre = [length + GAP_MM + width / 2.0, width / 2.0];
                for radius in
                    [width / 2.0, width / 2.0 - wall_mm].into_iter().filter(|&mm| mm > 0.0)
                {
                    self.figure.circle(Layer::Notes, centre, radius);
                }
                let [long, across, wall] =
                    [length, width, wall_mm].map(|mm| self.lengths(&[mm], ""));
                self.remarks
                    .push(format!("A tube {long} long and {across} across, with a wall of {wall}"));
            }
            _ => {
                side.rectangle(Layer::Cut, [0.0, -depth], [length, 0.0]);
                self.remarks.push(self.lengths(&size, " × "));
            }
        }
        if let Some(hanging) = &self.plan.hanging {
            self.nodes(hanging, key, &mut side);
        }
        let across = if matches!(shape, Shape::Line(_)) { width / 2.0 } else { 0.0 };
        let fixtures = self.fixtures(0).moved([0.0, across]);
        self.figure.add(fixtures);
        self.figure.add(side.moved([0.0, -GAP_MM]));
    }

    /// Under each point of an undercut that has room: its place, and the thickness that remains.
    fn stations(&self, corners: &[Mm], depth: f64, side: &mut Figure) {
        let length = corners.iter().map(|own| own[0]).fold(0.0, f64::max);
        let mut inner: Vec<_> =
            corners.iter().filter(|own| own[0] > 0.0 && own[0] < length).collect();
        inner.sort_by(|a, b| a[0].total_cmp(&b[0]).then(b[1].total_cmp(&a[1])));
        let mut last = f64::NEG_INFINITY;
        for &&[x, z] in &inner {
            if x - last >= 6.0 * SMALL_MM {
                side.line([[x, z - 1.0], [x, -depth - 2.0]]);
                side.label([x, -depth - 5.0], SMALL_MM, &self.options.length(x));
                side.label([x, -depth - 8.5], SMALL_MM, &self.options.length(-z));
                last = x;
            }
        }
        if !inner.is_empty() {
            side.text(
                [0.0, -depth - 12.5],
                SMALL_MM,
                "From the left end, and the thickness left there",
            );
        }
    }

    fn nodes(&mut self, hanging: &Hanging, key: Option<Key>, side: &mut Figure) {
        let [_, width, _] = size_mm(&self.plan.parts[0].shape);
        hanging.nodes.iter().for_each(|node| self.figure.line(node.line_mm));
        for node in hanging.used() {
            let (view, y) = match hanging.carrier {
                Carrier::Hook => (&mut self.figure, width / 2.0),
                _ => (&mut *side, -node.depth_mm / 2.0),
            };
            view.cross([node.along_mm, y], 0.4 * node.depth_mm);
            hanging
                .hole_mm
                .iter()
                .for_each(|mm| view.circle(Layer::Drill, [node.along_mm, y], mm / 2.0));
        }
        let places: Vec<_> = hanging.used().iter().map(|node| node.along_mm).collect();
        let what = match (hanging.carrier, hanging.hole_mm.map(|mm| self.lengths(&[mm], ""))) {
            (Carrier::Hook, Some(size)) => format!("Hang it by a hole of {size} on the node"),
            (Carrier::Hook, None) => "Hang it on the node".into(),
            (_, Some(size)) => format!("Holes of {size} on the nodes"),
            (_, None) => "Rest it on the nodes".into(),
        };
        self.remarks.push(format!("{what}, {} from the left end", self.lengths(&places, " and ")));
        // Seen with its first end on the left, the keyboard runs down the page.
        for (x, way) in
            key.iter().flat_map(|key| key.cords_mm.into_iter().zip([key.slope, -key.slope]))
        {
            let reach = width / 2.0 + 3.0;
            self.figure.line([-reach, reach].map(|y| [x + way * y, width / 2.0 + y]));
            self.figure.label([x - way * reach, -6.5], SMALL_MM, "cord");
        }
    }

    /// The profile, with its other half and its axis as notes.
    fn revolved(&mut self, profile: &Contour) {
        let mut half = Figure::default();
        half.contour(Layer::Notes, profile);
        let [[_, foot], [radius, top]] = half.bounds();
        self.figure.contour(Layer::Cut, profile);
        self.figure.add(half.mirrored());
        self.figure.line([[0.0, foot - 5.0], [0.0, top + 5.0]]);
        let [across, high] = [2.0 * radius, top - foot].map(|mm| self.lengths(&[mm], ""));
        self.remarks.push(format!("A section through the axis; {across} across and {high} high"));
        let fixtures = self.fixtures(0);
        self.figure.add(fixtures);
    }

    /// From above, from the front and from the right.
    fn block(&mut self, &Solid { size_mm: size, ref tunnels }: &Solid) {
        let front = -GAP_MM - size[2];
        for (axis, corner) in
            [(Axis::Z, [0.0; 2]), (Axis::Y, [0.0, front]), (Axis::X, [size[0] + GAP_MM, front])]
        {
            let (mut view, shown) = (Figure::default(), axis.others());
            view.rectangle(Layer::Cut, [0.0; 2], shown.map(|own| size[own]));
            for tunnel in tunnels {
                if tunnel.axis == axis {
                    view.circle(Layer::Drill, tunnel.center_mm, tunnel.radius_mm);
                    view.cross(tunnel.center_mm, tunnel.radius_mm / 3.0);
                    continue;
                }
                let (along, across) =
                    (tunnel.axis as usize, 3 - axis as usize - tunnel.axis as usize);
                let middle = tunnel.center_mm[usize::from(tunnel.axis.others()[1] == across)];
                for wall in [middle - tunnel.radius_mm, middle + tunnel.radius_mm] {
                    let end = |share: f64| {
                        shown.map(|own| if own == along { share * size[own] } else { wall })
                    };
                    view.line(
                        [0.0, 1.0]
                            .map(end)
                            .into_iter()
                            .filter(|_| (0.0..size[across]).contains(&wall)),
                    );
                }
            }
            self.figure.add(view.moved(corner));
        }
        self.remarks
            .push(format!("{}, from above, the front and the right", self.lengths(&size, " × ")));
        let notes = self.fixtures(0);
        self.figure.add(notes);
    }

    /// Its parts stay where they were drawn, unless they overlap.
    fn sheet(&mut self, sheet: &Sheet) {
        let (design, parts) = (self.plan.piece.design, sheet.each_part());
        let mut figures = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let mut figure = self.fixtures(index);
            [&part.outline]
                .into_iter()
                .chain(&part.holes)
                .for_each(|own| figure.contour(Layer::Cut, own));
            let (shape, [low, high]) =
                (&self.plan.parts[index].shape, self.plan.parts[index].shape.bounds_m());
            let [x, y, _] = size_mm(shape).map(|mm| (100.0 * mm).round() / 100.0);
            let size = self.lengths(&[x, y, part.thickness_mm.unwrap_or_default()], " × ");
            if parts.len() > 1 {
                figure.text(
                    [1e3 * low.x, 1e3 * low.y - 4.0],
                    SMALL_MM,
                    &format!("Part {index}: {size}"),
                );
            } else {
                self.remarks.push(size);
            }
            if let Shape::Sheet(own) = shape
                && let Theory::Shell { dome, .. } = own.theory
                && parts.len() == 1
            {
                let (radius, top) = (1e3 * dome.radius_m, 1e3 * dome.top.x);
                let drop = |x: f64| (radius.powi(2) - (x - top).powi(2)).sqrt() - radius;
                let across = (0..=60).map(|step| 1e3 * low.lerp(&high, f64::from(step) / 60.0).x);
                figure.line(across.map(|x| [x, 1e3 * low.y - GAP_MM + drop(x)]));
            }
            figures.push(figure);
        }
        let boxes: Vec<_> = figures.iter().map(Figure::bounds).collect();
        let shifts = if overlap(&self.plan.parts) {
            in_columns(&boxes, GAP_MM)
        } else {
            vec![[0.0; 2]; boxes.len()]
        };
        figures
            .into_iter()
            .zip(shifts)
            .for_each(|(figure, shift)| self.figure.add(figure.moved(shift)));

        let is_wood = design.material.as_ref().is_some_and(|own| own.shear_gpa.is_some());
        let grain = design.grain_deg.unwrap_or(0.0);
        let remarks = [
            sheet.dome.map(|own| {
                format!(
                    "The plan of a dome of radius {}, not its flat blank",
                    self.lengths(&[own.radius_mm], "")
                )
            }),
            sheet.tension_n_m.map(|own| format!("Stretched to {own} N/m")),
            is_wood.then(|| format!("The grain runs {grain}° anticlockwise from left to right")),
        ];
        self.remarks.extend(remarks.into_iter().flatten());
    }

    /// What is fixed to a part, where it can be held and, if it has several notes, where each is played.
    fn fixtures(&mut self, part: usize) -> Figure {
        let (piece, mut marks) = (self.plan.piece, Figure::default());
        let mut spot = |at: Mm, radius: f64, words: &str| {
            marks.circle(Layer::Notes, at, radius);
            marks.cross(at, radius / 2.0);
            marks.text([at[0] + radius + 1.0, at[1] + 1.0], SMALL_MM, words);
        };
        for mass in piece.design.masses.iter().filter(|own| own.part.unwrap_or(0) == part) {
            spot(mass.patch().centre_mm, mass.patch().radius_mm, &format!("add {} g", mass.mass_g));
        }
        let supports = || piece.design.supports.iter().filter(|own| own.part.unwrap_or(0) == part);
        for (grip, patch) in supports().filter_map(|own| Some((own.grip, own.patch()?))) {
            spot(patch.centre_mm, patch.radius_mm, &grip.to_string());
        }
        if let Some(grip) = &self.plan.grips[part] {
            spot(grip.at_mm, grip.radius_mm.max(1.0), "hold");
            grip.lines_mm.iter().for_each(|line| marks.line(line.iter().copied()));
        }
        for support in supports() {
            let of_part =
                if self.plan.parts.len() > 1 { format!(" of part {part}") } else { String::new() };
            match (support.from_mm.zip(support.to_mm), support.hole, support.edge) {
                (Some((from, to)), ..) => {
                    marks.line([from, to]);
                    let [x, y] = [0, 1].map(|axis| f64::midpoint(from[axis], to[axis]));
                    marks.text([x + 1.0, y + 1.0], SMALL_MM, &support.grip.to_string());
                }
                (_, Some(hole), _) => {
                    self.remarks.push(format!("Hole {hole}{of_part} is {}", support.grip))
                }
                (.., Some(_)) => self.remarks.push(format!("The rim{of_part} is {}", support.grip)),
                _ => {}
            }
        }
        let notes = piece.notes();
        let is_flat = piece.design.body.sheet().is_some() && notes.len() > 1;
        for own in notes.iter().filter(|own| is_flat && own.part() == part) {
            let place = own
                .strike()
                .map(|strike| striking::force(&self.plan.parts, &strike).position_m * 1e3);
            place.iter().for_each(|at| marks.label([at.x, at.y - 2.0], 4.0, &own.note.to_string()));
        }
        marks
    }
}
