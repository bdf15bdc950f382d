//! The places that are marked on a plan or a profile.

use eigentone_export::{Figure, Layer, PointMm};
use eigentone_instrument::striking;
use eigentone_model::{Mount, MountKind, in_figures};

use super::{FigureBuilder, Plan, SMALL_MM};

impl FigureBuilder<'_> {
    /// The cords and felts that a design puts at places of its own on a part.
    pub(crate) fn mounts(&self, part: usize) -> Vec<(PointMm, MountKind)> {
        let Plan { piece, parts, blanks_mm, .. } = self.plan;
        let place = |mount: &Mount| {
            let force = striking::force(parts, &mount.place()?);
            let at = force.position_m * 1e3;
            let y = match piece.design.body.profile() {
                Some(_) => at.z,
                None if parts[part].shape.underside().is_some() => at.y + blanks_mm[0][1] / 2.0,
                None => at.y,
            };
            (force.part == part).then_some(([at.x, y], mount.kind))
        };
        piece.design.mounts.iter().filter_map(place).collect()
    }

    /// What is fixed to a part, where it can be held and, if it has several notes, where each is played.
    pub(crate) fn fixtures(&mut self, part: usize) -> Figure {
        let piece = self.plan.piece;
        let mut marks = Figure::default();
        let mut captions = Vec::new();
        let mut spot = |at: PointMm, radius: f64, words: &str| {
            marks.circle(Layer::Notes, at, radius);
            marks.cross(at, radius / 2.0);
            captions.push((at, radius, words.to_owned()));
        };
        for mass in piece.design.masses.iter().filter(|mass| mass.part.unwrap_or(0) == part) {
            spot(
                mass.patch().centre_mm,
                mass.patch().radius_mm,
                &format!("add {} g", in_figures(mass.mass_g, 3)),
            );
        }
        let supports =
            || piece.design.supports.iter().filter(|support| support.part.unwrap_or(0) == part);
        for (grip, patch) in supports().filter_map(|support| Some((support.grip, support.patch()?)))
        {
            spot(patch.centre_mm, patch.radius_mm, &grip.to_string());
        }
        self.mounts(part)
            .iter()
            .for_each(|(at, kind)| spot(*at, 2.0, &format!("the design's {kind}")));
        if let Some(grip) = &self.plan.hold_points[part] {
            spot(grip.at_mm, grip.radius_mm.max(1.0), "hold");
            grip.lines_mm.iter().for_each(|line| marks.line(line.iter().copied()));
            let remark = String::from("Solid blue lines are the nodes of its note");
            let is_new = !grip.lines_mm.is_empty() && !self.remarks.contains(&remark);
            self.remarks.extend(is_new.then_some(remark));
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
        let on_tongues: Vec<_> = self
            .plan
            .tongues(part)
            .iter()
            .flat_map(|tongue| &tongue.notes)
            .map(|note| note.note)
            .collect();
        for note in notes
            .iter()
            .filter(|note| is_flat && note.part() == part && !on_tongues.contains(&note.note))
        {
            let place = note
                .strike()
                .map(|strike| striking::force(&self.plan.parts, &strike).position_m * 1e3);
            place
                .iter()
                .for_each(|at| marks.label([at.x, at.y - 2.0], 4.0, &note.note.to_string()));
        }
        captions
            .iter()
            .for_each(|(at, radius, words)| marks.caption(*at, *radius, SMALL_MM, words));
        marks
    }
}
