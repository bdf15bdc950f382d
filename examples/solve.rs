//! How does this plank ring? Run with `cargo run --release --example solve`.

use eigentone::{Design, Error, Solving};

fn main() -> Result<(), Error> {
    // A design is the same JSON that the command line reads, so a sweep is a loop over text.
    for length_mm in [300, 450] {
        let plank = Design::from_json(&format!(
            r#"{{ "version": 1, "material": "padauk", "body":
                  {{ "type": "bar", "length_mm": {length_mm}, "width_mm": 55, "thickness_mm": 22 }} }}"#
        ))?;
        println!("{length_mm} mm:");
        for mode in plank.solve(&Solving::lowest(4))?.modes() {
            let hz = mode.hz_in_air().unwrap_or(mode.hz());
            println!("{hz:9.2} Hz ± {:.2} cent, {}", mode.error_cents(), mode.kind());
        }
    }
    Ok(())
}
