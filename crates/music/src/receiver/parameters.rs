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

/// The registered parameters that are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Parameter {
    BendRange,
    FineTuning,
    CoarseTuning,
    TuningProgram,
    TuningBank,
    MpeZone,
}

/// The high and the low byte of each parameter, and of the number that is selected.
#[derive(Debug, Clone)]
pub(super) struct Parameters {
    bend_range: [u8; 2],
    fine_tuning: [u8; 2],
    coarse_tuning: [u8; 2],
    tuning_program: [u8; 2],
    tuning_bank: [u8; 2],
    mpe_zone: [u8; 2],
    selected: [u8; 2],
    /// Data entry goes to a non-registered parameter while one was the last to be selected.
    is_registered: bool,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            bend_range: [2, 0],
            fine_tuning: [64, 0],
            coarse_tuning: [64, 0],
            tuning_program: [0; 2],
            tuning_bank: [0; 2],
            mpe_zone: [0; 2],
            selected: NULL,
            is_registered: true,
        }
    }
}

impl Parameters {
    /// Follows any controller, and returns the parameter that it set.
    pub(super) fn take(&mut self, controller: u8, value: u8) -> Option<Parameter> {
        match controller {
            NRPN_LOW | NRPN_HIGH => self.is_registered = false,
            RPN_LOW | RPN_HIGH => {
                let [high, low] = self.selected;
                self.selected = if controller == RPN_LOW { [high, value] } else { [value, low] };
                self.is_registered = true;
            }
            DATA_ENTRY_HIGH | DATA_ENTRY_LOW | DATA_INCREMENT | DATA_DECREMENT => {
                let parameter = self.selected_parameter()?;
                let bytes = self.bytes_mut(parameter);
                *bytes = match controller {
                    DATA_ENTRY_HIGH => [value, 0],
                    DATA_ENTRY_LOW if parameter == Parameter::MpeZone => return None,
                    DATA_ENTRY_LOW => [bytes[0], value],
                    DATA_INCREMENT => stepped(parameter, *bytes, 1),
                    _ => stepped(parameter, *bytes, -1),
                };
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

    pub(super) fn bytes_mut(&mut self, parameter: Parameter) -> &mut [u8; 2] {
        match parameter {
            Parameter::BendRange => &mut self.bend_range,
            Parameter::FineTuning => &mut self.fine_tuning,
            Parameter::CoarseTuning => &mut self.coarse_tuning,
            Parameter::TuningProgram => &mut self.tuning_program,
            Parameter::TuningBank => &mut self.tuning_bank,
            Parameter::MpeZone => &mut self.mpe_zone,
        }
    }

    pub(super) fn bend_range_semitones(&self) -> f64 {
        let [semitones, cents] = self.bend_range.map(f64::from);
        semitones + cents / 100.0
    }

    pub(super) fn fine_semitones(&self) -> f64 {
        fine_semitones(self.fine_tuning)
    }

    pub(super) fn coarse_semitones(&self) -> i8 {
        centred(self.coarse_tuning[0])
    }

    pub(super) fn tuning_program(&self) -> TuningProgram {
        TuningProgram { bank: self.tuning_bank[0], number: self.tuning_program[0] }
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
