//! The list of devices, and a GPU's measurements.

use eigentone_host::backend::{AudioDevice, Devices, GpuReport, Record, SolveTrial, SoundTrial};
use eigentone_instrument::Warnings;

use super::report::{Report, Unit, counted, table};

impl Report for Devices {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        let row = |kind: &str, about: String| vec![kind.into(), about];
        let cpu =
            format!("{}; vector instructions: {}", counted(self.threads, "thread"), self.simd);
        let gpu = |GpuReport { name, memory_mib, capability }: &GpuReport| {
            row("GPU", format!("{name}; {memory_mib} MiB; compute capability {capability}"))
        };
        let cuda = [
            self.cuda_driver.as_ref().map(|version| format!("a driver for {version}")),
            self.cusolver.then(|| "cuSOLVER".into()),
            self.nvrtc.as_ref().map(|version| format!("NVRTC {version}")),
        ];
        let sound = |kind: &str, AudioDevice { id, name }: &AudioDevice| {
            row(kind, format!("{} ({id})", name.lines().next().unwrap_or_default()))
        };
        let rows = [row("CPU", cpu)]
            .into_iter()
            .chain(self.gpus.iter().map(gpu))
            .chain(cuda.into_iter().flatten().map(|part| row("CUDA", part)))
            .chain(self.audio.iter().map(|device| sound("Sound", device)))
            .chain(self.microphones.iter().map(|device| sound("Microphone", device)))
            .chain(self.missing.iter().map(|cause| row("Missing", cause.clone())));
        let auto = match (self.gpus.first(), &self.measured) {
            (None, _) => "the CPU",
            (Some(gpu), Some(record)) if record.gpu == gpu.name => {
                "the GPU where it was measured to be right, and faster"
            }
            _ => "the CPU until `eigentone devices --measure` has timed this GPU",
        };
        vec![table(&["Device", ""], rows), format!("--backend auto uses {auto}.")]
    }
}

impl Report for Record {
    fn paragraphs(&self, _: Unit) -> Vec<String> {
        let ms = |seconds: f64| format!("{:.2}", 1e3 * seconds);
        let solve = |&SolveTrial { unknowns, cpu_s, gpu_s, cents }: &SolveTrial| {
            vec![unknowns.to_string(), ms(cpu_s), ms(gpu_s), format!("{cents:.1e}")]
        };
        let sound = |trial: &SoundTrial| {
            let &SoundTrial { modes, cpu_s, gpu_s, cpu_strike_s, gpu_strike_s, error_db } = trial;
            let times = [cpu_strike_s, gpu_strike_s, cpu_s, gpu_s].map(ms);
            let ratios =
                [cpu_s / gpu_s, gpu_s.recip(), error_db].map(|ratio| format!("{ratio:.1}"));
            [modes.to_string()].into_iter().chain(times).chain(ratios).collect()
        };
        let sound_headings = [
            ">Modes",
            ">Strike: core, ms",
            ">GPU, ms",
            ">1 s ringing: core, ms",
            ">GPU, ms",
            ">× core",
            ">× real time",
            ">Apart, dB",
        ];
        let Self { gpu, solving, sound: sound_route, .. } = self;
        let paragraphs = [
            Some(format!("{gpu}, solving: it starts in {:.2} s.", solving.start_s)),
            Some(table(
                &[">Unknowns", ">CPU, ms", ">GPU, ms", ">Apart, cents"],
                solving.trials.iter().map(solve),
            )),
            solving
                .worst
                .map(|cents| format!("With three presets, the worst is {cents:.1e} cent.")),
            Some(format!("{gpu}, sound: it starts in {:.2} s.", sound_route.start_s)),
            Some(table(&sound_headings, sound_route.trials.iter().map(sound))),
            sound_route
                .worst
                .map(|db| format!("With a flurry of strikes, the worst is {db:.1} dB.")),
        ];
        paragraphs.into_iter().flatten().collect()
    }

    fn warnings(&self) -> Warnings {
        let warning = |(work, fault): (&str, &Option<String>)| {
            Some(format!("auto will keep {work} on the CPU; {}", fault.as_ref()?))
        };
        let faults = [("solving", &self.solving.fault), ("sound", &self.sound.fault)];
        faults.into_iter().filter_map(warning).collect()
    }

    fn fell_short(&self) -> bool {
        !self.warnings().is_empty()
    }
}
