//! Every command in the manual, at full size and in its order. They take minutes, so `.ci/run` asks for them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::folder::{Folder, text};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.filter(|path| path.is_file()).collect();
    files.sort();
    files
}

/// Each command's arguments, up to any comment or redirection.
fn commands(page: &str) -> impl Iterator<Item = Vec<&str>> {
    page.lines().filter(|line| line.starts_with("    ")).filter_map(|line| {
        let starts = ["eigentone ", "cargo run --release -- "];
        let line = starts.iter().find_map(|start| line.trim().strip_prefix(start))?;
        let words =
            line.split_whitespace().take_while(|word| !["#", ">", "|", "[FILE]"].contains(word));
        (!line.contains('$')).then(|| words.collect())
    })
}

/// What its reader would bring: stock, drawings and scores.
fn stock(folder: &Folder) {
    fs::create_dir_all(folder.path("instruments")).unwrap();
    let copy = |from: &Path, name: &str| fs::copy(root().join(from), folder.path(name)).unwrap();
    for path in files_in("examples/stock") {
        copy(&path, path.file_name().unwrap().to_str().unwrap());
    }
    for name in ["plank.json", "instruments/plank.json"] {
        copy("instruments/plank.json".as_ref(), name);
    }
    for name in ["song.mid", "cue.mid"] {
        copy("scores/minuet.mid".as_ref(), name);
    }
}

fn run(folder: &Folder, words: &[&str]) {
    // A tap is the sound of the piece as it is drawn.
    if let ["calibrate" | "advise", design, tap, ..] = *words
        && tap.ends_with(".wav")
    {
        let design = if design == "chimes.json" { "chimes.json@C5" } else { design };
        folder.report(&format!("sound {design} --at 0.02,0.1 --mallet hard --seconds 3 -o {tap}"));
    } else if let ["analyze", tap, ..] = *words {
        folder.report(&format!("sound plank.json --at 0.02,0.1 --mallet hard -o {tap}"));
    }
    let mut line = words.join(" ");
    // These end where they find no device, unless this machine has one.
    let device =
        [("studio", "window"), ("--midi-in", "MIDI"), ("cuda", "cuda"), ("--measure", "cuda")];
    let device = device.iter().find(|own| words.contains(&own.0)).map(|own| own.1);
    if device == Some("MIDI") {
        line = line.replace("--midi-in", "--midi-in no-such-port");
    } else if ["sound", "play", "scene"].contains(&words[0]) && !words.contains(&"-o") {
        line += " -o aloud.wav";
    }
    let mut command = folder.command(&line);
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let said = text(&output.stderr);
    let lacks = output.status.code() == Some(1) && device.is_some_and(|own| said.contains(own));
    assert!(output.status.success() || lacks, "eigentone {line}\n{said}");
}

fn run_pages(pages: &[PathBuf]) -> usize {
    let (folder, mut count) = (Folder::new(), 0);
    for path in pages {
        for section in fs::read_to_string(path).unwrap().split("\n## ") {
            stock(&folder);
            for words in commands(section) {
                println!("{}", words.join(" "));
                run(&folder, &words);
                count += 1;
            }
        }
    }
    count
}

#[test]
#[ignore = "it takes minutes"]
fn every_recipe_works() {
    assert!(run_pages(&[root().join("docs/recipes.md")]) > 30);
}

#[test]
#[ignore = "it takes minutes"]
fn every_other_command_works() {
    let mut pages = files_in("docs");
    pages.retain(|path| !path.ends_with("recipes.md"));
    // The others use what these two make.
    pages.sort_by_key(|path| !path.ends_with("tuning.md"));
    pages.insert(0, root().join("README.md"));
    assert!(run_pages(&pages) > 45);
}

#[test]
fn the_sweeps_script_solves_a_design() {
    let page = fs::read_to_string(root().join("docs/recipes.md")).unwrap();
    let block = page.split("\n\n").find(|block| block.contains("# One design")).unwrap();
    let folder = Folder::new();
    folder.save("sweep.sh", block.trim().replace("\n    ", "\n"));
    fs::create_dir(folder.path("results")).unwrap();
    let program = Path::new(env!("CARGO_BIN_EXE_eigentone")).parent().unwrap();
    let search = format!("{}:{}", program.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["sweep.sh", "160", "10"]).env("PATH", search).current_dir(folder.path(""));
    assert!(bash.status().unwrap().success());
    assert!(text(&folder.read("results/160-10.json")).contains("error_cents"));
}
