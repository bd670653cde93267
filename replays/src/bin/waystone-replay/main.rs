//! The `waystone-replay` command.

mod arguments;
mod audit;
mod compare;
mod console;
mod debug;
mod export;
mod files;
mod hunt;
mod inspect;
mod playtest;
mod test;
mod write;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Arguments, Command};
use crate::console::Console;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse().checked();
    let mut console = Console::new(json);
    let outcome = match command {
        Command::Simulate(arguments) => write::simulate(&mut console, &arguments),
        Command::Record(arguments) => write::record(&mut console, &arguments),
        Command::Verify(source) => inspect::verify(&mut console, &source),
        Command::Info(source) => inspect::info(&mut console, &source),
        Command::State(arguments) => inspect::state(&mut console, &arguments),
        Command::Events(arguments) => inspect::events(&mut console, &arguments),
        Command::Diff(arguments) => compare::diff(&mut console, &arguments),
        Command::Clip(arguments) => write::clip(&mut console, &arguments),
        Command::Audit(arguments) => audit::audit(&mut console, &arguments),
        Command::Rerun(arguments) => compare::rerun(&mut console, &arguments),
        Command::Why(arguments) => debug::why(&mut console, &arguments),
        Command::Branch(arguments) => debug::branch(&mut console, &arguments),
        Command::Content(arguments) => debug::content(&mut console, &arguments),
        Command::Export(arguments) => export::export(&mut console, &arguments),
        Command::Test(arguments) => test::test(&mut console, &arguments),
        Command::Playtest(arguments) => playtest::playtest(&mut console, &arguments),
        Command::Hunt(arguments) => hunt::hunt(&mut console, &arguments),
    };
    console.exit(outcome)
}
