//! The page, in Chromium. These need it built: `viewer/web/build waystone-web`, or into the folder
//! that `WAYSTONE_PAGE` names.

mod chromium;
mod play;
mod replays;

use std::path::{Path, PathBuf};

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn page() -> PathBuf {
    let page = in_checkout(&std::env::var("WAYSTONE_PAGE").unwrap_or("waystone-web".into()));
    assert!(page.join("waystone.wasm").exists(), "run viewer/web/build {}", page.display());
    page
}
