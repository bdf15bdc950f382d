//! MIDI ports, through midir.

use std::sync::Arc;

use midir::{MidiInput, MidiInputConnection, MidiInputPort};

const CLIENT: &str = "eigentone";

/// Open ports, which are heard until this is dropped.
pub struct MidiIn {
    /// The names of the open ports.
    pub names: Vec<String>,
    _connections: Vec<MidiInputConnection<()>>,
}

impl MidiIn {
    /// Opens each port whose name holds some text, in any letter case. `on_message` is given each message
    /// after its port's index, on that port's thread.
    pub fn open(
        text: &str,
        on_message: impl Fn(usize, &[u8]) + Send + Sync + 'static,
    ) -> Result<Self, String> {
        let on_message = Arc::new(on_message);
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
        let connections = ports.iter().enumerate().map(connect).collect::<Result<_, _>>()?;
        Ok(Self {
            names: ports.into_iter().map(|(name, _)| name).collect(),
            _connections: connections,
        })
    }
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
