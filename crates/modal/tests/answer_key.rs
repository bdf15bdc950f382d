//! Every case of the answer key. Each one's `source` says where its frequencies come from.

use std::sync::atomic::AtomicBool;

use eigentone_geometry::Part;
use eigentone_modal::{Request, Solved};
use eigentone_model::{Document, cents};
use serde_json::Value;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/answers");

/// One test for each file, so that no failure hides another.
macro_rules! cases {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            assert_within_a_cent_and_the_error_bar(stringify!($name));
        })*

        #[test]
        fn every_file_has_its_test() {
            assert_eq!(std::fs::read_dir(FOLDER).unwrap().count(), [$(stringify!($name)),*].len());
        }
    };
}

cases! {
    bar_benchmark bar_clamped_end bar_held_patches bar_marimba bar_vibraphone
    beam_3d_clamped_end beam_3d_clamped_tube beam_3d_square_tube beam_3d_wide_tube
    plate_3d_clamped_end plate_3d_fork
    plate_3d_triangle plate_3d_wooden_lid
    beam_cantilever_tine beam_free_thin beam_thick_tube membrane_circle membrane_l_shape
    membrane_rectangle planar_free_holes planar_nafems_fv32 plate_benchmark plate_clamped_circle
    plate_free_annulus plate_free_circle plate_free_holes plate_free_l_shape
    plate_free_orthotropic plate_free_square plate_free_thick_circle plate_pinned_orthotropic
    plate_pinned_thick_rectangle plate_pinned_thin_rectangle revolved_bell revolved_clamped_bell
    revolved_clamped_tube revolved_tube shell_free_dome solid_clamped_end solid_clamped_patch
    solid_three_tunnels solid_tunnel string_piano_wire
}

fn assert_within_a_cent_and_the_error_bar(name: &str) {
    let path = format!("{FOLDER}/{}.json", name.replace('_', "-"));
    let case: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let Ok(Document::Design(design)) = Document::parse(case["design"].to_string().as_bytes())
    else {
        panic!("{path:?} holds no design")
    };
    let expected = case["expected_hz"].as_array().unwrap();
    let parts = Part::all_of(&design).unwrap();
    let solved = Solved::new(
        &design,
        &parts,
        &Request::lowest(expected.len(), 1.0),
        &AtomicBool::new(false),
    )
    .unwrap();
    assert_eq!(solved.modes().len(), expected.len(), "{path:?}");
    for (index, mode) in solved.modes().iter().enumerate() {
        let off = cents(mode.hz, expected[index].as_f64().unwrap()).abs();
        let allowed = mode.error_cents + case["uncertainty_cents"].as_f64().unwrap();
        assert!(
            mode.error_cents <= 1.0 && off <= allowed.min(1.0),
            "{path:?}: {mode:?} is {off} off"
        );
        if case["kinds"].is_array() {
            assert_eq!(case["kinds"][index], mode.kind.to_string(), "{path:?}: {mode:?}");
        }
    }
}
