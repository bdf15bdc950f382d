//! The player, in an audio worklet.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver};

use eigentone_speaker::{AcceleratorFactory, Connection, Device, LiveOutput, PriorityOutcome};
use eigentone_synth::{Frame, Player};
use rtrb::Producer;
use wasm_bindgen::prelude::wasm_bindgen;

use super::{app, failures, lock, microphone};

/// The frames in one block of Web Audio.
const BLOCK: usize = 128;

/// The newest player's handle, until the studio takes it.
static CONNECTION: Mutex<Option<Connection>> = Mutex::new(None);
/// The newest player, until a worklet takes it.
static UNCLAIMED: Mutex<Option<AudioThread>> = Mutex::new(None);

fn device() -> Device {
    Device { id: "browser".into(), name: "The browser's output".into() }
}

/// All that the audio thread owns.
#[wasm_bindgen]
pub struct AudioThread {
    player: Player,
    recorded: Producer<Frame>,
    /// One block of the left channel and one of the right, which the worklet reads and writes in place.
    channels: [[f32; BLOCK]; 2],
}

// A worklet that panics is dropped, so nothing sees its state afterwards.
impl RefUnwindSafe for AudioThread {}
impl UnwindSafe for AudioThread {}

#[wasm_bindgen]
impl AudioThread {
    /// Takes the player that [`prepare_audio`] made. It locks and allocates, so it comes before the first block.
    pub fn claim() -> Option<AudioThread> {
        failures::silence_this_thread();
        lock(&UNCLAIMED).take()
    }

    /// Where the two channels are in memory.
    #[wasm_bindgen(js_name = channelsAddress)]
    pub fn channels_address(&mut self) -> usize {
        self.channels.as_mut_ptr().expose_provenance()
    }

    /// Takes the channels as a block from the microphone.
    pub fn record(&mut self) {
        let [left, right] = &self.channels;
        microphone::record(
            &mut self.recorded,
            left.iter().zip(right).map(|(&left, &right)| [left, right]),
        );
    }

    /// Fills the channels with the next block of sound.
    pub fn render(&mut self) {
        let mut frames = [[0.0; 2]; BLOCK];
        self.player.render(&mut frames);
        self.channels = [0, 1].map(|ear| frames.map(|frame| frame[ear]));
    }
}

/// Makes a player for the next worklet. `fault` says why no worklet will come, if none will.
#[wasm_bindgen(js_name = prepareAudio)]
pub fn prepare_audio(rate_hz: u32, follows_failure: bool, fault: Option<String>) {
    let (player, handle) = Player::new(rate_hz.into());
    let recorded = microphone::new_queue(rate_hz);
    *lock(&UNCLAIMED) = Some(AudioThread { player, recorded, channels: [[0.0; BLOCK]; 2] });
    let device = fault.map_or_else(|| Ok(device()), Err);
    *lock(&CONNECTION) = Some(Connection { handle, device, follows_failure });
    app::wake();
}

/// The browser's one output. The system chooses its device, and it is always on the CPU.
pub(super) struct PageOutput;

impl LiveOutput for PageOutput {
    fn choose(&self, _: Option<String>) {}

    fn accelerate(&self, _: Option<AcceleratorFactory>) {}

    fn list(&self) -> Receiver<Vec<Device>> {
        let (answer, answered) = mpsc::channel();
        let _ = answer.send(vec![device()]);
        answered
    }

    /// [`prepare_audio`] wakes the window itself.
    fn notify(&self, _: Box<dyn Fn() + Send>) {}

    fn priority(&self) -> Option<PriorityOutcome> {
        None
    }

    fn reconnected(&self) -> Option<Connection> {
        lock(&CONNECTION).take()
    }
}
