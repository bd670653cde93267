//! The debugger on replays that were recorded before it existed.

use waystone_content::Source;
use waystone_core::{Hash, Rng, Tick};
use waystone_replay::{Journal, Question, Replay, Scenario, Subject, branch, verify, why};

use super::replays;
use crate::workdir::Workdir;

#[test]
fn every_game_that_was_ever_in_force_comes_back_as_files_with_its_hash() {
    let mut seen = Vec::<Hash>::new();
    for path in replays() {
        verify(&Journal::at(&path), |world| {
            if !seen.contains(&world.atlas().content_hash()) {
                seen.push(world.atlas().content_hash());
                let files = waystone_content::export(world.atlas().content());
                let loaded = waystone_content::load_sources(
                    files.into_iter().map(|(name, it)| Source::new(name, it)),
                );
                assert_eq!(
                    &loaded.unwrap(),
                    &**world.atlas().content(),
                    "{path:?} at {}",
                    world.tick()
                );
            }
        })
        .unwrap();
    }
    assert!(seen.len() > 20, "{}", seen.len());
}

#[test]
fn an_unedited_branch_of_any_moment_reaches_the_recorded_hash() {
    let (mut rng, mut lines, mut raw) = (Rng::new(17, 0), 0, 0);
    for path in replays() {
        let journal = Journal::at(&path);
        let (first, last) = journal.span().unwrap().into_inner();
        for _ in 0..3 {
            let from = first.0 + u64::from(rng.below(last.since(first).0 + 1));
            let to = last.0.min(from + u64::from(rng.below(400)));
            let mut hashes = vec![Replay::at(&journal, Tick(from)).unwrap().world().hash()];
            let text = branch(&journal, Tick(from)..=Tick(to), |world| hashes.push(world.hash()))
                .unwrap()
                .scenario(&[]);
            let mut scenario = Scenario::parse("branch", &*text, None)
                .unwrap_or_else(|report| panic!("{path:?}: {report}"));
            let mut played = vec![scenario.realm().hash()];
            while scenario.step().unwrap() {
                played.push(scenario.realm().hash());
            }
            assert_eq!(played, hashes, "{path:?} from {from} to {to}");
            lines += text.lines().filter(|line| line.starts_with(char::is_numeric)).count();
            raw += text.matches(" input \"").count();
        }
    }
    assert!(raw > 50 && lines > 4 * raw, "{raw} of {lines} lines are not in words");
}

#[test]
fn why_lists_just_the_changes_that_a_plain_replay_shows() {
    let mut found = 0;
    for path in replays() {
        let (journal, mut subject, mut last, mut expected) =
            (Journal::at(&path), None, None, Vec::new());
        let verified = verify(&journal, |world| {
            let is_first = last.is_none() && world.inputs().is_empty() && world.events().is_empty();
            subject = subject.or(world.players().first().and_then(|&id| world.name(id)));
            let Some((zone, unit)) = subject.and_then(|name| Subject::Player(name).locate(world))
            else {
                return last = Some(None);
            };
            if let Some(health) = zone.unit(unit).map(|unit| unit.condition.health) {
                let before = last.replace(Some(health)).flatten();
                expected.extend(
                    (before != Some(health) && !is_first).then_some((world.tick(), health.into())),
                );
            }
        });
        let Some(name) = subject else { continue };
        let mut question = Question::new(name.to_string(), "health", verified.unwrap().last_tick);
        (question.from, question.limit) = (Some(Tick(0)), usize::MAX);
        let changes = why(&journal, &question, |_| true).unwrap().changes;
        found += changes.len();
        assert_eq!(
            Vec::from_iter(changes.into_iter().rev().map(|it| (it.tick, it.to))),
            expected,
            "{path:?}"
        );
    }
    assert!(found > 200, "{found}");
}

#[test]
fn every_released_replay_exports() {
    let dir = Workdir::empty();
    for (index, path) in
        replays().filter(|path| path.parent() == Some(&super::first_set())).enumerate()
    {
        let mut events = 0;
        verify(&Journal::at(&path), |world| events += world.events().len()).unwrap();
        assert_eq!(
            dir.json(&format!("export '{}' --sqlite {index}.db", path.display()))["events"],
            events
        );
    }
}
