//! Listening to MIDI ports that come and go, apart from any one machine.

use std::any::Any;
use std::sync::Arc;

/// MIDI's System Reset, which lets up every key and pedal.
const RESET: [u8; 1] = [0xff];

/// Takes one message from one port, on any thread.
pub type PortHandler = Box<dyn Fn(&[u8]) + Send>;

/// A machine's MIDI ports.
pub trait MidiService: Send + Sync {
    /// The names of the ports that are there now, or why they cannot be listed.
    fn ports(&self) -> Result<Vec<String>, String>;

    /// Opens a port, which is heard until the result is dropped.
    fn connect(&self, name: &str, on_message: PortHandler) -> Result<Box<dyn Any>, String>;

    /// Asks the user for leave to use the ports, on a machine that needs that. It does not wait.
    fn ask_permission(&self) {}
}

/// A port, and whether it is heard.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MidiPort {
    /// The port's name.
    pub name: String,
    /// What has become of the port.
    pub state: PortState,
}

/// What has become of a port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PortState {
    /// Its messages are heard.
    Open,
    /// It is not wanted.
    Ignored,
    /// It does not open, for this reason. It is tried again at each refresh.
    Failed(String),
}

/// Takes the number of a port and one message from it, on any thread.
type MidiHandler = Arc<dyn Fn(usize, &[u8]) + Send + Sync>;

/// Keeps each wanted port open.
pub struct MidiInputs {
    service: Arc<dyn MidiService>,
    on_message: MidiHandler,
    /// The name and the connection of each open port, by its number.
    open: Vec<Option<(String, Box<dyn Any>)>>,
}

impl MidiInputs {
    /// Opens nothing yet. `on_message` is given a port's number, from 0, with each message. A port that has gone
    /// ends with a reset, so that no key stays down, and a later port may take its number.
    pub fn new(
        service: Arc<dyn MidiService>,
        on_message: impl Fn(usize, &[u8]) + Send + Sync + 'static,
    ) -> Self {
        Self { service, on_message: Arc::new(on_message), open: Vec::new() }
    }

    /// Opens the wanted ports that have appeared, closes any others, and lists them all.
    pub fn refresh(&mut self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<MidiPort>, String> {
        let listed = self.service.ports();
        let stays = |name: &String| {
            is_wanted(name) && listed.as_ref().is_ok_and(|names| names.contains(name))
        };
        for (number, slot) in self.open.iter_mut().enumerate() {
            if slot.take_if(|(name, _)| !stays(name)).is_some() {
                (self.on_message)(number, &RESET);
            }
        }
        let port = |name: String| {
            let state = match is_wanted(&name) {
                true => self.keep_open(&name).map_or_else(PortState::Failed, |()| PortState::Open),
                false => PortState::Ignored,
            };
            MidiPort { name, state }
        };
        Ok(listed?.into_iter().map(port).collect())
    }

    fn keep_open(&mut self, name: &str) -> Result<(), String> {
        if self.open.iter().flatten().any(|(open, _)| open == name) {
            return Ok(());
        }
        let number = self.open.iter().position(Option::is_none).unwrap_or(self.open.len());
        let on_message = self.on_message.clone();
        let connection =
            self.service.connect(name, Box::new(move |bytes| on_message(number, bytes)))?;
        self.open.resize_with(self.open.len().max(number + 1), || None);
        self.open[number] = Some((name.into(), connection));
        Ok(())
    }
}
