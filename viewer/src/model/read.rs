//! From the bytes of a `.glb` to a [`Model`].

use gltf::Document;
use gltf::mesh::{Mode, Semantic};
use macroquad::math::{Affine3A, Mat4, Quat};
use waystone_core::content;

use super::clips::{Motions, words};
use super::materials::Materials;
use super::numbers::Blob;
use super::parts::Part;
use super::stance::Stance;
use super::{Model, Node, Transform, file};
use crate::scene::radians;

/// Every vertex is skinned in every frame, for each figure in sight.
const MOST_CORNERS: usize = 200_000;
const MOST_PRIMITIVES: usize = 4096;

impl Model {
    /// The model in `file`, with the clips, hidden nodes and turn that `wanted` gives.
    pub(super) fn read(file: &[u8], wanted: &content::Model) -> Result<Self, String> {
        let (document, blob) = file::open(file)?;
        let (blob, mut warnings) = (Blob::new(&blob), Vec::new());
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
            materials: Vec::new(),
            motions,
            hands: [None; 2],
            turn: Affine3A::from_rotation_y(radians(wanted.turn)),
            stance: Stance::default(),
            warnings,
        };
        model.read_scene(&document, &blob, &wanted.hide)?;
        let names = Vec::from_iter(document.nodes().map(|node| node.name().unwrap_or_default()));
        model.hands = [["r", "right"], ["l", "left"]].map(|side| model.free_hand(&names, side));
        model.stance = Stance::of(&model, &names)?;
        Ok(model)
    }

    fn read_scene(
        &mut self,
        document: &Document,
        blob: &Blob<'_>,
        hide: &[String],
    ) -> Result<(), String> {
        let scene = document
            .default_scene()
            .or_else(|| document.scenes().next())
            .ok_or("it has no scene")?;
        let mut waiting: Vec<_> = scene.nodes().map(|node| (node, None, false)).collect();
        let (mut seen, mut materials) = (vec![false; self.nodes.len()], Materials::default());
        let (mut corners, mut primitives) = (0, 0);
        while let Some((node, parent, is_hidden)) = waiting.pop() {
            if std::mem::replace(&mut seen[node.index()], true) {
                return Err(format!("node {} is inside itself, or has two parents", node.index()));
            }
            self.nodes[node.index()].parent = parent;
            self.order.push(node.index());
            let is_hidden = is_hidden || hide.iter().any(|name| node.name() == Some(name));
            waiting.extend(node.children().map(|child| (child, Some(node.index()), is_hidden)));
            let mesh = node.mesh().filter(|_| !is_hidden);
            for primitive in mesh.into_iter().flat_map(|mesh| mesh.primitives()) {
                primitives += 1;
                if primitives > MOST_PRIMITIVES {
                    return Err(format!("it has more than {MOST_PRIMITIVES} primitives"));
                }
                let mode = primitive.mode();
                if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
                    continue;
                }
                let listed = primitive.get(&Semantic::Positions).map_or(0, |it| it.count());
                let too_many = || format!("it has more than {MOST_CORNERS} vertices");
                // One that is more than the file could hold gets its own error from the accessor.
                if listed > MOST_CORNERS && listed < blob.len() {
                    return Err(too_many());
                }
                let mut part = Part::read(&node, &primitive, blob)?;
                corners += part.corners.len().max(part.indices.len() / 6);
                if corners > MOST_CORNERS {
                    return Err(too_many());
                }
                if primitive.get(&Semantic::Normals).is_none() {
                    part.flatten();
                }
                part.material = materials.add((document, blob), &primitive, &part)?;
                self.parts.push(part);
            }
        }
        if primitives > self.parts.len() {
            self.warnings.push("its points and lines are not drawn".into());
        }
        self.warnings.extend(materials.warnings);
        self.materials = materials.all;
        Ok(())
    }

    /// The outermost hand node of one side, unless something that is drawn hangs from it already.
    fn free_hand(&self, names: &[&str], side: [&str; 2]) -> Option<usize> {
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
        let hand = self.order.iter().copied().rfind(|&node| is_hand(names[node]))?;
        let is_full = self.parts.iter().any(|part| self.nodes[part.node].parent == Some(hand));
        (!is_full).then_some(hand)
    }
}

fn transform(node: &gltf::Node<'_>) -> Transform {
    let (translation, rotation, scale) = node.transform().decomposed();
    Transform {
        translation: translation.into(),
        rotation: Quat::from_array(rotation),
        scale: scale.into(),
    }
}

fn joints(skin: &gltf::Skin<'_>, blob: &Blob<'_>) -> Result<Vec<(usize, Affine3A)>, String> {
    let matrices = blob.rows_if::<16>(skin.inverse_bind_matrices())?;
    let unbind = |index: usize| matrices.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
    Ok(skin
        .joints()
        .enumerate()
        .map(|(index, node)| (node.index(), Affine3A::from_mat4(unbind(index))))
        .collect())
}
