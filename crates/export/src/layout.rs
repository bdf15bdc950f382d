//! Laying things side by side.

/// For each box, given by its least and greatest corner, the shift that puts it in columns which
/// fill a rough square, from the top left. The first box stays where it is.
pub fn in_columns(boxes: &[[[f64; 2]; 2]], gap: f64) -> Vec<[f64; 2]> {
    let area: f64 =
        boxes.iter().map(|[low, high]| (high[0] - low[0] + gap) * (high[1] - low[1] + gap)).sum();
    let [mut left, top] = boxes.first().map_or([0.0; 2], |[low, high]| [low[0], high[1]]);
    let (mut depth, mut width) = (0.0, 0.0_f64);
    let place = |[low, high]: &[[f64; 2]; 2]| {
        if depth >= area.sqrt() {
            left = left + width + gap;
            (depth, width) = (0.0, 0.0);
        }
        let shift = [left - low[0], top - depth - high[1]];
        (depth, width) = (depth + high[1] - low[1] + gap, width.max(high[0] - low[0]));
        shift
    };
    boxes.iter().map(place).collect()
}
