//! The settings of a recording, and what they change in a design.

use std::path::{Path, PathBuf};

use eigentone_export::Encoding;
use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Design, Effects, Ensemble, limits};
use eigentone_music::MAX_LENGTH_S;

/// Where and how sound is written.
#[derive(Debug, Clone)]
pub struct Recording {
    /// The WAV file. With `None`, the sound is played aloud, at the device's own rate.
    pub path: Option<PathBuf>,
    /// The file's sample rate.
    pub rate_hz: u32,
    /// The file's exact length; when absent, until the last note has died away.
    pub seconds: Option<f64>,
    /// Whether the file holds pascals as floats, in place of 24 bits that are normalised and limited.
    pub dry: bool,
    /// The places of the ears, in place of the design's own.
    pub ears_mm: Option<[[f64; 3]; 2]>,
    /// The rate of the fan in each tube and box, in place of its own; 0 stops it.
    pub motor_hz: Option<f64>,
    /// The split of each round body's pairs of modes, in place of its own.
    pub unevenness_cents: Option<f64>,
    /// Whether bodies that can stretch are nonlinear, in place of what each design says.
    pub nonlinear: Option<bool>,
    /// Effects, each in place of the design's own. A dry sound has none.
    pub effects: Effects,
}

impl Default for Recording {
    /// Plays aloud, with the design's own ears and effects.
    fn default() -> Self {
        Self {
            path: None,
            rate_hz: 48_000,
            seconds: None,
            dry: false,
            ears_mm: None,
            motor_hz: None,
            unevenness_cents: None,
            nonlinear: None,
            effects: Effects::default(),
        }
    }
}

impl Recording {
    /// Checks each setting against its limits.
    pub fn validate(&self) -> Result<(), SettingFault> {
        self.effects.validate().map_err(|fault| SettingFault::of_field(fault, Setting::Room))?;
        self.ears_mm
            .iter()
            .flatten()
            .flatten()
            .try_for_each(|&mm| Setting::Ears.check(mm, limits::EAR_MM))?;
        Setting::MotorHz.check(self.motor_hz, limits::MOTOR_HZ)?;
        Setting::UnevennessCents.check(self.unevenness_cents, limits::UNEVENNESS_CENTS)?;
        Setting::Rate.check(f64::from(self.rate_hz), limits::RATE_HZ)?;
        Setting::Seconds.check(self.seconds, 0.001..=MAX_LENGTH_S)?;
        self.seconds.map_or(Ok(()), |seconds| self.frames(seconds).map(drop))
    }

    /// These effects over the `stored` ones of a file, and the folder that their room's path starts from.
    pub fn effects_over<'a>(&self, source: &'a Path, stored: Effects) -> (Effects, &'a Path) {
        let named = if self.dry {
            Effects { reverb: Some(0.0), ..Effects::default() }
        } else {
            self.effects.clone().or(stored)
        };
        (named, source.parent().filter(|_| self.effects.room.is_none()).unwrap_or(Path::new("")))
    }

    /// Gives a design whichever of the ears, the motor's rate, the unevenness and the nonlinearity are set here.
    pub(crate) fn apply_to(&self, design: &mut Design) {
        design.nonlinear = self.nonlinear.unwrap_or(design.nonlinear) && design.body.can_stretch();
        for mouth in design.resonators.iter_mut().filter(|resonator| !resonator.is_sealed()) {
            mouth.motor_hz = self.motor_hz.or(mouth.motor_hz);
        }
        if self.unevenness_cents.is_some() {
            design.sound.get_or_insert_default().unevenness_cents = self.unevenness_cents;
        }
        if self.ears_mm.is_some() {
            design.sound.get_or_insert_default().ears_mm = self.ears_mm;
        }
    }

    /// Gives each of an ensemble's designs the same settings.
    pub fn apply_to_all(&self, ensemble: &mut Ensemble) {
        let members = ensemble.sets.iter_mut().flat_map(|set| &mut set.members);
        members.for_each(|member| self.apply_to(&mut member.design));
    }

    pub(super) fn encoding(&self) -> Encoding {
        if self.dry { Encoding::Float32 } else { Encoding::Pcm24 }
    }

    pub(super) fn frames(&self, seconds: f64) -> Result<u64, SettingFault> {
        let rate_hz = f64::from(self.rate_hz);
        let max_frames = self.encoding().max_frames();
        let frames = (seconds * rate_hz).round() as u64;
        if frames > max_frames {
            let cause = format!(
                "{seconds:.0} s is over a WAV file's limit of 4 GiB, which is {:.0} s at this rate",
                (max_frames as f64 / rate_hz).floor()
            );
            return Err(Setting::Seconds.fault(cause));
        }
        Ok(frames)
    }
}
