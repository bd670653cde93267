//! Finding a model's clips, and playing them.

use gltf::animation::{Interpolation, Property};
use gltf::{Animation, Document};
use macroquad::math::{Quat, Vec3, Vec4};
use waystone_core::content::Clips;

use super::{Transform, numbers};
use crate::figure::AnimationState;
use crate::gfx::ease;

/// How fast the run is played when it stands in for a missing walk.
const RUN_AS_WALK: f32 = 0.4;
/// How far into an attack clip its blow is taken to land.
const BLOW: f32 = 0.5;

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
    tracks: Vec<Track>,
}

#[derive(Clone)]
struct Track {
    node: usize,
    property: Property,
    is_stepped: bool,
    times: Vec<f32>,
    values: Vec<Vec4>,
}

impl Motions {
    pub(super) fn read(
        document: &Document,
        blob: &[u8],
        names: &Clips,
        warnings: &mut Vec<String>,
    ) -> Result<Self, String> {
        let mut find = |name: &Option<String>, stems: &[&str]| {
            let named = name.as_ref().and_then(|name| {
                let found = document.animations().find(|clip| clip.name() == Some(name));
                if found.is_none() {
                    warnings.push(format!("it has no clip named {name:?}"));
                }
                found
            });
            named
                .or_else(|| by_word(document, stems))
                .map(|clip| Clip::read(&clip, blob))
                .transpose()
        };
        let (walk, run) =
            (find(&names.walk, &["walk"])?, find(&names.run, &["run", "sprint", "jog"])?);
        let at_speed = |clip: &Option<Clip>, speed| clip.clone().map(|clip| Clip { speed, ..clip });
        Ok(Self {
            idle: find(&names.idle, &["idle", "stand"])?,
            attack: find(&names.attack, &["attack", "slash", "swing", "punch"])?,
            death: find(&names.death, &["death", "die", "dying", "dead"])?,
            walk: walk.clone().or_else(|| at_speed(&run, RUN_AS_WALK)),
            run: run.or_else(|| at_speed(&walk, 1.6)),
        })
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

/// The words of a name in lower case: `2H_MeleeIdle` has `2h`, `melee` and `idle`.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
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
    fn read(clip: &Animation<'_>, blob: &[u8]) -> Result<Self, String> {
        let name = clip.name().unwrap_or_default().to_owned();
        let mut tracks = Vec::new();
        for channel in clip.channels() {
            let (sampler, property) = (channel.sampler(), channel.target().property());
            let mut values: Vec<Vec4> = match property {
                Property::MorphTargetWeights => continue,
                Property::Rotation => {
                    numbers::rows(&sampler.output(), blob)?.into_iter().map(Vec4::from).collect()
                }
                _ => numbers::rows(&sampler.output(), blob)?
                    .into_iter()
                    .map(|row| Vec3::from(row).extend(0.0))
                    .collect(),
            };
            if sampler.interpolation() == Interpolation::CubicSpline {
                // Each value lies between two tangents, which are left out.
                values = values.into_iter().skip(1).step_by(3).collect();
            }
            let times = numbers::rows::<1>(&sampler.input(), blob)?.into_flattened();
            if times.is_empty() || times.len() != values.len() {
                return Err(format!("clip {name:?} does not have a value for each of its times"));
            }
            let is_stepped = sampler.interpolation() == Interpolation::Step;
            tracks.push(Track {
                node: channel.target().node().index(),
                property,
                is_stepped,
                times,
                values,
            });
        }
        let seconds =
            tracks.iter().flat_map(|track| track.times.last()).fold(0.001, |a, &b| b.max(a));
        Ok(Self { name, seconds, speed: 1.0, tracks })
    }
}

impl Track {
    fn apply(&self, seconds: f32, transforms: &mut [Transform]) {
        let next = self.times.partition_point(|&time| time <= seconds);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let gap = self.times[to] - self.times[from];
        let share =
            if gap > 0.0 && !self.is_stepped { (seconds - self.times[from]) / gap } else { 0.0 };
        let (from, to, transform) =
            (self.values[from], self.values[to], &mut transforms[self.node]);
        match self.property {
            Property::Translation => transform.translation = from.lerp(to, share).truncate(),
            Property::Scale => transform.scale = from.lerp(to, share).truncate(),
            _ => transform.rotation = Quat::from_vec4(from).lerp(Quat::from_vec4(to), share),
        }
    }
}
