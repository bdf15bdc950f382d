//! One instance of the plug-in, and the extensions of CLAP that it has.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use clack_extensions::audio_ports::PluginAudioPorts;
use clack_extensions::clap_wrapper::vst3::PluginAsVST3;
use clack_extensions::gui::PluginGui;
use clack_extensions::latency::{PluginLatency, PluginLatencyImpl};
use clack_extensions::note_ports::PluginNotePorts;
use clack_extensions::params::PluginParams;
use clack_extensions::preset_discovery::PluginPresetLoad;
use clack_extensions::render::{PluginRender, PluginRenderImpl, RenderMode};
use clack_extensions::state::{HostState, PluginState};
use clack_extensions::tail::PluginTail;
use clack_plugin::prelude::*;
use egui_baseview::baseview::Window;
use eigentone_daw::{Instance, Player};

use crate::processor::Processor;

pub(crate) struct Eigentone;

/// What all of an instance's threads use.
pub(crate) struct Shared<'a> {
    pub(crate) host: HostSharedHandle<'a>,
    pub(crate) instance: Arc<Instance>,
    /// The number of stereo outputs.
    pub(crate) outputs: usize,
    pub(crate) is_vst3: bool,
    /// The tail, in frames. It is kept here, since a VST3 host asks for it while the audio thread runs.
    pub(crate) tail_frames: AtomicU32,
}

pub(crate) struct MainThread<'a> {
    pub(crate) host: HostMainThreadHandle<'a>,
    pub(crate) shared: &'a Shared<'a>,
    /// The window. A host may call back while a call to it is under way, so each call takes its own reference.
    pub(crate) window: RefCell<Option<Rc<Window>>>,
    pub(crate) has_parent: Cell<bool>,
    /// Whether a state has moved the parameters, and the host has yet to be told.
    pub(crate) is_rescan_due: Cell<bool>,
    /// Whether it can be. Until a VST3 is activated it may lack the handler that clap-wrapper would call unchecked.
    pub(crate) may_rescan: Cell<bool>,
}

impl Plugin for Eigentone {
    type AudioProcessor<'a> = Processor<'a>;
    type Shared<'a> = Shared<'a>;
    type MainThread<'a> = MainThread<'a>;

    fn declare_extensions(builder: &mut PluginExtensions<Self>, _: Option<&Shared<'_>>) {
        builder
            .register::<PluginAsVST3>()
            .register::<PluginAudioPorts>()
            .register::<PluginGui>()
            .register::<PluginLatency>()
            .register::<PluginNotePorts>()
            .register::<PluginParams>()
            .register::<PluginPresetLoad>()
            .register::<PluginRender>()
            .register::<PluginState>()
            .register::<PluginTail>();
    }
}

impl<'a> Shared<'a> {
    pub(crate) fn new(host: HostSharedHandle<'a>, outputs: usize, is_vst3: bool) -> Self {
        let instance = Instance::new(eigentone_host::on_cpu()).into();
        Self { host, instance, outputs, is_vst3, tail_frames: 0.into() }
    }
}

impl<'a> PluginShared<'a> for Shared<'a> {}

impl<'a> MainThread<'a> {
    pub(crate) fn new(host: HostMainThreadHandle<'a>, shared: &'a Shared<'a>) -> Self {
        Self {
            host,
            shared,
            window: RefCell::default(),
            has_parent: false.into(),
            is_rescan_due: false.into(),
            may_rescan: (!shared.is_vst3).into(),
        }
    }

    pub(crate) fn window(&self) -> Option<Rc<Window>> {
        self.window.borrow().clone()
    }
}

impl<'a> PluginMainThread<'a, Shared<'a>> for MainThread<'a> {
    fn on_main_thread(&self) {
        self.window().inspect(|window| window.host_main_thread_callback());
        if self.shared.instance.take_dirty() {
            self.host.get_extension::<HostState>().inspect(|state| state.mark_dirty(&self.host));
        }
    }
}

impl PluginLatencyImpl for MainThread<'_> {
    fn get(&self) -> u32 {
        Player::LATENCY as u32
    }
}

impl PluginRenderImpl for MainThread<'_> {
    fn has_hard_realtime_requirement(&self) -> bool {
        false
    }

    fn set(&self, mode: RenderMode) -> Result<(), PluginError> {
        self.shared.instance.set_offline(mode == RenderMode::Offline);
        Ok(())
    }
}
