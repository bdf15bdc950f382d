//! MIDI ports that come, go and are busy.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use eigentone_speaker::{MidiInputs, MidiService, PortHandler, PortState};

#[derive(Default)]
struct Machine {
    plugged: Mutex<Vec<&'static str>>,
    busy: Mutex<Vec<&'static str>>,
    handlers: Mutex<BTreeMap<String, PortHandler>>,
}

impl MidiService for Machine {
    fn ports(&self) -> Result<Vec<String>, String> {
        Ok(self.plugged.lock().unwrap().iter().map(|&name| name.into()).collect())
    }

    fn connect(&self, name: &str, on_message: PortHandler) -> Result<Box<dyn Any>, String> {
        if self.busy.lock().unwrap().contains(&name) {
            return Err("busy".into());
        }
        self.handlers.lock().unwrap().insert(name.into(), on_message);
        Ok(Box::new(()))
    }
}

#[test]
fn a_busy_port_fails_no_other_and_one_that_is_unplugged_lets_go_of_its_keys() {
    let machine = Arc::new(Machine::default());
    let (sender, heard) = std::sync::mpsc::channel();
    let mut inputs = MidiInputs::new(machine.clone(), move |port, bytes| {
        sender.send((port, bytes.to_vec())).unwrap()
    });
    let mut states = |plugged: &[&'static str], busy: &[&'static str]| {
        *machine.plugged.lock().unwrap() = plugged.into();
        *machine.busy.lock().unwrap() = busy.into();
        inputs
            .refresh(|name| name != "drums")
            .unwrap()
            .into_iter()
            .map(|port| port.state)
            .collect::<Vec<_>>()
    };
    let press = |name: &str| machine.handlers.lock().unwrap()[name](&[0x90, 60, 100]);

    assert_eq!(states(&[], &[]), []);
    assert_eq!(
        states(&["pads", "keys", "drums"], &["pads"]),
        [PortState::Failed("busy".into()), PortState::Open, PortState::Ignored]
    );
    press("keys");
    assert_eq!(states(&["pads", "keys"], &[]), [PortState::Open, PortState::Open]);
    press("pads");
    assert_eq!(states(&["pads"], &[]), [PortState::Open]);
    assert_eq!(
        heard.try_iter().collect::<Vec<_>>(),
        [(0, vec![0x90, 60, 100]), (1, vec![0x90, 60, 100]), (0, vec![0xff])]
    );
}
