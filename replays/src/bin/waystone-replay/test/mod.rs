//! The `test` command.

mod case;
mod junit;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;
use waystone_content::holds_a_game;

use self::case::Case;
use crate::arguments::Test;
use crate::console::{Console, Outcome};
use crate::files::{self, shown};

/// How many folders above its tests a game is looked for.
const MOST_LEVELS_UP: usize = 4;

pub(crate) fn test(console: &mut Console, arguments: &Test) -> Outcome {
    let (root, mut paths) = (&arguments.dir, Vec::new());
    find_scenarios(root, &mut paths).map_err(|error| format!("{}: {error}", shown(root)))?;
    if paths.is_empty() {
        return Err(format!("{} holds no file whose name ends in .scenario", shown(root)).into());
    }
    paths.sort();
    let folder = if root.is_dir() { root } else { root.parent().unwrap_or(root) };
    let own = (0..=MOST_LEVELS_UP)
        .map(|up| folder.join(".").join("../".repeat(up)))
        .find(|dir| holds_a_game(dir));
    let content = arguments.content.clone().or(own.map(|dir| dir.components().collect()));
    let game = waystone_content::load_or_default(content.as_deref())?;
    console.say(
        content
            .as_deref()
            .map_or("playing the built-in game; --content names another".into(), |dir| {
                format!("playing the game in {}", shown(dir))
            }),
    )?;

    console.count(paths.len(), "scenarios");
    let bar = console.bar();
    let play = |path: &PathBuf| {
        Case::play(path, path.strip_prefix(folder).unwrap_or(path), &game, arguments)
    };
    let cases: Vec<Case> = paths.par_iter().map(play).inspect(|_| bar.inc(1)).collect();
    for case in &cases {
        console.say(case)?;
    }
    let failed = cases.iter().filter(|case| !case.failures.is_empty()).count();
    console.say(format_args!("\n{} passed, {failed} failed", cases.len() - failed))?;
    if let Some(path) = &arguments.junit {
        files::save(path, &junit::report(&cases)?)?;
    }
    console.conclude(
        failed == 0,
        json!({ "passed": cases.len() - failed, "failed": failed, "tests": cases }),
    )
}

/// Hidden files are passed over, and links to folders are not followed.
fn find_scenarios(path: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    if !fs::metadata(path)?.is_dir() {
        found.push(path.into());
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let (entry, is_folder) =
            entry.and_then(|it| it.file_type().map(|kind| (it, kind.is_dir())))?;
        let (path, is_hidden) =
            (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
        if is_folder && !is_hidden {
            find_scenarios(&path, found)?;
        } else if !is_hidden
            && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("scenario"))
        {
            found.push(path);
        }
    }
    Ok(())
}
