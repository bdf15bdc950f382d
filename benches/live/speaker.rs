//! A sound device that keeps time by the clock, and counts the blocks that it would have dropped.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use eigentone_speaker::{AcceleratorFactory, Connection, Device, LiveOutput, PriorityOutcome};
use eigentone_synth::Player;

const RATE_HZ: u32 = 48_000;
/// The frames of a block, which is what a real device is asked for.
const BLOCK: usize = 512;

#[derive(Default)]
pub struct Counts {
    pub blocks: AtomicU64,
    /// The blocks that were not ready by the time that the one before had been played.
    pub dropped: AtomicU64,
    /// The longest time from a block's being asked for to its being ready.
    pub slowest_us: AtomicU64,
    /// The same, less the time that the thread took to be woken.
    pub slowest_render_us: AtomicU64,
    pub has_priority: AtomicBool,
}

pub struct PacedSpeaker {
    connection: Mutex<Option<Connection>>,
    pub counts: Arc<Counts>,
}

impl PacedSpeaker {
    pub fn start() -> Self {
        let (mut player, handle) = Player::new(RATE_HZ.into());
        let counts = Arc::<Counts>::default();
        let shared = Arc::downgrade(&counts);
        std::thread::spawn(move || {
            #[cfg(target_os = "linux")]
            let has_priority =
                audio_thread_priority::promote_current_thread_to_real_time(BLOCK as u32, RATE_HZ)
                    .is_ok();
            #[cfg(not(target_os = "linux"))]
            let has_priority = false;
            let period = Duration::from_secs_f64(BLOCK as f64 / f64::from(RATE_HZ));
            let mut asked = Instant::now();
            while let Some(counts) = shared.upgrade() {
                let woke = Instant::now();
                player.render(&mut [[0.0; 2]; BLOCK]);
                counts.slowest_render_us.fetch_max(woke.elapsed().as_micros() as u64, Relaxed);
                let taken = asked.elapsed();
                counts.has_priority.store(has_priority, Relaxed);
                counts.blocks.fetch_add(1, Relaxed);
                counts.dropped.fetch_add((taken > period).into(), Relaxed);
                counts.slowest_us.fetch_max(taken.as_micros() as u64, Relaxed);
                asked += period.max(taken);
                std::thread::sleep(asked.saturating_duration_since(Instant::now()));
            }
        });
        let device = Ok(Device { id: "clock".into(), name: "The clock".into() });
        Self {
            connection: Some(Connection { handle, device, follows_failure: false }).into(),
            counts,
        }
    }
}

impl LiveOutput for PacedSpeaker {
    fn choose(&self, _: Option<String>) {}

    fn accelerate(&self, _: Option<AcceleratorFactory>) {}

    fn list(&self) -> Receiver<Vec<Device>> {
        mpsc::channel().1
    }

    fn notify(&self, _: Box<dyn Fn() + Send>) {}

    fn priority(&self) -> Option<PriorityOutcome> {
        None
    }

    fn reconnected(&self) -> Option<Connection> {
        self.connection.lock().ok()?.take()
    }
}
