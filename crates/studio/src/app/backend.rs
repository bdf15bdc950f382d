//! The choice of CPU or GPU. A GPU can take a second to start, so that happens on another thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use eframe::egui::Ui;
use eigentone_workflow::Error;
use eigentone_workflow::backend::{Backend, Compute, MOST_DENSE_UNKNOWNS};
use eigentone_workflow::home::Settings;

use crate::notice::Notice;
use crate::session::Session;
use crate::theme;

pub(crate) struct BackendMenu {
    compute: Arc<Compute>,
    starting: Option<Receiver<Result<Compute, Error>>>,
    /// Whether the present player's GPU failure has been reported.
    has_reported_fault: bool,
}

impl BackendMenu {
    pub(crate) fn new(compute: Arc<Compute>) -> Self {
        Self { compute, starting: None, has_reported_fault: false }
    }

    pub(crate) fn start(&mut self, backend: Backend) {
        let (started, starting) = mpsc::channel();
        std::thread::spawn(move || _ = started.send(Compute::new(backend)));
        self.starting = Some(starting);
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui) {
        let name = |backend| match backend {
            Backend::Auto => "Auto",
            Backend::Cpu => "CPU",
            Backend::Cuda => "CUDA",
        };
        let now = self.compute.backend();
        let label = if self.starting.is_some() { "starting…" } else { name(now) };
        ui.menu_button(format!("Compute: {label}"), |ui| {
            ui.set_width(280.0);
            let cuda = format!(
                "An NVIDIA GPU makes the sound, about 20 ms later, and solves up to {MOST_DENSE_UNKNOWNS} unknowns."
            );
            for (backend, about) in [
                (Backend::Auto, "A GPU only where it was measured to be faster."),
                (Backend::Cpu, "Never a GPU, but for the picture."),
                (Backend::Cuda, &cuda),
            ] {
                if ui.radio(backend == now, name(backend)).clicked() {
                    self.start(backend);
                }
                ui.label(theme::faint(about));
            }
        });
    }

    /// Switches to a backend that has finished starting, and shows its warnings.
    pub(crate) fn update(
        &mut self,
        session: &mut Session,
        settings: &mut Settings,
        notice: &mut Notice,
    ) {
        if let Some(started) = self.starting.as_ref().and_then(|starting| starting.try_recv().ok())
        {
            self.starting = None;
            match started {
                Ok(compute) => {
                    settings.backend = compute.backend();
                    *self = BackendMenu::new(compute.into());
                    session.compute_on(&self.compute);
                }
                Err(Error::Setting(fault)) => notice.warn(format!("The studio {}", fault.cause)),
                Err(error) => notice.warn(error),
            }
        }
        self.compute.take_notices().into_iter().for_each(|text| notice.warn(text));
        let fault = session.sound.fault();
        if !std::mem::replace(&mut self.has_reported_fault, fault.is_some()) {
            fault
                .into_iter()
                .for_each(|cause| notice.warn(format!("The CPU now makes the sound: {cause}")));
        }
    }
}
