//! Importing a mesh or a STEP file, beside its outlines.

use std::path::Path;

use eframe::egui::{Align2, Context, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};
use eigentone_instrument::guarded;
use eigentone_model::{library, limits};
use eigentone_workflow::Host;
use eigentone_workflow::import::{ImportedMesh, MeshFile, MeshOptions, UNITS};
use eigentone_workflow::workers::Worker;

use crate::fields::{choice_ui, count_ui, length_ui, optional_ui, select_ui};
use crate::labels::{error_text, worded};
use crate::task::waker;
use crate::theme;

const VIEWS_HEIGHT: f32 = 150.0;

/// A mesh that is being read on another thread. Dropping this stops that.
pub(crate) struct MeshDialog {
    file_name: String,
    options: MeshOptions,
    /// The last options that the reader was given.
    asked: MeshOptions,
    reader: Worker<MeshOptions, Answer>,
    answer: Option<Answer>,
    /// The most pieces that the file has been seen to hold.
    pieces: usize,
}

struct Answer {
    options: MeshOptions,
    outcome: Result<ImportedMesh, String>,
}

impl MeshDialog {
    pub(crate) fn new(context: &Context, host: &Host, path: &Path) -> Self {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let (path, files) = (path.to_owned(), host.clone());
        let mut file = None;
        let mut reader = Worker::new(host, waker(context), move |options: MeshOptions, reply| {
            let job = files.job(reply.cancel());
            // A failed read is kept too, since no option mends it.
            let file = file.get_or_insert_with(|| {
                guarded(|| MeshFile::open(&path, &files, job)).map_err(error_text)
            });
            let outcome = match file {
                Ok(mesh) => guarded(|| mesh.design(&options, job)).map_err(error_text),
                Err(cause) => Err(cause.clone()),
            };
            reply.send(Answer { outcome, options });
        });
        let options = MeshOptions::default();
        reader.queue(options.clone());
        Self { file_name, asked: options.clone(), options, reader, answer: None, pieces: 1 }
    }

    /// The design for the choices as they now stand, once it has arrived.
    pub(crate) fn imported(&self) -> Option<&ImportedMesh> {
        self.answer.as_ref().filter(|answer| answer.options == self.options)?.outcome.as_ref().ok()
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, inches: bool) {
        self.answer = self.reader.answers().last().or(self.answer.take());
        self.pieces = self.imported().map_or(0, |imported| imported.report.parts).max(self.pieces);
        ui.heading(format!("Import {}", theme::shortened(&self.file_name, 50)));
        views_ui(ui, self.answer.as_ref().and_then(|answer| answer.outcome.as_ref().ok()));
        ui.spacing_mut().item_spacing.y = 4.0;
        self.choices_ui(ui, inches);
        ui.separator();
        match self
            .answer
            .as_ref()
            .filter(|answer| answer.options == self.options)
            .map(|answer| &answer.outcome)
        {
            None => _ = ui.horizontal(|ui| [ui.spinner(), ui.label("Reading the mesh")]),
            Some(Err(cause)) => _ = ui.colored_label(theme::RED, cause),
            Some(Ok(ImportedMesh { report, .. })) => {
                for (index, line) in report.lines(inches).into_iter().enumerate() {
                    let line = RichText::new(line + ".");
                    ui.label(if index == 0 { line.strong() } else { line });
                }
                for warning in report.warnings.iter() {
                    ui.colored_label(theme::AMBER, theme::capitalised(&worded(warning)) + ".");
                }
            }
        }
        if self.options != self.asked {
            self.asked = self.options.clone();
            self.reader.queue(self.options.clone());
        }
    }

    fn choices_ui(&mut self, ui: &mut Ui, inches: bool) {
        let options = &mut self.options;
        let entries = library::entries();
        let materials: Vec<_> = entries.iter().map(|entry| (entry.name, entry.name)).collect();
        if let Some(name) = choice_ui(ui, "Made of", options.material.as_str(), &materials) {
            options.material = name.to_owned();
        }
        let lengths = UNITS.into_iter().take(5).map(|(name, mm)| (Some(mm), name));
        let units: Vec<_> = [(None, "As saved")].into_iter().chain(lengths).collect();
        select_ui(ui, "Drawn in", &mut options.unit_mm, &units);
        optional_ui(ui, "Scale it", &mut options.width_mm, 200.0, |ui, width_mm| {
            length_ui(ui, "To a width of", width_mm, limits::SIZE_MM, inches);
        });
        optional_ui(
            ui,
            "It is the middle of a wall",
            &mut options.thickness_mm,
            1.0,
            |ui, thickness_mm| {
                length_ui(ui, "Sheet thickness", thickness_mm, limits::THICKNESS_MM, inches);
            },
        );
        if self.pieces > 1 {
            optional_ui(ui, "Take one piece", &mut options.part, 0, |ui, part| {
                let mut number = *part + 1;
                count_ui(ui, "Part", &mut number, self.pieces);
                *part = number - 1;
            });
        }
    }
}

/// Paints a mesh's three outlines side by side, to one scale.
fn views_ui(ui: &mut Ui, imported: Option<&ImportedMesh>) {
    let (_, painter) =
        ui.allocate_painter(vec2(ui.available_width(), VIEWS_HEIGHT), Sense::hover());
    let canvas = painter.clip_rect();
    painter.rect_filled(canvas, 4.0, theme::CANVAS);
    let Some(ImportedMesh { views, report, .. }) = imported else { return };
    let room = vec2(canvas.width() / 3.0, canvas.height());
    let scale = f64::from(room.min_elem() - 36.0) / report.size_mm.into_iter().fold(0.0, f64::max);
    for (view, column) in views.iter().zip(0_u8..) {
        let frame = Rect::from_min_size(canvas.min + vec2(room.x * f32::from(column), 0.0), room);
        let [low, high] = view.bounds_mm();
        let seen = |point: &[f64; 2]| {
            let [x, y] = [0, 1]
                .map(|axis| (scale * (point[axis] - f64::midpoint(low[axis], high[axis]))) as f32);
            pos2(frame.center().x + x, frame.center().y - 8.0 - y)
        };
        for ring in &view.outlines_mm {
            painter.add(Shape::closed_line(
                ring.iter().map(seen).collect(),
                Stroke::new(1.2, theme::TEXT),
            ));
        }
        theme::caption(
            &painter,
            frame.center_bottom() - vec2(0.0, 3.0),
            Align2::CENTER_BOTTOM,
            view.view,
        );
    }
}
