//! A channel's registered parameters (RPN), and the controllers that set them.

use crate::system_message::{TuningProgram, centred, fine_semitones};

const DATA_ENTRY_HIGH: u8 = 6;
const DATA_ENTRY_LOW: u8 = 38;
const DATA_INCREMENT: u8 = 96;
const DATA_DECREMENT: u8 = 97;
const NRPN_LOW: u8 = 98;
const NRPN_HIGH: u8 = 99;
const RPN_LOW: u8 = 100;
const RPN_HIGH: u8 = 101;
/// The number that selects no parameter.
const NULL: [u8; 2] = [127; 2];

/// Those that are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Parameter {
    BendRange,
    FineTuning,
    CoarseTuning,
    TuningProgram,
    TuningBank,
    MpeZone,
}

#[derive(Debug, Clone)]
pub(super) struct Parameters {
    /// The high and the low byte of each.
    values: [[u8; 2]; 6],
    selected: [u8; 2],
    /// Data entry goes to a non-registered parameter while one was the last to be selected.
    is_registered: bool,
}

impl Default for Parameters {
    fn default() -> Self {
        let values = [[2, 0], [64, 0], [64, 0], [0; 2], [0; 2], [0; 2]];
        Self { values, selected: NULL, is_registered: true }
    }
}

impl Parameters {
    /// Follows any controller, and returns the parameter that it set.
    pub(super) fn take(&mut self, controller: u8, value: u8) -> Option<Parameter> {
        match controller {
            NRPN_LOW | NRPN_HIGH => self.is_registered = false,
            RPN_LOW | RPN_HIGH => {
                self.selected[usize::from(controller == RPN_LOW)] = value;
                self.is_registered = true;
            }
            DATA_ENTRY_HIGH | DATA_ENTRY_LOW | DATA_INCREMENT | DATA_DECREMENT => {
                let parameter = self.selected_parameter()?;
                let bytes = self.get(parameter);
                self.set(
                    parameter,
                    match controller {
                        DATA_ENTRY_HIGH => [value, 0],
                        DATA_ENTRY_LOW if parameter == Parameter::MpeZone => return None,
                        DATA_ENTRY_LOW => [bytes[0], value],
                        _ => stepped(
                            parameter,
                            bytes,
                            if controller == DATA_INCREMENT { 1 } else { -1 },
                        ),
                    },
                );
                return Some(parameter);
            }
            _ => {}
        }
        None
    }

    fn selected_parameter(&self) -> Option<Parameter> {
        let parameter = match self.selected {
            [0, 0] => Parameter::BendRange,
            [0, 1] => Parameter::FineTuning,
            [0, 2] => Parameter::CoarseTuning,
            [0, 3] => Parameter::TuningProgram,
            [0, 4] => Parameter::TuningBank,
            [0, 6] => Parameter::MpeZone,
            _ => return None,
        };
        self.is_registered.then_some(parameter)
    }

    pub(super) fn deselect(&mut self) {
        self.selected = NULL;
    }

    pub(super) fn get(&self, parameter: Parameter) -> [u8; 2] {
        self.values[parameter as usize]
    }

    pub(super) fn set(&mut self, parameter: Parameter, bytes: [u8; 2]) {
        self.values[parameter as usize] = bytes;
    }

    pub(super) fn bend_range_semitones(&self) -> f64 {
        let [semitones, cents] = self.get(Parameter::BendRange).map(f64::from);
        semitones + cents / 100.0
    }

    pub(super) fn fine_semitones(&self) -> f64 {
        fine_semitones(self.get(Parameter::FineTuning))
    }

    pub(super) fn coarse_semitones(&self) -> i8 {
        centred(self.get(Parameter::CoarseTuning)[0])
    }

    pub(super) fn tuning_program(&self) -> TuningProgram {
        let bank = self.get(Parameter::TuningBank)[0];
        TuningProgram { bank, number: self.get(Parameter::TuningProgram)[0] }
    }
}

/// A bend range steps by a cent, fine tuning by its low byte, and the rest by their high one.
fn stepped(parameter: Parameter, [high, low]: [u8; 2], step: i32) -> [u8; 2] {
    let (base, low) = match parameter {
        Parameter::BendRange => (100, low),
        Parameter::FineTuning => (128, low),
        _ => (1, 0),
    };
    let count = (base * i32::from(high) + i32::from(low) + step).clamp(0, 128 * base - 1);
    [(count / base) as u8, (count % base) as u8]
}
