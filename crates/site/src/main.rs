//! Puts the browser's site together: `eigentone-site MODULE.wasm SCRIPTS SITE`.

mod waits;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [module, scripts, site] = &arguments[..] else {
        return Err("usage: eigentone-site MODULE.wasm SCRIPTS SITE".into());
    };
    let mut bindings = Bindgen::new()
        .input_path(module)
        .out_name("eigentone")
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate_output()?;
    waits::spin_unless_allowed(bindings.wasm_mut());
    let first_pages =
        bindings.wasm().memories.iter().next().ok_or("the module has no memory")?.initial;
    bindings.emit(site)?;
    for script in fs::read_dir(scripts)? {
        let script = script?;
        fs::copy(script.path(), site.join(script.file_name()))?;
    }

    let mut files = BTreeMap::new();
    for file in fs::read_dir(site)? {
        let file = file?;
        let name = file.file_name().display().to_string();
        if !name.ends_with(".d.ts") {
            files.insert(name, fs::read(file.path())?);
        }
    }
    let mut hasher = blake3::Hasher::new();
    files.values().for_each(|bytes| _ = hasher.update(bytes));
    let build = serde_json::json!({
        "hash": hasher.finalize().to_hex()[..16],
        "files": Vec::from_iter(files.keys()),
        "firstPages": first_pages,
    });
    Ok(fs::write(site.join("build.js"), format!("globalThis.BUILD = {build};\n"))?)
}
