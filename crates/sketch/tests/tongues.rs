//! Finding tongues in any direction, and keeping their notes on them.

use eigentone_model::{Design, Document};
use eigentone_sketch::{
    ContourId, Facing, Handle, Mm, Plan, Stroke, StrokeRole, Tongues, delete, drag, draw,
};

fn parsed(text: &str) -> Design {
    let Ok(Document::Design(design)) = Document::parse(text.as_bytes()) else { panic!() };
    *design
}

fn slit_lengths_mm(text: &str) -> Vec<Vec<f64>> {
    let length_mm = |[end, level]: &[Mm; 2]| (1e3 * (level - end).norm()).round() / 1e3;
    let tongues = Tongues::of(&parsed(text), 0).all;
    tongues.iter().map(|tongue| tongue.slits.iter().map(length_mm).collect()).collect()
}

fn cut(strokes: &[Stroke]) -> Design {
    let mut design = parsed(
        r#"{"version": 1, "material": "steel", "body": {"type": "plate", "thickness_mm": 2,
        "outline": {"shape": "circle", "radius_mm": 300}}}"#,
    );
    for stroke in strokes {
        let plan = Plan::of(&design, Facing::Top);
        draw(&mut design, &plan, stroke, StrokeRole::Cut, 0, false).unwrap();
    }
    design
}

#[test]
fn an_h_cut_has_six_tongues_and_a_comb_a_tooth_beside_each_notch() {
    let mut h_cut = slit_lengths_mm(include_str!("../../../tests/faults/designs/h-cut-lid.json"));
    let right = [
        [143.5, 150.5],
        [146.5, 153.5],
        [146.5, 154.5],
        [152.5, 160.5],
        [168.5, 176.5],
        [186.5, 193.5],
    ];
    h_cut.iter_mut().for_each(|slits| slits.sort_by(f64::total_cmp));
    h_cut.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(h_cut, right);
    let comb = slit_lengths_mm(include_str!("../../../tests/faults/designs/comb.json"));
    assert_eq!(comb, [&[36.0][..], &[40.0; 2], &[46.0; 2], &[52.0]]);
}

#[test]
fn a_slit_is_no_tongue_and_a_bent_one_with_round_ends_is() {
    let corners = [[0.0, 0.0], [0.0, 90.0], [30.0, 90.0], [30.0, 0.0]].map(Mm::from);
    let slits: Vec<_> = corners.array_windows().map(|&ends| Stroke::Slit(ends, 1.0)).collect();
    assert!(Tongues::of(&cut(&slits[..1]), 0).all.is_empty());
    let [tongue] = &Tongues::of(&cut(&slits), 0).all[..] else { panic!() };
    assert!(
        (tongue.length_mm() - 90.0).abs() + (tongue.width_mm - 29.0).abs() < 1e-3,
        "{tongue:?}"
    );
}

#[test]
fn a_drawn_tongue_is_found_and_carries_its_note() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..64 {
        let [angle, length_mm, width_mm, slit_mm] =
            [[0.0, 6.3], [40.0, 150.0], [8.0, 40.0], [0.1, 3.0]]
                .map(|[low, high]| low + (high - low) * random.f64());
        let root = Mm::new(20.0, -35.0);
        let tip = root + Mm::new(angle.cos(), angle.sin()) * length_mm;
        let mut design = cut(&[Stroke::Tongue { ends: [root, tip], width_mm, slit_mm }]);
        let found = Tongues::of(&design, 0);
        let [tongue] = &found.all[..] else { panic!("{found:?}") };
        let miss_mm = (tongue.root - root).norm()
            + (tongue.tip - tip).norm()
            + (tongue.width_mm - width_mm).abs();
        assert!(miss_mm < 0.05, "{tongue:?}");

        let note = eigentone_model::Note::new(60).unwrap();
        let strike = found.strike_at(tongue.spot());
        design.contacts.push(eigentone_model::Contact {
            note,
            hz: None,
            margin_cents: None,
            strike,
            targets: Vec::new(),
        });
        let plan = Plan::of(&design, Facing::Top);
        let whole = Handle::Whole(ContourId { part: 0, hole: Some(0) });
        let shift = Mm::new(-70.0, 60.0);
        let moved = drag(&design, &plan, whole, plan.place(whole).unwrap() + shift, false);
        let right = found.strike_at(tongue.spot() + shift);
        assert!(
            moved.contacts[0]
                .strike
                .at
                .iter()
                .zip(right.at)
                .all(|(at, right)| (at - right).abs() < 3e-4)
        );
        delete(&mut design, &plan, whole, false).unwrap();
        assert!(design.contacts.is_empty());
    }
}
