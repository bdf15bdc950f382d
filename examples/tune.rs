//! Cut an arch that gives a bar a marimba's overtones. Run with `cargo run --release --example tune`.

use eigentone::{Design, Error, Tuning};

fn main() -> Result<(), Error> {
    let tuned = Design::open("marimba")?.tune(&Tuning::to("C3").ratios([1.0, 4.0, 10.0]))?;
    for partial in tuned.partials() {
        println!("{:8.2} Hz, {:+.2} cent", partial.hz(), partial.cents());
    }
    // A search can miss. This makes that an error, where `nearest` would give the best that it found.
    println!("{}", tuned.in_tune()?.to_json());
    Ok(())
}
