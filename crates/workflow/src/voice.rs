//! From a design and a strike to a voice: solve, project on the strike, radiate to the ears.

use std::sync::atomic::AtomicBool;

use eigentone_acoustics::{DipoleEstimate, MovingSurface, Radiation};
use eigentone_geometry::{BarShape, SurfacePoint};
use eigentone_modal::{Error, Request, SolvedBar, Wanted};
use eigentone_model::{Bar, Body, Design, Mallet, Material, Strike, TableMode};
use eigentone_synth::{Partial, Voice};
use nalgebra::Vector3;
use num_complex::Complex64;

/// The top of hearing.
pub(crate) const AUDIBLE_HZ: f64 = 20_000.0;
/// The most modes of a bar that is struck on its centre line; twice this off it.
const MOST_MODES: usize = 24;
/// The ears, from the centre of a bar's top. They are as close as recording microphones, since a
/// low bar with no resonator throws little of its fundamental further, and off-centre, where its
/// second partial does not cancel.
const EARS_M: [[f64; 3]; 2] = [[-0.05, 0.05, 0.11], [-0.05, -0.05, 0.11]];

/// A voice, and what it leaves out.
pub(crate) struct Voiced {
    pub(crate) voice: Voice,
    /// The highest mode, if the cap on their number left audible ones above it.
    pub(crate) capped_at_hz: Option<f64>,
}

pub(crate) fn of_design(
    design: &Design,
    strike: &Strike,
    cancel: &AtomicBool,
) -> Result<Voiced, Error> {
    match &design.body {
        Body::Bar(bar) => of_bar(
            bar,
            design.material.as_ref().expect("a validated bar has a material"),
            strike,
            cancel,
        ),
        Body::Table(table) => {
            let partial =
                |row: &TableMode| Partial::new(row.hz, row.t60_s, row.gain, [Complex64::ONE; 2]);
            Ok(Voiced {
                voice: Voice {
                    partials: table.modes.iter().map(partial).collect(),
                    struck_mass_kg: f64::INFINITY,
                },
                capped_at_hz: None,
            })
        }
    }
}

pub(crate) fn mallet_head(mallet: Mallet) -> eigentone_synth::Mallet {
    match mallet {
        Mallet::Soft => eigentone_synth::Mallet::YARN,
        Mallet::Medium => eigentone_synth::Mallet::RUBBER,
        Mallet::Hard => eigentone_synth::Mallet::PLASTIC,
    }
}

fn of_bar(
    bar: &Bar,
    material: &Material,
    strike: &Strike,
    cancel: &AtomicBool,
) -> Result<Voiced, Error> {
    let SurfacePoint { position_m, normal } =
        BarShape::new(bar).nearest_surface(strike.fractions());
    let force = strike.direction.map_or(-normal, |direction| Vector3::from(direction).normalize());
    // A force in the mirror plane cannot wake the modes that the mirror reverses.
    let even_across_width = position_m.y == 0.0 && force.y == 0.0;
    let most = if even_across_width { MOST_MODES } else { 2 * MOST_MODES };
    // The low bending modes carry the pitch; the rest only colour the attack. An error bar is
    // several times the error at these orders, as `docs/accuracy.md` measures.
    let request = Request {
        wanted: Wanted::Below { hz: AUDIBLE_HZ, most },
        cents: 3.0,
        other_cents: 60.0,
        loosens_above_hz: 2000.0,
        even_across_width,
    };
    let solved = SolvedBar::solve(bar, material, &request, cancel)?;

    let modes = solved.modes();
    let inputs: Vec<_> =
        solved.displacements(position_m).iter().map(|motion| motion.dot(&force)).collect();
    let ears = ear_gains(&solved, modes.iter().map(|mode| mode.hz).collect());
    let partials = modes
        .iter()
        .zip(&inputs)
        .zip(ears)
        .map(|((mode, &input), ears)| Partial::new(mode.hz, mode.t60_s, input, ears));
    // A mass-normalised mode presents a mass of 1/φ²; the mallet meets the lightest.
    let struck_mass_kg = inputs.iter().map(|input| input * input).fold(0.0, f64::max).recip();
    Ok(Voiced {
        voice: Voice { partials: partials.collect(), struck_mass_kg }.without_thump(),
        capped_at_hz: modes.get(most - 1).map(|mode| mode.hz),
    })
}

fn ear_gains(solved: &SolvedBar, hz: Vec<f64>) -> Vec<[Complex64; 2]> {
    const MOST_PANELS: f64 = 4000.0;
    let shape = solved.shape();
    let (width_m, thickness_m) = (shape.width_m, shape.mean_thickness_m());
    let area_m2 = 2.0 * (shape.length_m * (width_m + thickness_m) + width_m * thickness_m);
    // A third of the shortest wavelength in air, and finer than any mode's lobes.
    let wavelength_m = eigentone_acoustics::SOUND_SPEED_M_S / hz.last().unwrap_or(&AUDIBLE_HZ);
    let panels = shape.panels(
        (wavelength_m / 3.0)
            .min(shape.length_m / 48.0)
            .min(width_m / 6.0)
            .max((area_m2 / MOST_PANELS).sqrt()),
    );

    let outward = |at: SurfacePoint| {
        solved.displacements(at.position_m).iter().map(|motion| motion.dot(&at.normal)).collect()
    };
    let surface = MovingSurface {
        outward: panels.iter().map(|panel| outward(panel.centre)).collect(),
        panels,
        hz,
    };
    let ears_m = EARS_M.map(|ear| Vector3::from(ear) + Vector3::x() * shape.length_m / 2.0);
    DipoleEstimate::for_bar(width_m, thickness_m).ear_gains(&surface, ears_m)
}
