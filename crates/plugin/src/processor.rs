//! The audio thread: the host's blocks and events, passed to the player in order of time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clack_extensions::params::PluginAudioProcessorParams;
use clack_extensions::tail::{HostTail, PluginTailImpl, TailLength};
use clack_plugin::events::event_types::TransportFlags;
use clack_plugin::prelude::*;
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
        _: &MainThread<'a>,
        shared: &'a Shared<'a>,
        configuration: PluginAudioConfiguration,
    ) -> Result<Self, PluginError> {
        let rate_hz = configuration.sample_rate;
        if !RATES_HZ.contains(&rate_hz) {
            return Err(PluginError::Message("the sample rate is outside 1 kHz to 768 kHz"));
        }
        let player = shared.instance.player(rate_hz, shared.outputs);
        let host_tail = host.get_extension().filter(|_| !shared.is_vst3);
        let processor = Self {
            host,
            host_tail,
            shared,
            player,
            notes: Notes::new(),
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
            let channels =
                audio.output_ports().filter_map(|mut port| port.channels().ok()?.into_f32());
            channels.flatten().for_each(|channel| channel.fill(0.0));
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
            // Automation that steps on the sample of a note is meant for that note, in whichever order they come.
            batch.events().for_each(|event| parameters::take(event, self.shared.instance.values()));
            batch
                .events()
                .for_each(|event| self.notes.take(event, &mut self.player, events.output));
        }
        self.pass(audio, done..frames);
    }

    /// Exchanges some of the block's frames with the player. Each is read before it is written, since the host may
    /// use one buffer for both.
    fn pass(&mut self, audio: &mut Audio, mut frames: std::ops::Range<usize>) {
        while !frames.is_empty() {
            let signal = self.player.input();
            let span = frames.start..frames.end.min(frames.start + signal.len());
            if let Some(channels) =
                audio.input_port(0).and_then(|port| port.channels().ok()?.into_f32())
            {
                let share = (channels.channel_count() as f32).recip();
                for channel in channels {
                    signal
                        .iter_mut()
                        .zip(&channel[span.clone()])
                        .for_each(|(sum, sample)| *sum += share * sample);
                }
            }
            for (index, mut port) in audio.output_ports().enumerate().take(self.shared.outputs) {
                let Some(channels) = port.channels().ok().and_then(|channels| channels.into_f32())
                else {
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

impl PluginTailImpl for Processor<'_> {
    fn get(&self) -> TailLength {
        TailLength::Finite(self.shared.tail_frames.load(Relaxed))
    }
}

impl PluginAudioProcessorParams for Processor<'_> {
    fn flush(&mut self, input: &InputEvents, output: &mut OutputEvents) {
        parameters::flush(self.shared.instance.values(), input, output);
    }
}
