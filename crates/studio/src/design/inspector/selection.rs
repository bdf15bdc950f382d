//! Typed dimensions and actions for what is selected in the sketch.

use eframe::egui::Ui;
use eigentone_model::{Contour, Design, Grip, Place, limits};
use eigentone_sketch::{
    self as edits, Bend, Chain, ContourId, FormHandle, Handle, Mm, Pattern, Plan,
};

use crate::design::sketch::{Sketch, Tool};
use crate::fields::{button_ui, count_ui, either_ui, length_ui, number_ui, section_ui};
use crate::notice::Notice;

/// The maximum number of columns, rows or places round a ring.
const MAX_COPIES: usize = 40;

pub(super) const DEFAULT_GRID: Pattern = Pattern::Grid([3, 1], Mm::new(25.0, 25.0));

pub(super) struct Selection<'a> {
    pub(super) design: &'a mut Design,
    pub(super) sketch: &'a mut Sketch,
    pub(super) plan: &'a Plan,
    pub(super) inches: bool,
    pub(super) notice: &'a mut Notice,
}

impl Selection<'_> {
    /// The controls for the selection. The plan goes out of date with the first change, so each
    /// branch makes at most one.
    pub(super) fn ui(&mut self, ui: &mut Ui, pattern: &mut Pattern) {
        if matches!(self.sketch.tool, Tool::Slit | Tool::Tongue) {
            section_ui(ui, "Next slit");
            length_ui(ui, "Slit width", &mut self.sketch.slit_mm, 0.1..=100.0, self.inches);
            if self.sketch.tool == Tool::Tongue {
                length_ui(
                    ui,
                    "Tongue width",
                    &mut self.sketch.tongue_mm,
                    0.5..=2000.0,
                    self.inches,
                );
            }
            return;
        }
        let whole = Handle::Whole(ContourId::default());
        let handle = self
            .sketch
            .selected
            .filter(|handle| !matches!(handle, Handle::Scale | Handle::Extent(_)))
            .unwrap_or(whole);
        let is_circle = matches!(
            handle.figure().and_then(|id| id.contour(self.design)),
            Some(Contour::Circle(_))
        );
        match handle {
            Handle::Support(index) => self.support_ui(ui, index),
            Handle::Mass(index) => {
                section_ui(ui, &format!("Mass {}", index + 1));
                number_ui(ui, "Weight", &mut self.design.masses[index].mass_g, limits::MASS_G, "g");
                self.place_ui(
                    ui,
                    handle,
                    matches!(self.design.masses[index].at_mm, Place::Point(_)),
                );
                self.delete_ui(ui, handle, "Remove");
            }
            Handle::Point(..) | Handle::Control(..) | Handle::Undercut(_) if !is_circle => {
                section_ui(ui, "Point");
                self.place_ui(ui, handle, true);
                if !matches!(handle, Handle::Control(..)) {
                    self.delete_ui(ui, handle, "Delete the point");
                }
            }
            Handle::Form(point) if self.plan.place(handle).is_some() => {
                self.design
                    .body
                    .form_mut()
                    .into_iter()
                    .for_each(|form| super::form::numbers_ui(ui, form, point, self.inches));
                if point != FormHandle::Wall {
                    self.place_ui(ui, handle, true);
                }
                self.delete_ui(ui, handle, "Remove");
            }
            Handle::Side(id, piece) if !is_circle => self.side_ui(ui, id, piece),
            _ => self.figure_ui(ui, handle.figure().unwrap_or_default(), pattern),
        }
    }

    fn place_ui(&mut self, ui: &mut Ui, handle: Handle, has_height: bool) {
        let Some(mut place) = self.plan.place(handle) else { return };
        let (names, sign) = match (handle, self.design.body.profile()) {
            (Handle::Undercut(_), _) => (["From the end", "Thickness left"], -1.0),
            (Handle::Form(FormHandle::Profile(_)), _) => (["X", "Height"], 1.0),
            (_, Some(_)) => (["Radius", "Height"], 1.0),
            _ => (["X", "Y"], 1.0),
        };
        place.y *= sign;
        for axis in 0..=usize::from(has_height) {
            if length_ui(ui, names[axis], &mut place[axis], limits::PLACE_MM, self.inches) {
                *self.design = edits::drag(
                    self.design,
                    self.plan,
                    handle,
                    Mm::new(place.x, sign * place.y),
                    self.sketch.is_mirrored,
                );
            }
        }
    }

    fn delete_ui(&mut self, ui: &mut Ui, handle: Handle, label: &str) {
        if button_ui(ui, label, "Delete") {
            edits::delete(self.design, self.plan, handle, self.sketch.is_mirrored)
                .unwrap_or_else(|cause| self.notice.warn(cause));
            self.sketch.selected = None;
        }
    }

    fn support_ui(&mut self, ui: &mut Ui, index: usize) {
        section_ui(ui, &format!("Support {}", index + 1));
        let support = &mut self.design.supports[index];
        let handle = Handle::Support(index);
        let mut is_clamped = support.grip == Grip::Clamped;
        either_ui(ui, "Held", &mut is_clamped, ["pinned", "clamped"]);
        support.grip = if is_clamped { Grip::Clamped } else { Grip::Pinned };
        if let Some((place, mut patch)) = support.at_mm.zip(support.patch()) {
            let is_patch = matches!(place, Place::Point(_));
            if is_patch
                && length_ui(ui, "Patch radius", &mut patch.radius_mm, limits::SIZE_MM, self.inches)
            {
                support.radius_mm = Some(patch.radius_mm);
            }
            self.place_ui(ui, handle, is_patch);
        }
        self.delete_ui(ui, handle, "Remove");
    }

    fn side_ui(&mut self, ui: &mut Ui, id: ContourId, index: usize) {
        let Some(piece) = self.plan.figure(id).map(|figure| figure.chain.0[index]) else { return };
        section_ui(ui, "Side");
        let chord = piece.to - piece.from;
        let is_mirrored = self.sketch.is_mirrored;
        let mut length_mm = chord.norm();
        if length_ui(ui, "End to end", &mut length_mm, limits::SIZE_MM, self.inches) {
            let count = self.plan.figure(id).map_or(1, |figure| figure.chain.0.len());
            let end = Handle::Point(id, (index + 1) % count);
            let to = piece.from + chord.normalize() * length_mm;
            *self.design = edits::drag(self.design, self.plan, end, to, is_mirrored);
        }
        ui.horizontal(|ui| {
            if button_ui(ui, "Add a point", "Or double-click the side") {
                self.sketch.selected = edits::add_point(
                    self.design,
                    self.plan,
                    piece.at(0.5),
                    1e-3 * length_mm,
                    is_mirrored,
                );
            } else if ui
                .button(if piece.bend == Bend::Straight { "Bend" } else { "Straighten" })
                .clicked()
            {
                edits::bend_side(self.design, self.plan, Handle::Side(id, index), is_mirrored);
            }
        });
    }

    fn figure_ui(&mut self, ui: &mut Ui, id: ContourId, pattern: &mut Pattern) {
        let is_in_view = self.plan.figure(id).is_some_and(|figure| figure.is_contour)
            || self.design.body.form().is_none();
        let Some(contour) = id.contour(self.design).filter(|_| is_in_view) else { return };
        let is_sheet = self.design.body.sheet().is_some();
        let is_formed = self.design.body.form().is_some();
        let has_parts = self.design.body.part_count() > 1;
        let heading = match id.hole {
            Some(hole) => format!("{} {}", if is_sheet { "Hole" } else { "Tunnel" }, hole + 1),
            None if has_parts => format!("Part {}", id.part + 1),
            None => if is_sheet { "Outline" } else { "Profile" }.into(),
        };
        section_ui(ui, &heading);
        self.size_ui(ui, id, &contour);
        if let Some(mm) = self
            .design
            .body
            .sheet_mut()
            .and_then(|sheet| sheet.parts.get_mut(id.part)?.thickness_mm.as_mut())
        {
            length_ui(ui, "Its thickness", mm, limits::THICKNESS_MM, self.inches);
        }
        if id.hole.is_some() || has_parts {
            self.place_ui(ui, Handle::Whole(id), true);
        }
        ui.horizontal_wrapped(|ui| {
            for (grip, label) in [(Grip::Clamped, "Clamp rim"), (Grip::Pinned, "Pin rim")]
                .into_iter()
                .filter(|&(grip, _)| is_sheet && (grip == Grip::Clamped || !is_formed))
            {
                if ui.button(label).clicked() {
                    self.sketch.selected = Some(edits::hold_rim(self.design, id, grip));
                }
            }
            if id.hole.is_some() || has_parts {
                self.delete_ui(ui, Handle::Whole(id), "Delete");
            }
        });
        if id.hole.is_some() && is_sheet {
            self.pattern_ui(ui, id, pattern);
        }
    }

    fn size_ui(&mut self, ui: &mut Ui, id: ContourId, contour: &Contour) {
        let [low, high] = Chain::of(contour).bounds();
        let is_circle = matches!(contour, Contour::Circle(_));
        let mut size = high - low;
        let is_radius = self.design.body.profile().is_some() && low.x == 0.0;
        let (across, scale_label) = match self.design.body.part_count() {
            _ if is_radius => ("Radius", "Scale to radius"),
            1 => ("Width", "Scale to width"),
            _ => ("Width", "Scale all to"),
        };
        let labels = [across, "Height"];
        for (axis, &label) in if is_circle { &["Diameter"][..] } else { &labels }.iter().enumerate()
        {
            if length_ui(ui, label, &mut size[axis], limits::SIZE_MM, self.inches) {
                edits::resize(
                    self.design,
                    self.plan,
                    id,
                    if is_circle { Mm::repeat(size.x) } else { size },
                    self.sketch.is_mirrored,
                );
            }
        }
        let whole_mm = self.plan.bounds[1].x - self.plan.bounds[0].x;
        let mut scaled_mm = whole_mm;
        if id.hole.is_none()
            && whole_mm > 0.0
            && length_ui(ui, scale_label, &mut scaled_mm, limits::SIZE_MM, self.inches)
        {
            edits::scale(self.design, self.plan, scaled_mm / whole_mm);
        }
    }

    fn pattern_ui(&mut self, ui: &mut Ui, id: ContourId, pattern: &mut Pattern) {
        section_ui(ui, "Pattern");
        let mut is_ring = matches!(pattern, Pattern::Ring(_));
        if either_ui(ui, "Layout", &mut is_ring, ["grid", "ring"]) {
            *pattern = if is_ring { Pattern::Ring(6) } else { DEFAULT_GRID };
        }
        match pattern {
            Pattern::Ring(count) => count_ui(ui, "Holes", count, MAX_COPIES),
            Pattern::Grid(counts, step) => {
                for (axis, [label, step_label]) in
                    [["Columns", "Step right"], ["Rows", "Step up"]].into_iter().enumerate()
                {
                    count_ui(ui, label, &mut counts[axis], MAX_COPIES);
                    if counts[axis] > 1 {
                        length_ui(ui, step_label, &mut step[axis], limits::PLACE_MM, self.inches);
                    }
                }
            }
        }
        if ui.button("Repeat the hole").clicked() {
            match edits::repeat(self.design, id, *pattern) {
                0 => {}
                count => self.notice.info(format!(
                    "Copies left out, since they would cross the edge or a hole: {count}"
                )),
            }
        }
    }
}
