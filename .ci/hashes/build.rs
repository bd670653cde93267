//! Embeds each replay that the manifests in `$WAYSTONE_GOLDEN` name, but not what it should come to.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=WAYSTONE_GOLDEN");
    let mut rows = String::new();
    for manifest in env::var_os("WAYSTONE_GOLDEN").iter().flat_map(env::split_paths) {
        println!("cargo::rerun-if-changed={}", manifest.display());
        for name in fs::read_to_string(&manifest)?.lines().flat_map(|line| line.split(' ').next()) {
            rows += &format!("({name:?}, include_bytes!({:?})),", manifest.with_file_name(name));
        }
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("replays.rs"), format!("&[{rows}]"))
}
