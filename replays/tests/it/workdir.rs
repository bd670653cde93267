//! A folder in which to run the `waystone-replay` command.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Workdir(pub(crate) TempDir);

impl Workdir {
    pub(crate) fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the default game in the folder `name`, and `more` as one more of its files.
    pub(crate) fn add_game(&self, name: &str, more: &str) {
        waystone_content::init(&self.path(name)).unwrap();
        self.write(&format!("{name}/more.toml"), format!("{more}\n#"));
    }

    /// As `add_game`, with the first release's game, which is small, in `game.toml`.
    pub(crate) fn add_first_game(&self, name: &str, more: &str) {
        self.write(
            &format!("{name}/game.toml"),
            include_str!("../../../content/examples/first/game.toml"),
        );
        self.write(&format!("{name}/more.toml"), format!("{more}\n#"));
    }

    /// The exit code, standard output and standard error. What is in single quotes is one word.
    pub(crate) fn run(&self, line: &str) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_waystone-replay"));
        let parts = line.split('\'').enumerate();
        let words = parts.flat_map(|(at, part)| {
            if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
        });
        let output = command.args(words).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    #[track_caller]
    pub(crate) fn exits(&self, code: i32, line: &str) -> Value {
        let (exit, out, err) = self.run(&format!("{line} --json"));
        assert_eq!(exit, code, "{line}: {out}{err}");
        serde_json::from_str(out.lines().last().unwrap()).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        self.exits(0, line)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Changes the first `from` in a file, which must have one.
    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.text(name).contains(from), "{name} has no {from}");
        self.write(name, self.text(name).replacen(from, to, 1));
    }
}
