//! Bad input gets its cause, and harms no file.

use crate::folder::{Folder, bar, table, text};

#[test]
fn each_fault_is_named_and_leaves_every_file_as_it_was() {
    let folder = Folder::new();
    let good = bar("maple", [400.0, 50.0, 20.0]).to_string();
    folder.save("good.json", &good);
    folder.save("negative.json", good.replace("50", "-50"));
    folder.save("key.json", good.replace("width", "wdith"));
    folder.save("wood.json", good.replace("maple", "mapel"));
    let with = |more: &str| good.replacen('{', &format!("{{{more},"), 1);
    folder.save("drum.json", with(r#""resonators": [{"type": "Cavity", "depth_mm": 50}]"#));
    folder.save("tube.json", with(r#""resonators": [{"type": "tube", "volume_l": 2}]"#));
    folder.save("cord.json", with(r#""mounts": [{"type": "cord", "at": [2, 0]}]"#));
    folder.save("tiny.json", bar("steel", [5.0; 3]).to_string());
    folder.save("table.json", table(&[(440.0, 1.0)]).to_string());
    folder.save("page.mid", "<html>Not found</html>");
    folder.save_score("days.mid", &[(200_000_000, 0, 60)]);
    folder.save_score("empty.mid", &[]);
    folder.save("kept.wav", "earlier work");
    folder.save("kept.json", "earlier work");
    std::fs::create_dir(folder.path("cache")).unwrap();
    let files = || std::fs::read_dir(folder.path("")).unwrap().count();
    let before = files();

    let cases = [
        ("sound negative.json -o kept.wav", 1, "negative.json: body.width_mm: -50"),
        ("sound key.json -o kept.wav", 1, "did you mean \"width_mm\""),
        ("tune wood.json --note A4 -o kept.json", 1, "did you mean \"maple\""),
        ("sound tiny.json -o kept.wav", 1, "nothing is audible"),
        ("sound marimab -o kept.wav", 1, "did you mean \"marimba\""),
        ("sound good.json --seconds 1e12 -o kept.wav", 1, "--seconds: 1e12 is outside the limits"),
        ("sound good.json --velocity 2 -o kept.wav", 1, "--velocity"),
        ("sound drum.json -o kept.wav", 1, "resonators[0].type: a cavity lies behind a plate"),
        ("sound tube.json -o kept.wav", 1, "resonators[0].volume_l"),
        ("solve cord.json", 1, "mounts[0].at"),
        ("solve table.json --in-air", 1, "--in-air"),
        ("sound good.json --tool bows -o kept.wav", 2, "did you mean \"bow\""),
        ("sound good.json --hold nan -o kept.wav", 1, "--hold"),
        ("sound good.json --direction 0,0,0 -o kept.wav", 1, "--direction"),
        ("sound good.json --reverb-s 0 -o kept.wav", 1, "--reverb-s"),
        ("sound good.json --room hall.wav -o kept.wav", 1, "hall.wav"),
        ("sound good.json -o kept.json", 1, "must end in .wav"),
        ("sound good.json -o nowhere/out.wav", 1, "cannot be written"),
        ("solve good.json --modes 100000000", 1, "--modes"),
        ("solve good.json --backend opencl", 2, "--backend"),
        ("tune good.json --note X4 -o kept.json", 2, "X4"),
        ("tune good.json --note A4 --ratios 1:10:4 -o kept.json", 1, "must rise"),
        ("tune table.json --note A4 -o kept.json", 1, "a table has no shape"),
        ("tune good.json --note A4 --vary holes -o kept.json", 1, "this bar has no holes"),
        ("tune good.json --note A4 --vary widht -o kept.json", 2, "did you mean \"width\""),
        ("tune good.json --note A4 --vary width=9:3 -o kept.json", 2, "two rising"),
        ("build good.json --notes A4 --scale page.mid -o kept.json", 1, "page.mid: ends before"),
        ("analyze kept.wav -o kept.json", 1, "kept.wav: cannot be read"),
        ("calibrate good.json --hz 21 -o kept.json", 1, "no partial fits"),
        ("calibrate good.json --hz 500 --mass-g 1 -o kept.json", 1, "--mass-g"),
        ("advise good.json --hz 500", 1, "--note: is needed"),
        ("advise good.json --hz 500 --note A4 --ratios 1:4", 1, "so 2 in all"),
        ("build good.json --notes A4 -o good.json", 1, "was not replaced"),
        ("tune good.json --note A4 -o page.mid", 1, "must end in .json"),
        ("play nowhere.mid -o kept.wav", 1, "nowhere.mid: no such file"),
        ("play page.mid -o kept.wav", 1, "not a MIDI file"),
        ("play days.mid -o kept.wav", 1, "the limit is 3 hours"),
        ("play empty.mid -o kept.wav", 1, "no note sounds"),
    ];
    for (line, status, cause) in cases {
        let output = folder.run(line);
        assert!(text(&output.stderr).contains(cause), "{line}: {}", text(&output.stderr));
        assert_eq!(output.status.code(), Some(status), "{line}");
        assert_eq!(
            [folder.read("kept.wav"), folder.read("kept.json")],
            [b"earlier work"; 2],
            "{line}"
        );
        assert_eq!(files(), before, "{line}");
    }
    assert_eq!(text(&folder.read("good.json")), good);
}
