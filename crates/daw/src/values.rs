//! Where the parameters stand. Any thread may read or write them without waiting.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};

use strum::EnumCount;

use crate::Parameter;

/// What the user has done to a parameter in the window, which the DAW must be told of to record it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Edit {
    /// The user has taken hold of the parameter.
    Begin,
    /// The parameter has a new position.
    Move(f64),
    /// The user has let go.
    End,
}

#[derive(Default)]
struct Value {
    /// The bits of the position.
    position: AtomicU64,
    is_held: AtomicBool,
    /// Whether the user has moved the parameter since the DAW was last told.
    is_moved: AtomicBool,
    /// Whether the DAW has been told of a beginning, and of no end since.
    is_begun: AtomicBool,
}

/// The position of each parameter.
pub struct Values([Value; Parameter::COUNT]);

impl Default for Values {
    fn default() -> Self {
        let values = Self(Default::default());
        Parameter::ALL
            .iter()
            .for_each(|&parameter| values.set(parameter, parameter.default_position()));
        values
    }
}

impl Values {
    /// A parameter's position.
    pub fn get(&self, parameter: Parameter) -> f64 {
        f64::from_bits(self.0[parameter as usize].position.load(SeqCst))
    }

    /// Moves a parameter for the DAW.
    pub fn set(&self, parameter: Parameter, position: f64) {
        self.0[parameter as usize].position.store(parameter.allowed(position).to_bits(), SeqCst);
    }

    /// Moves a parameter for the user.
    pub fn edit(&self, parameter: Parameter, position: f64) {
        self.set(parameter, position);
        self.0[parameter as usize].is_moved.store(true, SeqCst);
    }

    /// Says whether the user has hold of a parameter.
    pub fn hold(&self, parameter: Parameter, is_held: bool) {
        self.0[parameter as usize].is_held.store(is_held, SeqCst);
    }

    /// Whether there is anything to tell the DAW.
    pub fn has_edits(&self) -> bool {
        self.0.iter().any(|value| {
            value.is_moved.load(SeqCst) || value.is_held.load(SeqCst) != value.is_begun.load(SeqCst)
        })
    }

    /// Hands over the user's edits since the last call, with each move between a beginning and an end.
    pub fn take_edits(&self, mut tell: impl FnMut(Parameter, Edit)) {
        for (&parameter, value) in Parameter::ALL.iter().zip(&self.0) {
            let is_held = value.is_held.load(SeqCst);
            let is_moved = value.is_moved.load(SeqCst) && value.is_moved.swap(false, SeqCst);
            if (is_held || is_moved) && !value.is_begun.swap(true, SeqCst) {
                tell(parameter, Edit::Begin);
            }
            if is_moved {
                tell(parameter, Edit::Move(self.get(parameter)));
            }
            if !is_held && value.is_begun.load(SeqCst) {
                value.is_begun.store(false, SeqCst);
                tell(parameter, Edit::End);
            }
        }
    }
}

#[test]
fn a_drag_is_one_gesture_and_a_click_is_a_whole_one() {
    let values = Values::default();
    let told = || {
        let mut edits = Vec::new();
        values.take_edits(|_, edit| edits.push(edit));
        assert!(!values.has_edits());
        edits
    };
    values.hold(Parameter::Ring, true);
    values.edit(Parameter::Ring, 0.6);
    assert_eq!(told(), [Edit::Begin, Edit::Move(0.6)]);
    values.edit(Parameter::Ring, 7.0);
    assert_eq!(told(), [Edit::Move(1.0)]);
    values.hold(Parameter::Ring, false);
    assert_eq!(told(), [Edit::End]);
    values.set(Parameter::Gain, 0.1);
    values.edit(Parameter::Tool, 2.2);
    assert_eq!(told(), [Edit::Begin, Edit::Move(2.0), Edit::End]);
}
