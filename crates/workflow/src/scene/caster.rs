//! Solving a scene's things while it is being changed.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eigentone_model::Scene;
use eigentone_scene::Cast;

use super::casting::Wardrobe;
use crate::backend::Compute;
use crate::{Answerer, Error, Job};

/// A scene's things, or why one cannot be solved.
pub type Casting = Result<Arc<Cast>, String>;

/// Solves only what has changed, on a thread of its own.
pub struct Caster {
    worker: Answerer<(Scene, Arc<Compute>), (Scene, Casting)>,
    cancel: Arc<AtomicBool>,
    given: Option<Scene>,
    is_busy: bool,
}

impl Caster {
    /// `wake` is called when there is a casting.
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let mut wardrobe = Wardrobe::default();
        let cancel = Arc::new(AtomicBool::new(false));
        let own = cancel.clone();
        let work = move |(scene, compute): (Scene, Arc<Compute>)| {
            let job = Job::unwatched(&own, &compute);
            let cast = scene
                .validate()
                .map_err(Error::from)
                .and_then(|()| crate::guarded(|| wardrobe.cast((Path::new(""), &scene), job)));
            let casting = cast.map(|own| Arc::new(own.0)).map_err(Error::into_cause);
            (scene, casting)
        };
        Self { worker: Answerer::new(work, wake), cancel, given: None, is_busy: false }
    }

    /// Takes up any change to a scene, and returns the newest casting since the last call.
    pub fn follow(&mut self, scene: &Scene, compute: &Arc<Compute>) -> Option<Casting> {
        if self.given.as_ref() != Some(scene) {
            (self.given, self.is_busy) = (Some(scene.clone()), true);
            self.worker.give((scene.clone(), compute.clone()));
        }
        let (solved, casting) = self.worker.answer()?;
        self.is_busy = solved != *scene;
        Some(casting)
    }

    /// Whether another is to come.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }
}

impl Drop for Caster {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}
