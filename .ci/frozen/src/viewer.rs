//! `waystone-viewer`.

use std::ffi::OsString;
use std::process::ExitCode;

use waystone_viewer::run;

released! {
    generic fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode;
}
