//! Tuning a wire or a pipe. It has no modes to solve, so its pitch is measured from its sound.

use std::f64::consts::TAU;

use eigentone_instrument::voicing::{default_pick, unsolved};
use eigentone_instrument::{Error, Exciter, Setting, SettingFault, Technique};
use eigentone_model::{Contact, Design, Role, Target, limits};
use eigentone_music::Performance;
use eigentone_solver::Job;
use eigentone_synth::{Frame, Touch};
use num_complex::Complex64;

use super::{Key, NoteReport, TuneOptions};
use crate::TunedPartial;

const RATE_HZ: f64 = 48_000.0;
const MAX_TRIES: usize = 8;
/// Nearer than this, it is left alone.
const CLOSE_CENTS: f64 = 0.1;

pub(super) fn tune(
    blank: &Design,
    keys: &[Key],
    options: &TuneOptions,
    job: Job<'_>,
) -> Result<(Design, NoteReport), Error> {
    blank.validate().map_err(Error::Document)?;
    let key @ Key { note, hz, margin_cents } = only_key(blank, keys, options)?;
    let mut design = blank.clone();
    let mut own_hz = hz;
    let mut tries = Vec::new();
    while tries.len() < MAX_TRIES {
        job.check_cancelled()?;
        own_hz =
            (own_hz.clamp(*limits::GUIDE_HZ.start(), *limits::GUIDE_HZ.end()) * 1e5).round() / 1e5;
        design.body.set_parameter(Role::Pitch, own_hz);
        let heard = TunedPartial {
            mode: 1,
            name: None,
            target_hz: hz,
            hz: sounded_hz(&design),
            error_cents: 0.0,
            air_error_cents: 0.0,
        };
        tries.push((own_hz, heard));
        if heard.cents().abs() < CLOSE_CENTS {
            break;
        }
        own_hz *= hz / heard.hz;
    }
    let nearest = tries.iter().min_by(|a, b| a.1.cents().abs().total_cmp(&b.1.cents().abs()));
    let &(own_hz, heard) = nearest.expect("there was a first try");
    design.body.set_parameter(Role::Pitch, own_hz);
    super::rename(&mut design, note);
    let strike = design.default_strike().unwrap_or_else(default_pick);
    let report = NoteReport::of_guide(key, &design, heard, tries.len(), strike.clone());
    let targets = vec![Target::new(1, hz)];
    design.contacts =
        vec![Contact { note, hz: Some(hz), margin_cents: Some(margin_cents), strike, targets }];
    design.strike = None;
    Ok((design, report))
}

fn only_key(design: &Design, keys: &[Key], options: &TuneOptions) -> Result<Key, SettingFault> {
    let given = [
        (Setting::Note, keys.len() > 1),
        (
            Setting::Ratios,
            options.ratios.as_ref().is_some_and(|ratios| ratios != &[1.0])
                || !options.registers.is_empty(),
        ),
        (Setting::Partials, options.partials.as_ref().is_some_and(|modes| modes != &[1])),
        (Setting::Vary, options.vary.is_some()),
    ];
    if let Some((setting, _)) = given.into_iter().find(|&(_, is_given)| is_given) {
        let kind = design.body.kind();
        return Err(setting.fault(format!("a {kind} has one pitch to tune, and no shape")));
    }
    Setting::Note
        .check_aspect(format!("the frequency of {}", keys[0].note), keys[0].hz, limits::GUIDE_HZ)
        .map(|()| keys[0])
}

/// The pitch of a firm, steady note, from the turn of its phase between two stretches.
fn sounded_hz(design: &Design) -> f64 {
    let mut design = design.clone();
    design.body.steady_sound();
    let tool = design.body.capabilities().default_tool;
    let (voice, modes) = unsolved(&design, &default_pick(), None, 0).expect("it has no shape");
    let near_hz = modes[0].hz;
    let technique = Technique { tool: Some(tool), ..Technique::default() };
    let exciter = Exciter::new(voice, near_hz, &design, technique, true);
    let touch = exciter.touch(0.8, f64::INFINITY);
    let cycle = RATE_HZ / near_hz;
    let is_held = matches!(touch, Touch::Held(..));
    let start =
        (if is_held { 200.0 * cycle } else { touch.duration_s() * RATE_HZ + cycle }) as usize;
    let [span, apart] = [64.0, 8.0].map(|cycles| (cycles * cycle) as usize);
    let events = vec![eigentone_synth::TouchEvent::new(0, 0, touch)];
    let sound = Performance { voices: vec![exciter.voice], events, rate_hz: RATE_HZ, signal: None }
        .dry(start + apart + span);
    let phasor = |from: usize| {
        let term = |(at, frame): (usize, &Frame)| {
            let window = (TAU / 2.0 * at as f64 / span as f64).sin().powi(4);
            Complex64::from_polar(f64::from(frame[0]) * window, -TAU * (from + at) as f64 / cycle)
        };
        sound[from..from + span].iter().enumerate().map(term).sum::<Complex64>()
    };
    near_hz + (phasor(start + apart) * phasor(start).conj()).arg() / TAU * RATE_HZ / apart as f64
}
