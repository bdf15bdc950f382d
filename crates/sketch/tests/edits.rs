//! Edits, judged by the areas and the symmetry of what they leave.

use std::f64::consts::PI;

use eigentone_geometry::{Part, Shape};
use eigentone_model::{Body, BodyKind, Design, Document, Grip, Table};
use eigentone_sketch::*;

const OUTLINE: ContourId = ContourId { part: 0, hole: None };
/// A new plate is 200 × 140 mm.
const PLATE_MM2: f64 = 28_000.0;

fn new(kind: BodyKind) -> Design {
    let mut design = Design::new(Body::Table(Table { modes: Vec::new() }), None);
    convert(&mut design, kind);
    design
}

fn plan(design: &Design) -> Plan {
    Plan::of(design, Facing::all_for(&design.body)[0])
}

fn at(x: i32, y: i32) -> Mm {
    Mm::new(x.into(), y.into())
}

fn drawn(mut design: Design, stroke: Stroke, role: StrokeRole, is_mirrored: bool) -> Design {
    let plan = plan(&design);
    draw(&mut design, &plan, &stroke, role, 0, is_mirrored).unwrap();
    design
}

fn dragged(design: &Design, from: Mm, to: Mm, is_mirrored: bool) -> Design {
    let plan = plan(design);
    let handle = plan.pick(from, 1.0, |handle| !matches!(handle, Handle::Whole(_))).unwrap();
    drag(design, &plan, handle, to, is_mirrored)
}

#[track_caller]
fn assert_area(design: &Design, exact_mm2: f64) {
    design.validate().unwrap();
    let area = |part: &Part| match &part.shape {
        Shape::Sheet(sheet) => sheet.region.area_m2() * 1e6,
        _ => unreachable!(),
    };
    let area_mm2: f64 = Part::all_of(design).unwrap().iter().map(area).sum();
    assert!((area_mm2 / exact_mm2 - 1.0).abs() < 1e-4, "{area_mm2} mm², not {exact_mm2}");
}

#[test]
fn a_cut_is_a_hole_inside_and_a_notch_across_the_edge() {
    let cuts = [
        (Stroke::Circle([at(50, 50), at(70, 50)]), 400.0 * PI),
        (Stroke::Circle([at(100, 0), at(120, 0)]), 200.0 * PI),
        (Stroke::Circle([at(0, 0), at(20, 0)]), 100.0 * PI),
        (Stroke::Rectangle([at(30, 140), at(50, 100)]), 800.0),
        (Stroke::Rectangle([at(200, 140), at(150, 100)]), 2000.0),
        (Stroke::Slit([at(20, 20), at(50, 60)], 4.0), 200.0 + 4.0 * PI),
        (Stroke::Slit([at(-9, 70), at(80, 70)], 4.0), 320.0 + 2.0 * PI),
        (Stroke::Polygon(vec![at(10, 10), at(50, 10), at(10, 40)]), 600.0),
    ];
    for (stroke, cut_mm2) in cuts {
        assert_area(
            &drawn(new(BodyKind::Plate), stroke, StrokeRole::Cut, false),
            PLATE_MM2 - cut_mm2,
        );
    }
    let disc = drawn(
        new(BodyKind::Plate),
        Stroke::Circle([at(0, 0), at(50, 0)]),
        StrokeRole::Outline,
        false,
    );
    assert_area(
        &drawn(disc, Stroke::Rectangle([at(0, 0), at(70, 70)]), StrokeRole::Cut, false),
        1875.0 * PI,
    );
}

#[test]
fn a_cut_that_misses_or_severs_the_body_changes_nothing() {
    for stroke in
        [Stroke::Circle([at(-50, 0), at(-40, 0)]), Stroke::Slit([at(-9, 70), at(209, 70)], 2.0)]
    {
        let mut design = new(BodyKind::Plate);
        assert!(
            draw(&mut design, &plan(&new(BodyKind::Plate)), &stroke, StrokeRole::Cut, 0, false)
                .is_err()
        );
        assert_eq!(design, new(BodyKind::Plate));
    }
}

#[test]
fn the_mirror_doubles_cuts_drags_and_deletions_and_completes_an_outline() {
    let holed = drawn(
        new(BodyKind::Plate),
        Stroke::Circle([at(50, 50), at(60, 50)]),
        StrokeRole::Cut,
        true,
    );
    assert_area(&holed, PLATE_MM2 - 200.0 * PI);
    assert_area(&dragged(&holed, at(60, 50), at(70, 50), true), PLATE_MM2 - 800.0 * PI);
    assert_area(&dragged(&holed, at(200, 70), at(210, 90), true), 220.0 * 140.0 - 200.0 * PI);
    let mut bare = holed.clone();
    delete(&mut bare, &plan(&holed), Handle::Whole(ContourId { part: 0, hole: Some(0) }), true)
        .unwrap();
    assert_eq!(bare, new(BodyKind::Plate));

    let half = Stroke::Polygon(vec![at(100, 0), at(140, 50), at(100, 100)]);
    let kite = drawn(new(BodyKind::Plate), half, StrokeRole::Outline, true);
    assert_area(&kite, 4000.0);
    assert_area(&dragged(&kite, at(140, 50), at(160, 70), true), 6000.0);
    assert_eq!(
        plan(&dragged(&kite, at(100, 100), at(130, 120), true)).bounds,
        [at(60, 0), at(140, 120)]
    );
}

#[test]
fn adding_a_point_keeps_the_shape_and_deleting_one_cuts_the_corner() {
    let square = Stroke::Curve(vec![at(0, 0), at(90, 0), at(90, 90), at(0, 90)]);
    // Each side's cubic stands h = 30/√2 off its chord, with its control points h along it.
    let h = 30.0 / 2_f64.sqrt();
    let blob_mm2 = 8100.0 + 4.0 * (0.6 * 90.0 * h - 0.3 * h * h);
    for (mut design, exact_mm2) in [
        (new(BodyKind::Plate), PLATE_MM2),
        (drawn(new(BodyKind::Plate), square, StrokeRole::Outline, false), blob_mm2),
    ] {
        assert_area(&design, exact_mm2);
        let before = plan(&design);
        let on_side = before.figures[0].chain.0[1].at(0.3);
        let added = add_point(&mut design, &before, on_side, 1.0, false).unwrap();
        assert!((plan(&design).place(added).unwrap() - on_side).norm() < 0.05);
        assert_area(&design, exact_mm2);
    }
    let mut design = new(BodyKind::Plate);
    delete(&mut design, &plan(&new(BodyKind::Plate)), Handle::Point(OUTLINE, 2), false).unwrap();
    assert_area(&design, PLATE_MM2 / 2.0);
    assert!(delete(&mut design.clone(), &plan(&design), Handle::Point(OUTLINE, 0), false).is_err());
}

#[test]
fn a_pattern_leaves_out_the_copies_that_do_not_fit() {
    let holed = drawn(
        new(BodyKind::Plate),
        Stroke::Circle([at(60, 70), at(70, 70)]),
        StrokeRole::Cut,
        false,
    );
    for (pattern, holes, left_out) in [
        (Pattern::Grid([5, 2], at(40, 30)), 8.0, 2),
        (Pattern::Ring(6), 6.0, 0),
        (Pattern::Ring(24), 12.0, 12),
    ] {
        let mut design = holed.clone();
        assert_eq!(repeat(&mut design, ContourId { part: 0, hole: Some(0) }, pattern), left_out);
        assert_area(&design, PLATE_MM2 - holes * 100.0 * PI);
    }
}

#[test]
fn supports_follow_what_they_hold() {
    let mut design = new(BodyKind::Plate);
    for x in [50, 150] {
        design = drawn(design, Stroke::Circle([at(x, 70), at(x + 5, 70)]), StrokeRole::Cut, false);
    }
    let before = plan(&design);
    for place in [at(200, 20), at(155, 70)] {
        attach(&mut design, &before, Fixture::Hold(Grip::Clamped), place, 1.0, false).unwrap();
    }
    design = dragged(&design, at(200, 140), at(250, 100), false);
    let before = plan(&design);
    delete(&mut design, &before, Handle::Whole(ContourId { part: 0, hole: Some(0) }), false)
        .unwrap();
    scale(&mut design, &before, 2.0);
    assert_eq!(
        (design.supports[0].from_mm, design.supports[0].to_mm),
        (Some([500.0, 0.0]), Some([500.0, 200.0]))
    );
    assert_eq!(design.supports[1].hole, Some(0));
    assert_area(&design, 100_000.0 - 100.0 * PI);
}

#[test]
fn an_undercut_is_dragged_in_pairs_and_stretches_with_its_bar() {
    let mut design = new(BodyKind::Bar);
    arch(&mut design.body);
    design = dragged(&design, Mm::new(87.5, -20.0), at(70, -15), true);
    let Body::Bar(bar) = dragged(&design, at(350, -10), at(700, 0), false).body else {
        unreachable!()
    };
    assert_eq!(
        [bar.undercut_mm[0], bar.undercut_mm[3], bar.undercut_mm[6]],
        [[140.0, 15.0], [350.0, 10.0], [560.0, 15.0]]
    );
}

#[test]
fn random_edits_never_panic_and_are_all_undone_and_redone() {
    let drawn: Vec<_> =
        BodyKind::offered().into_iter().map(new).filter(|design| design.body.has_shape()).collect();
    for seed in 0..180 {
        let mut random = fastrand::Rng::with_seed(seed);
        let first = drawn[seed as usize % drawn.len()].clone();
        Part::all_of(&first).unwrap();
        let mut design = first.clone();
        let mut history = History::new(&first, 500);
        for _ in 0..25 {
            edit_at_random(&mut design, &mut random);
            history.commit(&design);
            let text = Document::Design(design.clone().into()).to_json();
            assert_eq!(
                design.validate().is_ok(),
                Document::parse(text.as_bytes()).is_ok(),
                "{text}"
            );
            let parts = design.validate().and_then(|()| Part::all_of(&design)).unwrap_or_default();
            assert!(parts.iter().all(|part| !part.shape.skin(100).vertices.is_empty()));
        }
        let last = design.clone();
        (0..25).for_each(|_| history.undo(&mut design));
        assert_eq!(design, first);
        (0..25).for_each(|_| history.redo(&mut design));
        assert_eq!(design, last);
    }
}

fn edit_at_random(design: &mut Design, random: &mut fastrand::Rng) {
    let plan = Plan::of(design, *random.choice(Facing::all_for(&design.body)).unwrap());
    plan.triangles();
    // The side view of a formed sheet has no handles until it has a profile or a wall.
    let Some(&(handle, place)) = random.choice(&plan.handles) else { return };
    // On a coarse grid, so that points often coincide.
    let points: Vec<_> =
        (0..4).map(|_| at(20 * random.i32(-1..11), 20 * random.i32(-1..8))).collect();
    let ends = [points[0], points[1]];
    let is_mirrored = random.bool();
    let id = handle.figure().unwrap_or_default();
    match random.u8(..10) {
        0..3 => *design = drag(design, &plan, handle, points[0], is_mirrored),
        3 => _ = add_point(design, &plan, place, 2.0, is_mirrored),
        4 => _ = delete(design, &plan, handle, is_mirrored),
        5 => bend_side(design, &plan, handle, is_mirrored),
        6 => {
            let fixture = random.choice([Fixture::Mass, Fixture::Hold(Grip::Pinned)]).unwrap();
            _ = attach(design, &plan, fixture, place, 2.0, is_mirrored);
        }
        7 if id.hole.is_some() => _ = repeat(design, id, Pattern::Ring(3)),
        7 => resize(design, &plan, id, points[0].abs().add_scalar(1.0), is_mirrored),
        _ => {
            let strokes = [
                Stroke::Rectangle(ends),
                Stroke::Circle(ends),
                Stroke::Slit(ends, 2.0),
                Stroke::Polygon(points.clone()),
                Stroke::Curve(points),
            ];
            let role = random
                .choice([StrokeRole::Cut, StrokeRole::Cut, StrokeRole::Outline, StrokeRole::Part])
                .unwrap();
            _ = draw(design, &plan, &random.choice(strokes).unwrap(), role, id.part, is_mirrored);
        }
    }
}

#[test]
fn a_smooth_profile_may_start_and_end_on_the_axis() {
    let points = [at(0, 90), at(40, 78), at(75, 0), at(62, 0), at(33, 68), at(0, 80)];
    let bell =
        drawn(new(BodyKind::Revolved), Stroke::Curve(points.into()), StrokeRole::Outline, false);
    assert!(Part::all_of(&bell).is_ok());
}

#[test]
fn a_hole_smaller_than_the_pointers_reach_is_moved_by_its_middle() {
    let design = drawn(
        new(BodyKind::Plate),
        Stroke::Circle([at(50, 50), at(54, 50)]),
        StrokeRole::Cut,
        false,
    );
    let pick =
        |x: i32| plan(&design).pick(at(x, 50), 6.0, |handle| !matches!(handle, Handle::Whole(_)));
    assert!(matches!([pick(51), pick(54)], [Some(Handle::Whole(_)), Some(Handle::Point(..))]));
}

#[test]
fn a_tongue_is_one_hole_and_cuts_that_overlap_join() {
    let tongue = Stroke::Tongue { ends: [at(50, 20), at(50, 80)], width_mm: 20.0, slit_mm: 2.0 };
    assert_area(
        &drawn(new(BodyKind::Plate), tongue, StrokeRole::Cut, false),
        PLATE_MM2 - (24.0 * 62.0 - 1200.0),
    );

    let first = drawn(
        new(BodyKind::Plate),
        Stroke::Rectangle([at(20, 20), at(60, 60)]),
        StrokeRole::Cut,
        false,
    );
    let joined = drawn(first, Stroke::Circle([at(60, 40), at(70, 40)]), StrokeRole::Cut, false);
    assert_eq!(joined.body.sheet().unwrap().holes.len(), 1);
    assert_area(&joined, PLATE_MM2 - 1600.0 - 50.0 * PI);
}

#[test]
fn slits_that_meet_end_to_end_become_one_in_any_order_and_at_any_angle() {
    let slit = |design, ends| drawn(design, Stroke::Slit(ends, 2.0), StrokeRole::Cut, false);
    for degrees in (0..360).step_by(15) {
        let turn = f64::from(degrees).to_radians();
        let middle = at(100, 70);
        let along = Mm::new(turn.cos(), turn.sin());
        let across = Mm::new(-turn.sin(), turn.cos());
        let corners = [[0.0, 0.0], [40.0, 0.0], [40.0, 30.0], [0.0, 30.0]]
            .map(|[x, y]| middle + along * x + across * y);
        let side = |index: usize| [corners[index], corners[(index + 1) % 4]];
        for order in [[0, 1, 2], [0, 2, 1]] {
            let design = order.map(side).into_iter().fold(new(BodyKind::Plate), slit);
            assert_eq!(design.body.sheet().unwrap().holes.len(), 1, "{degrees}°");
            // Each bend has a quarter of a disc outside it, and loses a square inside.
            assert_area(&design, PLATE_MM2 - (220.0 + PI + 2.0 * (PI / 4.0 - 1.0)));
            let closing = Stroke::Slit(side(3), 2.0);
            let plan = plan(&design);
            assert!(draw(&mut design.clone(), &plan, &closing, StrokeRole::Cut, 0, false).is_err());
        }
        let halves = [[middle - along * 30.0, middle], [middle, middle + along * 30.0]];
        assert_area(&halves.into_iter().fold(new(BodyKind::Plate), slit), PLATE_MM2 - 120.0 - PI);
    }
    let holed = drawn(
        new(BodyKind::Plate),
        Stroke::Rectangle([at(20, 20), at(60, 60)]),
        StrokeRole::Cut,
        false,
    );
    let opened = slit(holed, [at(-5, 40), at(30, 40)]);
    assert!(opened.body.sheet().unwrap().holes.is_empty());
    assert_area(&opened, PLATE_MM2 - 1600.0 - 40.0);
}
