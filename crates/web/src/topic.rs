//! The messages that go to the page's scripts.

use std::sync::Arc;

/// Sends the scripts a message, which is a topic, a name and some bytes. It never waits.
pub type Tell = Arc<dyn Fn(Topic, &str, &[u8]) + Send + Sync>;

/// What a message asks for. `site/cache-worker.js` handles those about solves, and `site/studio.js` the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
pub enum Topic {
    /// Hands the user a file.
    Download,
    /// Keeps a document for later visits.
    KeepDocument,
    /// Keeps another file, such as a score or a room, while there is space for it.
    KeepFile,
    /// Keeps the settings.
    KeepSettings,
    /// Keeps a recovery copy, or removes it if there are no bytes.
    KeepRecovery,
    /// Keeps a solve under its key, or removes it if there are no bytes.
    KeepSolve,
    /// Asks for the solve that was kept under a key.
    LoadSolve,
    /// Asks for the name of a file that the user picks. The message's name lists the endings.
    PickFile,
    /// Starts one more worker.
    StartWorker,
    /// Says that the solver's threads are running.
    Ready,
    /// Has the page drawn again.
    Wake,
    /// Says how far the solving has come.
    Status,
    /// Says whether a task is running that a reload would lose. The name is empty if none is.
    Task,
    /// Gives the page its title.
    Title,
    /// Asks for the microphones' names, as JSON.
    ListMicrophones,
    /// Asks for a microphone to be connected. The answer is empty, or says why that failed.
    OpenMicrophone,
    /// Disconnects the microphone.
    CloseMicrophone,
    /// Asks the user for leave to use MIDI.
    AskForMidi,
    /// Gives a script the report that it asked for.
    Report,
    /// Writes an error to the browser's console.
    Log,
    /// Says that the window has failed, and that the page must start again.
    Failed,
}
