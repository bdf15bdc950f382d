//! What a DAW can automate. Each parameter acts on top of the document, and at its default changes nothing.

use eigentone_model::{Tool, in_figures, limits, signed};
use eigentone_workflow::knobs::{Knob, PLACE_STEPS, SIZE_STEPS, factor_position};
use strum::{EnumCount, IntoStaticStr, VariantArray};

/// The span of the gain and of the input's level, from just above silence to their greatest.
const LEVEL_SPAN_DB: f64 = 80.0;
/// A position this near the default is the default, since some hosts round it to 32 bits.
const SAME_POSITION: f64 = 1e-6;

/// The choices of the tool. With `None`, each body keeps its own.
const TOOLS: [(Option<Tool>, &str); 10] = [
    (None, "As set"),
    (Some(Tool::Strike), "Strike"),
    (Some(Tool::Repeat), "Repeat"),
    (Some(Tool::Pluck), "Pluck"),
    (Some(Tool::Bow), "Bow"),
    (Some(Tool::Rub), "Rub"),
    (Some(Tool::Sustain), "Sustain"),
    (Some(Tool::Sweep), "Sweep"),
    (Some(Tool::Blow), "Blow"),
    // A signal reaches every partial that a blow does.
    (Some(Tool::Strike), "Audio in"),
];
/// The choice with which a key holds the audio input on its body.
pub(crate) const AUDIO_IN: usize = TOOLS.len() - 1;

/// One parameter. Its number is its identifier in a DAW's automation, and its name in lower case is its key in the
/// stored state, so neither may change.
///
/// Its position runs from 0 to 1 or, if it has [choices](Self::choices), counts them from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs, reason = "`Parameter::about` describes each")]
pub enum Parameter {
    Size = 0,
    Ring = 1,
    Hardness = 2,
    Place = 3,
    Unevenness = 4,
    Room = 5,
    Motor = 6,
    Input = 7,
    Gain = 8,
    Tool = 9,
    Mpe = 10,
}

impl Parameter {
    /// Every parameter, in the order of their numbers.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The parameter's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Size => Knob::Size.name(),
            Self::Ring => Knob::Ring.name(),
            Self::Hardness => Knob::Hardness.name(),
            Self::Place => Knob::Place.name(),
            Self::Unevenness => Knob::Unevenness.name(),
            Self::Room => Knob::Room.name(),
            Self::Motor => "Motor",
            Self::Input => "Input",
            Self::Gain => "Gain",
            Self::Tool => "Tool",
            Self::Mpe => "MPE",
        }
    }

    /// What the parameter does.
    pub fn about(self) -> &'static str {
        match self {
            Self::Size => Knob::Size.about(),
            Self::Ring => Knob::Ring.about(),
            Self::Hardness => Knob::Hardness.about(),
            Self::Place => Knob::Place.about(),
            Self::Unevenness => Knob::Unevenness.about(),
            Self::Room => "Less of the document's room, down to none, or more and more of a hall.",
            Self::Motor => "The speed of a vibraphone's fans. At 0 they stop where they are.",
            Self::Input => "How hard the audio input drives the body.",
            Self::Gain => "The level of the output, before its limiter.",
            Self::Tool => {
                "What each key plays its body with. With Audio in, the input drives the bodies whose keys are down."
            }
            Self::Mpe => {
                "Whether each of channels 2 to 16 holds one note, with its own bend, pressure and slide."
            }
        }
    }

    /// The names of the parameter's steps. One that turns smoothly has none.
    pub fn choices(self) -> Vec<&'static str> {
        match self {
            Self::Tool => TOOLS.map(|tool| tool.1).into(),
            Self::Mpe => vec!["Off", "On"],
            _ => Vec::new(),
        }
    }

    /// Whether the parameter is a list of choices.
    pub fn is_stepped(self) -> bool {
        matches!(self, Self::Tool | Self::Mpe)
    }

    /// The last position.
    pub fn max_position(self) -> f64 {
        if self == Self::Tool { (TOOLS.len() - 1) as f64 } else { 1.0 }
    }

    /// The position at which the parameter changes nothing.
    pub fn default_position(self) -> f64 {
        match self {
            Self::Gain => 0.75,
            Self::Tool | Self::Mpe => 0.0,
            _ => 0.5,
        }
    }

    /// The nearest position that the parameter can have.
    pub(crate) fn allowed(self, position: f64) -> f64 {
        if position.is_nan() || (position - self.default_position()).abs() < SAME_POSITION {
            return self.default_position();
        }
        let position = position.clamp(0.0, self.max_position());
        if self.is_stepped() { position.round() } else { position }
    }

    /// The position at which a smoothed parameter comes to rest.
    pub(crate) fn resting(self, position: f64) -> f64 {
        let steps = match self {
            Self::Size => SIZE_STEPS,
            Self::Place => PLACE_STEPS,
            _ => return position,
        };
        (position * steps).round() / steps
    }

    /// The factor that a position stands for. That of the place and of the room is a turn, from −1 to 1.
    pub(crate) fn value(self, position: f64) -> f64 {
        let turn = 2.0 * position - 1.0;
        match self {
            Self::Size => limits::SIZE_FACTOR.end().powf(turn),
            Self::Ring => limits::RING_FACTOR.end().powf(turn),
            Self::Hardness => limits::HARDNESS_FACTOR.end().powf(turn),
            Self::Place | Self::Room => turn,
            Self::Unevenness => (2.0 * position).powi(4),
            Self::Motor => (2.0 * position).powi(2),
            Self::Input | Self::Gain if position == 0.0 => 0.0,
            Self::Input | Self::Gain => 10_f64.powf(self.level_db(position) / 20.0),
            Self::Tool | Self::Mpe => position,
        }
    }

    fn level_db(self, position: f64) -> f64 {
        LEVEL_SPAN_DB * (position - self.default_position())
    }

    /// A position, in a few letters.
    pub fn text(self, position: f64) -> String {
        let position = self.resting(self.allowed(position));
        let value = self.value(position);
        let percent = |words: [&str; 2]| match (100.0 * value).round() {
            0.0 => "as set".into(),
            percent => format!("{} % {}", percent.abs(), words[usize::from(percent > 0.0)]),
        };
        match self {
            Self::Size => format!("× {}", in_figures(value, 3)),
            Self::Ring | Self::Hardness | Self::Unevenness | Self::Motor => {
                format!("× {}", in_figures((value * 1e3).round() / 1e3, 2))
            }
            Self::Place => percent(["in", "out"]),
            Self::Room => percent(["dry", "hall"]),
            Self::Input | Self::Gain if position == 0.0 => "off".into(),
            Self::Input | Self::Gain => format!("{} dB", signed(self.level_db(position), 1)),
            Self::Tool | Self::Mpe => self.choices()[position as usize].into(),
        }
    }

    /// The position of a text as [`Self::text`] gives it, or of its bare number.
    pub fn parse(self, text: &str) -> Option<f64> {
        let text = text.trim().to_lowercase().replace('−', "-").replace(',', ".");
        if self.is_stepped() {
            let choice = self.choices().iter().position(|name| name.to_lowercase() == text);
            return choice.map(|choice| choice as f64);
        }
        let is_in_number = |letter: char| letter.is_ascii_digit() || "+-.".contains(letter);
        let number: f64 = match &*text {
            "as set" => return Some(self.default_position()),
            "off" => return Some(0.0),
            _ => text.trim_matches(|letter| !is_in_number(letter)).parse().ok()?,
        };
        let of_factor = |max: f64| factor_position(number.max(0.0), max);
        let sign = if text.ends_with("in") || text.ends_with("dry") { -1.0 } else { 1.0 };
        Some(self.allowed(match self {
            Self::Size => of_factor(*limits::SIZE_FACTOR.end()),
            Self::Ring => of_factor(*limits::RING_FACTOR.end()),
            Self::Hardness => of_factor(*limits::HARDNESS_FACTOR.end()),
            Self::Place | Self::Room => (1.0 + sign * number / 100.0) / 2.0,
            Self::Unevenness => number.max(0.0).powf(0.25) / 2.0,
            Self::Motor => number.max(0.0).sqrt() / 2.0,
            _ => self.default_position() + number / LEVEL_SPAN_DB,
        }))
    }
}

/// The tool that voices are built for, at a position of the tool's parameter.
pub(crate) fn tool_at(position: f64) -> Option<Tool> {
    TOOLS[position as usize].0
}

#[test]
fn the_text_of_any_position_is_read_back_and_each_default_changes_nothing() {
    for (number, &parameter) in Parameter::ALL.iter().enumerate() {
        assert_eq!(parameter as usize, number);
        for step in 0..=200 {
            let text = parameter.text(parameter.max_position() * f64::from(step) / 200.0);
            let position = parameter.parse(&text.to_uppercase()).unwrap();
            assert_eq!(parameter.text(position), text, "{parameter:?}");
        }
        assert_eq!(parameter.parse("loud"), None);
        let is_turn =
            matches!(parameter, Parameter::Place | Parameter::Room) || parameter.is_stepped();
        assert_eq!(parameter.value(parameter.default_position()), f64::from(!is_turn));
    }
}
