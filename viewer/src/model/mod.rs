//! `.glb` models: reading them, finding their clips, and skinning them.

mod cache;
mod clips;
mod numbers;
mod read;
#[cfg(test)]
mod tests;

use macroquad::math::{Affine3A, Quat, Vec2, Vec3, Vec4};
use macroquad::texture::Image;

pub(crate) use self::cache::ModelCache;
use self::clips::Motions;
use crate::figure::{AnimationState, Hands};
use crate::gfx::{Mesh, Vertex};

/// A model that has been checked, so that no index in it is out of range.
pub(crate) struct Model {
    nodes: Vec<Node>,
    /// The nodes of the scene, each after its parent.
    order: Vec<usize>,
    /// For each skin, its joints and their inverse bind matrices.
    skins: Vec<Vec<(usize, Affine3A)>>,
    parts: Vec<Part>,
    images: Vec<Image>,
    motions: Motions,
    /// The nodes that hold things, where the model has them and they are empty.
    hands: [Option<usize>; 2],
    /// The lowest and the highest point, when idle.
    span: (f32, f32),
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

/// Triangles of one material.
struct Part {
    node: usize,
    skin: Option<usize>,
    image: Option<usize>,
    corners: Vec<SkinnedVertex>,
    indices: Vec<u32>,
}

#[derive(Clone, Copy)]
struct SkinnedVertex {
    position: Vec3,
    normal: Vec3,
    colour: Vec3,
    uv: Vec2,
    joints: [u16; 4],
    weights: Vec4,
}

impl Model {
    /// The transform that scales the model to stand `height` tall, with its feet on the ground.
    pub(crate) fn fit(&self, height: f32) -> Affine3A {
        let (low, high) = self.span;
        Affine3A::from_scale(Vec3::splat(height / (high - low)))
            * Affine3A::from_translation(Vec3::Y * -low)
    }

    /// Where every node is, for a model placed `at`.
    fn pose(&self, at: Affine3A, animation: &AnimationState) -> Vec<Affine3A> {
        let mut transforms: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        self.motions.apply(animation, &mut transforms);
        let mut posed = vec![at; self.nodes.len()];
        for &node in &self.order {
            let Transform { translation, rotation, scale } = transforms[node];
            let parent = self.nodes[node].parent.map_or(at, |parent| posed[parent]);
            posed[node] =
                parent * Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        }
        posed
    }

    /// Calls `visit` with each vertex of `part`, and its skinning transform.
    fn skin(
        &self,
        part: &Part,
        posed: &[Affine3A],
        mut visit: impl FnMut(&SkinnedVertex, Affine3A),
    ) {
        let Some(skin) = part.skin else {
            return part.corners.iter().for_each(|corner| visit(corner, posed[part.node]));
        };
        let bones: Vec<_> =
            self.skins[skin].iter().map(|&(node, unbind)| posed[node] * unbind).collect();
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

    /// Adds the posed model to `meshes`: the first takes parts with no image, and then there is
    /// one for each image.
    pub(crate) fn draw(
        &self,
        meshes: &mut [Mesh],
        at: Affine3A,
        animation: &AnimationState,
    ) -> Hands {
        let posed = self.pose(at, animation);
        let flush = Vec3::ONE.lerp(Vec3::new(1.6, 0.5, 0.4), animation.flinch * 0.6);
        for part in &self.parts {
            let mesh = &mut meshes[part.image.map_or(0, |image| image + 1)];
            let first = mesh.vertices.len() as u32;
            mesh.indices.extend(part.indices.iter().map(|index| first + index));
            self.skin(part, &posed, |corner, moved| {
                let normal = moved.transform_vector3(corner.normal).normalize_or_zero();
                let colour = mesh.lit(corner.colour * flush, normal);
                let vertex = mesh.vertex(moved.transform_point3(corner.position), colour, 1.0);
                mesh.vertices.push(Vertex { uv: corner.uv, ..vertex });
            });
        }
        self.hands.map(|hand| {
            let (_, rotation, translation) = posed[hand?].to_scale_rotation_translation();
            Some(Affine3A::from_rotation_translation(rotation, translation))
        })
    }

    /// The lowest and the highest point in `animation`.
    fn measure(&self, at: Affine3A, animation: &AnimationState) -> (f32, f32) {
        let (posed, mut span) = (self.pose(at, animation), (f32::MAX, f32::MIN));
        for part in &self.parts {
            self.skin(part, &posed, |corner, moved| {
                let height = moved.transform_point3(corner.position).y;
                span = (span.0.min(height), span.1.max(height));
            });
        }
        span
    }
}
