//! Hear one tube, and then a score on a set of them. Run with `cargo run --release --example play`.

use eigentone::{Design, Error, Recording, Touch, Tuning};

fn main() -> Result<(), Error> {
    let tube = Design::open("chime-tube")?;
    let folder = std::env::temp_dir();
    let blow = Touch::new().mallet("hard").at(0.3, 0.5);
    let one = tube.sound(&blow, &Recording::to(folder.join("eigentone-tube.wav")).seconds(5.0))?;

    // One octave is enough, since other pitches borrow from it.
    let chimes = tube.build(&Tuning::to("C5..B5"))?.in_tune()?;
    let recording = Recording::to(folder.join("eigentone-minuet.wav")).seconds(10.0);
    let score = chimes.play("minuet", &recording)?;

    for written in [one, score] {
        println!("Wrote {}", written.files()[0].display());
        written.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    }
    Ok(())
}
