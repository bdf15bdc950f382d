//! The choice of CPU or GPU. A GPU can take a second to start, so that happens on another thread.

use std::sync::Arc;

use eframe::egui::{Context, Ui};
use eigentone_workflow::home::Settings;
use eigentone_workflow::host::{Accelerators, Backend};
use eigentone_workflow::{Error, Host};

use crate::labels::worded;
use crate::notice::Notice;
use crate::platform::BackendStarter;
use crate::session::Session;
use crate::task::Task;
use crate::theme;

pub(crate) struct BackendMenu {
    start_backend: BackendStarter,
    starting: Option<Task<Arc<dyn Accelerators>>>,
    /// Whether the present player's GPU failure has been reported.
    has_reported_fault: bool,
}

impl BackendMenu {
    pub(crate) fn new(start_backend: BackendStarter) -> Self {
        Self { start_backend, starting: None, has_reported_fault: false }
    }

    pub(crate) fn start(&mut self, context: &Context, host: &Host, backend: Backend) {
        let start_backend = self.start_backend.clone();
        self.starting = Some(Task::start(context, host, move |_, _, _| start_backend(backend)));
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, host: &Host) {
        let name = |backend| match backend {
            Backend::Auto => "Auto",
            Backend::Cpu => "CPU",
            Backend::Cuda => "CUDA",
        };
        let now = host.accelerators.backend();
        let label = if self.starting.is_some() { "starting…" } else { name(now) };
        ui.menu_button(format!("Compute: {label}"), |ui| {
            ui.set_width(280.0);
            let cuda = "An NVIDIA GPU makes the sound, about 20 ms later, and solves small models.";
            for (backend, about) in [
                (Backend::Auto, "A GPU only where it was measured to be faster."),
                (Backend::Cpu, "Never a GPU, but for the picture."),
                (Backend::Cuda, cuda),
            ] {
                if ui.radio(backend == now, name(backend)).clicked() {
                    self.start(ui.ctx(), host, backend);
                }
                theme::remark_ui(ui, about);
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
        if let Some(started) = self.starting.as_mut().and_then(Task::next_message) {
            self.starting = None;
            match started {
                Ok(accelerators) => {
                    settings.backend = accelerators.backend();
                    self.has_reported_fault = false;
                    session.compute_on(accelerators);
                }
                Err(Error::Setting(fault)) => {
                    notice.warn(format!("The studio {}", worded(&fault.cause)))
                }
                Err(error) => notice.error(error),
            }
        }
        session.host().accelerators.take_notices().into_iter().for_each(|text| notice.warn(text));
        let fault = session.sound.fault();
        if !std::mem::replace(&mut self.has_reported_fault, fault.is_some()) {
            fault
                .into_iter()
                .for_each(|cause| notice.warn(format!("The CPU now makes the sound: {cause}")));
        }
    }
}
