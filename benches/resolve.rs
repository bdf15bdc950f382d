//! Times the solve after a small drag, and a scaled answer, against a cold solve on one thread. It
//! prints JSON for each of some presets or files.

use std::path::Path;
use std::time::Instant;

use eigentone_geometry::Part;
use eigentone_modal::{Request, Scaling, Solved};
use eigentone_model::cents;
use eigentone_sketch::{Facing, Mm, Plan, drag};
use eigentone_solver::Job;
use eigentone_workflow::editing;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const DRAGS: usize = 24;
/// Of the plan's diagonal.
const REACH: f64 = 0.002;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = eigentone_host::on_cpu();
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let request = Request::lowest(12, 1.0);
    let job = Job::default();
    let mut all = Vec::new();
    for source in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        let design = editing::open(Path::new(&source), &host)?.contents;
        let parts = Part::all_of(&design)?;
        let plan = Plan::of(&design, Facing::all_for(&design.body)[0]);
        let first = Solved::new(&design, &parts, &request, job)?;

        let mut random = fastrand::Rng::with_seed(1);
        let mut shares = Vec::new();
        let mut totals_s = [0.0; 2];
        let mut worst_cents = 0.0_f64;
        let mut worst_share = 0.0_f64;
        for _ in 0..DRAGS {
            let (handle, from) = plan.handles[random.usize(..plan.handles.len())];
            let (sin, cos) = (std::f64::consts::TAU * random.f64()).sin_cos();
            let to = from + Mm::new(cos, sin) * (REACH * (plan.bounds[1] - plan.bounds[0]).norm());
            let dragged = drag(&design, &plan, handle, to, true);
            let Ok(parts) = Part::validated(&dragged) else { continue };
            let solve = |previous_refinement| {
                timed(|| Solved::after(previous_refinement, &dragged, &parts, &request, job))
            };
            let (cold, cold_s) = solve(None);
            let (warm, warm_s) = solve(first.previous_refinement());
            for (cold, warm) in cold?.modes().iter().zip(warm?.modes()) {
                let apart = cents(cold.hz, warm.hz).abs();
                worst_cents = worst_cents.max(apart);
                worst_share = worst_share.max(apart / warm.error_cents);
            }
            shares.push(warm_s / cold_s);
            totals_s = [totals_s[0] + cold_s, totals_s[1] + warm_s];
        }
        shares.sort_by(f64::total_cmp);

        let mut denser = design.clone();
        denser.material.iter_mut().for_each(|material| material.density_kg_m3 *= 1.1);
        let scaling = Scaling::between(&design, &parts, &denser, &parts);
        let scaled_s =
            scaling.map(|scaling| timed(|| first.scaled(&scaling, &denser, &parts, job)).1);
        all.push(serde_json::json!({
            "design": source,
            "cold_ms": 1e3 * totals_s[0] / shares.len() as f64,
            "median_share": shares[shares.len() / 2],
            "mean_share": totals_s[1] / totals_s[0],
            "worst_cents": worst_cents,
            "worst_share_of_bar": worst_share,
            "scaled_ms": scaled_s.map(|seconds| 1e3 * seconds),
        }));
    }
    println!("{}", serde_json::json!({ "designs": all }));
    Ok(())
}

/// The best of two.
fn timed<T>(work: impl Fn() -> T) -> (T, f64) {
    let once = || {
        let start = Instant::now();
        (work(), start.elapsed().as_secs_f64())
    };
    let (_, first_s) = once();
    let (outcome, second_s) = once();
    (outcome, first_s.min(second_s))
}
