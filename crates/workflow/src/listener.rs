//! Taps from a microphone, as they come.

use std::collections::VecDeque;
use std::time::Duration;

use eigentone_music::{Clip, Heard, TapListener, peak};
use eigentone_tuning::calibration::Measured;

use crate::host::SoundInput;
use crate::measuring::measured;
use crate::{Error, Host};

/// How long the listener sleeps when no sound has come.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Something that a microphone has given.
#[derive(Debug, Clone)]
pub enum Event {
    /// The largest sample of the latest sound, where 1 is full scale.
    Level(f32),
    /// The partials of a tap that is still ringing.
    FirstReading(Vec<Measured>),
    /// The partials of a whole tap, and its sound.
    Tap(Vec<Measured>, Clip),
    /// A sentence about something that the user should put right.
    Trouble(&'static str),
}

/// An open microphone, whose taps are found by themselves.
pub struct Listener<'a> {
    host: &'a Host,
    input: Box<dyn SoundInput>,
    taps: TapListener,
    events: VecDeque<Event>,
    /// Why the microphone stopped, once it has.
    failure: Option<String>,
}

impl<'a> Listener<'a> {
    /// Opens the microphone whose name holds some text, or else the default.
    pub fn open(name: Option<&str>, host: &'a Host) -> Result<Self, Error> {
        let input =
            host.microphones.open(name).map_err(|cause| match host.microphones.names() {
                known if known.is_empty() => Error::Microphone(cause),
                known => Error::Microphone(format!("{cause} (known: {})", known.join("; "))),
            })?;
        Ok(Self {
            host,
            taps: TapListener::new(input.rate_hz()),
            input,
            events: VecDeque::new(),
            failure: None,
        })
    }

    /// The next event, or `None` after a short wait. A tap that is ringing when the microphone stops comes before the error.
    pub fn next_event(&mut self) -> Result<Option<Event>, Error> {
        if let Some(event) = self.events.pop_front() {
            return Ok(Some(event));
        } else if let Some(cause) = &self.failure {
            return Err(Error::Microphone(cause.clone()));
        }
        let mut frames = Vec::new();
        let heard = match self.input.read(&mut frames) {
            Ok(true) => self.taps.push(&frames),
            // A gap would shift the phase of a tap, and so its pitch.
            Ok(false) => self.taps.finish(),
            Err(cause) => {
                self.failure = Some(cause);
                self.taps.finish()
            }
        };
        self.events.extend((!frames.is_empty()).then(|| Event::Level(peak(&frames))));
        self.events.extend(heard.into_iter().map(event));
        self.host.threads.sleep(if frames.len() < 4096 { POLL_INTERVAL } else { Duration::ZERO });
        Ok(self.events.pop_front())
    }

    /// Stops listening, and returns the partials of any tap that had not been reported yet.
    pub fn close(mut self) -> Vec<Event> {
        self.events.into_iter().chain(self.taps.finish().into_iter().map(event)).collect()
    }
}

fn event(heard: Heard) -> Event {
    match heard {
        Heard::FirstReading(tap) => Event::FirstReading(measured(&tap)),
        Heard::Tap(tap, clip) => Event::Tap(measured(&tap), clip),
        Heard::Clipping => Event::Trouble(
            "That tap clipped. Tap more softly, move the microphone away, or turn it down.",
        ),
        Heard::Silence => Event::Trouble(
            "The microphone is silent. Check that it is not muted, and that this program may use it.",
        ),
    }
}
