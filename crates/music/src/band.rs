//! An ensemble on the audio thread: a score's buses under a transport, and others that are played live.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use eigentone_synth::{
    Backing, Engine, Frame, Held, QueueReceiver, QueueSender, Settings, Strike, Touch, queue,
};

use crate::fader::add_ramped;
use crate::{Bus, Fader, Transport};

const HOP: usize = Fader::RAMP;
const CUES: usize = 4096;
/// The meters are written once in this many hops.
const METERED_HOPS: u64 = 4;
/// One that has been replaced fades over this time.
const FADE_S: f64 = 0.5;

/// Something that is done to one bus with its next hop.
#[derive(Debug, Clone, Copy)]
pub enum Cue {
    /// On a voice, at one of its places.
    Touch(usize, usize, Touch),
    /// Takes off what is held there.
    Lift(usize, usize),
    /// Sets a voice's gain at each ear.
    Gains(usize, [f32; 2]),
}

impl Cue {
    /// Whether a band that has stalled can do without it. Nothing that ends a sound is such.
    fn may_be_dropped(self) -> bool {
        match self {
            Self::Touch(_, _, Touch::Held(Held::Damper { .. }, _) | Touch::Fade) => false,
            Self::Touch(_, _, Touch::Bend(ratio)) => ratio != 1.0,
            Self::Touch(..) => true,
            Self::Lift(..) | Self::Gains(..) => false,
        }
    }
}

/// Plays buses without allocating, locking or waiting.
pub struct Band {
    sections: Vec<Section>,
    rate_hz: f64,
    transport: Arc<Transport>,
    /// The score's last frame, and the one that follows the last hop if that was playing.
    end: u64,
    expected: Option<u64>,
    cues: QueueReceiver<(usize, Cue)>,
    meters: Meters,
    hops: u64,
    gain: f32,
    /// What is left of that gain as the band gives way to another, from 1 to 0.
    presence: f32,
    /// The current hop, of which `delivered` frames have been handed out.
    sound: [Frame; HOP],
    delivered: usize,
}

/// Gives a band its cues.
pub struct Baton(QueueSender<(usize, Cue)>);

/// How each voice of a band is moving, counted through its buses in turn.
#[derive(Clone)]
pub struct Meters(Arc<[[AtomicU32; Meters::PARTIALS]]>);

struct Section {
    engine: Engine,
    voices: usize,
    strikes: Vec<Strike>,
    fader: Fader,
    /// As they stood at the end of the last hop.
    gains: Option<[f32; 2]>,
}

impl Band {
    /// `gain` brings pascals to full scale. The transport stops at `end_s`.
    pub fn new(
        buses: Vec<Bus>,
        (rate_hz, gain): (f64, f32),
        (transport, end_s): (Arc<Transport>, f64),
    ) -> (Self, Baton, Meters) {
        let section = |Bus { performance, fader, .. }| Section {
            engine: Engine::new(
                &performance.voices,
                Settings { hop: HOP, ..Settings::live(rate_hz) },
            ),
            voices: performance.voices.len(),
            strikes: performance.strikes,
            fader,
            gains: None,
        };
        let sections: Vec<_> = buses.into_iter().map(section).collect();
        let voices = sections.iter().flat_map(|section| 0..section.voices);
        let meters = Meters(voices.map(|_| Default::default()).collect());
        let (baton, cues) = queue(CUES);
        let band = Self {
            sections,
            rate_hz,
            transport,
            end: (end_s * rate_hz) as u64,
            expected: None,
            cues,
            meters: meters.clone(),
            hops: 0,
            gain,
            presence: 1.0,
            sound: [[0.0; 2]; HOP],
            delivered: HOP,
        };
        (band, Baton(baton), meters)
    }

    fn run_hop(&mut self, is_replaced: bool) {
        let spans =
            (!is_replaced).then(|| self.transport.advance(HOP as u64, self.end, self.rate_hz));
        let (spans, start) = (spans.flatten(), self.hops * HOP as u64);
        // A tool that the score is holding would never hear of its release.
        let has_leapt = spans.as_ref().map(|spans| spans[0].start) != self.expected
            || spans.as_ref().is_some_and(|[first, second]| first.end != second.start);
        self.expected = spans.as_ref().map(|spans| spans[1].end);
        if is_replaced {
            self.presence =
                (self.presence - (HOP as f64 / (FADE_S * self.rate_hz)) as f32).max(0.0);
        }
        while let Some((bus, cue)) = self.cues.pop() {
            let engine = &mut self.sections[bus].engine;
            match cue {
                Cue::Touch(voice, place, touch) => engine.touch(voice, place, touch),
                Cue::Lift(voice, place) => engine.lift(voice, place),
                Cue::Gains(voice, gains) => engine.set_gains(voice, gains),
            }
        }
        Engine::share_budget(&mut self.sections, |section| &mut section.engine);
        self.sound.fill([0.0; 2]);
        for section in &mut self.sections {
            if has_leapt && !section.strikes.is_empty() {
                section.engine.lift_all();
            }
            let sound = section.hop(start, spans.clone().unwrap_or_default());
            let position = (self.transport.position_s() * self.rate_hz) as u64;
            let faded = section.fader.gains(position.min(self.end), self.rate_hz);
            let to = faded.map(|gain| gain * self.gain * self.presence);
            add_ramped([section.gains.replace(to).unwrap_or(to), to], &sound, &mut self.sound);
        }
        if self.hops.is_multiple_of(METERED_HOPS) {
            self.write_meters();
        }
        (self.hops, self.delivered) = (self.hops + 1, 0);
    }

    fn write_meters(&self) {
        let voices =
            self.sections.iter().flat_map(|own| (0..own.voices).map(move |voice| (own, voice)));
        for ((section, voice), meter) in voices.zip(&*self.meters.0) {
            for (index, amplitude) in section.engine.amplitudes(voice).take(Meters::PARTIALS) {
                meter.get(index).inspect(|bits| bits.store(amplitude.to_bits(), Relaxed));
            }
        }
    }
}

impl Section {
    /// The hop that begins at the engine's frame `start`, with the strikes in two spans of the score.
    fn hop(&mut self, start: u64, [first, second]: [Range<u64>; 2]) -> [Frame; HOP] {
        let within = |span: Range<u64>, start: u64| {
            let [from, to] = [span.start, span.end]
                .map(|frame| self.strikes.partition_point(|strike| strike.frame < frame));
            let moved =
                move |own: &Strike| Strike { frame: own.frame - span.start + start, ..*own };
            self.strikes[from..to].iter().map(moved)
        };
        let later = within(second, start + first.end - first.start);
        let mut sound = [[0.0; 2]; HOP];
        self.engine.render(&mut within(first, start).chain(later).peekable(), &mut sound);
        sound
    }
}

impl Backing for Band {
    fn add_to(&mut self, output: &mut [Frame], is_replaced: bool) {
        for frame in output {
            if self.delivered == HOP && self.presence == 0.0 {
                return;
            } else if self.delivered == HOP {
                self.run_hop(is_replaced);
            }
            *frame = [0, 1].map(|ear| frame[ear] + self.sound[self.delivered][ear]);
            self.delivered += 1;
        }
    }
}

impl Baton {
    /// If the band has stopped taking cues, new notes and bends are dropped, and releases wait for it.
    pub fn cue(&mut self, bus: usize, cue: Cue) {
        if cue.may_be_dropped() {
            self.0.offer((bus, cue));
        } else {
            self.0.send((bus, cue));
        }
    }
}

impl Meters {
    /// The first partials of each voice that can be read.
    pub const PARTIALS: usize = 24;

    /// The size of each one's state, which for a mass-normalised mode is the amplitude of its velocity.
    pub fn amplitudes(&self, voice: usize) -> [f32; Self::PARTIALS] {
        self.0[voice].each_ref().map(|bits| f32::from_bits(bits.load(Relaxed)))
    }
}
