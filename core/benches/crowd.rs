//! What a realm full of `play` bots costs: to step, to save, and to look at.
//!
//! The bots play first. Their inputs are then played back, so that their thinking is not timed.

#![expect(clippy::disallowed_types, clippy::disallowed_macros, reason = "it times and prints")]

mod meter;

use std::hint::black_box;

use waystone_core::bot::{Bot, Profile};
use waystone_core::{
    Atlas, Character, Input, Intent, Length, PlayerId, Realm, Scope, TICKS_PER_SECOND, Tick,
};

const SEED: u64 = 1;
/// How long the bots play before the timing, and how long during it.
const WARM_UP_TICKS: u32 = 120 * TICKS_PER_SECOND;
const TIMED_TICKS: u32 = 60 * TICKS_PER_SECOND;

fn main() {
    for players in [200, 2_000] {
        report(players);
    }
}

fn report(players: u32) {
    let mut crowd = Crowd::new(players);
    (0..WARM_UP_TICKS).for_each(|_| _ = crowd.play());
    let (start, bytes) = meter::weigh(|| crowd.realm.clone());
    let journal = Vec::from_iter((0..TIMED_TICKS).map(|_| crowd.play()));
    let per_tick = |total: f64| total / f64::from(TIMED_TICKS);

    let (mut realm, mut save) = (start.clone(), start.clone());
    let mut steps = Vec::with_capacity(journal.len());
    let heap = allocation_counter::measure(|| {
        steps.extend(journal.iter().map(|inputs| meter::once(|| _ = realm.step(inputs))));
    });
    assert_eq!(realm.hash(), crowd.realm.hash());
    steps.sort_by(f64::total_cmp);

    realm.clone_from(&start);
    let saves = journal.iter().map(|inputs| {
        realm.step(inputs);
        meter::once(|| save.clone_from(&realm))
    });
    let saving = per_tick(saves.sum());
    let view = |scope| {
        let all = || realm.players().iter().for_each(|&id| _ = black_box(realm.view(id, scope)));
        meter::median(all) / f64::from(players)
    };
    println!(
        "players={players} zones={} us_per_step={:.1} us_per_step_p99={:.1} \
         allocations_per_step={:.1} us_per_save={saving:.1} us_per_view_8m={:.1} \
         us_per_view_cells={:.1} bytes={bytes}",
        realm.zones().count(),
        per_tick(steps.iter().sum()),
        steps[steps.len() * 99 / 100],
        per_tick(heap.count_total as f64),
        view(Scope::Within(Length::metres(8))),
        view(Scope::Cells),
    );
}

struct Crowd {
    realm: Realm,
    /// Each bot, what it holds down, and when it next thinks.
    bots: Vec<(Bot, Intent, Tick)>,
}

impl Crowd {
    fn new(players: u32) -> Self {
        let mut realm = Realm::new(
            Atlas::new(SEED, waystone_content::default_game_under(waystone_core::Rules::FIRST))
                .unwrap(),
        );
        let mut bots = Vec::new();
        for number in 1..=players {
            let bot = Bot::new(Profile::Play, SEED, "bot", number).unwrap();
            realm.step(&[Input::Join(PlayerId(number), Box::new(Character::new(bot.name())))]);
            bots.push((bot, Intent::default(), Tick(0)));
        }
        Self { realm, bots }
    }

    /// Plays one tick, and returns its inputs.
    fn play(&mut self) -> Vec<Input> {
        let (now, mut inputs) = (self.realm.tick(), Vec::new());
        for ((bot, held, thinks), id) in self.bots.iter_mut().zip((1..).map(PlayerId)) {
            if *thinks <= now
                && let Some(view) = self.realm.view(id, bot.scope())
            {
                let decision = bot.think(&view);
                if std::mem::replace(held, decision.intent) != decision.intent {
                    inputs.push(Input::Intent(id, decision.intent));
                }
                inputs.extend(decision.command.map(|command| Input::Command(id, command)));
                *thinks = now + decision.wait;
            }
        }
        self.realm.step(&inputs);
        inputs
    }
}
