//! The list of devices, and a GPU's measurements.

use eigentone_workflow::backend::{
    AudioDevice, Devices, GpuReport, Record, SolveTrial, SoundTrial,
};

use super::report::{Report, counted, table};

impl Report for Devices {
    fn paragraphs(&self) -> Vec<String> {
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
        let sound = |AudioDevice { id, name }: &AudioDevice| {
            row("Sound", format!("{} ({id})", name.lines().next().unwrap_or_default()))
        };
        let rows = [row("CPU", cpu)]
            .into_iter()
            .chain(self.gpus.iter().map(gpu))
            .chain(cuda.into_iter().flatten().map(|part| row("CUDA", part)))
            .chain(self.audio.iter().map(sound))
            .chain(self.missing.iter().map(|cause| row("Missing", cause.clone())));
        let auto = match &self.measured {
            _ if self.gpus.is_empty() => "--backend auto uses the CPU.".into(),
            Some(record) if record.agreement.holds() => {
                format!(
                    "--backend auto uses the {} where it was measured to be faster.",
                    record.gpu
                )
            }
            Some(_) => "--backend auto uses the CPU, since the GPU disagreed with it.".into(),
            None => {
                "--backend auto uses the CPU until `eigentone devices --measure` has timed the GPU."
                    .into()
            }
        };
        vec![table(&["Device", ""], rows), auto]
    }
}

impl Report for Record {
    fn paragraphs(&self) -> Vec<String> {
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
        vec![
            format!(
                "{}: it starts in {:.2} s for a solve, and {:.2} s for sound.",
                self.gpu, self.solver_start_s, self.kernel_start_s
            ),
            table(
                &[">Unknowns", ">CPU, ms", ">GPU, ms", ">Apart, cents"],
                self.solves.iter().map(solve),
            ),
            table(&sound_headings, self.sounds.iter().map(sound)),
            format!(
                "With three presets and a flurry of strikes, the worst is {:.1e} cent and {:.1} dB.",
                self.agreement.cents, self.agreement.error_db
            ),
        ]
    }

    fn warnings(&self) -> Vec<String> {
        let warning = "the GPU is over 0.01 cent or −100 dB from the CPU, so auto will not use it";
        self.fell_short().then(|| warning.into()).into_iter().collect()
    }

    fn fell_short(&self) -> bool {
        !self.agreement.holds()
    }
}
