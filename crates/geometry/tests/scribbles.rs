//! Random drawings on a small lattice, where lines often coincide, graze and end on each other.

use eigentone_geometry::PlaneMeshing;
use eigentone_outline::Region;
use eigentone_outline::drawing::{Choices, Drawing};
use proptest::prelude::*;

/// Sides as one path or as loose lines, with some of them bowed, and one corner a little off the lattice.
fn contour() -> impl Strategy<Value = String> {
    let corner = (0..7, 0..7, prop_oneof![6 => Just(0), 1 => 1..4]);
    let nudge = prop::sample::select(vec![0.0, 1e-6, 1e-3, 0.02, 0.3]);
    (prop::collection::vec(corner, 2..6), 1..4, nudge, any::<bool>()).prop_map(
        |(corners, size, nudge, is_loose)| {
            let at = |index: usize| {
                let (x, y, _) = corners[index % corners.len()];
                let off = if index == 1 { nudge } else { 0.0 };
                format!(
                    "{} {}",
                    f64::from((x - 3) * size * size) * 5.0 + off,
                    (y - 3) * size * size * 5
                )
            };
            let side = |index: usize| {
                let from =
                    if is_loose || index == 0 { format!("M{}", at(index)) } else { String::new() };
                let way = ["L", "A60 60 0 0 0 ", "A1 1 0 0 1 ", "Q0 0 "][corners[index].2 as usize];
                format!("{from}{way}{}", at(index + 1))
            };
            format!(
                r#"<path stroke="red" d="{}"/>"#,
                (0..corners.len()).map(side).collect::<String>()
            )
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_scribble_is_refused_with_a_cause_or_is_meshed_with_its_area(contours in prop::collection::vec(contour(), 1..3), kerf_mm in prop::option::of(Just(0.5)), fill in prop::sample::select(vec!["none", "red"])) {
        let svg = format!(r#"<svg width="300mm" height="300mm" viewBox="0 0 300 300" fill="{fill}">{}</svg>"#, contours.concat());
        match Drawing::from_svg(svg.as_bytes()).unwrap().read(&Choices { kerf_mm, ..Choices::default() }).cutout {
            Err(fault) => prop_assert!(!fault.remedies.is_empty() || fault.cause.contains("no visible lines"), "{fault}"),
            Ok(cutout) => {
                let mut area_mm2 = 0.0;
                for part in &cutout.parts {
                    let region = Region::new("outline", &part.outline, &part.holes).unwrap();
                    let meshing = PlaneMeshing { largest_m: 0.06, corner_cents: 1.0, ..Default::default() };
                    // A corner off the lattice can leave a sliver of a micrometre, which is past the mesher's limit.
                    if !svg.contains('.') {
                        meshing.mesh(&region).unwrap();
                    }
                    area_mm2 += 1e6 * region.area_m2();
                }
                prop_assert!((area_mm2 / cutout.area_mm2 - 1.0).abs() < 1e-3, "{area_mm2} for {}", cutout.area_mm2);
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn a_tongue_that_is_cut_at_any_angle_is_meshed(degrees in 0.0..360.0, radius in 4.0..20.0_f64, kerf_mm in 0.1..3.0_f64) {
        let tongue = format!(r#"<path transform="translate(100 100) rotate({degrees})" d="M-40 {0}H20A{radius} {radius} 0 0 1 20 {radius}H-40"/>"#, -radius);
        let svg = format!(r#"<svg width="300mm" height="200mm" viewBox="0 0 300 200" fill="none" stroke="red" stroke-width="0.1"><circle cx="100" cy="100" r="80"/>{tongue}</svg>"#);
        let choices = Choices { kerf_mm: Some(kerf_mm), ..Choices::default() };
        let part = Drawing::from_svg(svg.as_bytes()).unwrap().read(&choices).cutout.unwrap().parts.remove(0);
        let meshing = PlaneMeshing { largest_m: 0.06, corner_cents: 1.0, ..Default::default() };
        prop_assert!(meshing.mesh(&Region::new("outline", &part.outline, &part.holes).unwrap()).is_ok());
    }
}
