//! A skin must close round its body, and say where a strike on it lands.

use std::f64::consts::PI;

use eigentone_geometry::{Part, Shape, Skin};
use eigentone_model::Document;

fn shape(body: &str) -> Shape {
    let text = format!(r#"{{"version": 1, "material": "steel", "body": {body}}}"#);
    let Ok(Document::Design(design)) = Document::parse(text.as_bytes()) else { panic!("{body}") };
    Part::all_of(&design).unwrap().remove(0).shape
}

/// By the divergence theorem, which holds only if the skin is closed and faces outward.
fn volume_mm3(skin: &Skin) -> f64 {
    let cone = |triangle: &[u32; 3]| {
        let [a, b, c] =
            triangle.map(|at| (skin.vertices[at as usize].position_m * 1e3).add_scalar(70.0));
        a.dot(&b.cross(&c)) / 6.0
    };
    skin.triangles.iter().map(cone).sum()
}

#[test]
fn each_kind_encloses_its_volume_and_knows_its_strikes() {
    let cases = [
        (
            r#"{"type": "plate", "thickness_mm": 3, "outline": {"shape": "circle", "radius_mm": 90},
                "holes": [{"shape": "rectangle", "width_mm": 40, "height_mm": 0.5}]}"#,
            3.0 * (PI * 8100.0 - 20.0),
        ),
        (
            r#"{"type": "bar", "length_mm": 300, "width_mm": 40, "thickness_mm": 20,
                "undercut_mm": [[100, 20], [100, 10], [200, 20]]}"#,
            40.0 * (6000.0 - 500.0),
        ),
        (
            r#"{"type": "beam", "length_mm": 400,
                "section": {"shape": "rectangle", "width_mm": 20, "thickness_mm": 5}}"#,
            40_000.0,
        ),
        (
            r#"{"type": "revolved", "profile": {"shape": "polygon",
                "points_mm": [[0, 0], [50, 0], [50, 40], [45, 40], [45, 5], [0, 5]]}}"#,
            PI * (2500.0 * 40.0 - 2025.0 * 35.0),
        ),
        (
            r#"{"type": "solid", "size_mm": [200, 60, 40], "tunnels": [
                {"axis": "y", "center_mm": [50, 20], "radius_mm": 10},
                {"axis": "y", "center_mm": [150, 40], "radius_mm": 10}]}"#,
            480_000.0 - 1.5 * PI * 6000.0,
        ),
    ];
    for (body, exact_mm3) in cases {
        let shape = shape(body);
        let skin = shape.skin(6000);
        assert!((volume_mm3(&skin) / exact_mm3 - 1.0).abs() < 0.01, "{body}");
        if !matches!(shape, Shape::Bar(_) | Shape::Revolved(_)) {
            continue;
        }
        for vertex in
            skin.triangles.iter().step_by(37).map(|corners| skin.vertices[corners[0] as usize])
        {
            let [drawn, struck] =
                [vertex.position_m, shape.nearest(vertex.fractions.into()).position_m];
            assert!((drawn.xy().norm() - struck.xy().norm()).hypot(drawn.z - struck.z) < 1e-9);
        }
    }
}

#[test]
fn a_profile_that_lies_along_the_axis_is_refused() {
    let text = r#"{"version": 1, "material": "steel", "body": {"type": "revolved",
        "profile": {"shape": "rectangle", "width_mm": 0.05, "height_mm": 6000}}}"#;
    let Ok(Document::Design(design)) = Document::parse(text.as_bytes()) else { panic!() };
    assert!(Part::all_of(&design).unwrap_err().to_string().contains("lies on the axis"));
}
