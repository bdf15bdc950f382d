//! Solving a scene's things while it is being changed.

use std::sync::Arc;

use eigentone_instrument::{Error, guarded};
use eigentone_model::Scene;
use eigentone_scene::SolvedScene;

use super::Worker;
use crate::Host;
use crate::things::TimbreCache;

/// A scene's solved things, or why one cannot be solved.
pub type SceneAnswer = Result<Arc<SolvedScene>, Error>;

/// Solves only the things of a scene that have changed.
pub struct SceneWorker {
    worker: Worker<(Scene, Host), SceneAnswer>,
    /// The scene that the worker was last given.
    scene: Option<Scene>,
}

impl SceneWorker {
    /// Starts the thread. `notify` is called, from there, whenever an answer is ready.
    pub fn new(host: &Host, notify: impl Fn() + Send + Sync + 'static) -> Self {
        let mut timbres = TimbreCache::default();
        let worker = Worker::new(host, notify, move |(scene, host): (Scene, Host), reply| {
            reply.send(guarded(|| {
                scene.validate().map_err(Error::Document)?;
                let (solved, _) = timbres.solve(&scene, host.job(reply.cancel()))?;
                Ok(Arc::new(solved))
            }));
        });
        Self { worker, scene: None }
    }

    /// Takes up any change to a scene, and returns the newest answer since the last call.
    pub fn follow(&mut self, scene: &Scene, host: &Host) -> Option<SceneAnswer> {
        if self.scene.as_ref() != Some(scene) {
            self.scene = Some(scene.clone());
            self.worker.queue((scene.clone(), host.clone()));
        }
        self.worker.answers().last()
    }

    /// Whether another answer is to come.
    pub fn is_busy(&self) -> bool {
        !self.worker.is_up_to_date()
    }
}
