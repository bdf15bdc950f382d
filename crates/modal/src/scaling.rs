//! Modes at another density, stiffness or size, by exact laws and with no solve.

use eigentone_geometry::{Error, Likeness, Part};
use eigentone_model::{Design, Material, Thermal};
use eigentone_solver::Job;

use crate::mode::Mode;
use crate::placement::Placement;
use crate::solved::{Solved, SolvedClass};

/// Like parts may differ by their rounding, which is worth up to this.
const ROUNDING_CENTS: f64 = 0.05;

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
            let [stiffness, volume] = from.shape.scaling_laws(&*to.shape, likeness, stiffer)?;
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
