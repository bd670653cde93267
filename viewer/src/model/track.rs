//! One animated property of one node.

use gltf::animation::{Channel, Interpolation, Property};
use macroquad::math::{Quat, Vec4};

use super::Transform;
use super::numbers::Blob;

pub(super) struct Track {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    /// At least one.
    times: Vec<f32>,
    /// One for each time. In a spline, each lies between its in-tangent and its out-tangent.
    values: Vec<Vec4>,
}

impl Track {
    /// None if it does not have a value for each of its times.
    pub(super) fn read(channel: &Channel<'_>, blob: &Blob<'_>) -> Result<Option<Self>, String> {
        let (sampler, target) = (channel.sampler(), channel.target());
        let (times, values) =
            (blob.rows::<1>(&sampler.input())?.into_flattened(), blob.vectors(&sampler.output())?);
        let (node, property) = (target.node().index(), target.property());
        let interpolation = sampler.interpolation();
        let each = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let is_whole = !times.is_empty() && times.len() * each == values.len();
        Ok(is_whole.then_some(Self { node, property, interpolation, times, values }))
    }

    pub(super) fn seconds(&self) -> f32 {
        self.times[self.times.len() - 1]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.times[..]) + size_of_val(&self.values[..])
    }

    pub(super) fn apply(&self, seconds: f32, transforms: &mut [Transform]) {
        let (value, transform) = (self.at(seconds), &mut transforms[self.node]);
        match self.property {
            Property::Translation => transform.translation = value.truncate(),
            Property::Scale => transform.scale = value.truncate(),
            _ => transform.rotation = Quat::from_vec4(value.try_normalize().unwrap_or(Vec4::W)),
        }
    }

    fn at(&self, seconds: f32) -> Vec4 {
        let next = self.times.partition_point(|&time| time <= seconds);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let (gap, values) = (self.times[to] - self.times[from], &self.values);
        let share = if gap > 0.0 { (seconds - self.times[from]) / gap } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                Quat::from_vec4(values[from]).slerp(Quat::from_vec4(values[to]), share).into()
            }
            Interpolation::Linear => values[from].lerp(values[to], share),
            // Hermite's cubic, with tangents that are per second.
            Interpolation::CubicSpline => {
                let (leaving, arriving) = (values[3 * from + 2], values[3 * to]);
                let (rest, eased) = (1.0 - share, share * share * (3.0 - 2.0 * share));
                values[3 * from + 1].lerp(values[3 * to + 1], eased)
                    + (leaving * rest - arriving * share) * (gap * share * rest)
            }
        }
    }
}
