//! Hashes all that decides a solve, as the cache's name for this build. The running program's file
//! would not do: that is the host's, wherever this crate is loaded as a library.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    let manifest = fs::read_to_string("../instrument/Cargo.toml")?;
    let dependencies =
        manifest.lines().filter_map(|line| line.strip_prefix("eigentone-")?.split('.').next());
    let sources = dependencies.chain(["instrument"]).map(|name| format!("../{name}/src"));
    for path in sources.chain(["../../Cargo.lock".into()]) {
        println!("cargo::rerun-if-changed={path}");
        hash_tree(Path::new(&path), &mut hasher)?;
    }
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    Command::new(rustc).arg("--version").output()?.stdout.hash(&mut hasher);
    ["TARGET", "OPT_LEVEL", "CARGO_ENCODED_RUSTFLAGS"].map(env::var_os).hash(&mut hasher);
    println!("cargo::rustc-env=EIGENTONE_BUILD_HASH={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|bytes| (path, bytes).hash(hasher));
    }
    let entries = fs::read_dir(path)?.map(|entry| entry.map(|entry| entry.path()));
    let mut children = entries.collect::<io::Result<Vec<_>>>()?;
    // An editor's lock may be a link to nothing.
    children.retain(|child| child.is_dir() || child.is_file());
    children.sort();
    children.iter().try_for_each(|child| hash_tree(child, hasher))
}
