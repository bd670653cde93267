//! The `waystone-replay` command.

mod arguments;
mod books;
mod console;
mod contrast;
mod examine;
mod produce;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::console::Console;

fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse().checked();
    let mut console = Console::new(json);
    let outcome = match command {
        Command::Simulate(arguments) => produce::simulate(&mut console, &arguments),
        Command::Record(arguments) => produce::record(&mut console, &arguments),
        Command::Verify(source) => examine::verify(&mut console, &source),
        Command::Info(source) => examine::info(&mut console, &source),
        Command::State(arguments) => examine::state(&mut console, &arguments),
        Command::Events(arguments) => examine::events(&mut console, &arguments),
        Command::Diff(arguments) => contrast::diff(&mut console, &arguments),
        Command::Clip(arguments) => produce::clip(&mut console, &arguments),
        Command::Audit(arguments) => books::audit(&mut console, &arguments),
        Command::Rerun(arguments) => contrast::rerun(&mut console, &arguments),
    };
    console.exit(outcome)
}
