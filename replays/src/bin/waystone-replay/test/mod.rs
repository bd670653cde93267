//! The `test` command.

mod case;
mod junit;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;
use waystone_content::holds_a_game;

use self::case::Case;
use crate::arguments::Test;
use crate::console::{Console, Outcome};
use crate::files::{self, has_extension, shown};

/// How many folders above its tests a game is looked for.
const MOST_LEVELS_UP: usize = 4;

pub(crate) fn test(console: &mut Console, arguments: &Test) -> Outcome {
    let root = &arguments.dir;
    let folder = if root.is_dir() { root } else { folder_of(root) };
    let mut found = Vec::new();
    find_files(root, &mut found).map_err(|error| format!("{}: {error}", shown(root)))?;
    found.sort();
    let (stories, paths): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| has_extension(it, "story"));
    if paths.is_empty() {
        return Err(format!("{} holds no file whose name ends in .scenario", shown(root)).into());
    }
    let (mut games, mut homes) = (BTreeMap::new(), BTreeMap::new());
    for dir in paths.iter().map(|path| folder_of(path)) {
        homes
            .entry(dir)
            .or_insert_with(|| arguments.content.clone().or_else(|| game_above(dir, folder)));
    }
    for home in BTreeSet::from_iter(homes.values()) {
        games.insert(home, home.as_deref().map(waystone_content::load).transpose()?);
        console.say(home.as_deref().map_or(
            "playing each scenario's own game, or else the built-in one; --content names another".into(),
            |dir| format!("playing the game in {}, or a scenario's own", shown(dir)),
        ))?;
    }

    console.count(paths.len(), "scenarios");
    let bar = console.bar();
    let play = |path: &PathBuf| {
        let game = games[&homes[folder_of(path)]].as_ref();
        Case::play(path, path.strip_prefix(folder).unwrap_or(path), game, arguments)
    };
    let mut cases: Vec<Case> = paths.par_iter().map(play).inspect(|_| bar.inc(1)).collect();
    let checked = BTreeSet::from_iter(paths.iter().map(|path| path.with_extension("story")));
    cases.extend(stories.iter().filter(|it| !checked.contains(*it)).map(|it| Case::orphan(it)));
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

/// The folder whose game `test` plays one scenario under, unless it is told another.
pub(crate) fn game_of(scenario: &Path) -> Option<PathBuf> {
    game_above(folder_of(scenario), folder_of(scenario))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The nearest game in `dir` or above it. `top` is the folder of all the tests.
fn game_above(dir: &Path, top: &Path) -> Option<PathBuf> {
    let within = dir.ancestors().take_while(|it| it.starts_with(top) && *it != top);
    let above = (0..=MOST_LEVELS_UP).map(|up| top.join(".").join("../".repeat(up)));
    let game = within.map(PathBuf::from).chain(above).find(|it| holds_a_game(it))?;
    Some(game.components().collect())
}

/// Finds scenarios and stories. Hidden files are passed over, and links to folders are not followed.
fn find_files(path: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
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
            find_files(&path, found)?;
        } else if !is_hidden && (has_extension(&path, "scenario") || has_extension(&path, "story"))
        {
            found.push(path);
        }
    }
    Ok(())
}
