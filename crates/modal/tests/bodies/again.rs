//! A design that is like one solved before, against a solve of its own.

use eigentone_modal::Scaling;

use super::*;

static GO_ON: AtomicBool = AtomicBool::new(false);

/// Some bodies at a `size`, whose sheets and sections are `thick`, with what is fixed to them.
fn bodies(size: f64, thick: f64, mass_g: f64) -> Vec<(Value, Value)> {
    let plan = json!({ "shape": "rectangle", "width_mm": 200.0 * size, "height_mm": 130.0 * size, "origin_mm": [5.0 * thick, 0] });
    let weight = json!({ "masses": [{ "at_mm": [5.0 * thick + 60.0 * size, 40.0 * size], "radius_mm": 10.0 * size, "mass_g": mass_g }] });
    let profile = [[20.0, 0.0], [50.0, 0.0], [55.0, 60.0], [48.0, 60.0]];
    let undercut =
        [[60.0, 14.0], [120.0, 7.0], [190.0, 14.0]].map(|point| point.map(|mm| mm * size));
    vec![
        (
            json!({ "type": "plate", "theory": "thin", "thickness_mm": 2.0 * thick, "outline": plan }),
            weight,
        ),
        (json!({ "type": "planar", "thickness_mm": 2.0 * thick, "outline": plan }), json!({})),
        (
            json!({ "type": "membrane", "thickness_mm": 0.1 * thick, "tension_n_m": 900.0 * size, "outline": plan }),
            pinned(),
        ),
        (json!({ "type": "plate", "thickness_mm": 6.0 * thick, "outline": plan }), json!({})),
        (
            json!({ "type": "revolved", "profile": polygon(profile.into_iter().map(|point| point.map(|mm| mm * size))) }),
            json!({}),
        ),
        (
            json!({ "type": "bar", "length_mm": 250.0 * size, "width_mm": 30.0 * size, "thickness_mm": 14.0 * size, "undercut_mm": undercut }),
            json!({}),
        ),
    ]
}

fn made_of((body, mut extra): (Value, Value), denser: f64, stiffer: f64) -> (Design, Vec<Part>) {
    extra["material"] = json!({
        "density_kg_m3": 2700.0 * denser, "young_gpa": 69.0 * stiffer, "poisson": 0.33, "loss_factor": 1e-4,
        "thermal": { "relaxation": 0.004, "diffusivity_mm2_s": 70 },
    });
    design(body, extra)
}

fn solved((design, parts): &(Design, Vec<Part>)) -> Solved {
    Solved::new(design, parts, &Request::lowest(6, 1.0), &GO_ON).unwrap()
}

#[test]
fn scaled_modes_have_the_pitches_decays_and_shapes_of_a_solve() {
    for (size, thick) in [(1.0, 1.0), (1.3, 1.3), (0.8, 1.5)] {
        let mass_g = 20.0 * 2.5 * size * size * thick;
        for (index, (from, to)) in
            bodies(1.0, 1.0, 20.0).into_iter().zip(bodies(size, thick, mass_g)).enumerate()
        {
            let (from, to) = (made_of(from, 1.0, 1.0), made_of(to, 2.5, 1.7));
            let Some(scaling) = Scaling::between(&from.0, &from.1, &to.0, &to.1) else {
                assert!(index == 3 && size != thick, "only a thick plate has no such law");
                continue;
            };
            let scaled = solved(&from).scaled(&scaling, &to.0, &to.1, (&GO_ON).into()).unwrap();
            let fresh = solved(&to);
            assert!(agree(&scaled, &fresh, 1.0) && (index != 3 || size == thick));
            let point_m = to.1[0].shape.nearest([0.83, 0.12, 1.0]).position_m;
            let [ours, theirs] =
                [&scaled, &fresh].map(|solved| solved.displacements(0, &[point_m]).remove(0));
            for (rank, (a, b)) in scaled.modes().iter().zip(fresh.modes()).enumerate() {
                assert!((a.t60_s / b.t60_s - 1.0).abs() < 0.01, "{index}: {a:?} and {b:?}");
                assert!(
                    (ours[rank].norm() - theirs[rank].norm()).abs()
                        < 0.01 * theirs[0].norm().max(theirs[rank].norm())
                );
            }
        }
    }
}

#[test]
fn no_law_is_claimed_where_none_holds() {
    let from = made_of(bodies(1.0, 1.0, 20.0).remove(0), 1.0, 1.0);
    let has_law = |change: fn(&mut Value, &mut Value), denser: f64| {
        let (mut body, mut extra) = bodies(1.0, 1.0, 20.0).remove(0);
        change(&mut body, &mut extra);
        let to = made_of((body, extra), denser, 2.0);
        Scaling::between(&from.0, &from.1, &to.0, &to.1).is_some()
    };
    assert!(has_law(|_, _| (), 1.0));
    assert!(!has_law(|_, _| (), 1.01), "the added mass is no denser");
    assert!(!has_law(|body, _| body["outline"]["height_mm"] = json!(130.01), 1.0));
    assert!(!has_law(|body, _| body["theory"] = json!("thick"), 1.0));
    assert!(!has_law(|_, extra| extra["supports"] = pinned()["supports"].clone(), 1.0));
    assert!(!has_law(|_, extra| extra["masses"][0]["at_mm"][1] = json!(41), 1.0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_solve_after_a_previous_one_keeps_within_its_error_bars(shift_mm in 0.1..1.5_f64, is_far: bool, theory in 0..3_usize) {
        let plate = |shift_mm: f64| {
            let corners = [[0.0, 0.0], [210.0, 10.0], [190.0 + shift_mm, 120.0], [90.0, 70.0], [5.0, 140.0]];
            let theory = ["thin", "thick", "3d"][theory];
            design(json!({ "type": "plate", "theory": theory, "thickness_mm": 5, "outline": polygon(corners.into_iter()) }), json!({}))
        };
        let (first, (design, parts)) = (solved(&plate(0.0)), plate(if is_far { 40.0 + shift_mm } else { shift_mm }));
        let again = Solved::after(first.previous_refinement(), &design, &parts, &Request::lowest(6, 1.0), (&GO_ON).into()).unwrap();
        let finer = Solved::new(&design, &parts, &Request::lowest(6, 0.1), &GO_ON).unwrap();
        prop_assert!(again.modes().iter().all(|mode| mode.error_cents <= 1.0) && agree(&again, &finer, 1.0));
        // A small change is spared the last order, and a large one is solved in full.
        prop_assert_eq!(again.previous_refinement().is_some(), is_far);
    }
}
