//! Every case of the answer key. Each one's `source` says where its frequencies come from.

use std::sync::atomic::AtomicBool;

use eigentone_geometry::Part;
use eigentone_modal::{Request, Solved};
use eigentone_model::{Document, cents};
use serde_json::Value;

#[test]
fn every_mode_lies_within_a_cent_and_within_its_error_bar() {
    let files: Vec<_> =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/answers"))
            .unwrap()
            .collect();
    assert!(!files.is_empty());
    for path in files.into_iter().map(|file| file.unwrap().path()) {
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
}
