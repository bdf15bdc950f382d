//! Asking for a frame when the DAW plays a note or moves a parameter, so that a window at rest seldom draws.

use std::sync::{Arc, Weak};
use std::time::Duration;

use eframe::egui::Context;
use eigentone_daw::{Instance, Parameter};

/// The audio thread cannot wake the window, so a thread looks at the instance this often.
const INTERVAL: Duration = Duration::from_millis(25);

/// Wakes the window for as long as it is kept.
pub(super) struct Waker {
    _context: Arc<Context>,
}

impl Waker {
    pub(super) fn start(context: &Context, instance: &Arc<Instance>) -> Self {
        let context = Arc::new(context.clone());
        let (weak_context, weak_instance) = (Arc::downgrade(&context), Arc::downgrade(instance));
        let threads = instance.host().threads.clone();
        instance.host().threads.spawn(Box::new(move || {
            let mut positions = Vec::new();
            while wake(&weak_context, &weak_instance, &mut positions).is_some() {
                threads.sleep(INTERVAL);
            }
        }));
        Self { _context: context }
    }
}

/// Asks for a frame if there is sound, or if the parameters have left their last `positions`. Returns `None` once the
/// window has closed.
fn wake(
    context: &Weak<Context>,
    instance: &Weak<Instance>,
    positions: &mut Vec<f64>,
) -> Option<()> {
    let (context, instance) = (context.upgrade()?, instance.upgrade()?);
    let now: Vec<_> =
        Parameter::ALL.iter().map(|&parameter| instance.values().get(parameter)).collect();
    if instance.is_sounding() || now != *positions {
        *positions = now;
        context.request_repaint();
    }
    Some(())
}
