//! An ensemble on the audio thread: a score's buses under a transport, and buses that are played
//! live.

use std::ops::Range;
use std::sync::Arc;

use eigentone_synth::{Backing, Engine, EngineSettings, Frame, QueueReceiver, TouchEvent, queue};

use crate::fader::add_ramped;
use crate::{Bus, Event, EventSender, Fader, Meters, Transport};

const HOP: usize = EngineSettings::LIVE_HOP;
const _: () = assert!(HOP == Fader::RAMP, "a hop's gains move in one ramp");
const QUEUE_CAPACITY: usize = 4096;

/// A band that has been replaced rings out, and fades over this time since no damper reaches it.
const FADE_S: f64 = 4.0;
/// A band that is about to be dropped fades over this time.
const HURRIED_FADE_S: f64 = 0.03;

/// Plays buses without allocating, locking or waiting. With no buses, it only moves the transport.
pub struct Band {
    buses: Vec<BusState>,
    rate_hz: f64,
    transport: Arc<Transport>,
    /// The score's last frame.
    end: u64,
    /// The score's frame that follows the last hop, if that hop was playing.
    expected_frame: Option<u64>,
    live_events: QueueReceiver<Event>,
    meters: Meters,
    hops: u64,
    gain: f32,
    /// A further gain, which falls from 1 to 0 as the band gives way to another.
    fade_gain: f32,
    fade_s: f64,
    /// The current hop, of which `delivered` frames have been handed out.
    sound: [Frame; HOP],
    delivered: usize,
}

/// One bus as it plays.
struct BusState {
    engine: Engine,
    events: Vec<TouchEvent>,
    fader: Fader,
    /// Each ear's gain at the end of the last hop.
    gains: Option<[f32; 2]>,
}

impl Band {
    /// A band, with its sender and its meters. `gain` brings pascals to full scale, and the
    /// transport stops at `end_s`.
    pub fn new(
        buses: Vec<Bus>,
        rate_hz: f64,
        gain: f32,
        transport: Arc<Transport>,
        end_s: f64,
    ) -> (Self, EventSender, Meters) {
        let bus_state = |Bus { performance, fader, .. }| BusState {
            engine: Engine::new(&performance.voices, EngineSettings::live(rate_hz)),
            events: performance.events,
            fader,
            gains: None,
        };
        let buses: Vec<_> = buses.into_iter().map(bus_state).collect();
        let meters = Meters::new(buses.iter().map(|bus_state| &bus_state.engine));
        let (sender, live_events) = queue(QUEUE_CAPACITY);
        let band = Self {
            buses,
            rate_hz,
            transport,
            end: (end_s * rate_hz) as u64,
            expected_frame: None,
            live_events,
            meters: meters.clone(),
            hops: 0,
            gain,
            fade_gain: 1.0,
            fade_s: FADE_S,
            sound: [[0.0; 2]; HOP],
            delivered: HOP,
        };
        (band, EventSender(sender), meters)
    }

    fn run_hop(&mut self, is_replaced: bool) {
        let spans =
            (!is_replaced).then(|| self.transport.advance(HOP as u64, self.end, self.rate_hz));
        let spans = spans.flatten();
        let start = self.hops * HOP as u64;
        // A tool that the score is holding would never hear of its release.
        let has_jumped = spans.as_ref().map(|spans| spans[0].start) != self.expected_frame
            || spans.as_ref().is_some_and(|[first, second]| first.end != second.start);
        self.expected_frame = spans.as_ref().map(|spans| spans[1].end);
        if is_replaced {
            self.fade_gain =
                (self.fade_gain - (HOP as f64 / (self.fade_s * self.rate_hz)) as f32).max(0.0);
        }
        while let Some((offset, event)) = self.live_events.pop(start..start + HOP as u64) {
            event.apply(offset, &mut self.buses[event.bus].engine);
        }
        Engine::share_budget(&mut self.buses, |bus_state| &mut bus_state.engine);
        self.sound.fill([0.0; 2]);
        for bus_state in &mut self.buses {
            if is_replaced || (has_jumped && !bus_state.events.is_empty()) {
                bus_state.engine.lift_all();
            }
            let sound = bus_state.hop(start, spans.clone().unwrap_or_default());
            let position = (self.transport.position_s() * self.rate_hz) as u64;
            let faded = bus_state.fader.gains(position.min(self.end), self.rate_hz);
            let to = faded.map(|gain| gain * self.gain * self.fade_gain);
            add_ramped([bus_state.gains.replace(to).unwrap_or(to), to], &sound, &mut self.sound);
        }
        if self.hops.is_multiple_of(Meters::INTERVAL_HOPS) {
            self.meters.write(self.buses.iter().map(|bus_state| &bus_state.engine));
        }
        self.hops += 1;
        self.delivered = 0;
    }
}

impl BusState {
    /// Renders the hop that begins at the engine's frame `start`, with the events in two spans of
    /// the score.
    fn hop(&mut self, start: u64, [first, second]: [Range<u64>; 2]) -> [Frame; HOP] {
        let within = |span: Range<u64>, start: u64| {
            let [from, to] = [span.start, span.end]
                .map(|frame| self.events.partition_point(|event| event.frame < frame));
            let moved = move |event: &TouchEvent| TouchEvent {
                frame: event.frame - span.start + start,
                ..*event
            };
            self.events[from..to].iter().map(moved)
        };
        let later = within(second, start + first.end - first.start);
        let mut sound = [[0.0; 2]; HOP];
        self.engine.render(&mut within(first, start).chain(later).peekable(), &mut sound);
        sound
    }
}

impl Backing for Band {
    fn add_to(&mut self, output: &mut [Frame], is_replaced: bool) {
        for frame in &mut *output {
            if self.delivered == HOP && self.fade_gain == 0.0 {
                return;
            } else if self.delivered == HOP {
                self.run_hop(is_replaced);
            }
            *frame = [0, 1].map(|ear| frame[ear] + self.sound[self.delivered][ear]);
            self.delivered += 1;
        }
        self.live_events.advance(output.len());
    }

    fn hurry(&mut self) {
        self.fade_s = HURRIED_FADE_S;
    }
}
