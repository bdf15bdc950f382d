//! Following a transport from another thread, a little ahead of it.

use std::ops::Range;

use eigentone_music::Transport;
use eigentone_synth::EngineSettings;

/// How far ahead notes are scheduled. It is longer than a busy machine keeps a thread waiting, and shorter than
/// the shortest loop.
const AHEAD_S: f64 = 0.08;
/// A cursor that has fallen further behind than this skips to the transport.
const MAX_LATE_S: f64 = 0.25;
/// After a seek, the transport may have moved this far before the cursor looks.
const SEEK_MARGIN_S: f64 = 0.03;
/// The transport moves by hops, so a smaller difference from the player's clock is no drift.
const MAX_DRIFT_FRAMES: f64 = 2.5 * EngineSettings::LIVE_HOP as f64;

/// How far a score has been scheduled.
#[derive(Default)]
pub struct ScoreCursor {
    /// The time in the score that is to be scheduled next.
    next_s: f64,
    /// The player's frame for that time, while the score plays.
    next_frame: Option<f64>,
}

/// A stretch of a score that is to be scheduled.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Span {
    pub(super) times_s: Range<f64>,
    /// The player's frame at which the stretch starts.
    pub(super) frame: f64,
    /// Whether the stretch does not go on from the last.
    pub(super) follows_jump: bool,
}

impl ScoreCursor {
    /// The stretches that have come due, or `None` if the score is paused. `frame` is the player's next.
    pub(super) fn advance(
        &mut self,
        transport: &Transport,
        frame: u64,
        rate_hz: f64,
    ) -> Option<Vec<Span>> {
        let now_s = transport.position_s();
        if !transport.is_playing() {
            *self = Self { next_s: now_s, next_frame: None };
            return None;
        }
        // Either may have gone back to the start of the loop before the other.
        let loop_s =
            transport.loop_s().map_or(0.0, |[from_s, to_s]| f64::from(to_s) - f64::from(from_s));
        let leads_s = [0.0, loop_s, -loop_s].map(|wrap_s| self.next_s - now_s + wrap_s);
        let is_near = |lead_s: &f64| (-MAX_LATE_S..AHEAD_S + SEEK_MARGIN_S).contains(lead_s);
        let lead_s = leads_s.into_iter().filter(is_near).reduce(f64::max);
        let mut follows_jump = lead_s.is_none();
        let mut lead_s = lead_s.unwrap_or_else(|| {
            self.next_s = now_s - SEEK_MARGIN_S;
            -SEEK_MARGIN_S
        });
        let measured = frame as f64 + lead_s * rate_hz;
        let mut frame = self
            .next_frame
            .filter(|kept| (kept - measured).abs() < MAX_DRIFT_FRAMES)
            .unwrap_or(measured);
        let mut spans = Vec::new();
        while lead_s < AHEAD_S - 1e-9 {
            let to_s = self.next_s + AHEAD_S - lead_s;
            let wrap = transport.next_wrap_s(self.next_s).filter(|&[end_s, _]| end_s <= to_s);
            let [to_s, next_s] = wrap.unwrap_or([to_s; 2]);
            spans.push(Span { times_s: self.next_s..to_s, frame, follows_jump });
            frame += (to_s - self.next_s) * rate_hz;
            lead_s += to_s - self.next_s;
            follows_jump = wrap.is_some();
            self.next_s = next_s;
        }
        self.next_frame = Some(frame);
        Some(spans)
    }
}
