//! Finding a model's clips, and playing them.

use std::rc::Rc;

use gltf::animation::Property;
use gltf::{Animation, Document};
use waystone_core::content::Clips;

use super::Transform;
use super::numbers::Blob;
use super::track::Track;
use crate::figure::AnimationState;
use crate::gfx::ease;

/// How fast the run is played when it stands in for a missing walk.
const RUN_AS_WALK: f32 = 0.4;
/// How far into an attack clip its blow is taken to land.
const BLOW: f32 = 0.5;
/// Each is played in every frame, for each figure in sight.
const MOST_TRACKS: usize = 4096;
/// How much of a name is searched for words.
const MOST_NAME_LETTERS: usize = 200;

/// The clips that the viewer plays.
pub(super) struct Motions {
    pub(super) idle: Option<Clip>,
    pub(super) walk: Option<Clip>,
    pub(super) run: Option<Clip>,
    pub(super) attack: Option<Clip>,
    pub(super) death: Option<Clip>,
}

#[derive(Clone)]
pub(super) struct Clip {
    #[cfg_attr(not(test), expect(dead_code, reason = "tests check which clip was chosen"))]
    pub(super) name: String,
    seconds: f32,
    speed: f32,
    tracks: Rc<[Track]>,
}

impl Motions {
    pub(super) fn read(
        document: &Document,
        blob: &Blob<'_>,
        names: &Clips,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let [idle, walk, run, attack, death] = choose(document, names, warnings)
            .map(|clip| clip.map(|clip| Clip::read(&clip, blob)).transpose());
        let (walk, run) = (walk?, run?);
        let at_speed = |clip: &Option<Clip>, speed| clip.clone().map(|clip| Clip { speed, ..clip });
        Ok(Self {
            idle: idle?,
            attack: attack?,
            death: death?,
            walk: walk.clone().or_else(|| at_speed(&run, RUN_AS_WALK)),
            run: run.or_else(|| at_speed(&walk, 1.6)),
        })
    }

    pub(super) fn bytes(&self) -> usize {
        let clips = [&self.idle, &self.walk, &self.run, &self.attack, &self.death];
        clips.into_iter().flatten().flat_map(|clip| clip.tracks.iter()).map(Track::bytes).sum()
    }

    /// Moves `transforms`, which start at rest, into `animation`.
    pub(super) fn apply(&self, animation: &AnimationState, transforms: &mut [Transform]) {
        let rest = transforms.to_vec();
        let mut mix = |clip: &Option<Clip>, weight: f32, along: &dyn Fn(&Clip) -> f32| {
            let Some(clip) = clip.as_ref().filter(|_| weight > 0.001) else { return };
            let mut posed = rest.clone();
            clip.tracks.iter().for_each(|track| track.apply(along(clip), &mut posed));
            for (transform, posed) in transforms.iter_mut().zip(posed) {
                transform.translation = transform.translation.lerp(posed.translation, weight);
                transform.rotation = transform.rotation.lerp(posed.rotation, weight);
                transform.scale = transform.scale.lerp(posed.scale, weight);
            }
        };
        let looping = |clip: &Clip| (animation.seconds * clip.speed).rem_euclid(clip.seconds);
        mix(&self.idle, 1.0, &looping);
        mix(&self.walk, (animation.walk / (1.0 - animation.run).max(0.001)).min(1.0), &looping);
        mix(&self.run, animation.run, &looping);
        if let Some(swing) = animation.swing {
            let after = (swing.lasts - swing.lands).clamp(0.05, 0.8);
            let share = BLOW * (swing.elapsed / swing.lands.max(0.05)).min(1.0)
                + (1.0 - BLOW) * ((swing.elapsed - swing.lands) / after).clamp(0.0, 1.0);
            let weight = ease(0.0, 0.1, share) * ease(1.0, 0.85, share) * swing.weight;
            mix(&self.attack, weight, &|clip| share * clip.seconds);
        }
        if let Some(dead) = animation.dead {
            mix(&self.death, ease(0.0, 0.15, dead), &|_| dead);
        }
    }
}

/// The clips for standing, walking, running, attacking and dying.
fn choose<'a>(
    document: &'a Document,
    names: &Clips,
    warnings: &mut Vec<String>,
) -> [Option<Animation<'a>>; 5] {
    let motions: [(_, &[&str]); 5] = [
        (&names.idle, &["idle", "stand"]),
        (&names.walk, &["walk"]),
        (&names.run, &["run", "sprint", "jog"]),
        (&names.attack, &["attack", "slash", "swing", "punch"]),
        (&names.death, &["death", "die", "dying", "dead"]),
    ];
    let mut chosen = motions.map(|(name, stems)| {
        let named = name.as_ref().and_then(|name| {
            let found = document.animations().find(|clip| name_of(clip) == *name);
            if found.is_none() {
                warnings.push(format!("it has no clip named {name:?}"));
            }
            found
        });
        named.or_else(|| by_word(document, stems))
    });
    let taken = Vec::from_iter(chosen.iter().flatten().map(Animation::index));
    let mut spare = Vec::from_iter(document.animations().filter(|it| !taken.contains(&it.index())));
    let is_still = |chosen: &[Option<_>]| chosen[1].is_none() && chosen[2].is_none();
    // A clip whose name tells nothing is most often a walk.
    let is_only = document.animations().len() == 1;
    if let Some(guess) = spare.iter().position(|clip| is_only || is_unnamed(clip))
        && is_still(&chosen)
    {
        chosen[1] = Some(spare.remove(guess));
    }
    spare.retain(|clip| is_still(&chosen) || is_unnamed(clip));
    if !spare.is_empty() {
        let list = Vec::from_iter(spare.iter().take(8).map(name_of)).join(", ");
        warnings.push(format!("name these clips in `clips` to have them played: {list}"));
    }
    chosen
}

fn is_unnamed(clip: &Animation<'_>) -> bool {
    clip.name().is_none_or(str::is_empty)
}

/// A clip with no name goes by its number, as `#0`.
fn name_of(clip: &Animation<'_>) -> String {
    let name = clip.name().filter(|_| !is_unnamed(clip));
    name.map_or_else(|| format!("#{}", clip.index()), str::to_owned)
}

/// The words of a name in lower case: `2H_MeleeIdle` has `2h`, `melee` and `idle`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let letters = name.chars().take(MOST_NAME_LETTERS);
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(letters) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    spaced
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The plainest clip with a word that begins with one of `stems`: the one with the fewest words.
/// A clip that also blocks, jumps or the like is a last resort.
fn by_word<'a>(document: &'a Document, stems: &[&str]) -> Option<Animation<'a>> {
    const ASIDES: [&str; 7] = ["block", "jump", "sit", "lie", "pose", "back", "strafe"];
    let rank = |clip: &Animation<'_>| {
        let words = words(clip.name()?);
        let has = |stem: &&str| words.iter().any(|word| word.starts_with(stem));
        Some((stems.iter().position(has)?, ASIDES.iter().any(has), words.len()))
    };
    let ranked = document.animations().filter_map(|clip| Some((rank(&clip)?, clip)));
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, clip)| clip)
}

impl Clip {
    fn read(clip: &Animation<'_>, blob: &Blob<'_>) -> Result<Self, String> {
        let name = name_of(clip);
        if clip.channels().count() > MOST_TRACKS {
            return Err(format!("clip {name:?} has more than {MOST_TRACKS} channels"));
        }
        let uneven = || format!("clip {name:?} does not have a value for each of its times");
        let channels = clip.channels();
        let channels = channels.filter(|it| it.target().property() != Property::MorphTargetWeights);
        let tracks = channels.map(|channel| Track::read(&channel, blob)?.ok_or_else(uneven));
        let tracks: Rc<[Track]> = tracks.collect::<Result<_, _>>()?;
        let seconds = tracks.iter().map(Track::seconds).fold(0.001, f32::max);
        Ok(Self { name, seconds, speed: 1.0, tracks })
    }
}
