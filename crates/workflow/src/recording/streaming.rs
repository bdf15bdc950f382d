//! Playing buses aloud while more of them are still being made.

use std::cell::{Cell, OnceCell};

use eigentone_music::{Bus, MAX_LENGTH_S, Mastering, master};
use eigentone_synth::Frame;

use super::dry_sound::DrySound;
use super::sound_output::{Recorded, Sink, SoundOutput};
use crate::{Error, Job};

impl SoundOutput<'_> {
    /// Plays some number of `batches` of buses on the device. `next_batch` gives the next one if it is ready,
    /// and waits for any that sounds up to a time in seconds. The level is fixed, since the peak is not known.
    ///
    /// # Panics
    ///
    /// If the output is a file.
    pub(crate) fn stream(
        self,
        batches: usize,
        mut next_batch: impl FnMut(f64) -> Result<Option<Vec<Bus>>, Error>,
        full_scale_pa: f32,
        job: Job<'_>,
    ) -> Result<Recorded, Error> {
        let Self { rate_hz, recording, host, sink: Sink::Speaker(mut playback), effects, .. } =
            self
        else {
            panic!("only a device takes a stream")
        };
        let level = match recording.dry {
            true => Mastering::Dry,
            false => Mastering::Finished { full_scale_pa, effects: &effects, full_scale: 1.0 },
        };
        let max_s = recording.seconds.unwrap_or(MAX_LENGTH_S + 120.0);
        let kept = vec![OnceCell::new(); batches];
        let mut unfilled = kept.iter().peekable();
        let mut sounds = Vec::new();
        let mut bus_block = Vec::new();
        let mut rendered = 0;
        let mut peak_pa = 0.0_f32;
        let mut dry_s = 0.0_f64;
        let length_s = Cell::new(max_s);
        let sum = |block: &mut [Frame]| {
            bus_block.resize(block.len(), [0.0; 2]);
            let end_s = (rendered + block.len()) as f64 / rate_hz;
            while unfilled.peek().is_some()
                && let Some(buses) = next_batch(end_s)?
            {
                let place = unfilled.next().expect("it was just seen");
                for bus @ Bus { performance, .. } in place.get_or_init(|| buses) {
                    let natural_s = performance.natural_length_s();
                    let mut sound = DrySound::new(performance, natural_s, &*host.accelerators, job);
                    sound.skip_to(rendered, &mut bus_block)?;
                    sounds.push((bus, sound));
                    dry_s = dry_s.max(natural_s);
                }
            }
            if unfilled.peek().is_none() && recording.seconds.is_none() {
                length_s.set(max_s.min(dry_s + effects.tail_s(rate_hz)));
            }
            block.fill([0.0; 2]);
            for (bus, sound) in &mut sounds {
                sound.fill(&mut bus_block)?;
                bus.fader.add(rendered as u64, rate_hz, &bus_block, block);
            }
            rendered += block.len();
            peak_pa =
                block.as_flattened().iter().fold(peak_pa, |peak, sample| peak.max(sample.abs()));
            Ok(())
        };
        let mut played = 0;
        // With no error, the stream has only reached its end.
        let ended =
            master::<Option<Error>>(sum, (max_s * rate_hz) as u64, rate_hz, level, |block| {
                playback.write(block).map_err(Error::Speaker)?;
                job.check_cancelled().map_err(Error::from)?;
                played += block.len() as u64;
                let frames = (length_s.get() * rate_hz) as u64;
                job.report("Playing", played, frames);
                if played < frames { Ok(()) } else { Err(None) }
            });
        ended.or_else(|error| error.map_or(Ok(()), Err))?;
        playback.finish().map_err(Error::Speaker)?;
        let is_from_gpu = !sounds.is_empty() && sounds.iter().all(|(_, sound)| sound.is_from_gpu);
        Ok(Recorded {
            seconds: length_s.get(),
            peak_pa,
            backend: crate::host::backend_name(is_from_gpu),
            stems: Vec::new(),
        })
    }
}
