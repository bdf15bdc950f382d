//! What must hold for any bytes at all. Each check panics if it does not.
//!
//! `fuzz/run` searches for such bytes. Whatever it finds belongs in the tests of the crate at fault.

mod outlines;
mod readers;

/// Panics at a fault of ours. A refusal is none.
pub type Check = fn(&[u8]);

/// Each with its name.
pub const TARGETS: [(&str, Check); 11] = [
    ("document", readers::document),
    ("scala", readers::scala),
    ("midi", readers::midi),
    ("recording", readers::recording),
    ("mesh", readers::mesh),
    ("link", readers::link),
    ("state", readers::state),
    ("svg", outlines::svg),
    ("dxf", outlines::dxf),
    ("chaining", outlines::chaining),
    ("mesher", outlines::mesher),
];

#[test]
fn every_check_holds_for_damaged_files_and_for_noise() {
    let files: [&[u8]; 8] = [
        include_bytes!("../../tests/stored/v1-plate.json"),
        include_bytes!("../../tests/stored/v1-shop.svg"),
        include_bytes!("../../tests/stored/v1-shop.dxf"),
        include_bytes!("../../scores/minuet.mid"),
        include_bytes!("../../examples/stock/pelog.scl"),
        include_bytes!("../../tests/stored/v1-link.txt").trim_ascii(),
        include_bytes!("../../tests/stored/v1-plugin.zip"),
        &[0; 13],
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for file in files.into_iter().cycle().take(160) {
        let mut bytes = file.to_vec();
        for _ in 0..if file.len() < 20 { 40 } else { 2 } {
            bytes[random.usize(..file.len())] = random.u8(..);
        }
        // The last two read each three bytes as a line, so a whole file is too much for them.
        let count = TARGETS.len() - if file.len() < 20 { 0 } else { 2 };
        TARGETS[..count].iter().for_each(|(_, check)| check(&bytes));
    }
}

/// It is a hairline, whose mesh needs so many points that they are loaded in bulk.
#[test]
fn a_sliver_that_the_fuzzer_found_is_meshed_or_refused() {
    outlines::mesher(&[51, 134, 67, 195]);
}
