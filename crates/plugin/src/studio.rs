//! Starting the studio on an instance's document.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use eigentone_daw::Instance;
use eigentone_workflow::Error;

const PROGRAM: &str = "eigentone";
/// The folder, within the studio's own, for the copies of documents that have no file.
const COPIES: &str = "plugin";

/// Keeps Windows from opening a console for the program.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Where the program may be. A DAW that is started from the desktop may lack these folders on its path.
fn programs() -> impl Iterator<Item = PathBuf> {
    let folders = [
        Some(PathBuf::new()),
        std::env::home_dir().map(|home| home.join(".cargo").join("bin")),
        cfg!(target_os = "macos").then(|| "/Applications/eigentone.app/Contents/MacOS".into()),
        std::env::var_os("LOCALAPPDATA")
            .map(|local| PathBuf::from(local).join("Programs").join(PROGRAM)),
    ];
    folders.into_iter().flatten().map(|folder| folder.join(PROGRAM))
}

pub(crate) fn open(instance: &Instance) -> Result<(), Error> {
    let home = eigentone_host::home::folder().ok_or_else(|| {
        Error::Window("there is no home folder for a copy of the document".into())
    })?;
    let folder = home.join(COPIES);
    std::fs::create_dir_all(&folder).map_err(|error| Error::cannot_write(&folder, &error))?;
    let file = instance.file_to_edit(&folder)?;
    for program in programs() {
        let mut command = Command::new(program);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        match command.arg("studio").arg(&file).stdin(Stdio::null()).spawn() {
            Ok(mut child) => {
                instance.host().threads.spawn(Box::new(move || _ = child.wait()));
                return Ok(());
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => {
                return Err(Error::Window(format!("the studio does not start ({error})")));
            }
        }
    }
    Err(Error::Window(format!(
        "the program {PROGRAM} is not installed; the document is {}",
        file.display()
    )))
}
