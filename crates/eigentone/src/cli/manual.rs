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
        let shown =
            command.clone().mut_args(|flag| if is_own(&flag) { flag } else { flag.hide(true) });
        let section = Man::new(shown);
        let mut body = Vec::new();
        section.render_description_section(&mut body)?;
        section.render_synopsis_section(&mut body)?;
        section.render_options_section(&mut body)?;
        writeln!(roff, ".SH \"EIGENTONE {}\"", command.get_name().to_uppercase())?;
        roff.extend(String::from_utf8_lossy(&body).replace("\n.SH ", "\n.SS ").bytes());
        write_examples(roff, command)?;
    }
    Ok(())
}

/// Writes a command's examples, with their line breaks kept.
fn write_examples(roff: &mut Vec<u8>, command: &clap::Command) -> io::Result<()> {
    let Some(examples) = command.get_after_help() else { return Ok(()) };
    let mut lines = clap_mangen::roff::Roff::new();
    lines.control("PP", []).control("nf", []);
    lines.text([clap_mangen::roff::roman(examples.to_string())]).control("fi", []);
    lines.to_writer(roff)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn the_page_and_the_completions_know_every_command() {
        let page = page().text;
        let script = completions(Shell::Fish).text;
        for name in Arguments::command().get_subcommands().map(clap::Command::get_name) {
            assert!(page.contains(&format!("EIGENTONE {}", name.to_uppercase())), "{name}");
            assert!(script.contains(&format!("-a \"{name}\"")), "{name}");
        }
    }

    #[test]
    fn every_command_in_the_help_is_understood() {
        let program = Arguments::command();
        let commands = program.get_subcommands().chain([&program]);
        let texts: Vec<_> =
            commands.filter_map(|command| Some(command.get_after_help()?.to_string())).collect();

        let lines = texts.iter().flat_map(|text| text.lines());
        let shown =
            lines.filter(|line| line.starts_with("  ") && line.trim().starts_with("eigentone "));
        let mut count = 0;
        for line in shown.flat_map(|line| line.split("&&")) {
            let words = line.split_whitespace().take_while(|word| !["#", ">", "|"].contains(word));
            Arguments::try_parse_from(words).unwrap_or_else(|error| panic!("{line}\n{error}"));
            count += 1;
        }
        assert!(count > 30, "{count}");
    }
}
