//! What an editor asks of sound devices, apart from any one machine.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use eigentone_synth::{Accelerator, PlayerHandle};

use crate::stream::{Device, PriorityOutcome};

/// Keeps a live player running while sound devices come and go. No method waits.
pub trait LiveOutput {
    /// Moves to the device with an id, or to the default.
    fn choose(&self, id: Option<String>);

    /// Starts a new player, with an accelerator or on the CPU. Without a device it is on the CPU.
    fn accelerate(&self, factory: Option<AcceleratorFactory>);

    /// Asks for the devices. The answer comes when they have been found.
    fn list(&self) -> Receiver<Vec<Device>>;

    /// Has a function called, from any thread, whenever there is a new player or a list of devices.
    fn notify(&self, notify: Box<dyn Fn() + Send>);

    /// Whether the device's thread has real-time priority, or why not. It is `None` until that is known.
    fn priority(&self) -> Option<PriorityOutcome>;

    /// The newest player, if there has been one since the last call.
    fn reconnected(&self) -> Option<Connection>;
}

/// Gives each new player its accelerator. It is called on that player's own thread.
pub type AcceleratorFactory = Arc<dyn Fn() -> Result<Box<dyn Accelerator>, String> + Send + Sync>;

/// A new player. Notes that the last one was playing have ended.
pub struct Connection {
    /// The handle that plays notes on the new player.
    pub handle: PlayerHandle,
    /// The device on which the player is heard, or why there is none.
    pub device: Result<Device, String>,
    /// Whether the player is new because the last device failed.
    pub follows_failure: bool,
}
