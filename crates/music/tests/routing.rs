//! One test for each rule of routing.

use eigentone_model::{Document, Ensemble, Fit, Note};
use eigentone_music::{Origin, route};
use serde_json::{Value, json};

fn design() -> Value {
    json!({ "version": 1, "body": { "type": "table", "modes": [{ "hz": 440, "t60_s": 1, "gain": 1 }] } })
}

fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn member(note: &str, more: Value) -> Value {
    with(json!({ "note": note, "design": design() }), more)
}

fn set(name: &str, notes: &str, more: Value) -> Value {
    let members: Vec<_> = notes.split_whitespace().map(|note| member(note, json!({}))).collect();
    with(json!({ "name": name, "members": members }), more)
}

fn ensemble(rules: Value, sets: &[Value]) -> Ensemble {
    let text = json!({ "version": 1, "rules": rules, "sets": sets }).to_string();
    let Document::Ensemble(ensemble) = Document::parse(text.as_bytes()).unwrap() else { panic!() };
    *ensemble
}

/// For each pitch, its sets and their notes, such as `aC4+bE4`, or `-` for none.
fn from(ensemble: &Ensemble, origin: Origin, pitches: &str) -> String {
    let told = |pitch: &str| {
        let routes = route(ensemble, origin, pitch.parse().unwrap());
        let each = routes
            .iter()
            .map(|route| format!("{}{}", ensemble.sets[route.source.set].name, route.source.note));
        each.reduce(|a, b| format!("{a}+{b}")).unwrap_or("-".into())
    };
    pitches.split(' ').map(told).collect::<Vec<_>>().join(" ")
}

fn played(ensemble: &Ensemble, pitches: &str) -> String {
    from(ensemble, Origin::default(), pitches)
}

#[test]
fn a_range_is_inclusive_and_may_exceed_the_bodies() {
    let orchestra =
        ensemble(json!({}), &[set("a", "C4", json!({ "lowest": "C3", "highest": "D5" }))]);
    assert_eq!(played(&orchestra, "B2 C3 D5 D#5"), "- aC4 aC4 -");
}

#[test]
fn names_limit_the_pitch_and_not_the_body() {
    let orchestra = ensemble(json!({}), &[set("a", "C4", json!({ "names": ["D", "Gb"] }))]);
    assert_eq!(played(&orchestra, "C4 D4 F#7 G4"), "- aC4 aC4 -");
}

#[test]
fn a_members_limits_intersect_its_sets() {
    let members =
        [member("C4", json!({ "lowest": "A3", "highest": "C7", "names": ["C", "A", "B"] }))];
    let limits =
        json!({ "lowest": "C2", "highest": "C5", "names": ["C", "A", "D"], "members": members });
    let orchestra = ensemble(json!({}), &[set("a", "", limits)]);
    assert_eq!(played(&orchestra, "C3 A3 B3 D4 C5 C6"), "- aC4 - - aC4 -");
}

#[test]
fn a_limit_on_the_shift_passes_over_a_distant_namesake() {
    let orchestra = ensemble(json!({}), &[set("a", "C3 D4", json!({ "most_shift": 2 }))]);
    assert_eq!(played(&orchestra, "C4 E4 F4"), "aD4 aD4 -");
}

#[test]
fn what_is_disabled_never_plays() {
    let members = [
        member("C4", json!({ "disabled": true, "overrides": [{ "note": "C4" }] })),
        member("G4", json!({})),
    ];
    let sets =
        [set("a", "C4", json!({ "disabled": true })), set("b", "", json!({ "members": members }))];
    assert_eq!(played(&ensemble(json!({ "layer": true }), &sets), "C4"), "bG4");
}

#[test]
fn each_fit_borrows_as_it_says() {
    let sets = [set("a", "C2 C6 D4 E4", json!({}))];
    let by = |fit: &str| played(&ensemble(json!({ "fit": fit }), &sets), "D4 C5 C3 F4");
    assert_eq!(by("octave"), "aD4 aC6 aC2 aE4");
    assert_eq!(by("nearest"), "aD4 aE4 aC2 aE4");
    assert_eq!(by("exact"), "aD4 - - -");
}

#[test]
fn ties_go_to_the_lower_note_and_then_to_the_earlier_set() {
    let orchestra =
        ensemble(json!({}), &[set("a", "E4 A5 G4", json!({})), set("b", "D4 A3 G4", json!({}))]);
    assert_eq!(played(&orchestra, "D#4 A4 G4"), "bD4 bA3 aG4");
}

#[test]
fn one_body_wins_unless_the_sets_are_layered() {
    let sets = [
        set("a", "C3 C5", json!({})),
        set("b", "C4", json!({})),
        set("c", "C4", json!({ "highest": "B3" })),
    ];
    assert_eq!(played(&ensemble(json!({}), &sets), "C4"), "bC4");
    assert_eq!(played(&ensemble(json!({ "layer": true }), &sets), "C4"), "aC3+bC4");
}

#[test]
fn an_override_picks_within_its_set_and_passes_its_limits_only_if_told() {
    let overrides =
        json!([{ "note": "C4" }, { "note": "C6" }, { "note": "D6", "beyond_limits": true }]);
    let members = [member("C4", json!({})), member("G4", json!({ "overrides": overrides }))];
    let sets =
        [set("a", "", json!({ "highest": "C5", "members": members })), set("b", "C4", json!({}))];
    assert_eq!(
        played(&ensemble(json!({ "layer": true }), &sets), "C4 C6 D6"),
        "aG4+bC4 bC4 aG4+bC4"
    );
    assert_eq!(played(&ensemble(json!({}), &sets), "C4 D6"), "bC4 aG4");
    assert_eq!(played(&ensemble(json!({ "fit": "exact" }), &sets[..1]), "C4"), "aG4");
}

#[test]
fn muting_silences_every_layer_and_any_override() {
    let members = [member("C4", json!({ "overrides": [{ "note": "C4", "beyond_limits": true }] }))];
    let sets = [set("a", "", json!({ "members": members })), set("b", "C4", json!({}))];
    assert_eq!(
        played(&ensemble(json!({ "layer": true, "muted": ["C4"] }), &sets), "C4 C5"),
        "- aC4+bC4"
    );
}

#[test]
fn a_track_or_a_channel_goes_to_its_own_sets_and_the_rest_to_the_others() {
    let sets = [
        set("a", "C4", json!({ "tracks": [2] })),
        set("b", "C4", json!({ "channels": [5] })),
        set("c", "G4", json!({})),
    ];
    let orchestra = ensemble(json!({ "layer": true }), &sets);
    let of = |track, channel| {
        from(&orchestra, Origin { track: Some(track), channel: Some(channel) }, "C4")
    };
    assert_eq!([of(2, 1), of(1, 5), of(2, 5), of(1, 1)], ["aC4", "bC4", "aC4+bC4", "cG4"]);
}

#[test]
fn grouping_keeps_each_designs_limits() {
    let sets = [
        set("a", "C4", json!({ "highest": "D4" })),
        set("b", "G4 A4", json!({ "disabled": true })),
        set("c", "E5", json!({ "names": ["E"] })),
    ];
    let mut orchestra = ensemble(json!({}), &sets);
    orchestra.group("g".into());
    assert_eq!(orchestra.sets.iter().map(|set| &*set.name).collect::<Vec<_>>(), ["g", "b"]);
    assert_eq!(played(&orchestra, "D4 D#4 E4"), "gC4 - gE5");
}

#[test]
fn whatever_the_sets_no_allowed_body_is_nearer_and_the_ratio_is_the_interval() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..60 {
        let mut any_set = |name: &str| {
            let notes: Vec<_> =
                (0..random.usize(1..6)).map(|_| random.u8(30..100).to_string()).collect();
            let limits = json!({ "lowest": random.u8(0..64), "highest": random.u8(64..128), "most_shift": random.u8(0..30) });
            set(name, &notes.join(" "), limits)
        };
        let mut orchestra = ensemble(json!({}), &[any_set("a"), any_set("b"), any_set("c")]);
        orchestra.rules.fit = Fit::Nearest;
        for note in Note::all() {
            let within = orchestra
                .sets
                .iter()
                .filter(|set| (set.lowest..=set.highest).contains(&Some(note)));
            let shifts = within.flat_map(|set| {
                let each = set
                    .members
                    .iter()
                    .map(|member| note.number().abs_diff(member.note.unwrap().number()));
                each.filter(|&shift| Some(shift) <= set.most_shift)
            });
            let found = route(&orchestra, Origin::default(), note).pop();
            assert_eq!(
                found.map(|route| route.source.note.number().abs_diff(note.number())),
                shifts.min()
            );
            assert!(found.is_none_or(|route| {
                (route.source.note.hz(440.0) * route.ratio / note.hz(440.0) - 1.0).abs() < 1e-12
            }));
        }
    }
}
