//! The `waystone-content` binary.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

/// The exit code, standard output and standard error.
pub(crate) fn run(dir: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_waystone-content"));
    let output = command.current_dir(dir).args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

pub(crate) fn last_line(output: &str) -> Value {
    serde_json::from_str(output.lines().last().unwrap()).unwrap()
}

#[test]
fn init_writes_the_default_game_with_the_schema_that_its_files_name() {
    let dir = tempfile::tempdir().unwrap();
    assert_eq!(run(dir.path(), "init new/game").0, 0);
    let hash = json!(waystone_content::default_game().hash().to_string());
    for check in ["check new/game --json", "check --json"] {
        let (code, output, errors) = run(dir.path(), check);
        assert_eq!((code, &last_line(&output)["hash"], &*errors), (0, &hash, ""));
    }
    for (_, text) in crate::toml_files() {
        let schema = text.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
        let written = fs::read_to_string(dir.path().join("new/game").join(schema)).unwrap();
        assert_eq!(written, run(dir.path(), "schema").1);
    }
}

#[test]
fn init_leaves_a_folder_with_a_game_in_it_alone() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("mine.toml"), "").unwrap();
    let (code, _, errors) = run(dir.path(), "init .");
    assert!(code == 1 && errors.contains("mine.toml: is in the way"), "{errors}");
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
}

#[test]
fn check_exits_1_and_gives_each_fault_as_text_and_as_json() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("a.toml"), "[[land]]\nid = 'a'\n  hils = 3").unwrap();
    let (code, output, errors) = run(dir.path(), "check . --json");
    assert!(code == 1 && errors.contains("a.toml:3:3"), "{errors}");
    let result = last_line(&output);
    assert_eq!((&result["hash"], &result["faults"][0]["line"]), (&Value::Null, &json!(3)));
    assert_eq!(result["faults"][0]["help"], "did you mean `hills`?");
}

#[test]
fn check_warns_of_an_npc_in_the_sea_and_of_a_missing_model() {
    let dir = tempfile::tempdir().unwrap();
    let game = "land = [{ id = 'isle', radius = 40 }]\nnpc = [{ id = 'diver', look.model.file = 'd.glb' }]\n\
        npc_spawn = [{ npc = 'diver', at = [200, 0] }]";
    fs::write(dir.path().join("a.toml"), game).unwrap();
    let (code, _, errors) = run(dir.path(), "check . --seed 7");
    assert!(code == 0 && errors.starts_with("warning: Diver at (200, 0) in Isle"), "{errors}");
    assert!(errors.contains("the model `d.glb` is not in"), "{errors}");
    fs::write(dir.path().join("d.glb"), "glTF").unwrap();
    assert!(!run(dir.path(), "check .").2.contains("d.glb"));
}

#[test]
fn wrong_usage_exits_2_and_help_has_an_example() {
    assert_eq!(run(Path::new("."), "chekc").0, 2);
    assert!(run(Path::new("."), "--help").1.contains("waystone-content init my-game"));
}
