//! Bars, beams and tubes.

use eigentone_export::{Figure, Layer, PointMm};
use eigentone_instrument::cord_holes::Carrier;
use eigentone_model::{Grip, Section, Tube, in_figures};

use super::{FigureBuilder, GAP_MM, SMALL_MM};
use crate::keyboard::Key;
use crate::nodes::Hanging;

impl FigureBuilder<'_> {
    /// Draws a bar, a beam or a tube from above, and under that from the side.
    pub(crate) fn slender(&mut self, key: Option<Key>) {
        let shape = &self.plan.parts[0].shape;
        let body = &self.plan.piece.design.body;
        let size @ [length, width, depth] = self.plan.blanks_mm[0];
        let mut side = Figure::default();
        self.figure.rectangle(Layer::Cut, [0.0; 2], [length, width]);
        match (shape.underside(), body.section()) {
            (Some(underside), _) => {
                let corners: Vec<PointMm> =
                    underside.corners_m().iter().map(|&corner_m| (corner_m * 1e3).into()).collect();
                side.polygon(Layer::Cut, corners.iter().copied());
                self.stations(&corners, length, depth, &mut side);
                self.remarks.push(self.lengths(&size, " × "));
            }
            (_, Some(Section::Tube(Tube { wall_mm, .. }))) => {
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
            (_, section) => {
                side.rectangle(Layer::Cut, [0.0, -depth], [length, 0.0]);
                let wall = section.and_then(Section::wall_mm).map(|mm| {
                    format!(", a square tube with a wall of {}", self.lengths(&[mm], ""))
                });
                self.remarks.push(self.lengths(&size, " × ") + &wall.unwrap_or_default());
            }
        }
        if let Some(hanging) = &self.plan.hanging {
            self.nodes(hanging, key, &mut side);
        }
        if let [only] = self.plan.piece.notes()[..] {
            let height = (width / 3.0).min(8.0);
            self.figure.label(
                [length / 2.0, (width - height) / 2.0],
                height,
                &only.note.to_string(),
            );
        }
        if body.layout().line_length_mm().is_some() {
            self.places_along(width);
        } else {
            let fixtures = self.fixtures(0);
            self.figure.add(fixtures);
        }
        self.figure.add(side.moved([0.0, -GAP_MM]));
    }

    /// A line across a beam wherever something is fixed to it.
    fn places_along(&mut self, width: f64) {
        let design = self.plan.piece.design;
        let held = design.supports.iter().filter_map(|support| {
            Some((support.patch()?.centre_mm[0], format!("It is {}", support.grip)))
        });
        let weighted = design.masses.iter().map(|mass| {
            (mass.patch().centre_mm[0], format!("Add {} g", in_figures(mass.mass_g, 3)))
        });
        let rested = self
            .mounts(0)
            .into_iter()
            .map(|(at, kind)| (at[0], format!("The design has a {kind}")));
        for (x, what) in held.chain(weighted).chain(rested) {
            self.figure.line([[x, -2.0], [x, width + 2.0]]);
            let place =
                if x == 0.0 { "at".into() } else { format!("{} from", self.lengths(&[x], "")) };
            self.remarks.push(format!("{what} {place} the left end"));
        }
        let is_clamped = design.supports.iter().any(|support| support.grip == Grip::Clamped);
        self.remarks
            .extend(is_clamped.then(|| "Leave more beyond a clamped end, for the clamp".into()));
    }

    /// Labels each point of an undercut with its place and the thickness that remains. The labels fill two
    /// tiers, from the ends inward.
    fn stations(&self, corners: &[PointMm], length: f64, depth: f64, side: &mut Figure) {
        let is_cut =
            |&&[x, z]: &&PointMm| z < 0.0 && (-z < depth - 1e-6 || (x > 0.0 && x < length));
        let mut points: Vec<PointMm> = corners.iter().filter(is_cut).copied().collect();
        let inward_um = |point: &PointMm| (1e3 * point[0].min(length - point[0])).round() as u64;
        points.sort_by_key(inward_um);
        let mut tiers = [Vec::new(), Vec::new()];
        let room = 5.5 * SMALL_MM;
        for &[x, z] in &points {
            let is_free = |tier: &Vec<f64>| tier.iter().all(|other| (x - other).abs() >= room);
            let Some(tier) = tiers.iter().position(is_free) else { continue };
            tiers[tier].push(x);
            let y = -depth - 5.0 - 8.0 * tier as f64;
            side.line([[x, z - 1.0], [x, -depth - 2.0]]);
            side.label([x, y], SMALL_MM, &self.options.length(x));
            side.label([x, y - 3.5], SMALL_MM, &self.options.length(-z));
        }
        if !points.is_empty() {
            let y = -depth - if tiers[1].is_empty() { 13.0 } else { 21.0 };
            side.text([0.0, y], SMALL_MM, "From the left end, and the thickness left there");
        }
    }

    fn nodes(&mut self, hanging: &Hanging, key: Option<Key>, side: &mut Figure) {
        let [_, width, _] = self.plan.blanks_mm[0];
        hanging.lines.iter().for_each(|line| self.figure.line(line.points_mm));
        for node in &hanging.places {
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
        let places: Vec<_> = hanging.places.iter().map(|node| node.along_mm).collect();
        let what = match (hanging.carrier, hanging.hole_mm.map(|mm| self.lengths(&[mm], ""))) {
            (Carrier::Hook, Some(size)) => format!(
                "Strike it at right angles to its hole. Hang it by a hole of {size} on the node"
            ),
            (Carrier::Hook, None) => "Hang it on the node".into(),
            (_, Some(size)) => format!("Holes of {size} on the nodes"),
            (_, None) => "Rest it on the nodes".into(),
        };
        self.remarks.push(format!("{what}, {} from the left end", self.lengths(&places, " and ")));
        if let Some(Key { cords_mm, slope, .. }) = key {
            let places = self.lengths(&cords_mm.map(|mm| (10.0 * mm).round() / 10.0), " and ");
            let angle_deg = slope.abs().atan().to_degrees();
            let faces = |side: f64| {
                self.lengths(
                    &[
                        cords_mm[0] + side * slope * width / 2.0,
                        cords_mm[1] - side * slope * width / 2.0,
                    ]
                    .map(|mm| (10.0 * mm).round() / 10.0),
                    " and ",
                )
            };
            self.remarks.push(match self.plan.piece.set_plan().zip(hanging.hole_mm) {
                Some(_) => format!("For the rails, slant the holes by {angle_deg:.1}°: in at {} on the upper edge, and out at {}", faces(1.0), faces(-1.0)),
                None => format!("For straight cords, use {places} instead, at {angle_deg:.1}°"),
            });
        }
        // Seen with its first end on the left, the keyboard runs down the page.
        for (x, way) in
            key.iter().flat_map(|key| key.cords_mm.into_iter().zip([key.slope, -key.slope]))
        {
            let reach = width / 2.0 + 3.0;
            self.figure.line([-reach, reach].map(|y| [x + way * y, width / 2.0 + y]));
            self.figure.label([x - way * reach, -6.5], SMALL_MM, "cord");
        }
    }
}
