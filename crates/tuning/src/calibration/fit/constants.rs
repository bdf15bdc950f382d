//! The constants that a tap can tell, each as the logarithm of its share of the design's own.

use eigentone_model::{Design, Material, OneOrThree, Role, Stiffness, limits};
use nalgebra::DVector;

use super::Belief;

/// A constant of a design that calibration can fit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Constant {
    /// Along x, y or z; or with no grain, every way.
    Young(Option<usize>),
    /// In the plane xy, xz or yz; or with no grain, in all, which sets Poisson's ratio.
    Shear(Option<usize>),
    /// The tension of a string or a membrane.
    Tension,
}

impl Constant {
    /// The constants that a design's modes depend on.
    pub fn all_of(design: &Design) -> Vec<Self> {
        let is_wood = design.has_grain();
        let ways = if is_wood { vec![Some(0), Some(1), Some(2)] } else { vec![None] };
        match design.body.capabilities().stiffness {
            Stiffness::Tension => vec![Self::Tension],
            Stiffness::TensionAndBending => vec![Self::Young(ways[0]), Self::Tension],
            Stiffness::Elastic => ways
                .iter()
                .map(|&way| Self::Young(way))
                .chain(ways.iter().map(|&way| Self::Shear(way)))
                .collect(),
        }
    }

    /// What is believed of them before any tap. A plank may be half or twice as stiff as the handbook's.
    /// Its moduli tend to differ together, and with its density. A metal's Poisson ratio hardly differs.
    pub(super) fn prior(constants: &[Self], density_ratio: f64) -> Belief {
        /// Within a species, the moduli go as about this power of the density.
        const DENSITY_EXPONENT: f64 = 0.7;
        let families: Vec<_> = constants
            .iter()
            .map(|constant| usize::from(matches!(constant, Self::Shear(_))))
            .collect();
        match constants {
            [.., Self::Tension] => Belief::new(&families, [0.0, 0.0, 0.15]).unsure_of_last(0.7),
            [Self::Young(None), ..] => Belief::new(&families, [0.15, 0.02, 0.0]),
            _ => {
                let mut belief = Belief::new(&families, [0.33, 0.15, 0.26]);
                belief.mean.fill(DENSITY_EXPONENT * density_ratio.ln());
                belief
            }
        }
    }

    /// The constant's name as a person would say it, and its unit.
    pub fn name(self, design: &Design) -> (String, &'static str) {
        const ALONG: [&str; 3] = [" along the grain", " across it", " through the thickness"];
        const PLANES: [&str; 3] = [" in xy", " in xz", " in yz"];
        match self {
            Self::Young(way) => {
                (format!("Young's modulus{}", way.map_or("", |way| ALONG[way])), "GPa")
            }
            Self::Shear(way) => {
                (format!("Shear modulus{}", way.map_or("", |way| PLANES[way])), "GPa")
            }
            Self::Tension => {
                ("Tension".into(), if design.body.sheet().is_some() { "N/m" } else { "N" })
            }
        }
    }

    /// The constant's value in a design.
    pub fn value(self, design: &Design) -> f64 {
        match (self, &design.material) {
            (Self::Young(way), Some(material)) => material.young_gpa.each()[way.unwrap_or(0)],
            (Self::Shear(way), Some(material)) => material.shear_moduli_gpa()[way.unwrap_or(0)],
            _ => design.body.tension().unwrap_or_default(),
        }
    }
}

/// A design with its constants changed, each put through `round`.
pub(super) fn applied(
    design: &Design,
    constants: &[Constant],
    logs: &DVector<f64>,
    round: fn(f64) -> f64,
) -> Design {
    let value = |constant: Constant| {
        let log =
            constants.iter().position(|&other| other == constant).map_or(0.0, |place| logs[place]);
        round(constant.value(design) * log.exp())
    };
    let mut changed = design.clone();
    if let Some(mut tension) = changed.body.parameter(Role::Tension) {
        tension.set(value(Constant::Tension));
    }
    let three = |of: fn(Option<usize>) -> Constant| [0, 1, 2].map(|way| value(of(Some(way))));
    match &mut changed.material {
        Some(Material { young_gpa, shear_gpa: Some(shear_gpa), .. }) => {
            *young_gpa = OneOrThree::Three(three(Constant::Young));
            *shear_gpa = three(Constant::Shear);
        }
        Some(Material { young_gpa, poisson, .. }) => {
            let young = value(Constant::Young(None));
            *young_gpa = OneOrThree::One(young);
            if constants.contains(&Constant::Shear(None)) {
                let ratio = young / (2.0 * value(Constant::Shear(None))) - 1.0;
                let given = poisson.each()[0];
                *poisson = OneOrThree::One(round(ratio.clamp(
                    (given - 0.2).max(*limits::POISSON.start()),
                    (given + 0.01).clamp(0.49, *limits::POISSON.end()),
                )));
            }
        }
        None => {}
    }
    changed
}
