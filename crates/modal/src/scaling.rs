//! Modes at another density, stiffness or size, by exact laws and with no solve.

use eigentone_geometry::{Part, Similarity, SolveError};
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
    /// The factor on each frequency.
    pub pitch: f64,
    /// Each part's likeness, and what multiplies its mass.
    parts: Vec<(Similarity, f64)>,
}

impl Scaling {
    /// The scaling from one validated design, with its parts, to another, if an exact law leads
    /// there.
    pub fn between(
        old_design: &Design,
        old_parts: &[Part],
        new_design: &Design,
        new_parts: &[Part],
    ) -> Option<Self> {
        let old = old_design.material.as_ref()?;
        let new = new_design.material.as_ref()?;
        let density_ratio = new.density_kg_m3 / old.density_kg_m3;
        let modulus_ratio = new.young_gpa.each()[0] / old.young_gpa.each()[0];
        let moduli = |material: &Material| {
            material.young_gpa.each().into_iter().chain(material.shear_moduli_gpa())
        };
        let is_alike = moduli(old)
            .zip(moduli(new))
            .all(|(old, new)| Similarity::is_close(old * modulus_ratio, new))
            && (old.poisson, old.loss_factor, old_design.grain_deg)
                == (new.poisson, new.loss_factor, new_design.grain_deg)
            && old_parts.len() == new_parts.len()
            && [old_design, new_design].iter().all(|design| !has_beam_holes(design));

        let of_part = |(from, to): (&Part, &Part)| {
            let similarity = Similarity::of(from, to)?;
            let [stiffness, volume] =
                from.shape.scaling_laws(&*to.shape, similarity, modulus_ratio)?;
            let is_weighted = similarity
                .masses
                .is_none_or(|ratio| Similarity::is_close(ratio, density_ratio * volume));
            is_weighted.then_some((
                (stiffness / (density_ratio * volume)).sqrt(),
                (similarity, density_ratio * volume),
            ))
        };
        let (pitches, parts): (Vec<f64>, _) = old_parts
            .iter()
            .zip(new_parts)
            .map(|pair| is_alike.then(|| of_part(pair))?)
            .collect::<Option<_>>()?;
        let &pitch = pitches.first()?;
        pitches
            .iter()
            .all(|&other| Similarity::is_close(pitch, other))
            .then_some(Self { pitch, parts })
    }
}

impl Solved {
    /// The modes of the `design` that a scaling leads to from the one that was solved. They are for
    /// hearing and seeing: sensitivities and any further scaling need the solve itself.
    pub fn scaled(
        &self,
        scaling: &Scaling,
        design: &Design,
        parts: &[Part],
        job: Job<'_>,
    ) -> Result<Self, SolveError> {
        let thermal = design.material.as_ref().and_then(|material| material.thermal);
        let scale = |(index, class): (usize, &SolvedClass)| {
            let (Similarity { size, thickness, shift_m, .. }, mass) = scaling.parts[class.part];
            // Heat's loss goes by frequency × thickness² ÷ diffusivity, so the old model can give it.
            let slower = scaling.pitch * thickness * thickness;
            let thermal = thermal.map(|thermal| Thermal {
                diffusivity_mm2_s: thermal.diffusivity_mm2_s / slower,
                ..thermal
            });
            let in_class = self
                .chosen
                .iter()
                .zip(&self.modes)
                .filter(|pair| pair.0.class == index && pair.0.copy == 0);
            let hz: Vec<_> = in_class.map(|pair| pair.1.hz).collect();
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
                material_losses: class.material_losses.clone(),
                ..*class
            };
            Ok((class, heat))
        };
        let (classes, heat): (_, Vec<_>) =
            self.classes.iter().enumerate().map(scale).collect::<Result<_, SolveError>>()?;
        let is_resized = |part: &(Similarity, f64)| [part.0.size, part.0.thickness] != [1.0; 2];
        let rounding_cents =
            if scaling.parts.iter().any(is_resized) { ROUNDING_CENTS } else { 0.0 };
        let mode = |&mode: &Mode| Mode {
            hz: mode.hz * scaling.pitch,
            error_cents: mode.error_cents.hypot(rounding_cents),
            ..mode
        };
        let chosen = self.chosen.clone();
        let modes = self.modes.iter().map(mode).collect();
        Ok(Self { classes, chosen, modes, steps: Vec::new(), previous: None }
            .damped(&heat, design, parts))
    }
}

/// Whether a design has holes that are no part of its shape, and so do not scale with it.
fn has_beam_holes(design: &Design) -> bool {
    design.body.section().is_some()
        && design.cord_holes.as_ref().is_some_and(|holes| !holes.drilled().is_empty())
}
