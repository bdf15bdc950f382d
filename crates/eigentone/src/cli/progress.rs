//! Progress bars, on standard error when it is a terminal.

use std::sync::Mutex;
use std::time::Duration;

use eigentone_workflow::Progress;
use indicatif::{ProgressBar, ProgressStyle};

/// The positions that a bar can take.
const STEPS: u64 = 1000;

/// Shows one stage at a time.
#[derive(Default)]
pub(super) struct Display(Mutex<Option<(&'static str, ProgressBar)>>);

impl Display {
    pub(super) fn show(&self, Progress { stage, fraction }: Progress) {
        let mut shown = self.0.lock().expect("nothing panics while drawing");
        if let Some((_, finished)) = shown.take_if(|(shown_stage, _)| *shown_stage != stage) {
            finished.finish_and_clear();
        }
        let (_, bar) = shown.get_or_insert_with(|| (stage, new_bar(stage, fraction.is_some())));
        bar.set_position((fraction.unwrap_or(0.0) * STEPS as f64) as u64);
    }

    pub(super) fn clear(self) {
        if let Ok(Some((_, bar))) = self.0.into_inner() {
            bar.finish_and_clear();
        }
    }
}

fn new_bar(stage: &'static str, is_divided: bool) -> ProgressBar {
    let template = if is_divided {
        "{msg:15} [{bar:40}] {percent:>3}%  {elapsed}"
    } else {
        "{msg} {spinner} {elapsed}"
    };
    let style = ProgressStyle::with_template(template)
        .expect("the templates are valid")
        .progress_chars("=> ");
    let bar = ProgressBar::new(STEPS).with_style(style).with_message(stage);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}
