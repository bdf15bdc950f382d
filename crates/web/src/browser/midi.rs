//! The ports of Web MIDI, whose messages the page's scripts pass on.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Mutex;

use eigentone_speaker::{MidiService, PortHandler};
use wasm_bindgen::prelude::wasm_bindgen;

use super::lock;
use super::messages::tell;
use crate::Topic;

/// The ports' names, or why there are none.
static PORTS: Mutex<Result<Vec<String>, String>> = Mutex::new(Ok(Vec::new()));
/// What hears each open port, by the port's name.
static HANDLERS: Mutex<BTreeMap<String, PortHandler>> = Mutex::new(BTreeMap::new());

/// Says which ports there are, or why there are none.
#[wasm_bindgen(js_name = setMidiPorts)]
pub fn set_midi_ports(names: Vec<String>, fault: Option<String>) {
    *lock(&PORTS) = fault.map_or(Ok(names), Err);
}

/// Takes one message from a port.
#[wasm_bindgen(js_name = takeMidi)]
pub fn take_midi(port: &str, message: &[u8]) {
    lock(&HANDLERS).get(port).inspect(|handler| handler(message));
}

pub(super) struct PageMidi;

/// The name of a port, which is heard until this is dropped.
struct OpenPort(String);

impl Drop for OpenPort {
    fn drop(&mut self) {
        lock(&HANDLERS).remove(&self.0);
    }
}

impl MidiService for PageMidi {
    fn ports(&self) -> Result<Vec<String>, String> {
        lock(&PORTS).clone()
    }

    fn connect(&self, name: &str, on_message: PortHandler) -> Result<Box<dyn Any>, String> {
        lock(&HANDLERS).insert(name.into(), on_message);
        Ok(Box::new(OpenPort(name.into())))
    }

    fn ask_permission(&self) {
        tell(Topic::AskForMidi, "", &[]);
    }
}
