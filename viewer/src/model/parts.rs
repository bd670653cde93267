//! From a glTF primitive to triangles.

use gltf::Primitive;
use gltf::mesh::{Mode, Semantic};
use macroquad::math::{Vec2, Vec3, Vec4};

use super::numbers::Blob;

/// Triangles of one material.
pub(super) struct Part {
    pub(super) node: usize,
    pub(super) skin: Option<usize>,
    pub(super) material: usize,
    pub(super) corners: Vec<SkinnedVertex>,
    pub(super) indices: Vec<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct SkinnedVertex {
    pub(super) position: Vec3,
    pub(super) normal: Vec3,
    pub(super) colour: Vec3,
    pub(super) alpha: f32,
    pub(super) uv: Vec2,
    pub(super) joints: [u16; 4],
    pub(super) weights: Vec4,
}

impl Part {
    /// Its material is left for the caller to set.
    pub(super) fn read(
        node: &gltf::Node<'_>,
        primitive: &Primitive<'_>,
        blob: &Blob<'_>,
    ) -> Result<Self, String> {
        let corners = corners(primitive, blob)?;
        let order: Vec<u32> = match primitive.indices() {
            Some(accessor) => blob.rows(&accessor)?.iter().map(|&[index]| index as u32).collect(),
            None => (0..corners.len() as u32).collect(),
        };
        let fault = |what, names| format!("a {what} of node {} names a {names}", node.index());
        if order.iter().any(|&index| index as usize >= corners.len()) {
            return Err(fault("triangle", "vertex that is not there"));
        }
        let skin = node.skin().filter(|_| primitive.get(&Semantic::Joints(0)).is_some());
        let last_joint = corners.iter().flat_map(|corner| corner.joints).max().unwrap_or(0);
        if skin.as_ref().is_some_and(|skin| usize::from(last_joint) >= skin.joints().count()) {
            return Err(fault("vertex", "joint that is not there"));
        }
        let (skin, indices) = (skin.map(|skin| skin.index()), triangles(primitive.mode(), order));
        Ok(Self { node: node.index(), skin, material: 0, corners, indices })
    }

    /// Gives each triangle vertices of its own, which face as it does.
    pub(super) fn flatten(&mut self) {
        let face = |triangle: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|corner| self.corners[triangle[corner] as usize]);
            let normal = (b.position - a.position).cross(c.position - a.position);
            [a, b, c].map(|corner| SkinnedVertex { normal: normal.normalize_or_zero(), ..corner })
        };
        self.corners = self.indices.chunks_exact(3).flat_map(face).collect();
        self.indices = (0..self.corners.len() as u32).collect();
    }
}

fn corners(primitive: &Primitive<'_>, blob: &Blob<'_>) -> Result<Vec<SkinnedVertex>, String> {
    let material = primitive.material().pbr_metallic_roughness();
    let base = Vec4::from(material.base_color_factor());
    let uv_set = material.base_color_texture().map_or(0, |texture| texture.tex_coord());
    let column = |name| primitive.get(&name);
    let positions = blob.rows_if::<3>(column(Semantic::Positions))?;
    let normals = blob.rows_if::<3>(column(Semantic::Normals))?;
    let colours = column(Semantic::Colors(0)).map(|accessor| blob.vectors(&accessor));
    let colours = colours.transpose()?.unwrap_or_default();
    let uvs = blob.rows_if::<2>(column(Semantic::TexCoords(uv_set)))?;
    let joints = blob.rows_if::<4>(column(Semantic::Joints(0)))?;
    let weights = blob.rows_if::<4>(column(Semantic::Weights(0)))?;
    let corner = |(index, &position): (usize, &[f32; 3])| {
        let weights = weights.get(index).map_or(Vec4::X, |&row| Vec4::from(row).max(Vec4::ZERO));
        let colour = base * colours.get(index).copied().unwrap_or(Vec4::ONE);
        SkinnedVertex {
            position: position.into(),
            normal: normals.get(index).map_or(Vec3::Y, |&row| row.into()),
            // glTF's colours are linear, and ours are gamma-encoded.
            colour: colour.truncate().powf(1.0 / 2.2),
            alpha: colour.w,
            uv: uvs.get(index).map_or(Vec2::ZERO, |&row| row.into()),
            joints: joints.get(index).map_or([0; 4], |row| row.map(|joint| joint as u16)),
            weights: weights / weights.element_sum().max(1e-6),
        }
    };
    Ok(positions.iter().enumerate().map(corner).collect())
}

/// Three indices for each triangle, all wound the same way.
fn triangles(mode: Mode, mut order: Vec<u32>) -> Vec<u32> {
    let count = 0..order.len().saturating_sub(2);
    match mode {
        Mode::TriangleStrip => {
            count.flat_map(|n| [order[n], order[n + 1 + n % 2], order[n + 2 - n % 2]]).collect()
        }
        Mode::TriangleFan => count.flat_map(|n| [order[n + 1], order[n + 2], order[0]]).collect(),
        _ => {
            order.truncate(order.len() / 3 * 3);
            order
        }
    }
}
