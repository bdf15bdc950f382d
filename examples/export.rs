//! Take a wind chime to the workshop. Run with `cargo run --release --example export`.

use eigentone::{Design, Error, Export, Format, Tuning};

fn main() -> Result<(), Error> {
    // A tube that is cut too short is lost, so these are 5 cents flat, to be filed up to pitch.
    let notes = Tuning::to("C5,D5,E5,G5,A5").margin_cents(-5.0);
    let chimes = Design::open("chime-tube")?.build(&notes)?.in_tune()?;

    for (format, name) in
        [(Format::Csv, "eigentone-cuts.csv"), (Format::Pdf, "eigentone-tubes.pdf")]
    {
        let written = chimes.export(&Export::to(format, std::env::temp_dir().join(name)))?;
        println!("Wrote {}", written.files()[0].display());
    }
    Ok(())
}
