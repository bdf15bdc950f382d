//! The plug-in's inputs and outputs.

use clack_extensions::audio_ports::{
    AudioPortFlags, AudioPortInfo, AudioPortInfoWriter, AudioPortType, PluginAudioPortsImpl,
};
use clack_extensions::clap_wrapper::vst3::{PluginAsVST3Impl, SupportedNoteExpressions};
use clack_extensions::note_ports::{
    NoteDialect, NoteDialects, NotePortInfo, NotePortInfoWriter, PluginNotePortsImpl,
};
use clack_plugin::prelude::ClapId;

use crate::instance::MainThread;

impl PluginAudioPortsImpl for MainThread<'_> {
    fn count(&self, is_input: bool) -> u32 {
        if is_input { 1 } else { self.shared.outputs as u32 }
    }

    fn get(&self, index: u32, is_input: bool, writer: &mut AudioPortInfoWriter) {
        let name = match PluginAudioPortsImpl::count(self, is_input) {
            count if index >= count => return,
            _ if is_input => "Audio in".into(),
            1 => "Out".into(),
            _ => format!("Set {}", index + 1),
        };
        // Most hosts give an instrument sound only through a side chain, so the input is not a main one.
        let is_main = !is_input && index == 0;
        writer.set(&AudioPortInfo {
            id: ClapId::new(index),
            name: name.as_bytes(),
            channel_count: 2,
            flags: if is_main { AudioPortFlags::IS_MAIN } else { AudioPortFlags::empty() },
            port_type: Some(AudioPortType::STEREO),
            in_place_pair: None,
        });
    }
}

impl PluginNotePortsImpl for MainThread<'_> {
    fn count(&self, is_input: bool) -> u32 {
        is_input.into()
    }

    fn get(&self, index: u32, is_input: bool, writer: &mut NotePortInfoWriter) {
        if is_input && index == 0 {
            writer.set(&NotePortInfo {
                id: ClapId::new(0),
                name: b"Notes",
                supported_dialects: NoteDialects::CLAP
                    | NoteDialects::MIDI
                    | NoteDialects::MIDI_MPE,
                preferred_dialect: Some(NoteDialect::Clap),
            });
        }
    }
}

impl PluginAsVST3Impl for MainThread<'_> {
    fn num_midi_channels(&self, _: u32) -> u32 {
        16
    }

    fn supported_note_expressions(&self) -> SupportedNoteExpressions {
        // A VST3's volume has another scale, which clap-wrapper does not convert. Pressure comes as MIDI.
        SupportedNoteExpressions::AS_VST3_NOTE_EXPRESSION_TUNING
            | SupportedNoteExpressions::AS_VST3_NOTE_EXPRESSION_PAN
            | SupportedNoteExpressions::AS_VST3_NOTE_EXPRESSION_EXPRESSION
            | SupportedNoteExpressions::AS_VST3_NOTE_EXPRESSION_BRIGHTNESS
    }
}
