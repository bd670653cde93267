//! Opens a `.glb`, and refuses one whose description is too large or names what is not there.

use gltf::json::validation::Checked;
use gltf::{Document, Gltf};

const MOST_JSON_BYTES: usize = 16 << 20;
/// An object of three bytes may take hundreds once it is parsed, so these are counted first.
const MOST_JSON_OBJECTS: usize = 250_000;
const MOST_JSON_VALUES: usize = 1_000_000;
/// Each node and joint is posed in every frame, for each figure in sight.
const MOST_NODES: usize = 10_000;

/// The description, and the bytes that its buffer views lie in.
pub(super) fn open(file: &[u8]) -> Result<(Document, Vec<u8>), String> {
    let number = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let length = number(8).filter(|_| file.starts_with(b"glTF")).ok_or("it is not a .glb file")?;
    let json = file.get(20..length).zip(number(12)).and_then(|(rest, length)| rest.get(..length));
    let json = json.ok_or("it is cut short")?;
    let count = |marks: &[u8]| json.iter().filter(|byte| marks.contains(byte)).count();
    if json.len() > MOST_JSON_BYTES
        || count(b"{") > MOST_JSON_OBJECTS
        || count(b",[") > MOST_JSON_VALUES
    {
        return Err("its JSON is too large; export it with fewer clips or nodes".into());
    }
    let Gltf { document, blob } =
        Gltf::from_slice_without_validation(file).map_err(|error| error.to_string())?;
    Ok((validated(document)?, blob.unwrap_or_default()))
}

/// The crate's validation leaves out a few indices, and panics on one.
fn validated(document: Document) -> Result<Document, String> {
    let root = document.into_json();
    let joints: usize = root.skins.iter().map(|skin| skin.joints.len()).sum();
    if root.nodes.len().max(joints) > MOST_NODES {
        return Err(format!("it has more than {MOST_NODES} nodes or joints"));
    }
    let parts = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut attributes = parts.flat_map(|part| part.attributes.values());
    let mut targets =
        root.animations.iter().flat_map(|clip| &clip.channels).map(|channel| &channel.target);
    if attributes.any(|accessor| accessor.value() >= root.accessors.len())
        || targets.any(|target| {
            target.node.value() >= root.nodes.len() || target.path == Checked::Invalid
        })
    {
        return Err("it names an accessor, a node or a property that is not there".into());
    }
    Document::from_json(root).map_err(|error| match error {
        gltf::Error::Validation(faults) if !faults.is_empty() => {
            format!("it is not glTF that the viewer reads: {}: {}", faults[0].0, faults[0].1)
        }
        error => error.to_string(),
    })
}
