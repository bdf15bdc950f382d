//! One instrument in a DAW, as its main thread and its window see it.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use eigentone_instrument::Message;
use eigentone_instrument::ensemble::SolvedNotes;
use eigentone_model::{Ensemble, Keymap, Scale, Strike};
use eigentone_music::{BodyNote, Motions};
use eigentone_workflow::{Error, Host, editing, file_names};

use crate::contents::{Contents, ScalaFile, Tuning};
use crate::shared::Shared;
use crate::stored::State;
use crate::{Parameter, Player, StateError, Values, delivery, loader};

/// A new player is held back for at most this long, so that a note in its first block finds its voice.
const MAX_START: Duration = Duration::from_millis(200);
/// A peak below this, −80 dB, is not shown.
const MIN_HEARD: f32 = 1e-4;
/// The most letters of a document's name in that of its copy.
const COPY_LETTERS: usize = 40;

/// One instrument. It does no work until it has a player or a window, since a DAW makes instances just to look at
/// them. Dropping it cancels its work, and waits for none.
pub struct Instance {
    shared: Arc<Shared>,
    /// What wakes the loader, until that has been started.
    unstarted: Mutex<Option<Receiver<()>>>,
}

/// What an instance is doing.
pub struct Status {
    /// The name of the document or the preset.
    pub name: String,
    /// The file that is watched for changes.
    pub path: Option<PathBuf>,
    /// The ensemble that the keys play.
    pub ensemble: Arc<Ensemble>,
    /// The ensemble's notes that are solved.
    pub solved: Arc<SolvedNotes>,
    /// How many notes are still to be solved.
    pub waiting: usize,
    /// The file or the preset that is being opened.
    pub opening: Option<PathBuf>,
    /// The names of the Scala scale and of the keyboard map, for each that there is.
    pub tuning_names: Vec<String>,
    /// Why the last thing that was asked for failed.
    pub fault: Option<Message>,
    /// What else the user should know.
    pub remark: Option<String>,
    /// How strongly each note is ringing.
    pub motions: Motions,
}

impl Instance {
    /// An instance of the marimba.
    pub fn new(host: Host) -> Self {
        let (waker, wakings) = mpsc::channel();
        Self { shared: Shared::new(host, waker).into(), unstarted: Some(wakings).into() }
    }

    /// The machine that the instance runs on.
    pub fn host(&self) -> &Host {
        &self.shared.host
    }

    /// The positions of the parameters.
    pub fn values(&self) -> &Values {
        &self.shared.values
    }

    /// A player for the audio thread, with some stereo outputs, in place of any earlier one.
    pub fn player(&self, rate_hz: f64, outputs: usize) -> Player {
        let (loader_end, player_end) = delivery::link(rate_hz, outputs);
        self.shared.revise(|locked| locked.new_link = Some(loader_end));
        self.start();
        let mut player = Player::new(self.shared.clone(), player_end, rate_hz, outputs);
        let is_solved = self.shared.lock().contents.solved.iter().next().is_some();
        player.wait_for_keys(if is_solved { MAX_START } else { Duration::ZERO });
        player
    }

    /// Says whether the DAW is rendering with no deadline. The player then waits until every body is solved.
    pub fn set_offline(&self, is_offline: bool) {
        self.shared.is_offline.store(is_offline, SeqCst);
    }

    /// Says whether the window is open, and so needs the bodies' shapes.
    pub fn set_window_open(&self, is_open: bool) {
        self.shared.is_window_open.store(is_open, SeqCst);
        if is_open {
            self.start();
        }
    }

    fn start(&self) {
        if let Some(wakings) = self.unstarted.lock().ok().and_then(|mut wakings| wakings.take()) {
            loader::start(self.shared.clone(), wakings);
        }
    }

    /// Opens a preset, a document or a Scala file. A document is opened in the background, and the last one plays
    /// until the new one can. If either fails, the [status](Self::status) says why.
    pub fn open(&self, path: &Path) {
        let mut tuning = Tuning::clone(&self.shared.lock().contents.tuning);
        let read = match &*file_names::extension(path) {
            "scl" => self.scala(path, Scale::parse).map(|file| tuning.scale = Some(file)),
            "kbm" => self.scala(path, Keymap::parse).map(|file| tuning.keymap = Some(file)),
            _ => {
                return self.shared.revise(|locked| {
                    locked.opening = Some(Arc::new(path.into()));
                    locked.fault = None;
                });
            }
        };
        match read {
            Ok(()) => self.set_tuning(tuning),
            Err(error) => self.shared.lock().fault = Some(error.message()),
        }
    }

    fn scala<T, Fault: std::fmt::Display>(
        &self,
        path: &Path,
        parse: impl FnOnce(&[u8]) -> Result<T, Fault>,
    ) -> Result<ScalaFile<T>, Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        let file = |bytes: &[u8]| {
            parse(bytes).map(|parsed| ScalaFile { name, bytes: bytes.into(), parsed })
        };
        self.host().parse(path, Scale::MAX_BYTES, file)
    }

    /// Takes away any Scala files, so that each body keeps its own tuning.
    pub fn clear_tuning(&self) {
        self.set_tuning(Tuning::default());
    }

    fn set_tuning(&self, tuning: Tuning) {
        self.shared.revise(|locked| {
            locked.contents.tuning = tuning.into();
            locked.fault = None;
        });
        self.shared.is_dirty.store(true, SeqCst);
    }

    /// Gets ready to strike a note's body or, given a place on it, strikes it there.
    pub fn point_at(&self, source: BodyNote, strike: Option<Strike>) {
        let mut locked = self.shared.lock();
        // A click that the loader has not yet seen stays.
        if strike.is_some() || !matches!(locked.pointed, Some((_, Some(_)))) {
            locked.pointed = Some((source, strike));
            self.shared.wake();
        }
    }

    /// A file that holds the document, for the studio to edit. That is the document's own file if it is still the same.
    /// Otherwise it is a new copy in `folder`, which is watched from now on.
    pub fn file_to_edit(&self, folder: &Path) -> Result<PathBuf, Error> {
        let loaded = self.shared.lock().contents.loaded.clone();
        let host = self.host();
        if let Some(file) =
            loaded.file.as_ref().filter(|file| host.is_file(&file.path) && !file.has_changed(host))
        {
            return Ok(file.path.clone());
        }
        let stem =
            Some(file_names::plain(&loaded.name, COPY_LETTERS)).filter(|stem| !stem.is_empty());
        let stem = stem.map_or("instrument".into(), file_names::portable);
        let names = std::iter::once(stem.clone())
            .chain((2..).map(|number: u64| format!("{stem}-{number}")));
        let mut paths = names.map(|name| folder.join(format!("{name}.json")));
        let path = paths.find(|path| !host.exists(path)).expect("the numbers do not end");
        editing::save(loaded.document.clone(), &path, host)?;
        self.open(&path);
        Ok(path)
    }

    /// What the instance is doing.
    pub fn status(&self) -> Status {
        let locked = self.shared.lock();
        let contents @ Contents { loaded, tuning, solved, .. } = &locked.contents;
        let mut motions = Motions::new();
        for (meters, sources) in &locked.meters {
            sources.upgrade().inspect(|sources| meters.add_to(sources, &mut motions));
        }
        let unsolved = loaded.notes().find_map(|source| solved.fault(&loaded.ensemble, source));
        // That fault stands until the body is mended, so a remark goes before it.
        let unsolved = unsolved.filter(|_| locked.remark.is_none());
        let scale_name = tuning.scale.iter().map(|file| file.name.clone());
        Status {
            name: loaded.name.clone(),
            path: loaded.file.as_ref().map(|file| file.path.clone()),
            ensemble: loaded.ensemble.clone(),
            solved: solved.clone(),
            waiting: contents.waiting(),
            opening: locked.opening.as_deref().cloned(),
            tuning_names: scale_name
                .chain(tuning.keymap.iter().map(|file| file.name.clone()))
                .collect(),
            fault: locked.fault.as_ref().or(unsolved).cloned(),
            remark: locked.remark.clone(),
            motions,
        }
    }

    /// Forgets the fault and the remark, once the user has seen them.
    pub fn dismiss(&self) {
        let mut locked = self.shared.lock();
        locked.fault = None;
        locked.remark = None;
    }

    /// The peak at each ear since the last call.
    pub fn take_peaks(&self) -> [f32; 2] {
        self.shared.peaks.each_ref().map(|bits| f32::from_bits(bits.swap(0, SeqCst)))
    }

    /// Whether any sound has been made since the [peaks were taken](Self::take_peaks).
    pub fn is_sounding(&self) -> bool {
        self.shared.peaks.iter().any(|bits| f32::from_bits(bits.load(SeqCst)) > MIN_HEARD)
    }

    /// Whether the document or the tuning has changed since the DAW was last [told](Self::take_dirty).
    pub fn is_dirty(&self) -> bool {
        self.shared.is_dirty.load(SeqCst)
    }

    /// The same, for a caller that now tells the DAW.
    pub fn take_dirty(&self) -> bool {
        self.shared.is_dirty.swap(false, SeqCst)
    }

    /// The size at which the window was left, in points. It is not saved, since a project may move to a smaller screen,
    /// and some DAWs never let a window shrink below its first size.
    pub fn window_size(&self) -> Option<[f32; 2]> {
        self.shared.lock().window_size
    }

    /// Keeps the window's size, in points.
    pub fn set_window_size(&self, size: [f32; 2]) {
        self.shared.lock().window_size = Some(size);
    }

    /// The whole state: the document, its solved voices, its tuning and the parameters.
    pub fn save(&self) -> std::io::Result<Vec<u8>> {
        let locked = self.shared.lock();
        if let Some(bytes) = &locked.unread_state {
            return Ok(bytes.clone());
        }
        let state = State {
            contents: locked.contents.clone(),
            positions: Parameter::ALL
                .iter()
                .map(|&parameter| self.values().get(parameter))
                .collect(),
        };
        drop(locked);
        Ok(state.to_bytes()?)
    }

    /// Takes a state that was [saved](Self::save). If that fails, the sound stays as it was.
    pub fn restore(&self, bytes: &[u8]) -> Result<(), StateError> {
        let State { contents, positions } = State::from_bytes(bytes).inspect_err(|error| {
            let mut locked = self.shared.lock();
            locked.fault = Some(error.to_string().into());
            // A new instance has nothing to lose, and the state may be the project's only copy of its instrument.
            let is_new = !locked.is_chosen
                && locked.contents.tuning.temperament().is_none()
                && Parameter::ALL
                    .iter()
                    .all(|&parameter| self.values().get(parameter) == parameter.default_position());
            if is_new || matches!(error, StateError::Newer(_)) {
                locked.unread_state = Some(bytes.into());
            }
        })?;
        Parameter::ALL
            .iter()
            .zip(positions)
            .for_each(|(&parameter, position)| self.values().set(parameter, position));
        self.shared.revise(|locked| locked.replace(contents));
        Ok(())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, SeqCst);
        self.shared.wake();
    }
}
