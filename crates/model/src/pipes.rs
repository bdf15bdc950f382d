//! Common pipes and conduits, by their trade names.
//!
//! Copper is from published tables of ASTM B88 tube. The bores of electrical metallic tubing (EMT) agree with
//! the U.S. National Electrical Code. Its outer diameters, schedule 40 and the metric sizes are recalled.

use serde::Serialize;

use crate::length::MM_PER_INCH;
use crate::{Tube, in_figures, json};

/// One size of pipe.
#[derive(Debug, Clone, Serialize)]
pub struct PipeSize {
    /// The kind and the trade size, such as `emt-3/4`.
    pub name: String,
    /// The library's name for what the pipe is usually made of.
    pub material: &'static str,
    /// The pipe's true diameter and wall, neither of which is its trade size.
    #[serde(flatten)]
    pub section: Tube,
}

const TRADE_SIZES: [&str; 6] = ["1/2", "3/4", "1", "1-1/4", "1-1/2", "2"];
const COPPER_IN: [f64; 6] = [0.625, 0.875, 1.125, 1.375, 1.625, 2.125];

/// Every size in the library.
pub fn pipe_sizes() -> Vec<PipeSize> {
    let in_inches = [
        (
            "emt",
            "steel",
            [0.706, 0.922, 1.163, 1.510, 1.740, 2.197],
            [0.042, 0.049, 0.057, 0.065, 0.065, 0.065],
        ),
        ("copper-m", "copper", COPPER_IN, [0.028, 0.032, 0.035, 0.042, 0.049, 0.058]),
        ("copper-l", "copper", COPPER_IN, [0.040, 0.045, 0.050, 0.055, 0.060, 0.070]),
        (
            "schedule-40",
            "steel",
            [0.840, 1.050, 1.315, 1.660, 1.900, 2.375],
            [0.109, 0.113, 0.133, 0.140, 0.145, 0.154],
        ),
    ];
    let size = |name: String, material, sizes_mm: [f64; 2]| {
        let [outer_diameter_mm, wall_mm] = sizes_mm.map(|mm| in_figures(mm, 6));
        PipeSize { name, material, section: Tube { outer_diameter_mm, wall_mm } }
    };
    let of_kind =
        |(kind, material, diameters_in, walls_in): (&'static str, _, [f64; 6], [f64; 6])| {
            (0..TRADE_SIZES.len()).map(move |index| {
                let sizes_mm =
                    [diameters_in[index], walls_in[index]].map(|inches| inches * MM_PER_INCH);
                size(format!("{kind}-{}", TRADE_SIZES[index]), material, sizes_mm)
            })
        };
    let metric = [[15.0, 0.7], [22.0, 0.9], [28.0, 0.9]]
        .map(|sizes_mm| size(format!("copper-{}mm", sizes_mm[0]), "copper", sizes_mm));
    in_inches.into_iter().flat_map(of_kind).chain(metric).collect()
}

impl std::str::FromStr for PipeSize {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let sizes = pipe_sizes();
        let names: Vec<_> = sizes.iter().map(|size| size.name.as_str()).collect();
        let name =
            typed.trim().trim_end_matches('"').trim_end_matches("in").trim().replace(' ', "-");
        Ok(sizes[json::position_of("pipe", &name, &names)?].clone())
    }
}

#[test]
fn conduit_has_the_bores_of_the_electrical_code() {
    for (name, bore_in) in [
        ("EMT 1/2\"", 0.622),
        ("emt-3/4", 0.824),
        ("emt-1", 1.049),
        ("emt 1 1/4 in", 1.380),
        ("emt-1-1/2", 1.610),
    ] {
        let Tube { outer_diameter_mm, wall_mm } = name.parse::<PipeSize>().unwrap().section;
        assert!(
            ((outer_diameter_mm - 2.0 * wall_mm) / MM_PER_INCH - bore_in).abs() < 1e-4,
            "{name}"
        );
    }
    assert!(pipe_sizes().iter().all(|size| crate::library::find(size.material).is_ok()));
}
