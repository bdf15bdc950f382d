//! The audio thread: the host's blocks and events, passed to the player in order of time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clack_extensions::params::PluginAudioProcessorParams;
use clack_extensions::tail::{HostTail, PluginTailImpl, TailLength};
use clack_plugin::events::event_types::{MidiEvent, TransportFlags};
use clack_plugin::prelude::*;
use clack_plugin::process::audio::{InputChannels, InputPort, OutputChannels, OutputPort};
use eigentone_daw::Player;

use crate::instance::{MainThread, Shared};
use crate::notes::Notes;
use crate::pace::Pace;
use crate::parameters;

/// The sample rates that the plug-in runs at.
const RATES_HZ: std::ops::RangeInclusive<f64> = 1000.0..=768_000.0;

pub(crate) struct Processor<'a> {
    host: HostAudioProcessorHandle<'a>,
    /// What to tell of a new tail. A VST3 host is not told, since clap-wrapper would restart it from this thread.
    host_tail: Option<HostTail>,
    shared: &'a Shared<'a>,
    player: Player,
    notes: Notes,
    pace: Pace,
    rate_hz: f64,
}

impl<'a> PluginAudioProcessor<'a, Shared<'a>, MainThread<'a>> for Processor<'a> {
    fn activate(
        host: HostAudioProcessorHandle<'a>,
        main_thread: &MainThread<'a>,
        shared: &'a Shared<'a>,
        configuration: PluginAudioConfiguration,
    ) -> Result<Self, PluginError> {
        let rate_hz = configuration.sample_rate;
        if !RATES_HZ.contains(&rate_hz) {
            return Err(PluginError::Message("the sample rate is outside 1 kHz to 768 kHz"));
        }
        main_thread.note_activation();
        let player = shared.instance.player(rate_hz, shared.outputs);
        let host_tail = host.get_extension().filter(|_| !shared.is_vst3);
        let processor = Self {
            host,
            host_tail,
            shared,
            player,
            notes: Notes::new(shared.is_vst3),
            pace: Pace::new(Instant::now()),
            rate_hz,
        };
        processor.update_tail();
        Ok(processor)
    }

    fn process(
        &mut self,
        process: Process,
        mut audio: Audio,
        mut events: Events,
    ) -> Result<ProcessStatus, PluginError> {
        parameters::send_edits(self.shared.instance.values(), events.output);
        self.player.set_playing(
            process
                .transport
                .is_some_and(|transport| transport.flags.contains(TransportFlags::IS_PLAYING)),
        );
        if self.shared.is_vst3 {
            let block = Duration::from_secs_f64(f64::from(audio.frames_count()) / self.rate_hz);
            self.player.set_bouncing(self.pace.is_bouncing(block, Instant::now()));
        }
        // A fault in one voice must cost that sound, and not every later block.
        if catch_unwind(AssertUnwindSafe(|| self.play(&mut audio, &mut events))).is_err() {
            self.player.fail();
            let channels = audio.output_ports().filter_map(output_channels);
            channels.flatten().for_each(|channel| channel.fill(0.0));
        }
        if self.shared.is_vst3 {
            self.pace.end_block(Instant::now());
        }
        if self.update_tail()
            && let Some(host_tail) = self.host_tail
        {
            host_tail.changed(&mut self.host);
        }
        if self.shared.instance.is_dirty() {
            self.host.request_callback();
        }
        // New voices and the window's strikes come with no event, and silence costs almost nothing.
        Ok(ProcessStatus::Continue)
    }

    fn deactivate(self, _: &MainThread<'a>) {
        self.player.stop();
    }

    fn reset(&mut self) {
        self.player.reset();
        self.notes.reset();
    }
}

impl Processor<'_> {
    fn play(&mut self, audio: &mut Audio, events: &mut Events) {
        let frames = audio.frames_count() as usize;
        let mut done = 0;
        for batch in events.input.batch() {
            // Events that are out of order or past the block land as near to their time as they can.
            let time = batch.first_sample().min(frames.saturating_sub(1)).max(done);
            self.pass(audio, done..time);
            done = time;
            self.take(batch.events(), events.output);
        }
        self.pass(audio, done..frames);
    }

    /// Follows the events of one sample. Automation that steps there is meant for the notes there, and so are a VST3's
    /// controllers, which clap-wrapper puts after them.
    fn take<'e>(
        &mut self,
        events: impl Iterator<Item = &'e UnknownEvent> + Clone,
        output: &mut OutputEvents,
    ) {
        events.clone().for_each(|event| parameters::take(event, self.shared.instance.values()));
        let is_vst3 = self.shared.is_vst3;
        let is_early = |event: &&UnknownEvent| is_vst3 && event.as_event::<MidiEvent>().is_some();
        for event in events.clone().filter(is_early).chain(events.filter(|event| !is_early(event)))
        {
            self.notes.take(event, &mut self.player, output);
        }
    }

    /// Exchanges some of the block's frames with the player. Each is read before it is written, since the host may
    /// use one buffer for both.
    fn pass(&mut self, audio: &mut Audio, mut frames: std::ops::Range<usize>) {
        while !frames.is_empty() {
            let signal = self.player.input();
            let span = frames.start..frames.end.min(frames.start + signal.len());
            if let Some(channels) = audio.input_port(0).and_then(input_channels) {
                let share = (channels.channel_count() as f32).recip();
                for channel in channels {
                    signal
                        .iter_mut()
                        .zip(&channel[span.clone()])
                        .for_each(|(sum, sample)| *sum += share * sample);
                }
            }
            for (index, port) in audio.output_ports().enumerate().take(self.shared.outputs) {
                let Some(channels) = output_channels(port) else {
                    continue;
                };
                for (ear, channel) in channels.into_iter().enumerate().take(2) {
                    channel[span.clone()]
                        .iter_mut()
                        .zip(self.player.output(index))
                        .for_each(|(sample, frame)| *sample = frame[ear]);
                }
            }
            self.player.advance(span.len());
            frames.start = span.end;
        }
    }

    /// Returns whether the tail has changed. It is in whole seconds, so that automation seldom changes it.
    fn update_tail(&self) -> bool {
        let frames = (self.player.tail_s().ceil() * self.rate_hz) as u32;
        self.shared.tail_frames.swap(frames, Relaxed) != frames
    }
}

/// A port's channels. A VST3 host may give null pointers for a port that it has switched off.
fn input_channels(port: InputPort<'_>) -> Option<InputChannels<'_, f32>> {
    port.channels().ok()?.into_f32().filter(|channels| !channels.raw_data().contains(&null_mut()))
}

fn output_channels(mut port: OutputPort<'_>) -> Option<OutputChannels<'_, f32>> {
    port.channels().ok()?.into_f32().filter(|channels| !channels.raw_data().contains(&null_mut()))
}

impl PluginTailImpl for Processor<'_> {
    fn get(&self) -> TailLength {
        TailLength::Finite(self.shared.tail_frames.load(Relaxed))
    }
}

impl PluginAudioProcessorParams for Processor<'_> {
    fn flush(&mut self, input: &InputEvents, output: &mut OutputEvents) {
        // A VST3's block of no frames comes here, with its notes and pedals.
        self.take(input.iter(), output);
        parameters::send_edits(self.shared.instance.values(), output);
    }
}
