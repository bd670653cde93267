//! Cuts a case down to what it needs, by delta debugging.

use super::Hunt;
use super::case::{Case, Evidence};

struct Shrinker<'a> {
    hunt: &'a Hunt,
    has_time: &'a dyn Fn() -> bool,
    best: (Case, Evidence),
}

/// None if the case does not hold when it is played from its start.
pub(super) fn shrink(
    hunt: &Hunt,
    case: Case,
    has_time: &dyn Fn() -> bool,
) -> Option<(Case, Evidence)> {
    let evidence = case.judge(&hunt.atlas)?;
    let mut shrinker = Shrinker { hunt, has_time, best: (case, evidence) };
    loop {
        let cuts = [
            shrinker.drop_runs(|case| &mut case.lines),
            shrinker.drop_runs(|case| &mut case.lap),
            shrinker.drop_runs(|case| &mut case.start.players[0].1),
            shrinker.drop_aids(),
            shrinker.keeps(drop_helper),
            shrinker.keeps(lower_savings),
        ];
        if !cuts.contains(&true) {
            return Some(shrinker.best);
        }
    }
}

impl Shrinker<'_> {
    /// Drops what it can of a list, long runs first, and says whether it dropped any.
    fn drop_runs<T>(&mut self, list: fn(&mut Case) -> &mut Vec<T>) -> bool {
        let before = list(&mut self.best.0).len();
        let halves =
            std::iter::successors(Some(before), |&size| (size > 3).then_some(size.div_ceil(2)));
        for size in halves.filter(|&size| size > 3).chain([3, 2, 1]) {
            // Two lines often go together, wherever they begin.
            let (mut at, stride) = (0, if size > 3 { size } else { 1 });
            while at < list(&mut self.best.0).len() {
                let end = (at + size).min(list(&mut self.best.0).len());
                let cut = |case: &mut Case| {
                    list(case).drain(at..end);
                    Some(())
                };
                if !self.keeps(cut) {
                    at += stride;
                }
            }
        }
        list(&mut self.best.0).len() < before
    }

    /// Drops the skills and items that each `fight` line can do without.
    fn drop_aids(&mut self) -> bool {
        let each =
            (0..self.best.0.lines.len()).flat_map(|line| (0..3).rev().map(move |aid| (line, aid)));
        let drops = each.filter(|&(line, aid)| {
            self.keeps(|case| {
                let (fight, aids) =
                    case.lines[line].split_once(" with ").filter(|it| it.0.contains(" fight "))?;
                let mut aids = Vec::from_iter(aids.split(", "));
                (aid < aids.len()).then(|| aids.remove(aid))?;
                case.lines[line] = if aids.is_empty() {
                    fight.into()
                } else {
                    format!("{fight} with {}", aids.join(", ")).into()
                };
                Some(())
            })
        });
        drops.count() > 0
    }

    /// Keeps a change if the case still holds, and has not turned into one that is known.
    fn keeps(&mut self, change: impl FnOnce(&mut Case) -> Option<()>) -> bool {
        let mut case = self.best.0.clone();
        let evidence = change(&mut case)
            .filter(|()| (self.has_time)())
            .and_then(|()| case.judge(&self.hunt.atlas));
        let evidence = evidence.filter(|evidence| !self.hunt.knows(case.charge, &evidence.ids));
        evidence.map(|evidence| self.best = (case, evidence)).is_some()
    }
}

fn drop_helper(case: &mut Case) -> Option<()> {
    let is_idle = case.lines.iter().chain(&case.lap).all(|line| !line.contains("helper"));
    (is_idle && !case.start.is_given && case.start.players.len() > 1)
        .then(|| case.start.players.truncate(1))
}

fn lower_savings(case: &mut Case) -> Option<()> {
    let savings =
        case.start.players[0].1.iter_mut().find(|it| it.starts_with("gold ") && it.ends_with("00"));
    savings?.pop().map(drop)
}
