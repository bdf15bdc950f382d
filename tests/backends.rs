//! `--backend` and `devices`. The ignored tests run on the stand-in for CUDA that `.ci/cuda` builds.

use std::process::Output;

use serde_json::{Value, json};

use crate::folder::{Folder, table, text};
use crate::listening::Sound;

const RECORD: &str = include_str!("stored/v1-gpu/gpu.json");

/// The stored record, changed to say that the GPU starts at once and takes no time.
fn flatter_the_gpu(folder: &Folder) {
    let mut record: Value = serde_json::from_str(RECORD).unwrap();
    for route in ["solving", "sound"] {
        record[route]["start_s"] = json!(0);
        for trial in record[route]["trials"].as_array_mut().unwrap() {
            trial["gpu_s"] = json!(0);
            trial["gpu_strike_s"] = json!(0);
        }
    }
    store(folder, &record.to_string());
}

fn store(folder: &Folder, record: &str) {
    std::fs::create_dir_all(folder.path("state/eigentone")).unwrap();
    folder.save("state/eigentone/gpu.json", record);
}

fn with_a_large_table() -> Folder {
    let modes: Vec<_> = (0..1500).map(|n| (90.0 + 7.3 * f64::from(n), 3.0)).collect();
    let folder = Folder::new();
    folder.save("bank.json", table(&modes).to_string());
    folder
}

/// Its report, and what it said.
fn finished(output: &Output) -> (Value, Vec<&str>) {
    assert!(output.status.success(), "{}", text(&output.stderr));
    (serde_json::from_slice(&output.stdout).unwrap(), text(&output.stderr).lines().collect())
}

fn assert_same_modes(a: &Value, b: &Value) {
    let [a, b] = [a, b].map(|report| report["modes"].as_array().unwrap());
    assert_eq!(a.len(), b.len());
    for (a, b) in a.iter().zip(b) {
        let cents = 1200.0 * (a["hz"].as_f64().unwrap() / b["hz"].as_f64().unwrap()).log2();
        assert!(cents.abs() < 0.01, "{a} and {b}");
    }
}

fn assert_same_sound(a: &Sound, b: &Sound) {
    let pairs = a.frames.as_flattened().iter().zip(b.frames.as_flattened());
    let peak = a.peak();
    assert!(a.frames.len() == b.frames.len() && peak > 0.0);
    assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < 1e-5 * peak));
}

#[test]
fn without_a_gpu_cuda_says_why_and_auto_falls_back_with_one_notice() {
    let folder = with_a_large_table();
    let run = |line: &str| folder.command(line).env("CUDA_VISIBLE_DEVICES", "").output().unwrap();
    let refused = run("solve string --backend cuda");
    assert_eq!(refused.status.code(), Some(1));
    assert!(
        text(&refused.stderr).starts_with("error: --backend: cannot use cuda: the NVIDIA driver")
    );

    let devices = finished(&run("devices --backend cuda --json")).0;
    assert_eq!(devices["gpus"], json!([]));
    assert!(devices["missing"][0].as_str().unwrap().contains("driver"));

    // As it was measured, the GPU is slower, and is never started.
    store(&folder, RECORD);
    assert_eq!(finished(&run("devices --json")).0["measured"]["gpu"], "host stand-in");
    for line in ["solve drumhead --json", "sound bank.json --seconds 1 -o out.wav --json"] {
        store(&folder, RECORD);
        let measured = run(line);
        let sound = std::fs::read(folder.path("out.wav")).ok();
        assert_eq!(finished(&measured).1, [""; 0]);
        flatter_the_gpu(&folder);
        let flattered = run(line);
        let (report, said) = finished(&flattered);
        assert!(said.len() == 1 && said[0].contains("the CPU takes over"), "{said:?}");
        assert!(report["backend"] == "cpu" && flattered.stdout == measured.stdout);
        assert!(std::fs::read(folder.path("out.wav")).ok() == sound);
    }

    store(&folder, "{");
    let output = run("solve string --json");
    assert!(finished(&output).1[0].contains("gpu.json"));
}

#[test]
#[ignore = "needs the stand-in of .ci/cuda"]
fn cuda_solves_the_answer_key_as_the_cpu_does_and_says_which_did() {
    let folder = Folder::new();
    let mut on_gpu = 0;
    let answers = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/answers"));
    for file in answers.unwrap().map(Result::unwrap) {
        let case: Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        if case["design"]["body"]["type"] == "solid" {
            continue;
        }
        folder.save("design.json", case["design"].to_string());
        // A case may not converge beyond the modes that it lists.
        let line = format!(
            "solve design.json --modes {}",
            case["expected_hz"].as_array().unwrap().len().min(12)
        );
        let output = folder.run(&format!("{line} --backend cuda --json"));
        let (report, said) = finished(&output);
        assert_same_modes(&report, &folder.report(&format!("{line} --backend cpu")));
        assert!(said.iter().all(|line| line.contains("over 512 unknowns")), "{file:?}: {said:?}");
        assert!(report["backend"] == "cuda" || said.len() == 1, "{file:?}");
        on_gpu += usize::from(report["backend"] == "cuda");
    }
    assert!(on_gpu >= 5, "{on_gpu}");
}

#[test]
#[ignore = "needs the stand-in of .ci/cuda"]
fn cuda_strikes_and_plays_as_the_cpu_does() {
    let folder = with_a_large_table();
    folder.save_score("tune.mid", &[(0, 0, 84), (90, 0, 91), (95, 0, 84), (400, 0, 72)]);
    // Each backend solves its own modes. Far from a slender body its lobes cancel, which magnifies their
    // rounding, so the ears are close.
    for line in [
        "sound bank.json --dry",
        "sound string --ears=-50,50,60:-50,-50,60",
        "play tune.mid --ensemble glockenspiel --ears=-50,50,60:-50,-50,60",
        "sound string --nonlinear --ears=-50,50,60:-50,-50,60",
        "sound kalimba",
        "sound wire",
        "sound pipe",
    ] {
        let [(on_gpu, report), (on_cpu, _)] = ["cuda", "cpu"]
            .map(|backend| folder.record(&format!("{line} --seconds 1 --backend {backend}")));
        assert_eq!(report["backend"], "cuda");
        assert_same_sound(&on_cpu, &on_gpu);
    }
}

#[test]
#[ignore = "needs the stand-in of .ci/cuda"]
fn any_failure_is_an_error_under_cuda_and_one_notice_under_auto() {
    let folder = with_a_large_table();
    flatter_the_gpu(&folder);
    let solve = "solve chime-tube";
    let sound = "sound bank.json --seconds 1 --dry -o out.wav";
    let modes = folder.report(&format!("{solve} --backend cpu"));
    let heard = folder.record("sound bank.json --seconds 1 --dry --backend cpu").0;
    assert_eq!(folder.report(sound)["backend"], "cuda");

    folder.report("sound wire --seconds 0.1 -o earlier.wav");
    let earlier = folder.read("earlier.wav");
    for (line, fault, cause) in [
        (solve, "cuInit:1", "NO_DEVICE"),
        (solve, "cusolverDnCreate:1", "NOT_INITIALIZED"),
        (solve, "cusolverDnDsygvd:3", "EXECUTION_FAILED"),
        (solve, "info:2", "not positive definite"),
        (solve, "cuMemAllocAsync:8", "OUT_OF_MEMORY"),
        (solve, "cuStreamSynchronize:2", "LAUNCH_FAILED"),
        (sound, "cuModuleLoadData:1", "NO_BINARY"),
        (sound, "cuMemAllocAsync:7", "OUT_OF_MEMORY"),
        (sound, "cuLaunchKernel:1", "LAUNCH_FAILED"),
        (sound, "cuLaunchKernel:50", "LAUNCH_FAILED"),
    ] {
        let run = |backend: &str| {
            let mut command = folder.command(&format!("{line} --json --backend {backend}"));
            command.env("STAND_IN_FAULT", fault).output().unwrap()
        };
        folder.save("out.wav", &earlier);
        let refused = run("cuda");
        let said = text(&refused.stderr);
        assert!(refused.status.code() == Some(1) && said.contains(cause), "{fault}: {said}");
        assert!(!said.contains("panicked") && folder.read("out.wav") == earlier);

        let output = run("auto");
        let (report, said) = finished(&output);
        assert!(said.len() == 1 && said[0].contains(cause), "{fault}: {said:?}");
        assert_eq!(report["backend"], "cpu");
        if line == solve {
            assert_same_modes(&report, &modes);
        } else {
            assert_same_sound(&heard, &Sound::read(&folder.path("out.wav")));
        }
    }
}

#[test]
#[ignore = "needs the stand-in of .ci/cuda"]
fn a_gpu_is_listed_measured_and_remembered() {
    let folder = Folder::new();
    let before = folder.report("devices");
    assert!(before["gpus"][0]["name"] == "host stand-in" && before["measured"].is_null());
    let record = folder.report("devices --measure");
    assert_eq!(record["solving"]["trials"][3]["unknowns"], 512);
    assert_eq!(record["sound"]["trials"][2]["modes"], 100_000);
    assert_eq!(folder.report("devices")["measured"], record);

    let output =
        folder.command("devices --measure").env("STAND_IN_FAULT", "info:5").output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    let Value::Object(after) = &folder.report("devices")["measured"] else { panic!("no record") };
    assert!(after["solving"]["fault"].is_string() && after["sound"]["fault"].is_null());
    assert_eq!(after["solving"]["trials"].as_array().unwrap().len(), 1);
}
