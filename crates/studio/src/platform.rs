//! What the studio needs of the machine that it runs on.

use std::path::PathBuf;
use std::sync::Arc;

use eigentone_model::Document;
use eigentone_speaker::{LiveOutput, MidiService};
use eigentone_workflow::home::Home;
use eigentone_workflow::host::{Accelerators, Backend};
use eigentone_workflow::{Error, Host};

/// Starts a backend. It is called on a background thread, since a GPU can take a second to start.
pub type BackendStarter =
    Arc<dyn Fn(Backend) -> Result<Arc<dyn Accelerators>, Error> + Send + Sync>;

/// The machine, as the studio sees it.
pub struct Platform {
    /// Files, threads, the cache, and the backend to begin on.
    pub host: Host,
    /// Where settings and recovery copies are kept. With `None`, neither is kept.
    pub home: Option<Box<dyn Home>>,
    /// The sound output.
    pub speaker: Box<dyn LiveOutput>,
    /// The MIDI ports.
    pub midi: Arc<dyn MidiService>,
    /// Starts the backend that the user chooses.
    pub start_backend: BackendStarter,
    /// Shows the system's file dialog and waits for its answer, on a background thread.
    pub file_dialog: fn(FileRequest) -> Option<PathBuf>,
    /// The web page that the studio is in, unless it has a window on a desktop.
    pub web_page: Option<WebPage>,
}

/// A page in a browser. There the studio saves by downloading, fits a phone, and has neither Quit nor a backend to
/// choose.
#[derive(Clone, Copy)]
pub struct WebPage {
    /// The address that opens a document, or why it has none.
    pub link_to: fn(&Document) -> Result<String, String>,
    /// Has the page drawn again. It is called from any thread, where eframe's way serves only the page's.
    pub wake: fn(),
    /// Whether unsaved work is taken up with no question, since a reload is no crash.
    pub resumes_work: bool,
}

/// What a file dialog is to ask for.
pub struct FileRequest {
    /// The folder that the dialog opens in.
    pub folder: PathBuf,
    /// The endings of the files to list, without their dots. With none, a folder is asked for.
    pub extensions: Vec<String>,
    /// The name to offer for a file that is being saved, or `None` if one is being opened.
    pub save_as: Option<String>,
}
