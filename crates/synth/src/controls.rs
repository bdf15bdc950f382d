//! What a player changes about all of an engine's bodies while they ring.

/// Factors on every body of an engine. Each is 1 for the bodies as they were made.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BodyControls {
    /// The factor on every frequency, beside any bend.
    pub pitch: f64,
    /// The factor on every decay time, but for those of the blow's own short partials.
    pub ring: f64,
    /// The factor on the interval between the two modes of each [pair](crate::Pair).
    pub unevenness: f64,
}

impl Default for BodyControls {
    fn default() -> Self {
        Self { pitch: 1.0, ring: 1.0, unevenness: 1.0 }
    }
}

/// How far the shaft of all the [motors](crate::Motor) has turned, and how fast it goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shaft {
    /// The frames in which a motor at its own rate would have turned as far. At 0 every fan is open.
    pub frames: f64,
    /// The factor on each motor's rate.
    pub speed: f64,
}

impl Default for Shaft {
    fn default() -> Self {
        Self { frames: 0.0, speed: 1.0 }
    }
}

impl Shaft {
    /// Turns the shaft on through some frames.
    pub fn turn(&mut self, frames: usize) {
        self.frames += self.speed * frames as f64;
    }
}

/// What every body is given for one hop.
#[derive(Clone, Copy)]
pub(crate) struct HopInput<'a> {
    pub(crate) shaft: Shaft,
    /// The samples that a [held signal](crate::Held::Signal) follows.
    pub(crate) signal: &'a [f32],
}
