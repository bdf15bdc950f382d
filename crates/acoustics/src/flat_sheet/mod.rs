//! The air round a thin, flat sheet, on a square lattice.
//!
//! The unknown μ is the jump in the potential across the sheet, with one value in each cell. The slope of
//! its double layer is the sheet's velocity w at each cell's centre, and the added mass is ρ∫μw dA. That
//! equation is a convolution, so the FFT applies it, and a mode costs N log N where boundary elements cost
//! N³.
//!
//! A thickness t adds ρt∫(|∇μ|²/4 − k²μ²/4 − w²) dA, which is the first term of the added mass of a body
//! whose faces are moved apart by t.

mod convolution;
mod edges;
mod lattice;

use std::f64::consts::TAU;

use eigentone_model::cents;
use eigentone_outline::{Point, Region};
use lattice::Lattice;
use num_complex::Complex64;

use crate::{AIR_DENSITY_KG_M3, AirLoad, Field, wavenumber};

/// The pitch at which the air is solved is within this of the pitch that the air then gives.
const SETTLED_CENTS: f64 = 3.0;
const MAX_ROUNDS: usize = 8;
/// A wavelength in air needs this many of the coarser lattice's cells.
const CELLS_A_WAVE: f64 = 4.0;

/// The second term in the thickness over the square of the thickness over the breadth. It is twice what the
/// exact added mass of a long rectangular section shows.
const THICKNESS_DOUBT: f64 = 4.6;

/// Two lattices over one sheet. The coarser has every other row and column of the finer.
pub struct FlatSheet {
    fine: Lattice,
    coarse: Lattice,
    /// For each cell of the coarse lattice, the cell of the fine one with the same centre.
    shared: Vec<usize>,
    /// The share of an added mass that the two lattices may agree on and still miss.
    min_doubt: f64,
}

impl FlatSheet {
    /// Lays about `cells` squares over a sheet, or gives `None` if the sheet is too narrow for them.
    pub fn new(region: &Region, thickness_m: f64, cells: f64) -> Option<Self> {
        let [low, high] = region.bounds();
        let extent_m = high - low;
        let breadth_m = 2.0 * region.area_m2() / region.perimeter_m();
        // A narrow sheet needs cells across it, and a sparse one must not fill its box with them.
        let step_m = (region.area_m2() / cells)
            .sqrt()
            .min(breadth_m * 14.0 / cells.powf(2.0 / 3.0))
            .max((extent_m.product() / (8.0 * cells)).sqrt())
            .max(extent_m.max() / cells);
        // No centre of either lattice then lies on the box, where an edge often does.
        let low = low - Point::repeat(0.4 * step_m);
        let fine = Lattice::new(region, thickness_m, low, step_m, |_| true);
        let is_in_fine = |[column, row]: [usize; 2]| fine.index_of([2 * column, 2 * row]);
        let coarse =
            Lattice::new(region, thickness_m, low, 2.0 * step_m, |at| is_in_fine(at).is_some());
        let shared: Vec<_> = coarse.cells.iter().filter_map(|cell| is_in_fine(cell.at)).collect();
        let stoutness = thickness_m / breadth_m.max(extent_m.min() / 4.0);
        // An edge along the lattice's rows leaves up to this first term, as the tests' rectangles show.
        let min_doubt = 1.5 * (step_m / breadth_m).powi(2) + THICKNESS_DOUBT * stoutness.powi(2);
        (shared.len() as f64 >= cells / 40.0).then_some(Self { fine, coarse, shared, min_doubt })
    }

    /// The places on the sheet at which [`Self::load`] needs a mode's motion.
    pub fn points_m(&self) -> impl Iterator<Item = Point> {
        self.fine.cells.iter().map(|cell| cell.moved_by_m)
    }

    /// What the air does to a mass-normalised mode of some frequency in vacuum, at the pitch that it has in
    /// air. It is `None` if the wavelength is too short for the lattice.
    pub fn load(&self, hz: f64, deflections: &[f64]) -> Option<AirLoad> {
        if wavenumber(hz) * self.coarse.step_m * CELLS_A_WAVE > TAU {
            return None;
        }
        let coarse_deflections: Vec<_> =
            self.shared.iter().map(|&cell| deflections[cell]).collect();
        let mass_at = |lattice: &Lattice, deflections: &[f64], hz: f64| {
            Some(AIR_DENSITY_KG_M3 * lattice.added_volume(wavenumber(hz), deflections)?)
        };
        let mut solved_hz = hz;
        let mut coarse = mass_at(&self.coarse, &coarse_deflections, hz)?;
        for _ in 0..MAX_ROUNDS {
            let in_air_hz = Field::loaded_hz(hz, coarse.re);
            // A light load changes little with the pitch.
            if cents(in_air_hz, solved_hz).abs() * coarse.re.abs().min(0.1) < 0.01 * SETTLED_CENTS {
                break;
            }
            solved_hz = in_air_hz;
            coarse = mass_at(&self.coarse, &coarse_deflections, solved_hz)?;
        }
        let fine: Complex64 = mass_at(&self.fine, deflections, solved_hz)?;
        let added_mass = fine.re;
        Some(AirLoad {
            added_mass,
            doubt: (fine.re - coarse.re).abs() / 2.0 + self.min_doubt * added_mass.abs(),
            decay: TAU * solved_hz * (-fine.im).max(0.0) / (2.0 * (1.0 + added_mass.max(0.0))),
        })
    }
}
