//! What one instance's threads have in common. The audio thread uses the atomics alone.

use std::path::PathBuf;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU32, AtomicU64};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use eigentone_instrument::Message;
use eigentone_model::Strike;
use eigentone_music::{BodyNote, Meters, Receiver};
use eigentone_workflow::Host;

use crate::Values;
use crate::contents::Contents;
use crate::delivery::LoaderEnd;

pub(crate) struct Shared {
    pub(crate) host: Host,
    pub(crate) values: Values,
    locked: Mutex<Locked>,
    /// Wakes the loader.
    pub(crate) waker: Sender<()>,
    /// Counts the changes that call for other voices.
    pub(crate) revision: AtomicU64,
    /// The last revision for which every body is solved and the voices have been delivered.
    pub(crate) settled_revision: AtomicU64,
    /// For each key, a bit for each channel that has played it.
    pub(crate) played: [AtomicU16; 128],
    /// Whether the DAW is rendering with no deadline.
    pub(crate) is_offline: AtomicBool,
    pub(crate) is_window_open: AtomicBool,
    /// Whether the contents have changed since the DAW was last told.
    pub(crate) is_dirty: AtomicBool,
    /// Whether the player has had to give up its voices.
    pub(crate) has_failed: AtomicBool,
    pub(crate) is_closed: AtomicBool,
    /// The bits of the peak at each ear since it was last read. Positive floats are in the order of their bits.
    pub(crate) peaks: [AtomicU32; 2],
}

/// What is shared under the lock, which is never held for longer than a copy.
#[derive(Default)]
pub(crate) struct Locked {
    pub(crate) contents: Contents,
    /// The file or the preset that is to take the place of the contents.
    pub(crate) opening: Option<Arc<PathBuf>>,
    /// Why the last thing that was asked for failed.
    pub(crate) fault: Option<Message>,
    /// What else the user should know.
    pub(crate) remark: Option<String>,
    /// The link to a new player, which the loader has not yet taken.
    pub(crate) new_link: Option<LoaderEnd>,
    /// The note that the pointer is over, and any place where it has clicked.
    pub(crate) pointed: Option<(BodyNote, Option<Strike>)>,
    /// The meters of the voices that the player holds, with their notes.
    pub(crate) meters: Vec<(Meters, Weak<[BodyNote]>)>,
    pub(crate) window_size: Option<[f32; 2]>,
    /// A state that could not be read, which is saved again as it came.
    pub(crate) unread_state: Option<Vec<u8>>,
    /// Whether the contents came from a file, a preset or a state, and are not those of a new instance.
    pub(crate) is_chosen: bool,
    /// The MIDI settings that the last player had been sent, and whether it had set up MPE.
    pub(crate) midi_settings: Option<(Receiver, bool)>,
}

impl Locked {
    /// Takes other contents, and forgets all that was about the last.
    pub(crate) fn replace(&mut self, contents: Contents) {
        *self = Self {
            contents,
            opening: None,
            fault: None,
            remark: None,
            new_link: self.new_link.take(),
            pointed: None,
            meters: Vec::new(),
            window_size: self.window_size,
            unread_state: None,
            is_chosen: true,
            midi_settings: self.midi_settings.take(),
        };
    }
}

impl Shared {
    pub(crate) fn new(host: Host, waker: Sender<()>) -> Self {
        Self {
            host,
            values: Values::default(),
            locked: Mutex::default(),
            waker,
            revision: 1.into(),
            settled_revision: 0.into(),
            played: std::array::from_fn(|_| 0.into()),
            is_offline: false.into(),
            is_window_open: false.into(),
            is_dirty: false.into(),
            has_failed: false.into(),
            is_closed: false.into(),
            peaks: Default::default(),
        }
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Locked> {
        self.locked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change that calls for other voices, and wakes the loader.
    pub(crate) fn revise(&self, change: impl FnOnce(&mut Locked)) {
        change(&mut self.lock());
        self.revision.fetch_add(1, SeqCst);
        self.wake();
    }

    pub(crate) fn wake(&self) {
        _ = self.waker.send(());
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.settled_revision.load(SeqCst) >= self.revision.load(SeqCst)
    }
}
