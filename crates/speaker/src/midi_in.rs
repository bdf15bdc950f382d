//! MIDI ports, through midir.

use std::sync::Arc;

use midir::{MidiInput, MidiInputConnection, MidiInputPort};

const CLIENT: &str = "eigentone";

/// Open ports, which are heard until this is dropped.
pub struct MidiIn {
    /// Theirs.
    pub names: Vec<String>,
    _connections: Vec<MidiInputConnection<()>>,
}

impl MidiIn {
    /// Opens each port whose name holds some text, in any letter case. `hear` is given each message
    /// after its port's index, on that port's thread.
    pub fn open(
        text: &str,
        hear: impl Fn(usize, &[u8]) + Send + Sync + 'static,
    ) -> Result<Self, String> {
        let (hear, (mut ports, text)) = (Arc::new(hear), (ports()?, text.to_lowercase()));
        let all: Vec<_> = ports.iter().map(|port| port.0.clone()).collect();
        ports.retain(|port| port.0.to_lowercase().contains(&text));
        if all.is_empty() {
            return Err("no MIDI port was found".into());
        } else if ports.is_empty() {
            return Err(format!("no port is named {text:?} (known: {})", all.join(", ")));
        }
        let connect = |(index, (name, port)): (usize, &(String, MidiInputPort))| {
            let hear = hear.clone();
            let connection =
                input()?.connect(port, CLIENT, move |_, bytes, ()| hear(index, bytes), ());
            connection.map_err(|error| format!("{name}: {error}"))
        };
        let connections = ports.iter().enumerate().map(connect).collect::<Result<_, _>>()?;
        Ok(Self {
            names: ports.into_iter().map(|port| port.0).collect(),
            _connections: connections,
        })
    }
}

fn input() -> Result<MidiInput, String> {
    crate::device::hush();
    MidiInput::new(CLIENT).map_err(|_| "this system has no MIDI service that answers".into())
}

fn ports() -> Result<Vec<(String, MidiInputPort)>, String> {
    let input = input()?;
    let named = |port: MidiInputPort| Some((input.port_name(&port).ok()?, port));
    Ok(input.ports().into_iter().filter_map(named).collect())
}
