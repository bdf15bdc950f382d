//! Runs `eigentone studio` from the folder that this program is in, with any file that it is given.
//!
//! An icon on macOS or Windows passes no arguments. On Windows, `eigentone` itself is a console program, which would
//! bring a console window with it.

#![windows_subsystem = "windows"]

use std::env::{self, consts};
use std::io;
use std::process::{Command, ExitCode};

use directories::UserDirs;

fn main() -> ExitCode {
    let Err(error) = studio().and_then(run) else { return ExitCode::SUCCESS };
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title("eigentone").set_description(error.to_string()).show();
    ExitCode::FAILURE
}

fn studio() -> io::Result<Command> {
    let program =
        env::current_exe()?.with_file_name("eigentone").with_extension(consts::EXE_EXTENSION);
    let mut command = Command::new(program);
    command.arg("studio").args(env::args_os().nth(1).map(std::path::absolute).transpose()?);
    // The studio offers to save in its working folder, and an icon's cannot be written to.
    if let Some(folders) = UserDirs::new() {
        command.current_dir(
            folders.document_dir().filter(|folder| folder.is_dir()).unwrap_or(folders.home_dir()),
        );
    }
    Ok(command)
}

/// The studio takes over this process, so that macOS has one icon for it, and asks for the microphone in its name.
#[cfg(unix)]
fn run(mut studio: Command) -> io::Result<()> {
    Err(std::os::unix::process::CommandExt::exec(&mut studio))
}

#[cfg(windows)]
fn run(mut studio: Command) -> io::Result<()> {
    use std::os::windows::process::CommandExt;

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let output = studio.creation_flags(CREATE_NO_WINDOW).output()?;
    let failure = || io::Error::other(String::from_utf8_lossy(&output.stderr).into_owned());
    output.status.success().then_some(()).ok_or_else(failure)
}
