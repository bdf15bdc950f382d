//! A DAW that hosts one instance.

use std::ffi::{CStr, CString};
use std::path::Path;
use std::time::{Duration, Instant};

use clack_extensions::audio_ports::PluginAudioPorts;
use clack_extensions::latency::PluginLatency;
use clack_extensions::params::PluginParams;
use clack_extensions::preset_discovery::PluginPresetLoad;
use clack_extensions::preset_discovery::preset_data::Location;
use clack_extensions::render::{PluginRender, RenderMode};
use clack_extensions::state::PluginState;
use clack_extensions::tail::{PluginTail, TailLength};
use clack_host::events::event_types::{
    MidiEvent, MidiSysExEvent, NoteChokeEvent, NoteExpressionEvent, NoteExpressionType,
    NoteOffEvent, NoteOnEvent, ParamValueEvent,
};
use clack_host::prelude::*;
use eigentone_daw::Parameter;

pub const STEREO: &CStr = c"eigentone.stereo";
pub const MULTI_OUT: &CStr = c"eigentone.multi-out";

pub type Frame = [f32; 2];

/// What the DAW sends at one frame.
#[derive(Debug, Clone, Copy)]
pub enum Sent {
    Midi([u8; 3]),
    SysEx(&'static [u8]),
    /// A key on the first channel, and the note's identifier.
    On(u8, u32),
    /// These three name their note by its identifier alone.
    Off(u32),
    Choke(u32),
    Express(u32, NoteExpressionType, f64),
    Turn(Parameter, f64),
}

pub struct Daw {
    processor: Option<StartedPluginAudioProcessor<()>>,
    instance: PluginInstance<()>,
    rate_hz: f64,
    /// The frames in each block, up to those that the plug-in was activated for.
    pub block: usize,
    /// The allocations and the releases of memory within the plug-in's `process` and `reset` so far.
    pub heap_uses: u64,
    /// The time that each block of the last render took.
    pub block_times: Vec<Duration>,
}

impl Daw {
    pub fn new(entry: &PluginEntry, id: &CStr) -> Self {
        let host = HostInfo::new("tests", "eigentone", "", "1").unwrap();
        let instance = PluginInstance::new(|_| (), |_| (), entry, id, &host).unwrap();
        Self {
            processor: None,
            instance,
            rate_hz: 0.0,
            block: 0,
            heap_uses: 0,
            block_times: Vec::new(),
        }
    }

    /// Opens a file, or else the preset of that name.
    pub fn open(&mut self, source: &Path) {
        let name = CString::new(source.to_str().unwrap()).unwrap();
        let (location, key) = match source.is_absolute() {
            true => (Location::File { path: &name }, None),
            false => (Location::Plugin, Some(&*name)),
        };
        let plugin = self.instance.plugin_handle();
        plugin
            .get_extension::<PluginPresetLoad>()
            .unwrap()
            .load_from_location(&plugin, location, key)
            .unwrap();
    }

    pub fn set_offline(&mut self, is_offline: bool) {
        let plugin = self.instance.plugin_handle();
        let mode = if is_offline { RenderMode::Offline } else { RenderMode::Realtime };
        plugin.get_extension::<PluginRender>().unwrap().set(&plugin, mode).unwrap();
    }

    /// Types a parameter's value.
    pub fn set(&mut self, parameter: Parameter, text: &str) {
        let plugin = self.instance.plugin_handle();
        let params = plugin.get_extension::<PluginParams>().unwrap();
        let id = ClapId::new(parameter as u32);
        let position = params.text_to_value(&plugin, id, &CString::new(text).unwrap()).unwrap();
        let events = [ParamValueEvent::new(0, id, Pckn::match_all(), position)];
        let (input, output) = (&InputEvents::from_buffer(&events), &mut OutputEvents::void());
        match &mut self.processor {
            Some(processor) => params.flush_active(&mut processor.plugin_handle(), input, output),
            None => {
                params.flush(&mut self.instance.inactive_plugin_handle().unwrap(), input, output)
            }
        }
    }

    /// A parameter's value, as the DAW shows it.
    pub fn get(&mut self, parameter: Parameter) -> String {
        let plugin = self.instance.plugin_handle();
        let params = plugin.get_extension::<PluginParams>().unwrap();
        let id = ClapId::new(parameter as u32);
        let mut text = [0; 64];
        let text =
            params.value_to_text(&plugin, id, params.get_value(&plugin, id).unwrap(), &mut text);
        String::from_utf8(text.unwrap().to_vec()).unwrap()
    }

    pub fn save(&mut self) -> Vec<u8> {
        let plugin = self.instance.plugin_handle();
        let mut bytes = Vec::new();
        plugin.get_extension::<PluginState>().unwrap().save(&plugin, &mut bytes).unwrap();
        bytes
    }

    /// Returns whether the plug-in took the state.
    pub fn load(&mut self, mut bytes: &[u8]) -> bool {
        let plugin = self.instance.plugin_handle();
        plugin.get_extension::<PluginState>().unwrap().load(&plugin, &mut bytes).is_ok()
    }

    pub fn latency(&mut self) -> usize {
        let plugin = self.instance.plugin_handle();
        plugin.get_extension::<PluginLatency>().unwrap().get(&plugin) as usize
    }

    pub fn tail_s(&mut self) -> f64 {
        let plugin = self.processor.as_mut().unwrap().plugin_handle();
        let TailLength::Finite(frames) = plugin.get_extension::<PluginTail>().unwrap().get(&plugin)
        else {
            panic!()
        };
        f64::from(frames) / self.rate_hz
    }

    pub fn activate(&mut self, rate_hz: f64, block: usize) {
        self.deactivate();
        let configuration = PluginAudioConfiguration {
            sample_rate: rate_hz,
            min_frames_count: 1,
            max_frames_count: block as u32,
        };
        let processor = self.instance.activate(|_, _| (), configuration).unwrap();
        self.processor = Some(processor.start_processing().unwrap());
        self.rate_hz = rate_hz;
        self.block = block;
    }

    fn deactivate(&mut self) {
        self.processor
            .take()
            .into_iter()
            .for_each(|processor| self.instance.deactivate(processor.stop_processing()));
    }

    pub fn reset(&mut self) {
        self.heap_uses += heap_uses(|| self.processor.as_mut().unwrap().reset());
    }

    /// The first output from a reset, with the latency taken off as a DAW does.
    pub fn bounce(&mut self, events: &[(usize, Sent)], seconds: f64) -> Vec<Frame> {
        self.bounce_all(events, &[], seconds).swap_remove(0)
    }

    /// The same for every output, with some input.
    pub fn bounce_all(
        &mut self,
        events: &[(usize, Sent)],
        input: &[f32],
        seconds: f64,
    ) -> Vec<Vec<Frame>> {
        self.reset();
        let latency = self.latency();
        let outputs = self.render(events, input, (seconds * self.rate_hz) as usize + latency);
        outputs.into_iter().map(|mut output| output.split_off(latency)).collect()
    }

    /// The next frames of every output. The events are in order of their frames.
    pub fn render(
        &mut self,
        events: &[(usize, Sent)],
        input: &[f32],
        frames: usize,
    ) -> Vec<Vec<Frame>> {
        let plugin = self.instance.plugin_handle();
        let count =
            plugin.get_extension::<PluginAudioPorts>().unwrap().count(&plugin, false) as usize;
        let mut input = input.to_vec();
        input.resize(frames, 0.0);
        let mut input = [input.clone(), input];
        // A DAW's buffers hold anything at first.
        let mut outputs = vec![[vec![f32::NAN; frames], vec![f32::NAN; frames]]; count];
        let [mut input_ports, mut output_ports] =
            [1, count].map(|ports| AudioPorts::with_capacity(2 * ports, ports));
        let mut events = events.iter().peekable();
        let mut block_events = EventBuffer::new();
        self.block_times.clear();
        for start in (0..frames).step_by(self.block) {
            let span = start..frames.min(start + self.block);
            block_events.clear();
            while let Some(&(frame, sent)) = events.next_if(|event| event.0 < span.end) {
                push(&mut block_events, (frame - start) as u32, sent);
            }
            let channels =
                input.iter_mut().map(|channel| InputChannel::variable(&mut channel[span.clone()]));
            let input = input_ports.with_input_buffers([AudioPortBuffer {
                latency: 0,
                channels: AudioPortBufferType::f32_input_only(channels),
            }]);
            let mut output = output_ports.with_output_buffers(outputs.iter_mut().map(|channels| {
                AudioPortBuffer {
                    latency: 0,
                    channels: AudioPortBufferType::f32_output_only(
                        channels.iter_mut().map(|channel| &mut channel[span.clone()]),
                    ),
                }
            }));
            let processor = self.processor.as_mut().unwrap();
            let mut time = Duration::ZERO;
            self.heap_uses += heap_uses(|| {
                let began = Instant::now();
                processor
                    .process(
                        &input,
                        &mut output,
                        &block_events.as_input(),
                        &mut OutputEvents::void(),
                        None,
                        None,
                    )
                    .unwrap();
                time = began.elapsed();
            });
            self.block_times.push(time);
        }
        outputs
            .into_iter()
            .map(|[left, right]| left.into_iter().zip(right).map(Frame::from).collect())
            .collect()
    }
}

impl Drop for Daw {
    fn drop(&mut self) {
        self.deactivate();
    }
}

fn heap_uses(work: impl FnOnce()) -> u64 {
    let counted = allocation_counter::measure(work);
    counted.count_total + counted.count_current.unsigned_abs()
}

#[allow(unsafe_code, reason = "CLAP lends a system exclusive message by a pointer")]
fn push(events: &mut EventBuffer, time: u32, sent: Sent) {
    let by_id = |id: u32| Pckn { note_id: id.into(), ..Pckn::match_all() };
    match sent {
        Sent::Midi(bytes) => events.push(&MidiEvent::new(time, 0, bytes)),
        // SAFETY: the bytes are static.
        Sent::SysEx(bytes) => events.push(&unsafe { MidiSysExEvent::new(time, 0, bytes) }),
        Sent::On(key, id) => {
            events.push(&NoteOnEvent::new(time, Pckn::new(0_u16, 0_u16, key, id), 100.0 / 127.0))
        }
        Sent::Off(id) => events.push(&NoteOffEvent::new(time, by_id(id), 0.0)),
        Sent::Choke(id) => events.push(&NoteChokeEvent::new(time, by_id(id))),
        Sent::Express(id, kind, value) => {
            events.push(&NoteExpressionEvent::new(time, by_id(id), kind, value))
        }
        Sent::Turn(parameter, position) => events.push(&ParamValueEvent::new(
            time,
            ClapId::new(parameter as u32),
            Pckn::match_all(),
            position,
        )),
    }
}
