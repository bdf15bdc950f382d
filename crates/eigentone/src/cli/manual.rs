//! The help of every command, for `man` and for shells.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::arguments::Arguments;
use super::report::Outcome;

pub(super) fn completions(shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "eigentone", &mut script);
    String::from_utf8_lossy(&script).into_owned().into()
}

/// One page, with a section for each command.
pub(super) fn page() -> Outcome {
    let mut roff = Vec::new();
    write_page(&mut roff).expect("memory takes every write");
    String::from_utf8_lossy(&roff).into_owned().into()
}

fn write_page(roff: &mut Vec<u8>) -> io::Result<()> {
    let mut program = Arguments::command().disable_help_subcommand(true);
    program.build();
    let whole = Man::new(program.clone());
    whole.render_title(roff)?;
    whole.render_name_section(roff)?;
    whole.render_synopsis_section(roff)?;
    whole.render_options_section(roff)?;
    write_examples(roff, &program)?;
    for command in program.get_subcommands() {
        let is_own = |flag: &clap::Arg| !flag.is_global_set() && flag.get_id() != "help";
        let own =
            command.clone().mut_args(|flag| if is_own(&flag) { flag } else { flag.hide(true) });
        let (section, mut body) = (Man::new(own), Vec::new());
        section.render_description_section(&mut body)?;
        section.render_synopsis_section(&mut body)?;
        section.render_options_section(&mut body)?;
        writeln!(roff, ".SH \"EIGENTONE {}\"", command.get_name().to_uppercase())?;
        roff.extend(String::from_utf8_lossy(&body).replace("\n.SH ", "\n.SS ").bytes());
        write_examples(roff, command)?;
    }
    Ok(())
}

/// Unfilled, since they are laid out by hand.
fn write_examples(roff: &mut Vec<u8>, command: &clap::Command) -> io::Result<()> {
    let Some(examples) = command.get_after_help() else { return Ok(()) };
    let mut lines = clap_mangen::roff::Roff::new();
    lines.control("PP", []).control("nf", []);
    lines.text([clap_mangen::roff::roman(examples.to_string())]).control("fi", []);
    lines.to_writer(roff)
}
