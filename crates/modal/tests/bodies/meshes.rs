//! Meshes and formed sheets, against the bodies that other elements solve.

use eigentone_mesh::TriangleMesh;
use eigentone_model::{Body, Facets};
use nalgebra::Rotation3;

use super::*;

/// The surface that a body is exported with, in millimetres.
fn cast(body: Value) -> TriangleMesh {
    let triangles = design(body, json!({})).1[0].shape.casting_m();
    TriangleMesh::of_corners(
        triangles.into_iter().map(|corners| corners.map(|corner| corner * 1e3)),
    )
}

fn mesh(surface: &TriangleMesh) -> Value {
    let parts = eigentone_mesh::mend(surface, false).unwrap().parts;
    json!(Body::of_facets(Facets::new(parts.into_iter().map(Into::into).collect())))
}

fn bar() -> Value {
    json!({ "type": "bar", "length_mm": 200, "width_mm": 30, "thickness_mm": 12 })
}

fn formed(outline: Value, thickness_mm: f64, form: Value) -> Value {
    json!({ "type": "formed", "thickness_mm": thickness_mm, "outline": outline, "form": form })
}

fn assert_alike(body: Value, other: Value, extra: Value, count: usize) {
    let found = solve(body, extra.clone(), count, 1.0);
    let right = solve(other, extra, count, 0.5);
    assert!(agree(&found, &right, 1.0), "{:?}\n{:?}", found.modes(), right.modes());
}

#[test]
fn a_meshed_bar_of_wood_rings_as_the_bar_does() {
    assert_alike(mesh(&cast(bar())), bar(), json!({ "material": "maple" }), 6);
}

#[test]
fn a_meshed_block_is_clamped_and_weighted_as_the_block_is() {
    let block = json!({ "type": "solid", "size_mm": [120, 30, 12] });
    let clamped =
        json!({ "supports": [{ "type": "clamped", "from_mm": [0, 0], "to_mm": [0, 30] }] });
    let weighted = json!({ "masses": [{ "at_mm": [30, 15], "mass_g": 20, "radius_mm": 12 }] });
    for extra in [clamped, weighted] {
        assert_alike(mesh(&cast(block.clone())), block.clone(), extra, 3);
    }
}

/// The slit is far narrower than a cell, so one set of functions across it would weld the prongs.
#[test]
fn a_forks_prongs_move_apart_across_a_narrow_slit() {
    let corners = [
        [0.0, 0.0],
        [80.0, 0.0],
        [80.0, 5.0],
        [15.0, 5.0],
        [15.0, 5.5],
        [80.0, 5.5],
        [80.0, 10.5],
        [0.0, 10.5],
    ];
    let fork =
        json!({ "type": "plate", "thickness_mm": 6, "outline": polygon(corners.into_iter()) });
    assert_alike(mesh(&cast(fork.clone())), fork, json!({}), 2);
}

#[test]
fn a_formed_dome_rings_as_its_profile_does_when_that_is_revolved() {
    let face = |side: f64| {
        (0..=60).map(move |step| {
            let share = f64::from(step) / 60.0;
            let normal = Vector3::new(0.24 * share, 1.0, 0.0).normalize() * (side * 1.5);
            [100.0 * share + normal.x, 12.0 * (1.0 - share * share) + normal.y]
        })
    };
    let revolved =
        json!({ "type": "revolved", "profile": polygon(face(-1.0).chain(face(1.0).rev())) });
    assert_alike(
        formed(circle(100.0), 3.0, json!({ "profile_mm": [[0, 12], [100, 0]] })),
        revolved,
        json!({}),
        4,
    );
}

#[test]
fn a_tapered_disc_rings_as_its_profile_does() {
    let face = |side: f64| {
        (0..=60)
            .map(|step| f64::from(step) / 60.0)
            .map(move |share| [100.0 * share, side * (3.0 - 1.5 * share * share)])
    };
    let revolved =
        json!({ "type": "revolved", "profile": polygon(face(-1.0).chain(face(1.0).rev())) });
    assert_alike(
        formed(circle(100.0), 6.0, json!({ "taper_mm": [[0, 6], [100, 3]] })),
        revolved,
        json!({}),
        3,
    );
}

#[test]
fn a_brace_and_a_wall_add_their_material() {
    let volume_mm3 = |body: Value| 1e9 * design(body, json!({})).1[0].shape.volume_m3();
    let braces = json!({ "braces": [
        { "from_mm": [20, 50], "to_mm": [180, 50], "width_mm": 8, "height_mm": 12 },
        { "from_mm": [100, 10], "to_mm": [100, 90], "width_mm": 5, "height_mm": 6 }
    ] });
    let braced_mm3 = 200.0 * 100.0 * 3.0 + 160.0 * 8.0 * 12.0 + (80.0 - 8.0) * 5.0 * 6.0;
    assert!(
        (volume_mm3(formed(rectangle(200.0, 100.0), 3.0, braces)) / braced_mm3 - 1.0).abs() < 1e-3
    );
    // By Pappus: the disc, the bend with its radius of 4 mm, and the wall.
    let walled_mm3 = 2.0 * (PI * 1e4 + TAU * (100.0 + 8.0 / PI) * TAU + TAU * 104.0 * 46.0);
    assert!(
        (volume_mm3(formed(circle(100.0), 2.0, json!({ "wall_mm": 50 }))) / walled_mm3 - 1.0).abs()
            < 1e-3
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn moving_or_turning_a_mesh_changes_no_pitch(turn in prop::array::uniform3(-2.0..2.0_f64), shift_mm in prop::array::uniform3(-500.0..500.0_f64)) {
        let wedge = json!({ "type": "plate", "thickness_mm": 10, "outline": polygon([[0.0, 0.0], [150.0, 0.0], [140.0, 20.0], [5.0, 40.0]].into_iter()) });
        let moved = cast(wedge.clone()).mapped(|point| Rotation3::new(turn.into()) * point + Vector3::from(shift_mm));
        assert_alike(mesh(&moved), wedge, json!({}), 4);
    }
}
