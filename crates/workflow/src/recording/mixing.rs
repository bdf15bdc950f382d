//! Rendering buses together, and finding the gain for a mix and its stems.

use eigentone_music::{Bus, Mastering, master};
use eigentone_synth::{Effects, Frame, Limiter};

use super::dry_sound::DrySound;
use crate::{Error, Host, Job};

/// Effects that leave less than this of a sound are not made up for.
const MIN_WET: f32 = 1e-5;

/// Renders some buses as often as it is asked to. That costs less than keeping their sound.
pub(crate) struct Mixer<'a> {
    pub(crate) buses: &'a [Bus],
    pub(crate) frames: u64,
    pub(crate) rate_hz: f64,
    pub(crate) host: &'a Host,
    pub(crate) job: Job<'a>,
}

/// The result of rendering the buses once.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pass {
    pub(crate) peak: f32,
    pub(crate) is_from_gpu: bool,
}

impl Mixer<'_> {
    /// Hands one stem, or else the mix, to `take` in blocks.
    pub(crate) fn render(
        &self,
        stage: &'static str,
        stem: Option<usize>,
        level: Mastering<'_>,
        mut take: impl FnMut(&[Frame]) -> Result<(), Error>,
    ) -> Result<Pass, Error> {
        let &Self { frames, rate_hz, host, job, .. } = self;
        let buses = self.buses.iter().filter(|bus| stem.is_none_or(|stem| bus.stem == stem));
        let mut sounds: Vec<_> = buses
            .map(|bus| {
                (
                    bus,
                    DrySound::new(
                        &bus.performance,
                        frames as f64 / rate_hz,
                        &*host.accelerators,
                        job,
                    ),
                )
            })
            .collect();
        let mut bus_block = Vec::new();
        let mut rendered = 0;
        let mut done = 0;
        let mut peak = 0.0;
        let sum = |block: &mut [Frame]| {
            bus_block.resize(block.len(), [0.0; 2]);
            block.fill([0.0; 2]);
            for (bus, sound) in &mut sounds {
                sound.fill(&mut bus_block)?;
                bus.fader.add(rendered, rate_hz, &bus_block, block);
            }
            rendered += block.len() as u64;
            Ok(())
        };
        master(sum, frames, rate_hz, level, |block| {
            take(block)?;
            peak =
                block.as_flattened().iter().fold(peak, |peak: f32, sample| peak.max(sample.abs()));
            done += block.len() as u64;
            job.report(stage, done, frames);
            Ok::<_, Error>(job.check_cancelled()?)
        })?;
        Ok(Pass { peak, is_from_gpu: sounds.iter().all(|(_, sound)| sound.is_from_gpu) })
    }

    /// The dry mix's peak, and the level that normalises the mix. With `stems`, the mix and every stem stay
    /// below the limiter's knee, so that the stems sum to the mix.
    pub(crate) fn level<'e>(
        &self,
        effects: &'e Effects,
        stems: usize,
    ) -> Result<(f32, Mastering<'e>), Error> {
        let peak_pa = self.render("Rendering", None, Mastering::Dry, |_| Ok(()))?.peak;
        let full_scale_pa = peak_pa.max(f32::MIN_POSITIVE);
        let wet = |stem: Option<usize>| {
            let pass =
                self.render("Processing", stem, Mastering::Wet { full_scale_pa, effects }, |_| {
                    Ok(())
                })?;
            Ok::<_, Error>(pass.peak.max(MIN_WET))
        };
        let mut full_scale = if *effects == Effects::default() { 1.0 } else { wet(None)? };
        for stem in 0..stems {
            full_scale = full_scale.max(wet(Some(stem))?);
        }
        let headroom = if stems > 0 { Limiter::KNEE } else { 1.0 };
        Ok((
            peak_pa,
            Mastering::Finished { full_scale_pa, effects, full_scale: full_scale / headroom },
        ))
    }
}
