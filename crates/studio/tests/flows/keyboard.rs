//! A MIDI keyboard that a test plugs in and plays.

use std::any::Any;
use std::sync::Mutex;

use eigentone_speaker::{MidiService, PortHandler};

/// Once it is plugged in, a port that is always busy is listed too.
#[derive(Default)]
pub struct Keyboard {
    is_plugged: Mutex<bool>,
    handler: Mutex<Option<PortHandler>>,
}

impl Keyboard {
    pub fn plug(&self, is_plugged: bool) {
        *self.is_plugged.lock().unwrap() = is_plugged;
    }

    pub fn send(&self, bytes: &[u8]) {
        self.handler.lock().unwrap().as_ref().unwrap()(bytes);
    }
}

impl MidiService for Keyboard {
    fn ports(&self) -> Result<Vec<String>, String> {
        let names = ["Taken", "Keys"].map(String::from);
        Ok(names.into_iter().filter(|_| *self.is_plugged.lock().unwrap()).collect())
    }

    fn connect(&self, name: &str, on_message: PortHandler) -> Result<Box<dyn Any>, String> {
        if name == "Taken" {
            return Err("another program has it".into());
        }
        *self.handler.lock().unwrap() = Some(on_message);
        Ok(Box::new(()))
    }
}
