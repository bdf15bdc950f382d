//! Nested dissection of a space's nodes, by planes through its elements.

use eigentone_mesh::Vector;

use super::space::Space;

/// Each half has at least this share of the elements.
const MIN_HALF: f64 = 0.25;
/// The normals of the planes that are tried.
const NORMALS: [[f64; 3]; 9] = [
    [1.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [0.0, 0.0, 1.0],
    [1.0, 1.0, 0.0],
    [1.0, -1.0, 0.0],
    [1.0, 0.0, 1.0],
    [1.0, 0.0, -1.0],
    [0.0, 1.0, 1.0],
    [0.0, 1.0, -1.0],
];

/// The copies of nodes, each half before the copies that both halves share.
pub(super) fn dissection(space: &Space) -> Vec<usize> {
    let centre = |element: usize| {
        let [low, high] = space.division.leaves[space.elements[element].leaf].cell.bounds;
        low + high
    };
    let mut order = Vec::new();
    let mut is_placed = vec![false; space.copies.len()];
    // The first and the last place of each copy in a list of elements.
    let mut spans = vec![[0; 2]; space.copies.len()];
    let mut pending = vec![Vec::from_iter(0..space.elements.len())];
    while let Some(mut elements) = pending.pop() {
        let mut free: Vec<_> = elements
            .iter()
            .flat_map(|&element| &space.elements[element].copies)
            .copied()
            .filter(|&copy| !is_placed[copy])
            .collect();
        free.sort_unstable();
        free.dedup();
        let mut arrange = |normal: [f64; 3], elements: &mut [usize]| {
            // The slight tilt sweeps each layer of cells from one side, so that a cut within a layer is short too.
            let normal = Vector::from(normal) + Vector::new(1e-4, 1e-6, 1e-8);
            elements.sort_by(|&a, &b| {
                normal.dot(&centre(a)).total_cmp(&normal.dot(&centre(b))).then(a.cmp(&b))
            });
            free.iter().for_each(|&copy| spans[copy] = [usize::MAX, 0]);
            for (place, &element) in elements.iter().enumerate() {
                space.elements[element]
                    .copies
                    .iter()
                    .for_each(|&copy| spans[copy] = [spans[copy][0].min(place), place]);
            }
            free.iter().map(|&copy| spans[copy]).collect::<Vec<_>>()
        };
        let count = elements.len();
        let mut best = (f64::INFINITY, NORMALS[0], 0);
        for normal in NORMALS.into_iter().filter(|_| count > 1) {
            let mut changes = vec![0.0; count + 1];
            for (&copy, [first, last]) in free.iter().zip(arrange(normal, &mut elements)) {
                changes[first + 1] += space.slots(copy) as f64;
                changes[last + 1] -= space.slots(copy) as f64;
            }
            let mut shared = 0.0;
            for (cut, change) in changes.into_iter().enumerate().take(count).skip(1) {
                shared += change;
                let share = cut as f64 / count as f64;
                let cost = (shared + 1.0) / (share * (1.0 - share));
                if share.min(1.0 - share) >= MIN_HALF && cost < best.0 {
                    best = (cost, normal, cut);
                }
            }
        }
        let (_, normal, cut) = best;
        for (&copy, [first, last]) in free.iter().zip(arrange(normal, &mut elements)) {
            if cut == 0 || (first < cut && cut <= last) {
                is_placed[copy] = true;
                order.push(copy);
            }
        }
        if cut > 0 {
            pending.extend([elements.split_off(cut), elements]);
        }
    }
    order.reverse();
    order
}
