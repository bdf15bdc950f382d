//! MIDI ports, through midir.

use std::any::Any;

use midir::MidiInput;

use crate::midi_inputs::{MidiService, PortHandler};

const CLIENT: &str = "eigentone";

/// The system's MIDI ports.
pub struct SystemMidi;

impl MidiService for SystemMidi {
    fn ports(&self) -> Result<Vec<String>, String> {
        let input = input()?;
        Ok(input.ports().iter().filter_map(|port| input.port_name(port).ok()).collect())
    }

    fn connect(&self, name: &str, on_message: PortHandler) -> Result<Box<dyn Any>, String> {
        let input = input()?;
        let port = input
            .ports()
            .into_iter()
            .find(|port| input.port_name(port).is_ok_and(|found| found == name));
        let connection = input.connect(
            &port.ok_or("it has gone")?,
            CLIENT,
            move |_, bytes, ()| on_message(bytes),
            (),
        );
        Ok(Box::new(connection.map_err(|error| error.to_string())?))
    }
}

fn input() -> Result<MidiInput, String> {
    crate::device::silence_alsa();
    MidiInput::new(CLIENT).map_err(|_| "this system has no MIDI service that answers".into())
}
