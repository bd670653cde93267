//! The numbers behind a glTF accessor. The `gltf` crate's own readers panic on a malformed file.

use gltf::accessor::DataType;
use gltf::{Accessor, buffer};

/// The bytes of a buffer view, which must lie in the file itself.
pub(super) fn bytes<'a>(view: &buffer::View<'_>, blob: &'a [u8]) -> Result<&'a [u8], String> {
    if !matches!(view.buffer().source(), buffer::Source::Bin) {
        return Err("it keeps data in another file; export one .glb that holds everything".into());
    }
    let inside = blob.get(view.offset()..).and_then(|rest| rest.get(..view.length()));
    inside.ok_or_else(|| format!("buffer view {} runs past the end of the file", view.index()))
}

/// The first `N` numbers of each element.
pub(super) fn rows<const N: usize>(
    accessor: &Accessor<'_>,
    blob: &[u8],
) -> Result<Vec<[f32; N]>, String> {
    let fault = |what: &str| format!("accessor {} {what}", accessor.index());
    let view = accessor.view().filter(|_| accessor.sparse().is_none());
    let view = view.ok_or_else(|| fault("is sparse, which the viewer does not read"))?;
    if accessor.dimensions().multiplicity() < N {
        return Err(fault("has too few numbers in each element"));
    }
    let (kind, data) = (accessor.data_type(), bytes(&view, blob)?);
    let stride = view.stride().unwrap_or(0).max(accessor.size());
    let number = |bytes: &[u8]| {
        let (value, most) = match (kind, bytes) {
            (DataType::I8, &[a]) => (f32::from(a as i8), 127.0),
            (DataType::U8, &[a]) => (f32::from(a), 255.0),
            (DataType::I16, &[a, b]) => (f32::from(i16::from_le_bytes([a, b])), 32767.0),
            (DataType::U16, &[a, b]) => (f32::from(u16::from_le_bytes([a, b])), 65535.0),
            (DataType::U32, &[a, b, c, d]) => (u32::from_le_bytes([a, b, c, d]) as f32, 1.0),
            (DataType::F32, &[a, b, c, d]) => (f32::from_le_bytes([a, b, c, d]), 1.0),
            _ => (f32::NAN, 1.0),
        };
        if accessor.normalized() { value / most } else { value }
    };
    let data = data.get(accessor.offset()..).unwrap_or_default();
    let elements = data.chunks(stride).filter(|element| element.len() >= accessor.size());
    let rows: Vec<[f32; N]> = (elements.take(accessor.count()))
        .map(|element| {
            std::array::from_fn(|at| number(&element[at * kind.size()..][..kind.size()]))
        })
        .collect();
    if rows.len() < accessor.count() {
        return Err(fault("runs past the end of its buffer view"));
    }
    if !rows.as_flattened().iter().all(|number| number.is_finite()) {
        return Err(fault("holds a number that is not finite"));
    }
    Ok(rows)
}
