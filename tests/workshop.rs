//! A simulated workshop, for the command line's tests and the studio's: stock that is unlike the library's, a hand
//! that errs, and a microphone. Its pieces ring as the solver says, so it tests the work and not the physics.

use std::collections::VecDeque;
use std::f64::consts::TAU;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use eigentone_model::{Action, CutRecord, Design, Ensemble, Member, State, cents};
use eigentone_workflow::SolveOptions;
use eigentone_workflow::host::{Microphones, SoundInput};
use serde_json::{Value, json};

pub const RATE_HZ: u32 = 48_000;
const MAX_ROUNDS: usize = 6;

/// A piece as it really is.
pub struct RealPiece {
    design: Value,
    /// Each place of each cut errs by a quarter, to alternate sides.
    error: f64,
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn add(value: &mut Value, change: f64) {
    *value = (number(value) + change).into();
}

impl RealPiece {
    /// A piece that is cut to a design, from stock that is some times as stiff as its plan's.
    pub fn new(design: &Design, planned: &Design, stiffer: f64) -> Self {
        let mut real = serde_json::to_value(design).unwrap();
        real["material"] = serde_json::to_value(&planned.material).unwrap();
        for key in ["young_gpa", "shear_gpa"] {
            match real["material"].get_mut(key) {
                Some(Value::Array(each)) => {
                    each.iter_mut().for_each(|gpa| add(gpa, (stiffer - 1.0) * number(gpa)))
                }
                Some(gpa) => add(gpa, (stiffer - 1.0) * number(gpa)),
                None => {}
            }
        }
        Self { design: real, error: 0.25 }
    }

    /// The uncut blank for a planned design.
    pub fn blank(planned: &Design, stiffer: f64) -> Self {
        Self::new(
            &eigentone_tuning::bench::blank_design(planned, [None; 3]).unwrap().0,
            planned,
            stiffer,
        )
    }

    /// The lowest partials that a blow from above sounds, in air.
    pub fn heard_hz(&self, count: usize) -> Vec<f64> {
        let design: Design = serde_json::from_value(self.design.clone()).unwrap();
        let solved = if design.body.sheet().is_some() { count } else { 4 * count - 1 };
        let options = SolveOptions {
            count: solved,
            cents: 1.0,
            convergence: false,
            medium: None,
            plot: None,
        };
        let host = eigentone_host::on_cpu();
        let report =
            eigentone_workflow::solve(Path::new("real"), design, &options, &host, host.plain_job())
                .unwrap();
        let modes = serde_json::to_value(report.modes).unwrap();
        let struck = modes
            .as_array()
            .unwrap()
            .iter()
            .filter(|mode| mode["kind"] == "vertical" || mode["kind"] == "transverse");
        struck.take(count).map(|mode| number(&mode["hz_in_air"])).collect()
    }

    pub fn cut(&mut self, places: &[CutRecord]) {
        for &CutRecord { action, at_mm, amount, .. } in places {
            self.error = -self.error;
            let amount = amount * (1.0 + self.error);
            match action {
                Action::Thin => self.hollow(at_mm[0], amount),
                Action::Shorten => self.shorten(amount),
                Action::Lengthen => self.shorten(-amount),
                Action::Slit => self.lengthen_slits(at_mm, amount),
                Action::Weight => {
                    let masses =
                        self.design.as_object_mut().unwrap().entry("masses").or_insert(json!([]));
                    masses
                        .as_array_mut()
                        .unwrap()
                        .push(json!({ "mass_g": amount, "at_mm": at_mm }));
                }
                other => panic!("this workshop has no tool for {other}"),
            }
        }
    }

    /// Takes a hollow that is 15 % of a bar's length from its underside.
    fn hollow(&mut self, middle_mm: f64, depth_mm: f64) {
        let design: Design = serde_json::from_value(self.design.clone()).unwrap();
        let bar = design.body.undercut().unwrap();
        let reach_mm = 0.075 * bar.length_mm;
        let mut places_mm: Vec<_> = bar.notch_mm().iter().map(|point| point[0]).collect();
        for x in
            [-reach_mm, 0.0, reach_mm].map(|off_mm| (middle_mm + off_mm).clamp(0.0, bar.length_mm))
        {
            places_mm.extend(places_mm.iter().all(|other| (other - x).abs() > 1.0).then_some(x));
        }
        places_mm.sort_by(f64::total_cmp);
        let point = |&x: &f64| {
            json!([
                x,
                bar.thickness_mm_at(x)
                    - depth_mm * (1.0 - (x - middle_mm).abs() / reach_mm).max(0.0)
            ])
        };
        self.design["body"]["undercut_mm"] = places_mm.iter().map(point).collect();
    }

    fn shorten(&mut self, cut_mm: f64) {
        let body = &mut self.design["body"];
        add(&mut body["length_mm"], -cut_mm);
        let length_mm = number(&body["length_mm"]);
        for point in body.get_mut("undercut_mm").and_then(Value::as_array_mut).into_iter().flatten()
        {
            point[0] = (number(&point[0]) - cut_mm / 2.0).clamp(0.0, length_mm).into();
        }
    }

    /// Cuts on from the root of the upright tongue that stands at a place.
    fn lengthen_slits(&mut self, [x_mm, _]: [f64; 2], cut_mm: f64) {
        for slit in self.design["body"]["holes"].as_array_mut().unwrap() {
            let points = slit["points_mm"].as_array_mut().unwrap();
            let [left, right] = [f64::min, f64::max]
                .map(|pick| points.iter().map(|point| number(&point[0])).reduce(pick).unwrap());
            let root_mm = points.iter().map(|point| number(&point[1])).fold(f64::MAX, f64::min);
            for point in points
                .iter_mut()
                .filter(|point| (left..right).contains(&x_mm) && number(&point[1]) < root_mm + 1.0)
            {
                add(&mut point[1], -cut_mm);
            }
        }
    }
}

/// The command line or the studio, with a project open.
pub trait FrontEnd {
    fn project(&self) -> Ensemble;

    /// Gives a piece one tap, and asks for its next cut.
    fn tap(&mut self, set: usize, member: usize, heard_hz: &[f64]);
}

pub fn finished_hz(member: &Member) -> Vec<f64> {
    let targets = member.planned().contacts.iter().flat_map(|contact| &contact.targets);
    targets.map(|target| target.heard_hz()).collect()
}

/// Cuts a piece as it is advised until it is called finished, and checks that it then is.
pub fn finish(front: &mut impl FrontEnd, set: usize, member: usize, mut real: RealPiece) {
    let targets_hz = finished_hz(&front.project().sets[set].members[member]);
    for _ in 0..=MAX_ROUNDS {
        let heard_hz = real.heard_hz(targets_hz.len());
        front.tap(set, member, &heard_hz);
        let piece = front.project().sets[set].members[member].piece.clone().unwrap();
        if piece.state == State::Finished {
            let is_one_note = piece.planned.contacts.len() == 1;
            for (index, (hz, target_hz)) in heard_hz.into_iter().zip(targets_hz).enumerate() {
                let most = if is_one_note && index > 0 { 5.0 } else { 2.0 };
                assert!(cents(hz, target_hz).abs() < most, "{hz} Hz for {target_hz}");
            }
            return;
        }
        let cut = piece.rounds.last().unwrap().cut.as_ref().unwrap();
        assert!((1..=3).contains(&cut.len()), "{heard_hz:?} for {targets_hz:?}: {cut:?}");
        real.cut(cut);
    }
    panic!("{:?} is not {targets_hz:?} after {MAX_ROUNDS} cuts", real.heard_hz(targets_hz.len()));
}

/// Cuts each piece that is not finished to its present design, from stock of some stiffness, and finishes it.
pub fn finish_all(front: &mut impl FrontEnd, stiffer: impl Fn(usize) -> f64) {
    for (set, contents) in front.project().sets.iter().enumerate() {
        for (index, member) in contents
            .members
            .iter()
            .enumerate()
            .filter(|(_, member)| member.state() != State::Finished)
        {
            finish(
                front,
                set,
                index,
                RealPiece::new(&member.design, member.planned(), stiffer(index)),
            );
        }
    }
    assert!(
        front
            .project()
            .sets
            .iter()
            .flat_map(|set| &set.members)
            .all(|member| member.state() == State::Finished)
    );
}

/// A room's hiss, and then a tap with some partials at a level, which take two seconds together.
pub fn tap_frames(partials_hz: &[f64], level: f64) -> Vec<[f32; 2]> {
    let mut random = fastrand::Rng::with_seed(partials_hz.iter().sum::<f64>().to_bits());
    let frame = |index: u32| {
        let age_s = (f64::from(index) / f64::from(RATE_HZ) - 0.45).max(0.0);
        let tone = |hz: &f64| (TAU * hz * age_s).sin() * (-age_s * (3.0 + hz / 100.0)).exp();
        let ringing =
            level * partials_hz.iter().map(tone).sum::<f64>() / partials_hz.len().max(1) as f64;
        [(ringing + 3e-4 * (random.f64() - 0.5)).clamp(-1.0, 1.0) as f32; 2]
    };
    (0..2 * RATE_HZ).map(frame).collect()
}

/// A microphone that gives what has been queued, a tenth of a second at a time.
#[derive(Clone, Default)]
pub struct Microphone {
    queue: Arc<Mutex<VecDeque<[f32; 2]>>>,
    is_unplugged: Arc<AtomicBool>,
}

impl Microphone {
    pub fn queue(&self, frames: Vec<[f32; 2]>) {
        self.queue.lock().unwrap().extend(frames);
    }

    /// It fails once it has given all that is queued.
    pub fn unplug(&self) {
        self.is_unplugged.store(true, Relaxed);
    }
}

impl Microphones for Microphone {
    fn names(&self) -> Vec<String> {
        vec!["Bench microphone".into()]
    }

    fn open(&self, name: Option<&str>) -> Result<Box<dyn SoundInput>, String> {
        match name.filter(|name| !self.names()[0].contains(name)) {
            Some(name) => Err(format!("none is named {name:?}")),
            None => Ok(Box::new(self.clone())),
        }
    }
}

impl SoundInput for Microphone {
    fn rate_hz(&self) -> u32 {
        RATE_HZ
    }

    fn read(&mut self, frames: &mut Vec<[f32; 2]>) -> Result<bool, String> {
        let mut queue = self.queue.lock().unwrap();
        if queue.is_empty() && self.is_unplugged.load(Relaxed) {
            return Err("it has stopped; was it unplugged?".into());
        }
        let count = queue.len().min(RATE_HZ as usize / 10);
        frames.extend(queue.drain(..count));
        Ok(true)
    }
}
