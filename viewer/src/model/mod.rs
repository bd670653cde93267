//! `.glb` models: reading them, finding their clips, and skinning them.

mod cache;
mod clips;
mod file;
mod materials;
mod numbers;
mod parts;
mod read;
mod stance;
#[cfg(test)]
mod tests;
mod track;

use macroquad::math::{Affine3A, Quat, Vec3};

pub(crate) use self::cache::ModelCache;
use self::clips::Motions;
use self::materials::Material;
use self::parts::{Part, SkinnedVertex};
use self::stance::Stance;
use crate::figure::{AnimationState, Hands};
use crate::gfx::{Alpha, Mesh, Vertex};

/// A model that has been checked, so that no index in it is out of range.
pub(crate) struct Model {
    nodes: Vec<Node>,
    /// The nodes of the scene, each after its parent.
    order: Vec<usize>,
    /// For each skin, its joints and their inverse bind matrices.
    skins: Vec<Vec<(usize, Affine3A)>>,
    parts: Vec<Part>,
    materials: Vec<Material>,
    motions: Motions,
    /// The nodes that hold things, where the model has them and they are empty.
    hands: [Option<usize>; 2],
    /// Turns it to face +z.
    turn: Affine3A,
    stance: Stance,
    /// Warnings: faults that were too small to refuse it for.
    warnings: Vec<String>,
}

struct Node {
    parent: Option<usize>,
    rest: Transform,
}

/// A node's place within its parent.
#[derive(Clone, Copy)]
struct Transform {
    translation: Vec3,
    rotation: Quat,
    scale: Vec3,
}

/// Where a model's nodes are, and how each joint of each skin moves its vertices.
struct Pose {
    nodes: Vec<Affine3A>,
    skins: Vec<Vec<Affine3A>>,
}

impl Model {
    /// The transform that scales the model to stand `height` tall, with its feet on the ground.
    pub(crate) fn fit(&self, height: f32) -> Affine3A {
        self.stance.fit(height)
    }

    /// The pose of a model that is placed `at`.
    fn pose(&self, at: Affine3A, animation: &AnimationState) -> Pose {
        let (at, animation) = match (animation.dead, &animation.swing) {
            (Some(dead), _) if self.motions.death.is_none() => {
                (at * self.stance.fall(dead), &AnimationState::default())
            }
            (None, Some(swing)) if self.motions.attack.is_none() => {
                (at * self.stance.lunge(swing), animation)
            }
            _ => (at, animation),
        };
        let at = at * self.turn;
        let mut transforms: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        self.motions.apply(animation, &mut transforms);
        let mut nodes = vec![at; self.nodes.len()];
        for &node in &self.order {
            let Transform { translation, rotation, scale } = transforms[node];
            let parent = self.nodes[node].parent.map_or(at, |parent| nodes[parent]);
            nodes[node] =
                parent * Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        }
        let bone = |&(node, unbind): &(usize, Affine3A)| nodes[node] * unbind;
        let skins = self.skins.iter().map(|joints| joints.iter().map(bone).collect()).collect();
        Pose { nodes, skins }
    }

    /// Adds the posed model to `meshes`, of which there is one for each material.
    pub(crate) fn draw(
        &self,
        meshes: &mut [Mesh],
        at: Affine3A,
        animation: &AnimationState,
    ) -> Hands {
        let pose = self.pose(at, animation);
        let flush = animation.flushed(Vec3::ONE);
        for part in &self.parts {
            let mesh = &mut meshes[part.material];
            let is_opaque = self.materials[part.material].alpha == Alpha::Opaque;
            let first = mesh.vertices.len() as u32;
            mesh.indices.extend(part.indices.iter().map(|index| first + index));
            pose.skin(part, |corner, moved| {
                let normal = moved.transform_vector3(corner.normal).normalize_or_zero();
                let colour = mesh.lit(corner.colour * flush, normal);
                let alpha = if is_opaque { 1.0 } else { corner.alpha };
                let vertex = mesh.vertex(moved.transform_point3(corner.position), colour, alpha);
                mesh.vertices.push(Vertex { uv: corner.uv, ..vertex });
            });
        }
        self.hands.map(|hand| {
            let (_, rotation, translation) = pose.nodes[hand?].to_scale_rotation_translation();
            Some(Affine3A::from_rotation_translation(rotation, translation))
        })
    }
}

impl Pose {
    /// Calls `visit` with each vertex of `part`, and its skinning transform.
    fn skin(&self, part: &Part, mut visit: impl FnMut(&SkinnedVertex, Affine3A)) {
        let Some(skin) = part.skin else {
            return part.corners.iter().for_each(|corner| visit(corner, self.nodes[part.node]));
        };
        let bones = &self.skins[skin];
        for corner in &part.corners {
            let mut moved = Affine3A::ZERO;
            for (joint, weight) in corner.joints.into_iter().zip(corner.weights.to_array()) {
                if weight > 0.0 {
                    let bone = bones[usize::from(joint)];
                    moved.matrix3 += bone.matrix3 * weight;
                    moved.translation += bone.translation * weight;
                }
            }
            visit(corner, moved);
        }
    }
}
