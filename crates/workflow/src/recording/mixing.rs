//! Rendering buses together, and finding the gain for a mix and its stems.

use std::cell::OnceCell;

use eigentone_music::{Bus, Mastering, master};
use eigentone_synth::{EffectChain, Effects, Frame, Limiter};

use super::dry_sound::DrySound;
use crate::{Error, Host, Job};

/// Effects that leave less than this of a sound are not made up for.
const MIN_WET: f32 = 1e-5;

/// A mix of up to this many frames, which take 64 MB, is rendered only once.
pub(crate) const MAX_KEPT_FRAMES: u64 = 8_000_000;

/// Renders some buses as often as it is asked to, so that a long sound needs no more memory.
pub(crate) struct Mixer<'a> {
    pub(crate) buses: &'a [Bus],
    pub(crate) frames: u64,
    pub(crate) rate_hz: f64,
    pub(crate) host: &'a Host,
    pub(crate) job: Job<'a>,
    /// A short mix's dry sound once it has been rendered, and whether the GPU did that.
    pub(crate) kept: OnceCell<(Vec<Frame>, bool)>,
}

/// The result of rendering the buses once.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Pass {
    pub(crate) peak: f32,
    pub(crate) is_from_gpu: bool,
}

fn peak_of(block: &[Frame]) -> f32 {
    block.as_flattened().iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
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
        let kept = self.kept.get().filter(|_| stem.is_none());
        let buses = self
            .buses
            .iter()
            .filter(|bus| kept.is_none() && stem.is_none_or(|stem| bus.stem == stem));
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
            let known =
                kept.and_then(|(frames, _)| frames.get(rendered as usize..)).unwrap_or_default();
            block.iter_mut().zip(known).for_each(|(frame, known)| *frame = *known);
            for (bus, sound) in &mut sounds {
                sound.fill(&mut bus_block)?;
                bus.fader.add(rendered, rate_hz, &bus_block, block);
            }
            rendered += block.len() as u64;
            Ok(())
        };
        master(sum, frames, rate_hz, level, |block| {
            take(block)?;
            peak = peak_of(block).max(peak);
            done += block.len() as u64;
            job.report(stage, done, frames);
            Ok::<_, Error>(job.check_cancelled()?)
        })?;
        let is_from_gpu =
            kept.map_or(sounds.iter().all(|(_, sound)| sound.is_from_gpu), |&(_, was)| was);
        Ok(Pass { peak, is_from_gpu })
    }

    /// The dry mix's peak, and the level that normalises the mix. With `stems`, the mix and every stem stay
    /// below the limiter's knee, so that the stems sum to the mix.
    pub(crate) fn level<'e>(
        &self,
        effects: &'e Effects,
        stems: usize,
    ) -> Result<(f32, Mastering<'e>), Error> {
        let is_short = self.frames <= MAX_KEPT_FRAMES;
        let mut dry = Vec::with_capacity(if is_short { self.frames as usize } else { 0 });
        // Only a gate needs the dry peak beforehand. Without one, the first pass finds the wet peak too.
        let mut chain = effects.gate_db.is_none().then(|| EffectChain::new(effects, self.rate_hz));
        let mut wet_block = Vec::new();
        let mut wet_peak_pa = 0.0;
        let Pass { peak: peak_pa, is_from_gpu } =
            self.render("Rendering", None, Mastering::Dry, |block| {
                dry.extend(block.iter().filter(|_| is_short));
                if let Some(chain) = &mut chain {
                    block.clone_into(&mut wet_block);
                    chain.process(&mut wet_block);
                    wet_peak_pa = peak_of(&wet_block).max(wet_peak_pa);
                }
                Ok(())
            })?;
        if is_short {
            self.kept.get_or_init(|| (dry, is_from_gpu));
        }
        let full_scale_pa = peak_pa.max(f32::MIN_POSITIVE);
        let wet = |stem: Option<usize>| {
            let pass =
                self.render("Processing", stem, Mastering::Wet { full_scale_pa, effects }, |_| {
                    Ok(())
                })?;
            Ok::<_, Error>(pass.peak.max(MIN_WET))
        };
        let mut full_scale = match chain {
            Some(_) => (wet_peak_pa / full_scale_pa).max(MIN_WET),
            None => wet(None)?,
        };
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
