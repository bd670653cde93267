//! Sound: what is heard, from where, and how loud.
//!
//! `events` and `watch` find the cues in what the scene is shown. `bank` has a clip for each, from
//! `synth` or from content's own file. `mixer` adds those up, and `output` takes them to a device.

mod bank;
mod cue;
mod events;
mod mixer;
mod output;
mod synth;
#[cfg(test)]
mod tests;
mod watch;
mod wav;

use std::f32::consts::FRAC_PI_4;
use std::sync::Arc;

use macroquad::math::{Vec2, Vec3Swizzles};
use waystone_core::{Event, View};

use self::bank::Bank;
use self::cue::Ambience;
pub(crate) use self::cue::{Cue, Signal, Thing};
use self::events::Events;
use self::mixer::Bus;
use self::output::Output;
use self::watch::Watch;
use crate::assets::Assets;
use crate::gfx::{Camera, VisualRng, ease};
use crate::land::Tiles;
use crate::scene::Interpolator;
use crate::settings::Volume;

/// Nothing is heard from further than this many metres.
const EARSHOT: f32 = 40.0;
/// How many of one cue may start in a frame. More would only be louder.
const MOST_ALIKE: usize = 2;

/// A sound that is to start in this frame.
struct Emission {
    cue: Cue,
    /// Content's own sound, to play in place of the cue.
    file: Option<String>,
    /// None for one that is in the player's head.
    place: Option<Vec2>,
    gain: f32,
    pitch: f32,
}

impl Emission {
    fn of(cue: Cue) -> Self {
        Self { cue, file: None, place: None, gain: 1.0, pitch: 1.0 }
    }

    fn at(cue: Cue, place: Vec2) -> Self {
        Self { place: Some(place), ..Self::of(cue) }
    }

    fn or_file(self, file: Option<&String>) -> Self {
        Self { file: file.cloned(), ..self }
    }
}

/// The ears are at the camera's focus, and face as the camera does.
#[derive(Clone, Copy, Default)]
struct Listener {
    place: Vec2,
    right: Vec2,
    /// How far a camera that is zoomed far out has lifted them.
    height: f32,
}

impl Listener {
    /// The gain in each ear of a sound at `place`.
    fn gains(self, place: Vec2) -> [f32; 2] {
        let offset = place - self.place;
        let away = offset.length().hypot(self.height);
        let gain = ease(EARSHOT, EARSHOT * 0.6, away) / (1.0 + (away - 2.0).max(0.0) / 8.0);
        // What is at arm's length stays near the middle, and nothing is in one ear alone.
        pan(0.8 * offset.dot(self.right) / away.max(3.0)).map(|share| share * gain)
    }
}

/// Shares a sound between the ears at constant power. `side` is from -1, the left, to 1.
fn pan(side: f32) -> [f32; 2] {
    let (right, left) = ((side + 1.0) * FRAC_PI_4).sin_cos();
    [left, right]
}

/// Hears what a scene shows. In each frame: any [`on_event`](Self::on_event), then
/// [`observe`](Self::observe) if a zone is shown, then [`finish_frame`](Self::finish_frame).
pub(crate) struct Sound {
    output: Arc<Output>,
    bank: Bank,
    events: Events,
    watch: Watch,
    listener: Listener,
    /// What the world, and what the interface, has to play in this frame.
    world: Vec<Emission>,
    interface: Vec<Emission>,
    /// That of the land in this frame, with any file of its own.
    ambience: Option<(Ambience, Option<String>)>,
    /// Seconds until its next call.
    pause: f32,
    is_hushed: bool,
    rng: VisualRng,
}

impl Sound {
    /// It is silent, and does no work, until it has a device.
    pub(crate) fn new(assets: Assets) -> Self {
        Self {
            output: Arc::default(),
            bank: Bank::new(assets),
            events: Events::default(),
            watch: Watch::default(),
            listener: Listener::default(),
            world: Vec::new(),
            interface: Vec::new(),
            ambience: None,
            pause: 1.0,
            is_hushed: false,
            rng: VisualRng::new(1, 8),
        }
    }

    pub(crate) fn open_device(&self) {
        self.output.open();
    }

    pub(crate) fn has_device(&self) -> bool {
        self.output.is_live()
    }

    /// Plays a sound of the interface.
    pub(crate) fn play(&mut self, cue: Cue) {
        self.interface.push(Emission::of(cue));
    }

    /// Keeps the world silent in this frame, because its time is not passing as usual.
    pub(crate) fn hush(&mut self) {
        self.is_hushed = true;
    }

    pub(crate) fn on_event(&mut self, event: &Event, view: &View, actors: &Interpolator) {
        if self.has_device() {
            self.events.hear(event, view, actors, &mut self.world);
        }
    }

    /// Listens from `camera` to what has changed in `view`.
    pub(crate) fn observe(
        &mut self,
        view: &View,
        actors: &Interpolator,
        tiles: &Tiles,
        camera: &Camera,
    ) {
        if self.has_device() {
            let (place, height) = (camera.focus.xz(), camera.fog_offset() / 2.0);
            self.listener = Listener { place, right: camera.right.xz(), height };
            self.watch.compare(view, actors, (tiles, place), &mut self.world);
            let land = view.island.land();
            self.ambience = Some((Ambience::of(land), land.look.sound.clone()));
        }
    }

    /// Starts this frame's sounds. Returns any new warnings about content's files.
    pub(crate) fn finish_frame(&mut self, volume: Volume, passed: f32) -> Vec<String> {
        let (mut emissions, mut ambience) = (std::mem::take(&mut self.world), self.ambience.take());
        if std::mem::take(&mut self.is_hushed) {
            (emissions, ambience) = (Vec::new(), None);
        }
        emissions.append(&mut self.interface);
        if self.has_device() {
            self.output.mixer().set_volume(volume);
            self.start_loudest(emissions);
            self.sustain(ambience, passed);
        }
        self.output.feed();
        std::mem::take(&mut self.bank.warnings)
    }

    fn start_loudest(&mut self, emissions: Vec<Emission>) {
        let heard = emissions.into_iter().map(|it| {
            let gains = it.place.map_or(pan(0.0), |place| self.listener.gains(place));
            (gains.map(|gain| gain * it.gain), it)
        });
        let mut heard = Vec::from_iter(heard.filter(|([left, right], _)| left + right > 0.01));
        heard.sort_by(|(a, _), (b, _)| (b[0] + b[1]).total_cmp(&(a[0] + a[1])));
        let mut started = Vec::new();
        for (gains, emission) in heard {
            let most = if emission.cue.is_tuned() { 1 } else { MOST_ALIKE };
            let alike = started.iter().filter(|&&cue| cue == emission.cue).count();
            if alike < most && started.len() < mixer::MOST_VOICES {
                started.push(emission.cue);
                self.start(&emission, Bus::Effects, gains);
            }
        }
    }

    fn start(&mut self, emission: &Emission, bus: Bus, gains: [f32; 2]) {
        let Emission { cue, ref file, pitch, .. } = *emission;
        let (clip, pitch) = match file.as_deref().and_then(|file| self.bank.file(file)) {
            Some(clip) => (clip, 1.0),
            None => {
                let take = (self.rng.roll() * f32::from(cue.takes())) as u8;
                let drift = if cue.is_tuned() { 1.0 } else { self.rng.between(0.94, 1.06) };
                (self.bank.built_in(cue, take), pitch * drift)
            }
        };
        self.output.mixer().play(clip, bus, gains, pitch);
    }

    /// Keeps a land's loop going, with a call now and then.
    fn sustain(&mut self, ambience: Option<(Ambience, Option<String>)>, passed: f32) {
        let clip = ambience.map(|(ambience, file)| {
            file.and_then(|file| self.bank.file(&file)).unwrap_or_else(|| {
                self.pause -= passed;
                if self.pause < 0.0 {
                    self.pause = ambience.pause() * self.rng.between(0.2, 1.8);
                    let (side, gain) = (self.rng.between(-0.9, 0.9), self.rng.between(0.4, 1.0));
                    let gains = pan(side).map(|share| share * gain);
                    self.start(&Emission::of(Cue::Call(ambience)), Bus::Ambience, gains);
                }
                self.bank.built_in(Cue::Bed(ambience), 0)
            })
        });
        self.output.mixer().set_ambience(clip);
    }
}
