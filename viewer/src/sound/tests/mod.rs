//! Realms played in virtual time, and the samples that come of them.

mod clips;
mod files;

use macroquad::math::{Vec3, vec3};
use waystone_core::{
    Angle, Atlas, Character, Command, Edit, Event, Gait, Input, Intent, PlayerId, Point, PropId,
    Realm, Scope, UnitId,
};

use super::cue::{Ambience, Creature, Cue, Fight, Footing, Signal, Thing};
use super::mixer::{CEILING, MOST_VOICES};
use super::{Listener, Sound};
use crate::assets::Assets;
use crate::gfx::Orbit;
use crate::land::Tiles;
use crate::scene::Interpolator;
use crate::settings::{Percent, Volume};

const RATE: u32 = 48_000;
/// The samples of a frame, with three frames to a tick.
const FRAME: usize = 800;
const ANN: PlayerId = PlayerId(1);
const FIELD: &str = r#"land = [{ id = "field", woods = 0, hills = 0 }]"#;
const OGRE: &str = r#"
    monster = [{ id = "ogre", wander = 0, attack = { damage = 20, reach = 3, swing_ms = 2000, lands_ms = 1000 } }]"#;

type Frames = Vec<[f32; 2]>;

/// Does for a `Sound` what a scene and a device would.
struct Stage {
    realm: Realm,
    actors: Interpolator,
    sound: Sound,
    orbit: Orbit,
    /// Where the camera looks.
    focus: Vec3,
    volume: Volume,
    /// The events that the sound is given.
    passes: fn(&Event) -> bool,
    samples: Frames,
    /// Each cue that was found, with its tick.
    cues: Vec<(u64, Cue)>,
    /// The sample at which the frame of each hit began.
    hits: Vec<usize>,
    warnings: Vec<String>,
}

impl Stage {
    fn new(game: &str, assets: Assets) -> Self {
        let game = waystone_content::parse(game).unwrap_or_else(|report| panic!("{report}"));
        let mut realm = Realm::new(Atlas::new(1, game).unwrap());
        realm.step(&[Input::Join(ANN, Box::new(Character::new("ann".parse().unwrap())))]);
        let sound = Sound::new(assets);
        sound.output.render(&mut [], RATE);
        let (actors, orbit, focus, samples, cues, hits, warnings) = Default::default();
        let volume = Volume { ambience: Percent(0), ..Volume::default() };
        let passes = |_: &Event| true;
        let mut stage = Self {
            realm,
            actors,
            sound,
            orbit,
            focus,
            volume,
            passes,
            samples,
            cues,
            hits,
            warnings,
        };
        stage.wait(1).spawn(1);
        stage
    }

    /// Puts so many of the game's monster, if it has one, just east of Ann.
    fn spawn(&mut self, count: usize) {
        let zone = self.realm.zones().next().unwrap().id();
        let kinds = self.realm.atlas().content().monsters.keys();
        let spawn = |&kind| Input::Edit(zone, Box::new(Edit::Spawn(kind, Point::metres(2, 0))));
        let inputs = Vec::from_iter(kinds.map(spawn).cycle().take(count));
        self.realm.step(&inputs);
    }

    fn field(more: &str) -> Self {
        Self::new(&format!("{FIELD}\n{more}"), Assets::new(None))
    }

    fn tick(&mut self, inputs: &[Input]) {
        let mut events = Vec::from_iter(self.realm.step(inputs).iter().map(|it| it.event.clone()));
        let Some(view) = self.realm.view(ANN, Scope::Zone) else { return };
        let (tiles, camera) =
            (Tiles::of(&view.island), self.orbit.camera(self.focus, 1.0, |_| 0.0));
        for third in 1..=3 {
            self.actors.advance(&view, view.tick, third as f32 / 3.0);
            for event in events.drain(..).filter(self.passes) {
                self.hits.extend(matches!(event, Event::Hit { .. }).then_some(self.samples.len()));
                self.sound.on_event(&event, &view, &self.actors);
            }
            self.sound.observe(&view, &self.actors, &tiles, &camera);
            self.cues.extend(self.sound.world.iter().map(|it| (view.tick.0, it.cue)));
            self.warnings.extend(self.sound.finish_frame(self.volume, 1.0 / 60.0));
            let mut frames = [[0.0; 2]; FRAME];
            self.sound.output.render(&mut frames, RATE);
            self.samples.extend(frames);
        }
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.tick(&[]));
        self
    }

    fn ticks_of(&self, cue: Cue) -> Vec<u64> {
        self.cues.iter().filter(|it| it.1 == cue).map(|it| it.0).collect()
    }
}

fn rms(samples: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = samples.len() as f32;
    (samples.map(|it| it * it).sum::<f32>() / count).sqrt()
}

fn peak(frames: &[[f32; 2]]) -> f32 {
    frames.as_flattened().iter().fold(0.0, |peak, it| peak.max(it.abs()))
}

/// The ogre's first hit on Ann, heard from 5 m west of her, by a camera that faces `yaw` degrees.
/// Returns the samples with the hit and without it, and the sample of the frame that shows it.
fn a_hit(yaw: f32) -> (Frames, Frames, usize) {
    let filters: [fn(&Event) -> bool; 2] = [|_| true, |it| !matches!(it, Event::Hit { .. })];
    let [with, without] = filters.map(|passes| {
        let mut stage = Stage::field(OGRE);
        (stage.focus, stage.orbit.yaw, stage.passes) =
            (vec3(-5.0, 0.0, 0.0), yaw.to_radians(), passes);
        stage.wait(50);
        stage
    });
    (with.samples, without.samples, with.hits[0])
}

/// Checks that what a hit adds begins within 2 ms of `shown`. Returns its level in each ear.
#[track_caller]
fn hear_hit((with, without, shown): (Frames, Frames, usize)) -> [f32; 2] {
    let added =
        Frames::from_iter(with.iter().zip(without).map(|(a, b)| [a[0] - b[0], a[1] - b[1]]));
    let onset = added.iter().position(|&frame| peak(&[frame]) > 0.01).expect("it is heard");
    assert!((shown..shown + 96).contains(&onset), "it is shown at {shown}, and heard at {onset}");
    [0, 1].map(|ear| rms(added[onset..onset + 2_400].iter().map(|frame| frame[ear])))
}

#[test]
fn a_hit_is_heard_in_the_frame_that_shows_it_and_on_its_side() {
    let [left, right] = hear_hit(a_hit(180.0));
    assert!(right > 4.0 * left && right > 0.05, "east is to the right: {left} {right}");
    let [left, right] = hear_hit(a_hit(0.0));
    assert!(left > 4.0 * right, "facing south, it is to the left: {left} {right}");
    let [left, right] = hear_hit(a_hit(90.0));
    assert!((left / right - 1.0).abs() < 0.05, "facing east, it is ahead: {left} {right}");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs libasound"]
fn a_hit_comes_through_alsa_at_its_moment_and_on_its_side() {
    use super::output::alsa;

    let folder = tempfile::tempdir().unwrap();
    let through_alsa = |frames: Frames| {
        let file = folder.path().join("out.raw");
        let name = std::ffi::CString::new(format!("file:'{}',raw", file.display())).unwrap();
        let mut pcm = alsa::Pcm::open(&name).expect("libasound is installed");
        frames.chunks(FRAME).for_each(|frames| assert!(pcm.write(frames)));
        drop(pcm);
        let bytes = std::fs::read(&file).unwrap();
        let samples =
            bytes.as_chunks().0.iter().map(|&it| f32::from(i16::from_ne_bytes(it)) / 32_767.0);
        let heard = Vec::from_iter(samples).as_chunks().0.to_vec();
        assert_eq!((heard.len(), alsa::RATE), (frames.len(), RATE));
        heard
    };
    let (with, without, shown) = a_hit(180.0);
    let [left, right] = hear_hit((through_alsa(with), through_alsa(without), shown));
    assert!(right > 4.0 * left && right > 0.05, "{left} {right}");
}

#[test]
fn a_sound_is_fainter_further_off_and_silent_beyond_earshot() {
    let level = |away: f32| Listener::default().gains(macroquad::math::vec2(0.0, away))[0];
    assert!([1.0, 5.0, 15.0, 30.0, 39.0].map(level).is_sorted_by(|near, far| near > far));
    assert_eq!(level(40.0), 0.0);
}

#[test]
fn a_fight_to_the_death_has_swings_cries_a_heartbeat_and_a_dirge() {
    let mut stage = Stage::field(&format!("player.shield = 0{OGRE}"));
    stage.wait(260);
    let (swings, hits) =
        (stage.ticks_of(Cue::Fight(Fight::Slash)), stage.ticks_of(Cue::Fight(Fight::Flesh)));
    assert_eq!((swings.len(), hits.len()), (5, 5));
    assert!(swings.iter().zip(&hits).all(|(swing, hit)| (1..=3).contains(&(hit - swing))));
    assert_eq!(stage.ticks_of(Cue::Hurt(Creature::Person)), hits[..4]);
    assert_eq!(stage.ticks_of(Cue::Death(Creature::Person)), hits[4..]);
    assert_eq!(stage.ticks_of(Cue::Signal(Signal::Defeat)), hits[4..]);
    let beats = stage.ticks_of(Cue::Signal(Signal::Heartbeat));
    assert!(beats.len() >= 2 && beats.iter().all(|beat| (hits[3]..hits[4]).contains(beat)));
}

#[test]
fn steps_keep_time_with_the_gait() {
    for (gait, steps) in [(Gait::Still, 0..=0), (Gait::Walk, 8..=10), (Gait::Run, 11..=12)] {
        let mut stage = Stage::field("");
        stage.focus = vec3(8.0, 0.0, 0.0);
        stage.wait(2).tick(&[Input::Intent(ANN, Intent::going(gait, Angle::EAST))]);
        let heard = stage.wait(80).ticks_of(Cue::Step(Footing::Grass)).len();
        assert!(steps.contains(&heard), "{gait:?}: {heard}");
    }
}

#[test]
fn work_is_heard_stroke_by_stroke_and_then_what_it_yields() {
    let mut stage = Stage::field(
        r#"item = [{ id = "ore" }]
        prop = [{ id = "vein", look.shape = "rock", use = { time_ms = 2700, uses = 1, loot = [{ item = "ore" }] } }]
        prop_spawn = [{ prop = "vein", at = [0, -2] }]"#,
    );
    stage.wait(3).tick(&[Input::Command(ANN, Command::UseProp(PropId(1)))]);
    stage.wait(70);
    let counts =
        [Thing::Mine, Thing::Crumble, Thing::Loot].map(|it| stage.ticks_of(Cue::Thing(it)).len());
    assert_eq!(counts, [3, 1, 1]);
}

#[test]
fn a_warning_is_heard_once_when_it_shows_and_once_when_it_lands() {
    let mut stage = Stage::field(
        r#"skill = [{ id = "stomp", cast_ms = 1500, lands_ms = 1000, cooldown_ms = 60000, shape = { circle = 6 }, effects = [{ damage = 5 }] }]
        monster = [{ id = "ogre", wander = 0, rule = [{ when = "engaged", do = { cast = "stomp" } }] }]"#,
    );
    stage.wait(60);
    let [shown, landed] = [Fight::Warning, Fight::Blast].map(|it| stage.ticks_of(Cue::Fight(it)));
    assert_eq!((shown.len(), landed.len()), (1, 1), "{:?}", stage.cues);
    assert!((20..=21).contains(&(landed[0] - shown[0])), "{shown:?} {landed:?}");
}

#[test]
fn a_crowd_has_a_bounded_number_of_voices_and_does_not_clip() {
    let mut stage = Stage::field(
        r#"player.health = 1000000
        monster = [{ id = "imp", attack = { damage = 1, reach = 9, swing_ms = 250, lands_ms = 150 } }]"#,
    );
    stage.volume = Volume { master: Percent(100), effects: Percent(100), ambience: Percent(100) };
    (0..5).for_each(|_| stage.spawn(40));
    let most = (0..60).map(|_| stage.wait(1).sound.output.mixer().voices()).max().unwrap();
    assert!(stage.hits.len() > 1_000, "{}", stage.hits.len());
    assert!((MOST_VOICES / 2..=MOST_VOICES).contains(&most), "{most}");
    let flat_tops =
        stage.samples.windows(3).filter(|it| it.iter().all(|it| it[0].abs() >= CEILING));
    assert!(peak(&stage.samples) <= CEILING && flat_tops.count() < 20);
}

#[test]
fn a_hushed_frame_starts_nothing_then_or_later() {
    let mut stage = Stage::field("");
    let view = stage.wait(2).realm.view(ANN, Scope::Zone).unwrap();
    let died = Event::Died { unit: UnitId::Player(ANN), killer: UnitId::Player(ANN) };
    stage.sound.on_event(&died, &view, &stage.actors);
    assert!(!stage.sound.world.is_empty());
    stage.sound.hush();
    assert_eq!(peak(&stage.wait(10).samples), 0.0);
}

#[test]
fn each_volume_silences_its_own_sounds() {
    let peak_at = |game, [master, effects, ambience]: [u8; 3]| {
        let mut stage = Stage::field(game);
        stage.volume = Volume {
            master: Percent(master),
            effects: Percent(effects),
            ambience: Percent(ambience),
        };
        peak(&stage.wait(40).samples)
    };
    assert!(peak_at("", [100, 0, 100]) > 0.01 && peak_at(OGRE, [100, 100, 0]) > 0.1);
    assert_eq!([[0, 100, 100], [100, 0, 0]].map(|volume| peak_at(OGRE, volume)), [0.0; 2]);
}

#[test]
fn a_lands_ambience_follows_from_its_look() {
    for (keys, ambience) in [
        ("look.tree = 'leafy'", Ambience::Meadow),
        ("look.sky = '#101828'", Ambience::Night),
        ("look.tree = 'bare'", Ambience::Waste),
        ("look = { sea = '#ff5a14', glow = 1 }", Ambience::Embers),
        ("look = { sea = '#46c84b', glow = 0.6 }", Ambience::Marsh),
        ("look.tree = 'pillar'", Ambience::Cave),
    ] {
        let game = waystone_content::parse(&format!("land = [{{ id = 'a', {keys} }}]")).unwrap();
        assert_eq!(Ambience::of(game.lands.values().next().unwrap()), ambience);
    }
}
