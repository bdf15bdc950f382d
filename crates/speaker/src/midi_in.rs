//! MIDI ports, through midir.

use midir::{MidiInput, MidiInputPort};

use crate::live::{MidiHandler, MidiPorts};

const CLIENT: &str = "eigentone";

/// Opens each port whose name holds some text, in any letter case. `on_message` is called on the port's
/// own thread.
pub fn open_midi(text: &str, on_message: MidiHandler) -> Result<MidiPorts, String> {
    let mut ports = ports()?;
    let text = text.to_lowercase();
    let all: Vec<_> = ports.iter().map(|(name, _)| name.clone()).collect();
    ports.retain(|(name, _)| name.to_lowercase().contains(&text));
    if all.is_empty() {
        return Err("no MIDI port was found".into());
    } else if ports.is_empty() {
        return Err(format!("no port is named {text:?} (known: {})", all.join(", ")));
    }
    let connect = |(index, (name, port)): (usize, &(String, MidiInputPort))| {
        let on_message = on_message.clone();
        let connection =
            input()?.connect(port, CLIENT, move |_, bytes, ()| on_message(index, bytes), ());
        connection.map_err(|error| format!("{name}: {error}"))
    };
    let connections: Vec<_> = ports.iter().enumerate().map(connect).collect::<Result<_, _>>()?;
    let names = ports.into_iter().map(|(name, _)| name).collect();
    Ok(MidiPorts { names, connections: Box::new(connections) })
}

fn input() -> Result<MidiInput, String> {
    crate::device::silence_alsa();
    MidiInput::new(CLIENT).map_err(|_| "this system has no MIDI service that answers".into())
}

fn ports() -> Result<Vec<(String, MidiInputPort)>, String> {
    let input = input()?;
    let named = |port: MidiInputPort| Some((input.port_name(&port).ok()?, port));
    Ok(input.ports().into_iter().filter_map(named).collect())
}
