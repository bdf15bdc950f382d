//! Every command in the manual, at full size and in its order. They take minutes, so `.ci/run` asks for them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::folder::{Folder, text};

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths.filter(|path| path.is_file()).collect();
    files.sort();
    files
}

/// The README, and then each page of the manual.
fn pages() -> Vec<PathBuf> {
    let folders = ["docs/guide", "docs/reference", "docs/internals"];
    [root().join("README.md")].into_iter().chain(folders.into_iter().flat_map(files_in)).collect()
}

/// Each command's arguments, up to any comment or redirection.
fn commands(page: &str) -> impl Iterator<Item = Vec<&str>> {
    page.lines().filter(|line| line.starts_with("    ")).filter_map(|line| {
        let starts = ["eigentone ", "cargo run --release -- "];
        let line = starts.iter().find_map(|start| line.trim().strip_prefix(start))?;
        let words =
            line.split_whitespace().take_while(|word| !["#", ">", "|", "[FILE]"].contains(word));
        (!line.contains('$') && !line.contains("[OPTIONS]")).then(|| words.collect())
    })
}

/// What its reader would bring: stock, drawings and scores.
fn stock(folder: &Folder) {
    for name in ["instruments", "examples/stock"] {
        fs::create_dir_all(folder.path(name)).unwrap();
    }
    let copy = |from: &Path, name: &str| fs::copy(root().join(from), folder.path(name)).unwrap();
    for path in files_in("examples/stock") {
        copy(&path, path.file_name().unwrap().to_str().unwrap());
    }
    for name in ["plank.json", "instruments/plank.json"] {
        copy("instruments/plank.json".as_ref(), name);
    }
    copy("examples/stock/leaf.svg".as_ref(), "examples/stock/leaf.svg");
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
    } else if let ["blank" | "bench", project, ..] = *words
        && let Some(tap) = words.iter().find(|word| word.ends_with(".wav"))
    {
        let after = |flag: &str| words.iter().skip_while(|&&word| word != flag).nth(1);
        let note = after("--note").map_or(String::new(), |note| format!("@{note}"));
        // A blank is the design that the project was planned from.
        let design =
            if words[0] == "blank" { "stock.json".into() } else { format!("{project}{note}") };
        folder.report(&format!("sound {design} --at 0.02,0.1 --mallet hard --seconds 3 -o {tap}"));
    } else if let ["analyze", tap, ..] = *words {
        folder.report(&format!("sound plank.json --at 0.02,0.1 --mallet hard -o {tap}"));
    }
    let mut line = words.join(" ");
    // These end where they find no device, unless this machine has one.
    let device = [
        ("studio", "window"),
        ("--midi-in", "MIDI"),
        ("cuda", "cuda"),
        ("--measure", "cuda"),
        ("listen", "microphone"),
        ("--listen", "microphone"),
    ];
    let device = device.iter().find(|(flag, _)| words.contains(flag)).map(|&(_, name)| name);
    if device == Some("MIDI") {
        line = line.replace("--midi-in", "--midi-in no-such-port");
    } else if device == Some("microphone") {
        line = line.replace("--listen", "--listen=no-such-microphone");
        line += if words[0] == "listen" { " --microphone no-such-microphone" } else { "" };
    } else if ["sound", "play", "scene"].contains(&words[0]) && !words.contains(&"-o") {
        line += " -o aloud.wav";
    }
    let mut command = folder.command(&line);
    let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
    let said = text(&output.stderr);
    let lacks = output.status.code() == Some(1) && device.is_some_and(|name| said.contains(name));
    assert!(output.status.success() || lacks, "eigentone {line}\n{said}");
}

fn run_pages(pages: &[PathBuf]) -> usize {
    let folder = Folder::new();
    let mut count = 0;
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
    assert!(run_pages(&[root().join("docs/guide/recipes.md")]) > 30);
}

#[test]
#[ignore = "it takes minutes"]
fn every_other_command_works() {
    let mut pages = pages();
    pages.retain(|path| !path.ends_with("recipes.md"));
    assert!(run_pages(&pages) > 70);
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let page = fs::read_to_string(page).unwrap().to_lowercase();
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let is_dropped = |letter: char| !letter.is_alphanumeric() && !" -_".contains(letter);
    headings.map(|heading| heading.replace(is_dropped, "").trim().replace(' ', "-")).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages().into_iter().chain([root().join("CHANGELOG.md")]) {
        let source = fs::read_to_string(&page).unwrap();
        let links = source.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let resolves = target.exists()
                && (anchor.is_empty() || anchors(&target).iter().any(|heading| heading == anchor));
            assert!(resolves, "{} links to {link}", page.display());
        }
    }
}

/// The indented block of a page that holds some text, as a script.
fn script(page: &str, text: &str) -> String {
    let page = fs::read_to_string(root().join(page)).unwrap();
    let is_it = |block: &&str| block.starts_with("    ") && block.contains(text);
    page.split("\n\n").find(is_it).unwrap().trim().replace("\n    ", "\n")
}

fn run_script(folder: &Folder, script: &str) {
    let program = Path::new(env!("CARGO_BIN_EXE_eigentone")).parent().unwrap();
    let search = format!("{}:{}", program.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-ec", script]).env("PATH", search).current_dir(folder.path(""));
    let output = bash.env("HOME", folder.path("")).env("XDG_CACHE_HOME", "cache").output().unwrap();
    assert!(output.status.success(), "{script}\n{}", text(&output.stderr));
}

#[test]
#[ignore = "it needs GNU parallel and jq"]
fn a_sweep_of_four_cases_runs_under_parallel_and_as_one_slurm_task() {
    let folder = Folder::new();
    let page = "docs/reference/sweeps.md";
    folder.save("sweep.sh", script(page, "# One design"));
    let fewer = script(page, "--joblog").replace("2 358", "2 162").replace("2 48", "2 12");
    run_script(&folder, &format!("chmod +x sweep.sh\n{fewer}"));
    let table = folder.read("sweep.csv");
    assert!(text(&table).lines().map(|row| row.split(',').count()).eq([7; 4]));

    let solved = folder.read("results/162-12.json");
    run_script(
        &folder,
        &format!("rm results/*; SLURM_ARRAY_TASK_ID=0\n{}", script(page, "#SBATCH")),
    );
    let modes =
        |bytes: &[u8]| serde_json::from_slice::<serde_json::Value>(bytes).unwrap()["modes"].take();
    assert_eq!(modes(&folder.read("results/162-12.json")), modes(&solved));
}

#[test]
#[ignore = "it needs Faust"]
fn the_exported_source_compiles_to_webassembly() {
    let folder = Folder::new();
    // A plug-in needs a host's headers too.
    let lines = script("docs/reference/export.md", "-lang wasm").replace("faust2lv2", ":");
    run_script(&folder, &lines.replace("vibraphone", "vibraphone@F4"));
    assert!(folder.read("vibes.wasm").starts_with(b"\0asm"));
}

/// The commands above stand in the built program for `cargo run`, since a release build takes too long.
#[test]
fn cargo_run_and_cargo_install_find_the_one_program() {
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--no-deps", "--offline"]).current_dir(root()).output();
    let workspace: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    let each = |list: &serde_json::Value| list.as_array().unwrap().clone();
    let mut packages = each(&workspace["packages"]);
    packages
        .retain(|package| each(&workspace["workspace_default_members"]).contains(&package["id"]));
    let mut programs: Vec<_> =
        packages.iter().flat_map(|package| each(&package["targets"])).collect();
    programs.retain(|program| program["kind"][0] == "bin");
    assert!(programs.len() == 1 && programs[0]["name"] == "eigentone", "{programs:?}");

    for page in ["README.md", "docs/guide/install.md"] {
        let page = fs::read_to_string(root().join(page)).unwrap();
        let path = page.split_once("--path ").unwrap().1.split(['`', '\n']).next().unwrap();
        let source = root().join(path).join("src/main.rs").canonicalize().unwrap();
        assert_eq!(programs[0]["src_path"], source.to_str().unwrap());
    }
}
