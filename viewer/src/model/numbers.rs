//! The numbers behind a glTF accessor. The `gltf` crate's own readers panic on a malformed file.

use std::cell::Cell;

use gltf::accessor::DataType;
use gltf::{Accessor, buffer};
use macroquad::math::{Vec3, Vec4};

/// A small file may name one accessor or image any number of times, so what is read is counted.
const MOST_READ_BYTES: usize = 96 << 20;

/// The binary chunk of a `.glb`.
pub(super) struct Blob<'a> {
    bytes: &'a [u8],
    room: Cell<usize>,
}

impl<'a> Blob<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, room: Cell::new(MOST_READ_BYTES) }
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The file that a buffer view holds.
    pub(super) fn file(&self, view: &buffer::View<'_>) -> Result<&'a [u8], String> {
        let bytes = self.view(view)?;
        self.spend(bytes.len()).map(|()| bytes)
    }

    /// The first `N` numbers of each element.
    pub(super) fn rows<const N: usize>(
        &self,
        accessor: &Accessor<'_>,
    ) -> Result<Vec<[f32; N]>, String> {
        let fault = |what: &str| format!("accessor {} {what}", accessor.index());
        let view = accessor.view().filter(|_| accessor.sparse().is_none());
        let view = view.ok_or_else(|| fault("is sparse, which the viewer does not read"))?;
        if accessor.dimensions().multiplicity() < N {
            return Err(fault("has too few numbers in each element"));
        }
        let (kind, size, count) = (accessor.data_type(), accessor.size(), accessor.count());
        let (stride, is_normalized) = (view.stride().unwrap_or(0).max(size), accessor.normalized());
        let data = self.view(&view)?.get(accessor.offset()..).unwrap_or_default();
        if count > data.len().checked_sub(size).map_or(0, |rest| rest / stride + 1) {
            return Err(fault("runs past the end of its buffer view"));
        }
        self.spend(count * size_of::<[f32; N]>())?;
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
            if is_normalized { value / most } else { value }
        };
        let row = |element: &[u8]| {
            std::array::from_fn(|at| number(&element[at * kind.size()..][..kind.size()]))
        };
        let rows: Vec<[f32; N]> = data.chunks(stride).take(count).map(row).collect();
        if !rows.as_flattened().iter().all(|number| number.is_finite()) {
            return Err(fault("holds a number that is not finite"));
        }
        Ok(rows)
    }

    /// As [`Self::rows`], with none if there is no accessor.
    pub(super) fn rows_if<const N: usize>(
        &self,
        accessor: Option<Accessor<'_>>,
    ) -> Result<Vec<[f32; N]>, String> {
        accessor.map_or(Ok(Vec::new()), |accessor| self.rows(&accessor))
    }

    /// Elements of three or four numbers. A missing fourth is 1.
    pub(super) fn vectors(&self, accessor: &Accessor<'_>) -> Result<Vec<Vec4>, String> {
        Ok(if accessor.dimensions().multiplicity() > 3 {
            self.rows(accessor)?.into_iter().map(Vec4::from).collect()
        } else {
            self.rows(accessor)?.into_iter().map(|row| Vec3::from(row).extend(1.0)).collect()
        })
    }

    /// The bytes of a buffer view, which must lie in the file itself.
    fn view(&self, view: &buffer::View<'_>) -> Result<&'a [u8], String> {
        if !matches!(view.buffer().source(), buffer::Source::Bin) {
            return Err(
                "it keeps data in another file; export one .glb that holds everything".into()
            );
        }
        let inside = self.bytes.get(view.offset()..).and_then(|rest| rest.get(..view.length()));
        inside.ok_or_else(|| format!("buffer view {} runs past the end of the file", view.index()))
    }

    fn spend(&self, bytes: usize) -> Result<(), String> {
        let why =
            || format!("its meshes, clips and images unpack to over {} MiB", MOST_READ_BYTES >> 20);
        self.room.set(self.room.get().checked_sub(bytes).ok_or_else(why)?);
        Ok(())
    }
}
