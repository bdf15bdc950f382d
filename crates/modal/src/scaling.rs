//! Modes at another density, stiffness or size, by exact laws and with no solve.

use eigentone_geometry::{Likeness, Part, Shape, Theory};
use eigentone_model::{Design, Material, Thermal};
use eigentone_solver::Job;
use nalgebra::Vector3;

use crate::solved::SolvedClass;
use crate::{Error, Mode, Solved};

/// Like parts may differ by their rounding, which is worth up to this.
const ROUNDING_CENTS: f64 = 0.05;

/// Where a model lies in the body that it stands for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Placement {
    size: f64,
    shift_m: Vector3<f64>,
}

impl Placement {
    pub(crate) const OWN: Self = Self { size: 1.0, shift_m: Vector3::new(0.0, 0.0, 0.0) };

    pub(crate) fn in_body(self, point_m: Vector3<f64>) -> Vector3<f64> {
        point_m * self.size + self.shift_m
    }

    pub(crate) fn in_model(self, point_m: Vector3<f64>) -> Vector3<f64> {
        (point_m - self.shift_m) / self.size
    }
}

/// How all the modes of one design become those of another.
#[derive(Debug, Clone)]
pub struct Scaling {
    /// What multiplies each frequency.
    pub pitch: f64,
    /// Each part's likeness, and what multiplies its mass.
    parts: Vec<(Likeness, f64)>,
}

impl Scaling {
    /// From one validated design, with its parts, to another, if an exact law leads there.
    pub fn between(
        (first, from): (&Design, &[Part]),
        (second, to): (&Design, &[Part]),
    ) -> Option<Self> {
        let (old, new) = (first.material.as_ref()?, second.material.as_ref()?);
        let (denser, stiffer) = (
            new.density_kg_m3 / old.density_kg_m3,
            new.young_gpa.each()[0] / old.young_gpa.each()[0],
        );
        let moduli =
            |own: &Material| own.young_gpa.each().into_iter().chain(own.shear_moduli_gpa());
        let is_alike =
            moduli(old).zip(moduli(new)).all(|(old, new)| Likeness::is_close(old * stiffer, new))
                && (old.poisson, old.loss_factor, first.grain_deg)
                    == (new.poisson, new.loss_factor, second.grain_deg)
                && from.len() == to.len();

        let of_part = |(from, to): (&Part, &Part)| {
            let likeness = Likeness::of(from, to)?;
            let [stiffness, volume] = laws(&from.shape, &to.shape, likeness, stiffer)?;
            let is_weighted =
                likeness.masses.is_none_or(|own| Likeness::is_close(own, denser * volume));
            is_weighted
                .then_some(((stiffness / (denser * volume)).sqrt(), (likeness, denser * volume)))
        };
        let (pitches, parts): (Vec<f64>, _) = from
            .iter()
            .zip(to)
            .map(|pair| is_alike.then(|| of_part(pair))?)
            .collect::<Option<_>>()?;
        let &pitch = pitches.first()?;
        pitches
            .iter()
            .all(|&other| Likeness::is_close(pitch, other))
            .then_some(Self { pitch, parts })
    }
}

/// What multiplies a shape's stiffness and its volume, if every term of its energy has one factor.
fn laws(from: &Shape, to: &Shape, likeness: Likeness, stiffer: f64) -> Option<[f64; 2]> {
    let Likeness { size, thickness, .. } = likeness;
    let uniform = Likeness::is_close(size, thickness).then_some(stiffer * size);
    Some(match (from, to) {
        (Shape::Line(from), Shape::Line(to)) => {
            let bending = stiffer * thickness.powi(4) / size.powi(3);
            let is_taut = Likeness::is_close(from.tension_n * bending * size, to.tension_n);
            let stiffness = if from.is_thick { uniform? } else { bending };
            [is_taut.then_some(stiffness)?, size * thickness.powi(2)]
        }
        (Shape::Sheet(from), Shape::Sheet(to)) => {
            let stiffness = match (from.theory, to.theory) {
                (
                    Theory::Membrane { tension_n_m: old, .. },
                    Theory::Membrane { tension_n_m, .. },
                ) => tension_n_m / old,
                (Theory::Planar { .. }, _) => stiffer * thickness,
                (Theory::Plate { shears: false, .. }, _) => {
                    stiffer * thickness.powi(3) / size.powi(2)
                }
                _ => uniform?,
            };
            [stiffness, size.powi(2) * thickness]
        }
        _ => [uniform?, size.powi(3)],
    })
}

impl Solved {
    /// The modes of the `design` that a scaling leads to from the one that was solved. They are for
    /// hearing and seeing: sensitivities and any further scaling need the solve itself.
    pub fn scaled(
        &self,
        scaling: &Scaling,
        (design, parts): (&Design, &[Part]),
        job: Job<'_>,
    ) -> Result<Self, Error> {
        let thermal = design.material.as_ref().and_then(|material| material.thermal);
        let scale = |(index, class): (usize, &SolvedClass)| {
            let (Likeness { size, thickness, shift_m, .. }, mass) = scaling.parts[class.part];
            // Heat's loss goes by frequency × thickness² ÷ diffusivity, so the old model can give it.
            let slower = scaling.pitch * thickness * thickness;
            let thermal = thermal
                .map(|own| Thermal { diffusivity_mm2_s: own.diffusivity_mm2_s / slower, ..own });
            let own = self
                .chosen
                .iter()
                .zip(&self.modes)
                .filter(|own| own.0.class == index && own.0.copy == 0);
            let hz: Vec<_> = own.map(|own| own.1.hz).collect();
            let heat = match thermal {
                Some(thermal) => {
                    class.model.heat_losses(thermal, &class.vectors.transpose(), &hz, job)?
                }
                None => vec![0.0; hz.len()],
            };
            let class = SolvedClass {
                model: class.model.clone(),
                placement: Placement { size, shift_m },
                rigid: &class.rigid / mass.sqrt(),
                vectors: &class.vectors / mass.sqrt(),
                own_losses: class.own_losses.clone(),
                ..*class
            };
            Ok((class, heat))
        };
        let (classes, heat): (_, Vec<_>) =
            self.classes.iter().enumerate().map(scale).collect::<Result<_, Error>>()?;
        let is_resized = |own: &(Likeness, f64)| [own.0.size, own.0.thickness] != [1.0; 2];
        let rounding_cents =
            if scaling.parts.iter().any(is_resized) { ROUNDING_CENTS } else { 0.0 };
        let mode = |&mode: &Mode| Mode {
            hz: mode.hz * scaling.pitch,
            error_cents: mode.error_cents.hypot(rounding_cents),
            ..mode
        };
        let (chosen, modes) = (self.chosen.clone(), self.modes.iter().map(mode).collect());
        Ok(Self { classes, chosen, modes, steps: Vec::new(), precedent: None }
            .damped(&heat, design, parts))
    }
}
