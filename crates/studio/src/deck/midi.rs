//! The MIDI ports, which are looked for on a thread of their own, and their menu.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::Duration;

use eframe::egui::{Context, RichText, Ui};
use eigentone_speaker::{MidiInputs, MidiPort, MidiService, PortState};
use eigentone_workflow::home::Settings;
use eigentone_workflow::workers::Performer;

use crate::session::Session;
use crate::task::waker;
use crate::theme;

/// How often ports are looked for.
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);
/// How often a change in the ignored ports is looked for.
const POLL_INTERVAL: Duration = Duration::from_millis(125);

/// The ports, or why there are none.
type Ports = Result<Vec<MidiPort>, String>;

pub(super) struct MidiMenu {
    service: Arc<dyn MidiService>,
    ports: Ports,
    changes: Receiver<Ports>,
    /// Gives the thread the names of the ports to ignore. It ends when this is dropped.
    ignored: Sender<BTreeSet<String>>,
}

impl MidiMenu {
    pub(super) fn new(
        context: &Context,
        session: &Session,
        service: Arc<dyn MidiService>,
        settings: &Settings,
    ) -> Self {
        let (ignored, told) = mpsc::channel();
        let (changed, changes) = mpsc::channel();
        let performer = session.sound.performer.clone();
        let wake = waker(context);
        let listened = service.clone();
        let threads = session.host().threads.clone();
        let mut names = settings.ignored_ports.clone();
        session.host().threads.spawn(Box::new(move || {
            let mut inputs = MidiInputs::new(listened, move |port, bytes| {
                performer.lock().play(Performer::OWN_PORT + 1 + port, bytes)
            });
            let mut last = None;
            loop {
                let ports = inputs.refresh(|name| !names.contains(name));
                if last.replace(ports.clone()).as_ref() != Some(&ports)
                    && changed.send(ports).is_ok()
                {
                    wake();
                }
                // `recv_timeout` needs a clock that a browser's threads lack.
                for _ in 0..REFRESH_INTERVAL.div_duration_f32(POLL_INTERVAL) as usize {
                    threads.sleep(POLL_INTERVAL);
                    match told.try_recv() {
                        Ok(new) => {
                            names = new;
                            break;
                        }
                        Err(TryRecvError::Empty) => {}
                        Err(TryRecvError::Disconnected) => return,
                    }
                }
            }
        }));
        Self { service, ports: Ok(Vec::new()), changes, ignored }
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, settings: &mut Settings) {
        self.changes.try_iter().for_each(|ports| self.ports = ports);
        let ports = self.ports.as_deref().unwrap_or_default();
        // ALSA always lists a port of its own, which is no keyboard.
        let is_keyboard = |port: &&MidiPort| {
            port.state == PortState::Open && !port.name.starts_with("Midi Through")
        };
        let label = match ports.iter().filter(is_keyboard).collect::<Vec<_>>()[..] {
            [] => RichText::new("MIDI in"),
            [port] => RichText::new(format!(
                "MIDI in: {}",
                theme::shortened(port.name.split(':').next().unwrap_or_default(), 16)
            ))
            .color(theme::GREEN),
            ref several => {
                RichText::new(format!("MIDI in: {} ports", several.len())).color(theme::GREEN)
            }
        };
        let menu = ui.menu_button(label, |ui| {
            ui.set_width(320.0);
            theme::remark_ui(
                ui,
                self.ports.as_ref().map_or_else(
                    |cause| theme::capitalised(cause) + ".",
                    |_| "A keyboard plays as soon as it is plugged in.".into(),
                ),
            );
            for MidiPort { name, state } in ports {
                let mut is_wanted = !settings.ignored_ports.contains(name);
                if ui.checkbox(&mut is_wanted, theme::shortened(name, 44)).changed() {
                    settings.ignored_ports.retain(|ignored| ignored != name);
                    settings.ignored_ports.extend((!is_wanted).then(|| name.clone()));
                    let _ = self.ignored.send(settings.ignored_ports.clone());
                }
                if let PortState::Failed(cause) = state {
                    ui.colored_label(
                        theme::RED,
                        format!("It does not open, and is tried each second: {cause}"),
                    );
                }
            }
        });
        if menu.response.clicked() {
            self.service.ask_permission();
        }
    }
}
