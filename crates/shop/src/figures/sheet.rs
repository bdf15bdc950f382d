//! Plates, domes and membranes.

use eigentone_export::{Figure, PointMm, in_columns};

use eigentone_instrument::SettingFault;
use eigentone_model::{Part, Sheet};

use super::darts::darts;
use super::{FigureBuilder, GAP_MM, SMALL_MM};

use crate::unwrapping::Unwrapping;

/// The height of a note's name on a tongue that has room for it.
const NOTE_MM: f64 = 4.0;

impl FigureBuilder<'_> {
    /// Draws a sheet's parts where they were drawn, or side by side if they would overlap.
    pub(crate) fn sheet(&mut self, sheet: &Sheet) -> Result<(), SettingFault> {
        let design = self.plan.piece.design;
        let parts = sheet.each_part();
        let mut figures = Vec::new();
        let mut cut_boxes = Vec::new();
        for (index, mut part) in parts.iter().cloned().enumerate() {
            let mut figure = self.fixtures(index);
            figure.add(self.tongue_labels(index));
            let dome = self.plan.unwrapping(index);
            if let Some(dome) = dome {
                figure = self.unwrap(dome, &mut part, figure);
            }
            let mut cuts = Figure::default();
            self.cut(&mut cuts, &part.outline, false)?;
            part.holes.iter().try_for_each(|hole| self.cut(&mut cuts, hole, true))?;
            let cut_box @ [[left, foot], _] = cuts.bounds();
            figure.add(cuts);
            let size = self.lengths(&self.plan.blanks_mm[index], " × ");
            if parts.len() > 1 {
                figure.text([left, foot - 4.0], SMALL_MM, &format!("Part {index}: {size}"));
            } else {
                self.remarks.push(size);
                if let Some((unwrapping, dome)) = dome.zip(sheet.dome) {
                    figure.line(self.section(unwrapping, dome.radius_mm, foot - GAP_MM));
                }
            }
            figures.push(figure);
            cut_boxes.push(cut_box);
        }
        // Cut lines that have grown may meet where the parts themselves do not.
        let have_grown = sheet.dome.is_some() || self.options.cutter_kerf_mm() > 0.0;
        let boxes: Vec<_> = figures.iter().map(Figure::bounds).collect();
        let shifts = if eigentone_geometry::Part::first_overlap(&self.plan.parts).is_some()
            || (have_grown && any_meet(&cut_boxes))
        {
            in_columns(&boxes, GAP_MM)
        } else {
            vec![[0.0; 2]; boxes.len()]
        };
        for (figure, shift) in figures.into_iter().zip(shifts) {
            self.figure.add(figure.moved(shift));
        }

        let grain = design.grain_deg.unwrap_or(0.0);
        let remarks = [
sheet.form.as_ref().map(|_| "This is the formed sheet seen from above, and not its flat blank; export an STL for its form".into()),
            sheet.dome.map(|dome| {
                let radius = self.lengths(&[dome.radius_mm], "");
                format!("Unwrapped: lengths are along the outside of a dome of radius {radius}")
            }),
            sheet.tension_n_m.map(|tension_n_m| format!("Stretched to {tension_n_m} N/m")),
            design
                .has_grain()
                .then(|| format!("The grain runs {grain}° anticlockwise from left to right")),
        ];
        self.remarks.extend(remarks.into_iter().flatten());
        Ok(())
    }

    /// Each tongue's notes and number, with the lengths of its slits among the remarks.
    fn tongue_labels(&mut self, part: usize) -> Figure {
        let mut labels = Figure::default();
        let of_part =
            if self.plan.parts.len() > 1 { format!(" of part {part}") } else { String::new() };
        for tongue in self.plan.tongues(part) {
            let [x, y] = tongue.shape.spot().into();
            let height_mm = NOTE_MM.min(tongue.shape.width_mm / 3.0);
            let notes: Vec<_> = tongue.notes.iter().map(|note| note.note.to_string()).collect();
            let notes = notes.join(" ");
            if !notes.is_empty() {
                labels.label([x, y + 0.2 * height_mm], height_mm, &notes);
            }
            labels.label([x, y - height_mm], 0.7 * height_mm, &tongue.number.to_string());
            let played = if notes.is_empty() { notes } else { format!(", {notes}") };
            let slits = self.lengths(&tongue.slits_mm, " and ");
            self.remarks.push(format!(
                "Tongue {}{of_part}{played}: slit {slits} back from its tip",
                tongue.number
            ));
        }
        labels
    }

    /// Lays a domed part and its marks flat, and adds the marks by which it goes back on the dome.
    fn unwrap(&mut self, dome: Unwrapping, part: &mut Part, marks: Figure) -> Figure {
        let stretch = part.holes.iter().map(|hole| dome.stretch(hole)).fold(0.0, f64::max);
        part.outline = dome.outline(&part.outline);
        part.holes.iter_mut().for_each(|hole| *hole = dome.hole(hole));
        let mut figure = marks.warped(|place| dome.place(place.into()).into());
        figure.cross(dome.top.into(), 4.0);
        figure.label([dome.top.x, dome.top.y + 5.0], SMALL_MM, "top");
        let darts = darts(dome.top, &part.outline, &part.holes);
        darts.iter().for_each(|ends| figure.line(ends.map(Into::into)));
        let remarks = [
            Some("Put the cross that is marked top on the top of the dome".into()),
            (!darts.is_empty())
                .then(|| "Slit the paper along the dashed rays. Smooth each wedge down its middle, and then outward".into()),
            (stretch > 0.0).then(|| {
                format!(
                    "The paper is slack by at most {:.2} % at a cut",
                    (1e4 * stretch).ceil() / 100.0
                )
            }),
        ];
        for remark in remarks.into_iter().flatten() {
            self.remarks.extend((!self.remarks.contains(&remark)).then_some(remark));
        }
        figure
    }

    /// The dome's curve from left to right, with its top at a height.
    fn section(
        &self,
        dome: Unwrapping,
        radius_mm: f64,
        top_mm: f64,
    ) -> impl Iterator<Item = PointMm> {
        let [low, high] = self.plan.parts[0].shape.bounds_m();
        (0..=60).map(move |step| {
            let x = 1e3 * low.lerp(&high, f64::from(step) / 60.0).x;
            [x, top_mm + (radius_mm.powi(2) - (x - dome.top.x).powi(2)).sqrt() - radius_mm]
        })
    }
}

fn any_meet(boxes: &[[PointMm; 2]]) -> bool {
    let meet = |[low, high]: [PointMm; 2], [other_low, other_high]: [PointMm; 2]| {
        (0..2).all(|axis| low[axis] < other_high[axis] && other_low[axis] < high[axis])
    };
    (0..boxes.len()).any(|later| boxes[..later].iter().any(|&earlier| meet(earlier, boxes[later])))
}
