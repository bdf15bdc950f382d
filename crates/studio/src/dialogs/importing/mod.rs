//! Importing a drawing, on a preview where its contours are clicked in or out.

mod canvas;
mod form;

use std::path::Path;

use canvas::{Canvas, Picture};
use eframe::egui::{Align, Context, Layout, RichText, ScrollArea, Ui, vec2};
use eigentone_instrument::guarded;
use eigentone_workflow::import::{DrawingFile, Preview, plain_remedy, with_remedies};
use eigentone_workflow::workers::Worker;
use eigentone_workflow::{Error, Host, Job};
use form::{FileContents, Form};

use crate::labels::error_text;
use crate::task::waker;
use crate::theme;

const FORM_WIDTH: f32 = 290.0;
/// The height of the lines under the picture.
const STATUS_HEIGHT: f32 = 76.0;
/// What the window's margins, the dialog's heading and its buttons take of the window's height.
const SURROUND_HEIGHT: f32 = 140.0;

/// A drawing that is being read on another thread, and the choices that it is read under.
pub(crate) struct ImportDialog {
    file_name: String,
    form: Form,
    /// The last form that the reader was given.
    asked: Form,
    reader: Worker<Form, Answer>,
    answer: Option<Answer>,
    canvas: Canvas,
}

struct Answer {
    form: Form,
    /// The drawing as read under the form, or why the file cannot be read at all.
    reading: Result<Reading, String>,
}

struct Reading {
    preview: Preview,
    picture: Picture,
    file: FileContents,
}

/// The dialog's width, given the room that the window has for it.
pub(crate) fn width_within(room: f32) -> f32 {
    room.clamp(2.0 * FORM_WIDTH, 1040.0)
}

impl ImportDialog {
    pub(crate) fn new(context: &Context, host: &Host, path: &Path) -> Self {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let path = path.to_owned();
        let mut file = None;
        let files = host.clone();
        let mut reader = Worker::new(host, waker(context), move |form: Form, reply| {
            let reading = guarded(|| -> Result<_, Error> {
                let drawing = match &mut file {
                    Some(drawing) => drawing,
                    unread => unread.insert(DrawingFile::open(&path, plain_remedy, &files)?),
                };
                Reading::new(drawing, &form, files.job(reply.cancel()))
            });
            reply.send(Answer { reading: reading.map_err(error_text), form });
        });
        let form = Form::default();
        reader.queue(form.clone());
        Self {
            file_name,
            asked: form.clone(),
            form,
            reader,
            answer: None,
            canvas: Canvas::default(),
        }
    }

    /// The preview for the choices as they now stand, once it has arrived.
    pub(crate) fn preview(&self) -> Option<&Preview> {
        let answer = self.answer.as_ref().filter(|answer| answer.form == self.form)?;
        Some(&answer.reading.as_ref().ok()?.preview)
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, inches: bool) {
        if let Some(answer) = self.reader.answers().last() {
            let unit_of = |answer: &Answer| answer.form.choices.unit_mm;
            if self.answer.as_ref().is_some_and(|last| unit_of(last) != unit_of(&answer)) {
                self.canvas = Canvas::default();
            }
            self.answer = Some(answer);
        }
        ui.heading(format!("Import {}", theme::shortened(&self.file_name, 60)));
        let height = (ui.ctx().content_rect().height() - SURROUND_HEIGHT).clamp(240.0, 640.0);
        let width = ui.available_width() - FORM_WIDTH - 2.0 * ui.spacing().item_spacing.x;
        let is_stale = self.answer.as_ref().is_none_or(|answer| answer.form != self.form);
        let outcome = self.answer.as_ref().map(|answer| &answer.reading);
        let reading = outcome.and_then(|reading| reading.as_ref().ok());
        let column = Layout::top_down(Align::Min);
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.allocate_ui_with_layout(vec2(width, height), column, |ui| {
                let size = vec2(width, height - STATUS_HEIGHT - 4.0);
                let pick =
                    self.canvas.ui(ui, size, reading.map(|reading| &reading.picture)).and_then(
                        |click| reading?.preview.findings.pick_at(click.at_mm, click.reach_mm),
                    );
                self.form.choices.picks.extend(pick.filter(|_| !is_stale));
                let status = ScrollArea::vertical().id_salt("status").auto_shrink(false);
                status.max_height(STATUS_HEIGHT).show(ui, |ui| match outcome {
                    None => _ = ui.horizontal(|ui| [ui.spinner(), ui.label("Reading the drawing")]),
                    Some(Err(cause)) => _ = ui.colored_label(theme::RED, cause),
                    Some(Ok(reading)) => status_ui(ui, &reading.preview, is_stale, inches),
                });
            });
            ui.allocate_ui_with_layout(vec2(FORM_WIDTH, height), column, |ui| {
                let choices = ScrollArea::vertical().id_salt("choices").auto_shrink(false);
                choices.max_height(height).show(ui, |ui| {
                    self.form.ui(ui, reading.map(|reading| &reading.file), inches);
                });
            });
        });
        if self.form != self.asked {
            self.asked = self.form.clone();
            self.reader.queue(self.form.clone());
        }
    }
}

impl Reading {
    fn new(drawing: &DrawingFile, form: &Form, job: Job<'_>) -> Result<Self, Error> {
        let preview = drawing.preview(&form.body, &form.choices, job)?;
        let file = FileContents {
            layers: drawing.layers(),
            colours: drawing.colours(),
            unit_mm: drawing.unit_mm(),
        };
        Ok(Self { picture: Picture::new(&preview), preview, file })
    }
}

/// What the drawing gives, or why it gives nothing, and then what was assumed, left out and healed.
fn status_ui(ui: &mut Ui, preview: &Preview, is_stale: bool, inches: bool) {
    match &preview.outcome {
        _ if is_stale => _ = ui.horizontal(|ui| [ui.spinner(), ui.label("Reading it again")]),
        Ok(imported) => {
            ui.label(RichText::new(sentence(&imported.describe(inches))).strong());
            imported.assumed_unit.map(|unit| ui.label(format!("Units assumed: {unit}.")));
        }
        Err(fault) => {
            ui.colored_label(
                theme::RED,
                sentence(&with_remedies(&fault.cause, &fault.remedies, plain_remedy)),
            );
        }
    }
    for doubt in &preview.findings.caveats {
        ui.colored_label(theme::AMBER, sentence(&doubt.words));
    }
    for line in preview.summary() {
        theme::remark_ui(ui, sentence(&line));
    }
}

fn sentence(words: &str) -> String {
    theme::capitalised(words) + "."
}
