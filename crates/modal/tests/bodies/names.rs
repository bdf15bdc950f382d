//! The names of modes, against what each name says of a mode's pitch.

use super::*;

fn hz_named(solved: &Solved, name: &str) -> Option<f64> {
    let name = Some(name.parse().unwrap());
    solved.modes().iter().find(|mode| mode.name == name).map(|mode| mode.hz)
}

/// A free plate bends along and across its grain much as two free beams do.
#[test]
fn a_top_has_its_long_mode_along_the_grain_and_its_cross_mode_across_it() {
    let wood = json!({ "density_kg_m3": 420, "young_gpa": [12, 0.8, 0.5], "shear_gpa": [0.7, 0.7, 0.05],
        "poisson": [0.37, 0.4, 0.4], "loss_factor": 0.01 });
    let beam_hz =
        |young_pa: f64, length_m: f64| 1.028 * 0.003 / length_m.powi(2) * (young_pa / 420.0).sqrt();
    let top = json!({ "type": "plate", "thickness_mm": 3, "outline": rectangle(400.0, 250.0) });
    for (grain_deg, [along_m, across_m]) in [(0, [0.4, 0.25]), (90, [0.25, 0.4])] {
        let solved =
            solve(top.clone(), json!({ "material": wood, "grain_deg": grain_deg }), 12, 3.0);
        assert_near(hz_named(&solved, "long").unwrap(), beam_hz(12e9, along_m), 30.0);
        assert_near(hz_named(&solved, "cross").unwrap(), beam_hz(0.8e9, across_m), 30.0);
        // Rayleigh's quotient for w = xy is an upper bound, which on a square of metal is 5 % high.
        let twist_hz = 0.003 / (0.4 * 0.25) * (48.0 * 0.7e9 / 420.0_f64).sqrt() / TAU;
        assert!((0.9..1.0).contains(&(hz_named(&solved, "twist").unwrap() / twist_hz)));
    }
}

#[test]
fn a_square_has_a_twist_and_no_long_or_cross_mode() {
    let solved = solve(thin_plate(rectangle(200.0, 200.0)), json!({}), 6, 3.0);
    assert_eq!(hz_named(&solved, "twist"), Some(solved.modes()[0].hz));
    assert_eq!([hz_named(&solved, "long"), hz_named(&solved, "cross")], [None; 2]);
}

/// A minor-third bell's partials stand as 1 : 2 : 2.4 : 3 : 4.
#[test]
fn a_bell_has_a_founders_names_and_a_bowl_has_none() {
    let body = |preset: &str| serde_json::from_str::<Value>(preset).unwrap()["body"].take();
    let bell =
        solve(body(include_str!("../../../../instruments/church-bell.json")), json!({}), 20, 3.0);
    let hum_hz = hz_named(&bell, "hum").unwrap();
    for (name, ratio) in [("prime", 2.0), ("tierce", 2.4), ("quint", 3.0), ("nominal", 4.0)] {
        assert_near(hz_named(&bell, name).unwrap(), ratio * hum_hz, 100.0);
    }
    let bowl =
        solve(body(include_str!("../../../../instruments/singing-bowl.json")), json!({}), 4, 3.0);
    assert!(bowl.modes().iter().all(|mode| mode.name.is_none()));
}
