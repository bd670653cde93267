//! The `hunt` command.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use waystone_content::SourceFile;
use waystone_core::TICKS_PER_SECOND;
use waystone_replay::hunt::{Finding, Hunt};

use crate::arguments;
use crate::console::{Console, Outcome};
use crate::files::{self, quoted, shown};

/// How long past the end a finding may go on being shrunk.
const OVERTIME: Duration = Duration::from_secs(10);

pub(crate) fn hunt(console: &mut Console, arguments: &arguments::Hunt) -> Outcome {
    let hunt = set_up(arguments)?;
    fs::create_dir_all(&arguments.out).map_err(|error| {
        format!("--out needs a folder, and {} cannot be one: {error}", shown(&arguments.out))
    })?;
    // A panic is a finding, and shrinking one meets it again and again.
    let (usual, main) = (std::panic::take_hook(), std::thread::current().id());
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() == main {
            usual(panic);
        }
    }));
    let (began, time) = (Instant::now(), Duration::from_secs(arguments.seconds));
    let (is_over, [moves, ticks, unconfirmed]) =
        (AtomicBool::new(false), [(); 3].map(|()| AtomicU64::new(0)));
    let (sender, found) = mpsc::channel();
    let search = |stream: usize, sender: mpsc::Sender<Finding>| {
        let mut hunter = hunt.hunter(stream as u64);
        while began.elapsed() < time
            && !is_over.load(Relaxed)
            && arguments.moves.is_none_or(|most| hunter.moves < most)
        {
            if let Some(finding) = hunter.advance(&|| began.elapsed() < time + OVERTIME) {
                is_over.fetch_or(sender.send(finding).is_err() || arguments.first, Relaxed);
            }
        }
        moves.fetch_add(hunter.moves, Relaxed);
        ticks.fetch_add(hunter.ticks, Relaxed);
        unconfirmed.fetch_add(hunter.unconfirmed, Relaxed);
    };
    console.count(arguments.seconds as usize, "seconds");
    let findings = std::thread::scope(|scope| {
        for (stream, sender) in std::iter::repeat_n(sender, arguments.threads.count()).enumerate() {
            scope.spawn(move || search(stream, sender));
        }
        let reported = report(console, found, began, &arguments.out);
        is_over.store(true, Relaxed);
        reported
    })?;
    let (moves, hours) =
        (moves.into_inner(), ticks.into_inner() as f64 / f64::from(TICKS_PER_SECOND) / 3_600.0);
    let seconds = began.elapsed().as_secs_f64();
    console.say(format_args!(
        "{} found, in {moves} moves and {hours:.1} hours of play, in {seconds:.0} s",
        findings.len()
    ))?;
    if let count @ 1.. = unconfirmed.into_inner() {
        console.warn(format_args!(
            "{count} suspicions did not hold when played again as scenarios, and are left out"
        ));
    }
    if !findings.is_empty() {
        let content = arguments.content.as_deref().map(|dir| format!(" --content {}", quoted(dir)));
        console.say(format_args!(
            "mend each until it passes, and then hunt again: waystone-replay test {}{}",
            quoted(&arguments.out),
            content.unwrap_or_default()
        ))?;
    }
    console.conclude(
        findings.is_empty(),
        json!({ "findings": findings, "moves": moves, "hours_played": hours }),
    )
}

fn set_up(arguments: &arguments::Hunt) -> Result<Hunt, Box<dyn Error>> {
    let game = arguments.content.as_deref().map(waystone_content::load).transpose()?;
    let (mut name, mut lines) = (String::from("--never"), String::new());
    if let Some(path) = &arguments.from {
        (name, lines) = (shown(path), SourceFile::read(path)?.text().to_owned() + "\n");
    }
    lines.extend(arguments.never.iter().map(|condition| format!("never {condition}\n")));
    Hunt::new(
        game,
        arguments.seed,
        arguments.rules,
        &name,
        &lines,
        arguments.allow.iter().copied().collect(),
    )
}

/// Writes and tells each finding as it comes, so that an interrupted hunt loses none.
fn report(
    console: &mut Console,
    found: mpsc::Receiver<Finding>,
    began: Instant,
    out: &Path,
) -> Result<Vec<Value>, Box<dyn Error>> {
    let mut all = Vec::new();
    loop {
        console.bar().set_position(began.elapsed().as_secs());
        let finding = match found.recv_timeout(Duration::from_secs(1)) {
            Ok(finding) => finding,
            Err(mpsc::RecvTimeoutError::Timeout) => continue,
            Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(all),
        };
        let (path, seconds) = (free_path(out, &finding), began.elapsed().as_secs_f64());
        files::save(&path, finding.scenario.as_bytes())?;
        console.say(format_args!(
            "{}\n  {}, after {seconds:.1} s",
            finding.summary,
            shown(&path)
        ))?;
        console.flush()?;
        let Finding { kind, ids, summary, .. } = finding;
        all.push(json!({ "kind": kind, "scenario": path.to_string_lossy(), "summary": summary, "ids": ids, "seconds": seconds }));
    }
}

/// One that holds nothing, or this very finding. An earlier one may have been edited and kept.
fn free_path(out: &Path, finding: &Finding) -> PathBuf {
    let kind = json!(finding.kind).as_str().unwrap_or_default().to_owned();
    let stem = finding.ids.iter().take(2).fold(kind, |stem, id| format!("{stem}-{id}"));
    let paths = (1_u64..).map(|copy| {
        out.join(if copy == 1 {
            format!("{stem}.scenario")
        } else {
            format!("{stem}-{copy}.scenario")
        })
    });
    let is_free = |path: &PathBuf| {
        !path.exists() || fs::read_to_string(path).is_ok_and(|text| text == finding.scenario)
    };
    paths.into_iter().find(is_free).unwrap_or_default()
}
