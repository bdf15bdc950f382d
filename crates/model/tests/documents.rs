//! Documents as people type, save and keep them.

use eigentone_model::{Body, Document, Invalid};
use proptest::prelude::*;
use serde_json::{Value, json};

const STORED: [&str; 19] = [
    include_str!("../../../tests/stored/v1-touch.json"),
    include_str!("../../../tests/stored/v1-scene-design.json"),
    include_str!("../../../tests/stored/v1-as-made.json"),
    include_str!("../../../tests/stored/v1-named.json"),
    include_str!("../../../tests/stored/v1-partials.json"),
    include_str!("../../../tests/stored/v1-routed.json"),
    include_str!("../../../tests/stored/v1-plate.json"),
    include_str!("../../../tests/stored/v1-coupled.json"),
    include_str!("../../../tests/stored/v1-scene.json"),
    include_str!("../../../tests/stored/v1-bodies.json"),
    include_str!("../../../tests/stored/v1-bar.json"),
    include_str!("../../../tests/stored/v1-table.json"),
    include_str!("../../../tests/stored/v1-ensemble.json"),
    include_str!("../../../tests/stored/v1-air.json"),
    include_str!("../../../tests/stored/v1-tuned.json"),
    include_str!("../../../tests/stored/v1-margin.json"),
    include_str!("../../../tests/stored/v1-project.json"),
    include_str!("../../../tests/stored/v1-mesh.json"),
    include_str!("../../../tests/stored/v1-formed.json"),
];

fn design() -> Value {
    json!({
        "version": 1, "name": "Glocke für Zoë", "material": "aluminium",
        "body": {
            "type": "bar", "length_mm": 400, "width_mm": 50, "thickness_mm": 20,
            "undercut_mm": [[100, 20], [200, 8], [300, 20]]
        }
    })
}

fn parse(value: &Value) -> Result<Document, Invalid> {
    Document::parse(value.to_string().as_bytes())
}

/// The design with one entry set, named by a JSON pointer.
fn with(pointer: &str, value: Value) -> Value {
    let mut design = design();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    design.pointer_mut(parent).unwrap()[key] = value;
    design
}

#[test]
fn every_stored_version_opens_whole() {
    let as_value = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    for text in STORED {
        let saved_again = Document::parse(text.as_bytes()).unwrap().to_json();
        assert_eq!(as_value(&saved_again), as_value(text));
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let text = serde_json::to_string_pretty(&design()).unwrap();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let forms = [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace("aluminium", " Aluminum").replace("\"bar\"", "\"Bar\"").into_bytes(),
        text.replace("400", "4.0e2").into_bytes(),
        text.replace("400", "\"40 cm\"").into_bytes(),
        with("/version", json!(1.0)).to_string().into_bytes(),
        with("/supports", json!([])).to_string().into_bytes(),
    ];
    for form in forms {
        assert_eq!(Document::parse(&form).unwrap(), parse(&design()).unwrap());
    }
}

#[test]
fn a_fault_names_its_field_and_its_cause() {
    let wood = |poisson: Value| {
        json!({ "density_kg_m3": 700, "young_gpa": [12, 1, 1], "shear_gpa": [1, 1, 0.3],
                "poisson": poisson, "loss_factor": 0.01 })
    };
    let table =
        |hz: Value| json!({ "type": "table", "modes": [{ "hz": hz, "t60_s": 1, "gain": 1 }] });
    let cases = [
        (with("/body/width_mm", json!(-2)), "body.width_mm", "-2 is outside the limits"),
        (with("/body/width_mm", json!("50 mph")), "body.width_mm", "50 mph"),
        (with("/body/lenght_mm", json!(1)), "body.lenght_mm", "did you mean \"length_mm\""),
        (with("/body/type", json!("barr")), "body.type", "did you mean \"bar\""),
        (with("/body/undercut_mm", json!([[1, 20], [9, 0]])), "body.undercut_mm[1]", "limits"),
        (with("/body/undercut_mm", json!([[1, 9], [500, 9]])), "body.undercut_mm[1]", "0 to 400"),
        (with("/body/undercut_mm", json!([[5, 9], [2, 9], [9, 9]])), "body.undercut_mm[1]", "back"),
        (with("/body/width_mm", json!(0.1)), "body", "2000 times"),
        (with("/body", table(json!(0))), "body.modes[0].hz", "limits"),
        (with("/body", table(json!("A4"))), "body.modes[0].hz", "expected a number"),
        (with("/material", json!("alumnium")), "material", "did you mean \"aluminium\""),
        (with("/material", Value::Null), "material", "missing"),
        (with("/material", wood(json!(0.3))), "material.poisson", "three values"),
        (with("/material", wood(json!([0.4, 0.4, 1.2]))), "material.poisson", "stable"),
        (with("/strike", json!({ "at": [2, 0] })), "strike.at", "0 to 1"),
        (
            with("/supports", json!([{ "type": "clamped", "at_mm": 0 }])),
            "supports[0].at_mm",
            "must be a point",
        ),
        (with("/version", json!(99)), "version", "99"),
    ];
    for (design, field, cause) in cases {
        let fault = parse(&design).unwrap_err();
        assert!(fault.field.starts_with(field) && fault.cause.contains(cause), "{fault}");

        let set = json!({ "name": "Set", "members": [{ "note": "C4", "design": design }] });
        let fault = parse(&json!({ "version": 1, "sets": [set] })).unwrap_err();
        assert!(fault.field.starts_with(&format!("sets[0].members[0].design.{field}")), "{fault}");
    }
}

#[test]
fn a_tuned_design_that_gains_a_medium_rings_alike_unless_its_model_changes_with_that() {
    let rings_alike = |masses: Value| {
        let mut tuned = with("/masses", masses);
        tuned["contacts"] = json!([{"note": 69, "strike": {"at": [0.5, 0.5]}}]);
        let Ok(Document::Design(earlier)) = parse(&tuned) else { panic!("{:?}", parse(&tuned)) };
        tuned["medium"] = "vacuum".into();
        let Ok(Document::Design(later)) = parse(&tuned) else { panic!() };
        earlier.rings_like(&later)
    };
    assert!(rings_alike(json!([{"at_mm": [10, 0], "mass_g": 5, "radius_mm": 3}])));
    assert!(!rings_alike(json!([{"at_mm": [10, 0], "mass_g": 5}])));
}

#[test]
fn a_later_version_is_named_before_its_unknown_keys() {
    let fault = parse(&json!({ "colour": "red", "version": 2 })).unwrap_err();
    assert_eq!(fault.field, "version");
}

#[test]
fn what_is_not_a_document_is_refused() {
    let cause = |bytes: &[u8]| Document::parse(bytes).unwrap_err().to_string();
    assert!(cause(b"{\n\"version\": 1,\n}").contains("line 3"));
    assert!(cause(b"").contains("not valid JSON"));
    assert!(cause(&[b'['; 200_000]).contains("not valid JSON"));
    assert!(cause(b"{\"name\": \"Zo\xeb\"}").contains("UTF-8"));
    let deep = format!(
        "{{\"version\": 1, \"body\": {{\"a\": {}{}}}}}",
        "[".repeat(9999),
        "]".repeat(9999)
    );
    assert_eq!(cause(deep.as_bytes()), "body.a: is nested deeper than the limit of 128");
    let twice = design().to_string().replace("\"width_mm\"", "\"length_mm\":1,\"width_mm\"");
    assert!(cause(twice.as_bytes()).contains("duplicate key \"length_mm\""));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_name_and_any_size_survive_saving(name: String, length_mm in 300.0..9000.0_f64) {
        let Ok(Document::Design(mut design)) = parse(&design()) else { panic!() };
        let Body::Bar(bar) = &mut design.body else { panic!() };
        (bar.length_mm, design.name) = (length_mm, Some(format!("-1\n{name}")));
        let document = Document::Design(design);
        prop_assert_eq!(Document::parse(document.to_json().as_bytes()), Ok(document));
    }

    #[test]
    fn a_damaged_file_is_refused_or_is_a_valid_document(file in 0..STORED.len(), at: prop::sample::Index, byte in 32..127_u8) {
        let mut bytes = STORED[file].as_bytes().to_vec();
        *at.get_mut(&mut bytes) = byte;
        match Document::parse(&bytes) {
            Ok(document) => prop_assert_eq!(Document::parse(document.to_json().as_bytes()), Ok(document)),
            Err(fault) => prop_assert!(!fault.cause.is_empty()),
        }
    }
}
