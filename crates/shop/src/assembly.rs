//! Drawings of how a set's pieces go together: on their cords or their frame, over their tubes, or side by side.

use eigentone_export::{Figure, Layer};
use eigentone_instrument::key_layout::KeySize;
use eigentone_model::ResonatorKind;

use crate::keyboard::{Row, key_of};
use crate::{CordReport, Plan, ShopOptions};

/// The width of a frame's rail, the length that it runs past the last post, and a post's diameter.
const RAIL_MM: f64 = 20.0;
const OVERHANG_MM: f64 = 15.0;
const POST_MM: f64 = 4.0;
const SMALL_MM: f64 = 3.0;

/// Every such drawing, all as notes.
pub(crate) fn figures(plans: &[Plan<'_>], rows: &[Row], options: &ShopOptions) -> Vec<Figure> {
    let mut figures = Vec::new();
    for row in rows.iter().filter(|row| row.keys.len() > 1) {
        figures.push(in_place(row, plans, options));
        if plans[row.keys[0].plan].piece.set_plan().is_some() {
            figures.push(frame(row, plans, options));
            figures.extend(tubes(row, plans, options));
        }
    }
    let is_loose = |&(index, plan): &(usize, &Plan<'_>)| {
        plan.piece.set_plan().is_some()
            && key_of(rows, index).is_none()
            && !plan.piece.notes().is_empty()
    };
    let loose: Vec<_> = plans.iter().enumerate().filter(is_loose).map(|(_, plan)| plan).collect();
    figures.extend(
        loose
            .chunk_by(|a, b| a.piece.set == b.piece.set)
            .filter(|set| set.len() > 1)
            .map(side_by_side),
    );
    figures
}

fn titled(mut figure: Figure, title: &str, remark: &str) -> Figure {
    let [[left, _], [_, top]] = figure.bounds();
    figure.text([left, top + 4.0], SMALL_MM, remark);
    figure.text([left, top + 10.0], 5.0, title);
    figure
}

fn length(options: &ShopOptions, mm: f64) -> String {
    options.length((10.0 * mm).round() / 10.0)
}

/// The places along a row between each two bars, and beside the first and the last.
fn posts_mm(row: &Row, plans: &[Plan<'_>], gap_mm: f64) -> Vec<f64> {
    let sides = |index: usize| {
        [-0.5, 0.5].map(|side| {
            row.keys[index].across_mm + side * plans[row.keys[index].plan].blanks_mm[0][1]
        })
    };
    let mut posts_mm = vec![sides(0)[0] - gap_mm / 2.0];
    for index in 1..row.keys.len() {
        let [right, left] = [sides(index - 1)[1], sides(index)[0]];
        // The wide gaps between groups of sharps need a post at each side.
        match left - right > 3.0 * gap_mm.max(POST_MM) {
            true => posts_mm.extend([right + gap_mm / 2.0, left - gap_mm / 2.0]),
            false => posts_mm.push(f64::midpoint(right, left)),
        }
    }
    posts_mm.push(sides(row.keys.len() - 1)[1] + gap_mm / 2.0);
    posts_mm
}

fn gap_mm(row: &Row, plans: &[Plan<'_>], options: &ShopOptions) -> f64 {
    plans[row.keys[0].plan].piece.set_plan().map_or(options.gap_mm, |plan| plan.gap_mm)
}

/// A row from above, with each bar's first end nearest the player.
fn in_place(row: &Row, plans: &[Plan<'_>], options: &ShopOptions) -> Figure {
    let mut figure = Figure::default();
    let mut span_mm = [0.0_f64; 2];
    for key in &row.keys {
        let [length_mm, width_mm, _] = plans[key.plan].blanks_mm[0];
        let x = key.across_mm;
        let [left, right] = [x - width_mm / 2.0, x + width_mm / 2.0];
        figure.rectangle(
            Layer::Notes,
            [left, -key.middle_mm()],
            [right, length_mm - key.middle_mm()],
        );
        key.nodes_mm.iter().for_each(|mm| figure.cross([x, mm - key.middle_mm()], width_mm / 8.0));
        figure.label(
            [x, 0.0],
            (width_mm / 6.0).min(8.0),
            &plans[key.plan].key_size().note.to_string(),
        );
        span_mm = [span_mm[0].min(left), span_mm[1].max(right)];
    }
    for side in [-1.0, 1.0] {
        figure.line(
            [span_mm[0] - OVERHANG_MM, span_mm[1] + OVERHANG_MM]
                .map(|x| [x, side * row.cords.half_span_mm(x)]),
        );
    }
    let CordReport { set, row: name, angle_deg, worst_mm, worst_note } = row.report(plans);
    let unit = options.unit();
    let least = if plans[row.keys[0].plan].piece.set_plan().is_some() { "at least " } else { "" };
    let words = format!(
        "Bars {least}{} {unit} apart. Straight cords at {angle_deg:.1}° miss a node by at most {} {unit}, on {worst_note}.",
        options.length(gap_mm(row, plans, options)),
        length(options, worst_mm)
    );
    titled(figure, &format!("{set}: {name} in place, seen from above"), &words)
}

/// A row's two rails from above, with each post's distance along its rail.
fn frame(row: &Row, plans: &[Plan<'_>], options: &ShopOptions) -> Figure {
    let mut figure = Figure::default();
    let posts_mm = posts_mm(row, plans, gap_mm(row, plans, options));
    let ends_mm = [posts_mm[0] - OVERHANG_MM, posts_mm[posts_mm.len() - 1] + OVERHANG_MM];
    let slant = row.cords.slope.hypot(1.0);
    for side in [-1.0, 1.0] {
        let corner = |end: usize, edge: f64| {
            [
                ends_mm[end],
                side * row.cords.half_span_mm(ends_mm[end]) + edge * slant * RAIL_MM / 2.0,
            ]
        };
        figure.polygon(
            Layer::Notes,
            [corner(0, -1.0), corner(1, -1.0), corner(1, 1.0), corner(0, 1.0)],
        );
        posts_mm.iter().for_each(|&x| {
            figure.circle(Layer::Notes, [x, side * row.cords.half_span_mm(x)], POST_MM / 2.0)
        });
    }
    for &x in &posts_mm {
        figure.label(
            [x, -row.cords.half_span_mm(x) - RAIL_MM],
            SMALL_MM,
            &length(options, slant * (x - ends_mm[0])),
        );
    }
    let [wide, narrow] = ends_mm.map(|x| length(options, 2.0 * row.cords.half_span_mm(x)));
    let unit = options.unit();
    let words = format!(
        "Two rails {} {unit} long, with their middles {wide} {unit} apart at the left and {narrow} {unit} at the right. Posts are measured along each rail from its left end.",
        length(options, slant * (ends_mm[1] - ends_mm[0]))
    );
    titled(
        figure,
        &format!(
            "{}: frame of {}, seen from above",
            plans[row.keys[0].plan].piece.set_name(),
            row.name
        ),
        &words,
    )
}

/// The tubes under a row from the front, if it has any.
fn tubes(row: &Row, plans: &[Plan<'_>], options: &ShopOptions) -> Option<Figure> {
    let mut figure = Figure::default();
    let mut total_mm = 0.0;
    for key in &row.keys {
        let size = plans[key.plan].key_size();
        let tube = plans[key.plan]
            .resonator(0, size.hz)
            .filter(|resonator| resonator.kind == ResonatorKind::Tube);
        let Some((length_mm, bore_mm)) = tube.and_then(|tube| tube.length_mm.zip(tube.bore_mm))
        else {
            continue;
        };
        let x = key.across_mm;
        figure.rectangle(Layer::Notes, [x - bore_mm / 2.0, -length_mm], [x + bore_mm / 2.0, 0.0]);
        figure.label([x, 3.0], 4.0, &size.note.to_string());
        figure.label([x, -length_mm - 5.0], SMALL_MM, &length(options, length_mm));
        figure.label([x, -length_mm - 10.0], SMALL_MM, &format!("Ø {}", length(options, bore_mm)));
        total_mm += length_mm;
    }
    let piece = plans[row.keys[0].plan].piece;
    let words = format!(
        "Each tube's depth to its stopper, and its bore, in {}, for {} °C. Cut them longer, and make the stoppers movable.",
        options.unit(),
        piece.set_plan()?.temperature_c
    );
    (total_mm > 0.0).then(|| {
        titled(
            figure,
            &format!("{}: tubes of {}, seen from the front", piece.set_name(), row.name),
            &words,
        )
    })
}

/// Tines, chimes or plates in their order, with their first ends level.
fn side_by_side(plans: &[&Plan<'_>]) -> Figure {
    let mut plans = plans.to_vec();
    plans.sort_by_key(|plan| plan.key_size().note);
    let set_plan = plans[0].piece.set_plan().cloned().unwrap_or_default();
    // One row holds them all, chromatic or not.
    let mut edge_mm = 0.0;
    let mut figure = Figure::default();
    for index in set_plan.order.arranged(plans.len()) {
        let KeySize { note, width_mm, .. } = plans[index].key_size();
        let length_mm = plans[index].blanks_mm[0][0];
        let x = edge_mm + width_mm / 2.0;
        figure.rectangle(Layer::Notes, [edge_mm, -length_mm], [edge_mm + width_mm, 0.0]);
        figure.label([x, -length_mm - 6.0], SMALL_MM, &note.to_string());
        let holes_mm = plans[index]
            .hanging
            .iter()
            .flat_map(|hanging| &hanging.places)
            .map(|place| place.along_mm);
        let supports_mm = plans[index]
            .piece
            .design
            .supports
            .iter()
            .filter_map(|support| Some(support.patch()?.centre_mm[0]));
        holes_mm.chain(supports_mm).for_each(|mm| figure.cross([x, -mm], width_mm / 4.0));
        for hole_mm in plans[index].mounting_holes_mm().into_iter().flatten() {
            figure.cross([edge_mm + hole_mm.y, -hole_mm.x], width_mm / 8.0);
        }
        edge_mm += width_mm + set_plan.gap_mm;
    }
    titled(
        figure,
        &format!("{}: in order, from the player's left", plans[0].piece.set_name()),
        "A cross marks where each piece is held.",
    )
}
