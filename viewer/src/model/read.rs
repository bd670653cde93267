//! From the bytes of a `.glb` to a [`Model`].

use gltf::mesh::{Mode, Semantic};
use gltf::{Document, Gltf, Primitive};
use macroquad::math::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};
use macroquad::texture::Image;
use waystone_core::content;

use super::clips::{Motions, words};
use super::numbers::{bytes, rows};
use super::{Model, Node, Part, SkinnedVertex, Transform};
use crate::figure::AnimationState;

/// Every vertex is skinned in every frame, for each figure in sight.
const MOST_CORNERS: usize = 200_000;

impl Model {
    /// The model in `file`, with the clips and hidden nodes that `wanted` names.
    pub(super) fn read(file: &[u8], wanted: &content::Model) -> Result<Self, String> {
        let length =
            file.get(8..12).and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes);
        match length.filter(|_| file.starts_with(b"glTF")) {
            None => return Err("it is not a .glb file".into()),
            Some(length) if length < 20 || length as usize > file.len() => {
                return Err("it is cut short".into());
            }
            Some(_) => {}
        }
        let Gltf { document, blob } =
            Gltf::from_slice_without_validation(file).map_err(|error| error.to_string())?;
        let (document, blob) = (validated(document)?, blob.unwrap_or_default());

        let mut warnings = Vec::new();
        let motions = Motions::read(&document, &blob, &wanted.clips, &mut warnings)?;
        for name in &wanted.hide {
            if !document.nodes().any(|node| node.name() == Some(name)) {
                warnings.push(format!("it has no node named {name:?} to hide"));
            }
        }
        let mut model = Self {
            nodes: document
                .nodes()
                .map(|node| Node { parent: None, rest: transform(&node) })
                .collect(),
            order: Vec::new(),
            skins: document.skins().map(|skin| joints(&skin, &blob)).collect::<Result<_, _>>()?,
            parts: Vec::new(),
            images: Vec::new(),
            motions,
            hands: [None; 2],
            span: (0.0, 1.0),
            warnings,
        };
        model.read_scene(&document, &blob, &wanted.hide)?;
        model.read_images(&document, &blob);
        model.hands = [["r", "right"], ["l", "left"]].map(|side| model.free_hand(&document, side));
        model.span = model.measure(Affine3A::IDENTITY, &AnimationState::default());
        if !(model.span.1 - model.span.0).is_normal() || model.span.1 < model.span.0 {
            return Err("it has no height: nothing in it is drawn".into());
        }
        Ok(model)
    }

    fn read_scene(
        &mut self,
        document: &Document,
        blob: &[u8],
        hide: &[String],
    ) -> Result<(), String> {
        let scene = document
            .default_scene()
            .or_else(|| document.scenes().next())
            .ok_or("it has no scene")?;
        let mut waiting: Vec<_> = scene.nodes().map(|node| (node, None, false)).collect();
        let (mut seen, mut corners) = (vec![false; self.nodes.len()], 0);
        while let Some((node, parent, is_hidden)) = waiting.pop() {
            if std::mem::replace(&mut seen[node.index()], true) {
                return Err(format!("node {} is inside itself, or has two parents", node.index()));
            }
            self.nodes[node.index()].parent = parent;
            self.order.push(node.index());
            let is_hidden = is_hidden || hide.iter().any(|name| node.name() == Some(name));
            waiting.extend(node.children().map(|child| (child, Some(node.index()), is_hidden)));
            let primitives =
                node.mesh().filter(|_| !is_hidden).into_iter().flat_map(|mesh| mesh.primitives());
            for primitive in primitives.filter(|primitive| primitive.mode() == Mode::Triangles) {
                let part = self.read_part(&node, &primitive, blob)?;
                corners += part.corners.len().max(part.indices.len() / 6);
                if corners > MOST_CORNERS {
                    return Err(format!("it has more than {MOST_CORNERS} vertices"));
                }
                self.parts.push(part);
            }
        }
        Ok(())
    }

    fn read_part(
        &self,
        node: &gltf::Node<'_>,
        primitive: &Primitive<'_>,
        blob: &[u8],
    ) -> Result<Part, String> {
        fn column<const N: usize>(
            primitive: &Primitive<'_>,
            blob: &[u8],
            name: Semantic,
        ) -> Result<Vec<[f32; N]>, String> {
            primitive.get(&name).map_or(Ok(Vec::new()), |accessor| rows(&accessor, blob))
        }
        let positions = column::<3>(primitive, blob, Semantic::Positions)?;
        let normals = column::<3>(primitive, blob, Semantic::Normals)?;
        let colours = column::<3>(primitive, blob, Semantic::Colors(0))?;
        let uvs = column::<2>(primitive, blob, Semantic::TexCoords(0))?;
        let joints = column::<4>(primitive, blob, Semantic::Joints(0))?;
        let weights = column::<4>(primitive, blob, Semantic::Weights(0))?;
        let material = primitive.material().pbr_metallic_roughness();
        let base = Vec4::from(material.base_color_factor()).truncate();
        let corner = |(index, &position): (usize, &[f32; 3])| {
            let weights =
                weights.get(index).map_or(Vec4::X, |&row| Vec4::from(row).max(Vec4::ZERO));
            SkinnedVertex {
                position: position.into(),
                normal: normals.get(index).map_or(Vec3::Y, |&row| row.into()),
                // glTF's colours are linear, and ours are gamma-encoded.
                colour: (base * colours.get(index).map_or(Vec3::ONE, |&row| row.into()))
                    .powf(1.0 / 2.2),
                uv: uvs.get(index).map_or(Vec2::ZERO, |&row| row.into()),
                joints: joints.get(index).map_or([0; 4], |row| row.map(|joint| joint as u16)),
                weights: weights / weights.element_sum().max(1e-6),
            }
        };
        let corners: Vec<SkinnedVertex> = positions.iter().enumerate().map(corner).collect();
        let mut indices: Vec<u32> = match primitive.indices() {
            Some(accessor) => {
                rows(&accessor, blob)?.into_iter().map(|[index]| index as u32).collect()
            }
            None => (0..corners.len() as u32).collect(),
        };
        indices.truncate(indices.len() / 3 * 3);
        if indices.iter().any(|&index| index as usize >= corners.len()) {
            return Err(format!(
                "a triangle of node {} names a vertex that is not there",
                node.index()
            ));
        }
        let skin = node.skin().filter(|_| !joints.is_empty()).map(|skin| skin.index());
        let last_joint = corners.iter().flat_map(|corner| corner.joints).max().unwrap_or(0);
        if skin.is_some_and(|skin| usize::from(last_joint) >= self.skins[skin].len()) {
            return Err(format!(
                "a vertex of node {} names a joint that is not there",
                node.index()
            ));
        }
        let image = material.base_color_texture().map(|info| info.texture().source().index());
        Ok(Part { node: node.index(), skin, image, corners, indices })
    }

    /// Decodes the images that parts use, and numbers them afresh.
    fn read_images(&mut self, document: &Document, blob: &[u8]) {
        let mut numbers = vec![None; document.images().len()];
        for image in document
            .images()
            .filter(|image| self.parts.iter().any(|part| part.image == Some(image.index())))
        {
            let view = document.as_json().images[image.index()].buffer_view;
            let view = view.and_then(|view| document.views().nth(view.value()));
            let decoded = view
                .and_then(|view| Image::from_file_with_format(bytes(&view, blob).ok()?, None).ok());
            match decoded.filter(|image| image.bytes.len() == image.width() * image.height() * 4) {
                Some(decoded) => {
                    numbers[image.index()] = Some(self.images.len());
                    self.images.push(decoded);
                }
                None => self.warnings.push(format!(
                    "image {} is left out: it is not a PNG inside the file",
                    image.index()
                )),
            }
        }
        self.parts
            .iter_mut()
            .for_each(|part| part.image = part.image.and_then(|image| numbers[image]));
    }

    /// The outermost hand node of one side, unless something that is drawn hangs from it already.
    fn free_hand(&self, document: &Document, side: [&str; 2]) -> Option<usize> {
        let is_hand = |name: &str| {
            let words = words(name);
            let is_finger =
                words.iter().any(|word| word.ends_with(|letter: char| letter.is_numeric()));
            let has = |test: &dyn Fn(&str) -> bool| words.iter().any(|word| test(word));
            has(&|word| word.starts_with("hand"))
                && has(&|word| side.contains(&word))
                && !has(&|word| word == "ik")
                && !is_finger
        };
        let names: Vec<_> = document.nodes().map(|node| node.name().unwrap_or_default()).collect();
        let hand = self.order.iter().copied().rfind(|&node| is_hand(names[node]))?;
        let is_full = self.parts.iter().any(|part| self.nodes[part.node].parent == Some(hand));
        (!is_full).then_some(hand)
    }
}

/// The crate's validation leaves out a few indices, and panics on one.
fn validated(document: Document) -> Result<Document, String> {
    let root = document.into_json();
    let attributes = root
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.primitives)
        .flat_map(|part| part.attributes.values());
    let mut targets =
        root.animations.iter().flat_map(|clip| &clip.channels).map(|channel| &channel.target);
    if attributes.into_iter().any(|accessor| accessor.value() >= root.accessors.len())
        || targets.any(|target| {
            target.node.value() >= root.nodes.len()
                || target.path == gltf::json::validation::Checked::Invalid
        })
    {
        return Err("it names an accessor, a node or a property that is not there".into());
    }
    Document::from_json(root).map_err(|error| error.to_string())
}

fn transform(node: &gltf::Node<'_>) -> Transform {
    let (translation, rotation, scale) = node.transform().decomposed();
    Transform {
        translation: translation.into(),
        rotation: Quat::from_array(rotation),
        scale: scale.into(),
    }
}

fn joints(skin: &gltf::Skin<'_>, blob: &[u8]) -> Result<Vec<(usize, Affine3A)>, String> {
    let matrices = skin
        .inverse_bind_matrices()
        .map_or(Ok(Vec::new()), |accessor| rows::<16>(&accessor, blob))?;
    let unbind = |index: usize| matrices.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
    Ok(skin
        .joints()
        .enumerate()
        .map(|(index, node)| (node.index(), Affine3A::from_mat4(unbind(index))))
        .collect())
}
