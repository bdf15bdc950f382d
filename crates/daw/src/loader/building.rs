//! Building the voices and the effects for the player, whenever what they depend on has changed.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use eigentone_instrument::Technique;
use eigentone_instrument::ensemble::{
    KeyRequest, KeyedEnsemble, PlaySettings, SolvedEnsemble, TuningStatus, unturned_full_scale_pa,
};
use eigentone_model::{Document, Effects, Ensemble, PitchFrom, Tool};
use eigentone_music::{BodyNote, Room};
use eigentone_synth::EffectChain;
use eigentone_workflow::effects;

use super::Context;
use crate::Parameter;
use crate::contents::{Contents, Level, Loaded, Tuning};
use crate::delivery::{Delivery, LoaderEnd, Voices};
use crate::parameter::tool_at;
use crate::shared::Shared;

/// While bodies are being solved, the voices are built again this often.
const INTERVAL: Duration = Duration::from_millis(400);

/// What the last voices were built from.
struct Built {
    loaded: Arc<Loaded>,
    tuning: Arc<Tuning>,
    tool: Option<Tool>,
    /// How many notes were still to be solved.
    waiting: usize,
    at: Duration,
}

#[derive(Default)]
pub(super) struct Builder {
    link: Option<LoaderEnd>,
    built: Option<Built>,
    /// The last effects that were built, with their room.
    effects: Option<(Effects, Option<Arc<[u8]>>)>,
    /// The request of the last voices, which a strike in the window is played by too.
    pub(super) request: Option<KeyRequest>,
}

impl Builder {
    /// Has the voices built afresh.
    pub(super) fn forget(&mut self) {
        self.built = None;
        self.request = None;
    }

    /// Returns whether the player, if there is one, has been sent the voices of every body.
    pub(super) fn step(&mut self, Context { shared, building_pool, .. }: &Context) -> bool {
        let mut locked = shared.lock();
        let new_link = locked.new_link.take();
        let contents = locked.contents.clone();
        drop(locked);
        if new_link.is_some() {
            *self = Self { link: new_link, ..Self::default() };
        } else if self.link.as_ref().is_some_and(|link| link.deliveries.is_abandoned()) {
            *self = Self::default();
        }
        let waiting = contents.waiting();
        let Some(link) = &mut self.link else { return waiting == 0 };
        while link.retired.pop().is_ok() {}

        let tool = tool_at(shared.values.get(Parameter::Tool));
        let now = shared.host.threads.now();
        let is_alike = |built: &&Built| {
            Arc::ptr_eq(&built.loaded, &contents.loaded)
                && Arc::ptr_eq(&built.tuning, &contents.tuning)
                && built.tool == tool
        };
        let alike = self.built.as_ref().filter(is_alike);
        if alike.is_some_and(|built| built.waiting == waiting) {
            return waiting == 0;
        }
        let is_too_soon = shared.is_offline.load(SeqCst)
            || alike.is_some_and(|built| now < built.at + INTERVAL)
            || contents.solved.iter().next().is_none();
        // A player that is not running is sent another instrument, but no more of the same one, since voices are large.
        let has_room = if alike.is_some() { link.is_taken() } else { link.deliveries.slots() >= 2 };
        if !has_room || (waiting > 0 && is_too_soon) {
            return false;
        }
        let rate_hz = link.rate_hz;
        self.build_effects(&contents.loaded, shared);
        let request = request(&contents, tool, rate_hz);
        let level = Level { tool, full_scale_pa: request.full_scale_pa };
        let built = building_pool.install(|| KeyedEnsemble::new(request.clone(), &contents.solved));
        let mut locked = shared.lock();
        if Arc::ptr_eq(&locked.contents.loaded, &contents.loaded) {
            locked.contents.level = (waiting == 0).then_some(level);
            if let Err(over_limit) = &built {
                locked.fault = Some(format!("{}: {over_limit}", contents.loaded.name).into());
            }
        }
        drop(locked);
        if let Ok(keyed) = built {
            self.deliver(Delivery::Keys, keyed, contents.loaded.middle_note(), shared);
        }
        self.request = Some(request);
        let at = shared.host.threads.now();
        self.built =
            Some(Built { loaded: contents.loaded, tuning: contents.tuning, tool, waiting, at });
        waiting == 0
    }

    /// Whether there is a player that is taking what it is sent.
    pub(super) fn is_heard(&self) -> bool {
        self.link.as_ref().is_some_and(LoaderEnd::is_taken)
    }

    /// Sends some voices to the player, and gives the window their meters.
    pub(super) fn deliver(
        &mut self,
        kind: fn(Box<Voices>) -> Delivery,
        keyed: KeyedEnsemble,
        driven: Option<BodyNote>,
        shared: &Shared,
    ) {
        let KeyedEnsemble { keys, meters, sources, ring_s, max_modes } = keyed;
        let sources = Arc::from(sources);
        let mut locked = shared.lock();
        locked.meters.retain(|(_, sources)| sources.strong_count() > 0);
        locked.meters.push((meters, Arc::downgrade(&sources)));
        drop(locked);
        let voices = Voices { keys, _sources: sources, driven, ring_s, max_modes, faded_hops: 0 };
        if let Some(link) = &mut self.link {
            _ = link.deliveries.push(kind(voices.into()));
        }
    }

    /// Sends new effects only if they differ, since that cuts off their tails.
    fn build_effects(&mut self, loaded: &Loaded, shared: &Shared) {
        let wanted = (loaded.ensemble.all_effects(), loaded.room.clone());
        let Some(link) = self.link.as_mut().filter(|_| self.effects.as_ref() != Some(&wanted))
        else {
            return;
        };
        let room = wanted.1.as_deref().and_then(|bytes| {
            let fault =
                |cause: &String| shared.lock().fault = Some(format!("the room {cause}").into());
            Room::parse(bytes).inspect_err(fault).ok()
        });
        let effects =
            effects::with_room(&wanted.0, room.map(|room| room.response(link.rate_hz).into()))
                .with_hall();
        let chains = (0..link.outputs).map(|_| EffectChain::new(&effects, link.rate_hz)).collect();
        _ = link.deliveries.push(Delivery::Effects(chains, effects.tail_s(link.rate_hz)));
        self.effects = Some(wanted);
    }
}

fn request(
    contents @ Contents { loaded, solved, .. }: &Contents,
    tool: Option<Tool>,
    rate_hz: f64,
) -> KeyRequest {
    let settings = PlaySettings {
        technique: Technique { tool, ..Technique::default() },
        temperament: contents.tuning.temperament(),
        ..PlaySettings::default()
    };
    let known = contents.level.filter(|level| level.tool == tool).map(|level| level.full_scale_pa);
    let measured = || {
        unturned_full_scale_pa(SolvedEnsemble {
            ensemble: &loaded.ensemble,
            solved,
            settings: &settings,
        })
    };
    let full_scale_pa = known.unwrap_or_else(measured);
    KeyRequest { ensemble: as_played(contents).into(), settings, rate_hz, full_scale_pa }
}

/// The ensemble with its unsolved bodies switched off, so that their keys borrow others meanwhile. A lone design that
/// is not on its note is shifted to each key's pitch, as it is in the studio.
fn as_played(Contents { loaded, solved, .. }: &Contents) -> Ensemble {
    let mut ensemble = Ensemble::clone(&loaded.ensemble);
    ensemble
        .sets
        .iter_mut()
        .flat_map(|set| &mut set.members)
        .for_each(|member| member.disabled = true);
    for source in loaded.notes().filter(|&source| solved.last(source).is_some()) {
        ensemble.sets[source.set].members[source.member].disabled = false;
    }
    let is_off = solved.iter().any(|(_, solved_note)| solved_note.status == TuningStatus::Off);
    if is_off && matches!(loaded.document, Document::Design(_)) {
        ensemble.rules.pitch_from = PitchFrom::Measured;
    }
    ensemble
}
