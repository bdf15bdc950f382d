//! Scala files as people save them, and the frequencies that their definition gives.

use eigentone_model::{Keymap, Note, Pitch, Scale, Temperament, cents};
use proptest::prelude::*;

const JUST: &str = "! just.scl\nFive notes, 2 of them odd\n 5\n!\n 9/8\n 386.31371 E 5/4\n 3 / 2 ! 702\n\t5/3!x\n 2\n";
const WHITE: &str = "! size\n4\n50\n80\n60\n62\n300.0\n5\n! keys\n0\nX\n2\n";

fn hz(temperament: &Temperament, key: i64) -> Option<f64> {
    temperament.place(Pitch::Key(Note::new(key).unwrap())).map(|key| key.1)
}

fn with(scale: &[u8], keymap: Option<&str>) -> Temperament {
    let keymap = keymap.map(|text| Keymap::parse(text.as_bytes()).unwrap());
    Temperament { scale: Some(Scale::parse(scale).unwrap()), keymap, ..Temperament::default() }
}

#[test]
fn a_scale_starts_on_c4_however_it_was_saved() {
    let utf16 = JUST.encode_utf16().flat_map(u16::to_le_bytes);
    let forms = [
        JUST.into(),
        format!("\u{feff}{}", JUST.replace('\n', "\r\n")).into_bytes(),
        JUST.replace('\n', "\r").into_bytes(),
        JUST.replace("Five notes, 2 of them odd", "").into_bytes(),
        JUST.bytes().map(|byte| if byte == b'F' { 0xe9 } else { byte }).collect(),
        [0xff, 0xfe].into_iter().chain(utf16).collect::<Vec<u8>>(),
    ];
    for form in forms {
        for (key, ratio) in
            [(59, 5.0 / 6.0), (60, 1.0), (61, 1.125), (62, 1.25), (63, 1.5), (66, 2.25)]
        {
            assert!(cents(hz(&with(&form, None), key).unwrap(), 261.625_565 * ratio).abs() < 1e-3);
        }
    }
}

#[test]
fn a_keymap_sets_the_reference_and_leaves_keys_out() {
    let mapped = with(JUST.as_bytes(), Some(WHITE));
    let found = [49, 56, 60, 61, 62, 63, 64].map(|key| hz(&mapped, key).map(f64::round));
    assert_eq!(found, [None, Some(120.0), Some(240.0), None, Some(300.0), None, Some(480.0)]);
}

#[test]
fn stretch_widens_octaves_and_a_beat_is_the_same_on_every_key() {
    let stretched = Temperament { stretch_cents: 3.0, ..Temperament::default() };
    assert!((cents(hz(&stretched, 93).unwrap(), 440.0) - 2406.0).abs() < 1e-9);
    let partner = Temperament { beat_hz: 6.0, ..Temperament::default() };
    assert_eq!([57, 81].map(|key| hz(&partner, key)), [Some(226.0), Some(886.0)]);
}

#[test]
fn a_fault_is_named_with_its_line() {
    let cases = [
        ("9/8", "9/0", "line 5: \"9/0\" is not a pitch"),
        ("9/8", "-9/8", "line 5"),
        ("9/8", "2\\12", "line 5"),
        ("9/8", "9:8", "line 5"),
        ("9/8", "2^(1/6)", "line 5"),
        ("386.31371", "386,31", "line 6"),
        (" 5\n!", " five\n!", "line 3"),
        (" 5\n!", " 6\n!", "promises 6 degrees, and holds 5"),
    ];
    for (good, bad, cause) in cases {
        let fault = Scale::parse(JUST.replacen(good, bad, 1).as_bytes()).unwrap_err();
        assert!(fault.to_string().contains(cause), "{fault}");
    }
    let fault = Keymap::parse(WHITE.replace("62", "61").as_bytes()).unwrap_err();
    assert_eq!(fault.field, "the reference key");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damage_gives_an_error_or_a_tuning(changes in prop::collection::vec((0..200_usize, any::<u8>()), 1..4)) {
        let [scale, keymap] = [JUST, WHITE].map(|text| {
            let mut bytes = text.as_bytes().to_vec();
            changes.iter().for_each(|&(place, byte)| bytes[place % text.len()] = byte);
            bytes
        });
        let temperament = Temperament { scale: Scale::parse(&scale).ok(), keymap: Keymap::parse(&keymap).ok(), ..Temperament::default() };
        prop_assert!((0..128).filter_map(|key| hz(&temperament, key)).all(|hz| hz >= 0.0));
    }
}
