//! The tuner at work on the open design, after a partial has been dragged.

use eframe::egui::Context;
use eigentone_model::{Design, ExtremeByValue};
use eigentone_tuning::{NoteReport, TunedPartial};
use eigentone_workflow::TuneRequest;

use super::modes::MovedPartial;
use crate::notice::Notice;
use crate::session::Session;
use crate::task::Task;

/// A search whose better steps replace the design as they come.
pub(super) struct Reshaping {
    pub(super) task: Task<Step>,
    /// The frequency that the partial was dragged to.
    pub(super) hz: f64,
    before: Design,
    /// The last shape that the search gave the design, and its distance from the targets in cents.
    applied: Design,
    distance_cents: f64,
}

pub(super) enum Step {
    Tried(Design, f64),
    Last(Design, Box<NoteReport>),
}

impl Reshaping {
    pub(super) fn start(
        context: &Context,
        design: &Design,
        session: &Session,
        MovedPartial { mode, hz }: MovedPartial,
    ) -> Result<Self, String> {
        let solved = session
            .solved()
            .filter(|_| session.is_current())
            .ok_or("Wait for the solve, and then drag the partial.")?;
        let request = TuneRequest::moving_partial(solved, design, mode, hz)?;
        let blank = design.clone();
        let task = Task::start(context, session.host(), move |host, job, send| {
            let watch = |design: &Design, partials: &[TunedPartial]| {
                send(Step::Tried(
                    design.clone(),
                    partials.iter().map(TunedPartial::cents).fold(0.0, f64::hypot),
                ));
            };
            request
                .tune(blank, &watch, host, job)
                .map(|(design, report)| Step::Last(design, report.into()))
        });
        Ok(Self {
            task,
            hz,
            before: design.clone(),
            applied: design.clone(),
            distance_cents: f64::INFINITY,
        })
    }

    /// Takes the search's steps, and returns whether it goes on. Any other edit ends it.
    pub(super) fn update(&mut self, design: &mut Design, notice: &mut Notice) -> bool {
        if !design.rings_like(&self.applied) {
            return false;
        }
        while let Some(step) = self.task.next_message() {
            match step {
                Ok(Step::Tried(tried, cents)) if cents < self.distance_cents => {
                    self.distance_cents = cents;
                    self.apply(tried, design);
                }
                Ok(Step::Tried(..)) => {}
                Ok(Step::Last(tuned, report)) => {
                    self.apply(tuned, design);
                    let worst = report.partials.iter().max_by_value(|partial| partial.cents.abs());
                    if let Some(worst) = worst.filter(|_| !report.reached) {
                        notice.warn(format!("This is the nearest shape that was found, and a partial is {:.0} cents off. Undo takes it back.", worst.cents.abs()));
                    }
                    return false;
                }
                Err(error) => {
                    self.undo(design);
                    notice.error(error);
                    return false;
                }
            }
        }
        true
    }

    /// Gives the design back the shape that it had.
    pub(super) fn undo(&mut self, design: &mut Design) {
        self.apply(self.before.clone(), design);
    }

    fn apply(&mut self, mut shape: Design, design: &mut Design) {
        shape.name = design.name.take();
        shape.sound = design.sound.take();
        shape.view = design.view;
        self.applied.clone_from(&shape);
        *design = shape;
    }
}
