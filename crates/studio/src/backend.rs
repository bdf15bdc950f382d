//! The choice of CPU or GPU. A GPU can take a second to start, so that happens on another thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use eframe::egui::Ui;
use eigentone_workflow::Error;
use eigentone_workflow::backend::{Backend, Compute, MOST_DENSE_UNKNOWNS};

use crate::{Studio, theme};

pub(crate) struct BackendMenu {
    compute: Arc<Compute>,
    starting: Option<Receiver<Result<Compute, Error>>>,
    /// Whether the present player's failure has been told.
    has_told_fault: bool,
}

impl BackendMenu {
    pub(crate) fn new(compute: Arc<Compute>) -> Self {
        Self { compute, starting: None, has_told_fault: false }
    }

    pub(crate) fn start(&mut self, backend: Backend) {
        let (started, starting) = mpsc::channel();
        std::thread::spawn(move || _ = started.send(Compute::new(backend)));
        self.starting = Some(starting);
    }
}

impl Studio {
    pub(crate) fn backend_ui(&mut self, ui: &mut Ui) {
        let menu = &mut self.backend;
        let name = |backend| match backend {
            Backend::Auto => "Auto",
            Backend::Cpu => "CPU",
            Backend::Cuda => "CUDA",
        };
        let now = menu.compute.backend();
        let label = if menu.starting.is_some() { "starting…" } else { name(now) };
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
                    menu.start(backend);
                }
                ui.label(theme::faint(about));
            }
        });
    }

    /// Takes up a backend that has started, and passes on what it has to say.
    pub(crate) fn follow_backend(&mut self) {
        let Self { backend: menu, session, settings, notice, .. } = self;
        if let Some(started) = menu.starting.as_ref().and_then(|starting| starting.try_recv().ok())
        {
            menu.starting = None;
            match started {
                Ok(compute) => {
                    settings.backend = compute.backend();
                    *menu = BackendMenu::new(compute.into());
                    session.compute_on(&menu.compute);
                }
                Err(Error::Setting(fault)) => notice.warn(format!("The studio {}", fault.cause)),
                Err(error) => notice.warn(error),
            }
        }
        menu.compute.take_notices().into_iter().for_each(|text| notice.warn(text));
        let fault = session.sound.fault();
        if !std::mem::replace(&mut menu.has_told_fault, fault.is_some()) {
            fault
                .into_iter()
                .for_each(|cause| notice.warn(format!("The CPU now makes the sound: {cause}")));
        }
    }
}
