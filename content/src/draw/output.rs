//! Writes a picture whole or not at all, and never over a file of the game's.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::sheet::Image;

/// A PNG text entry, by which a picture is known to be one of ours.
const MAKER: (&str, &str) = ("Software", "waystone-content draw");

/// Refuses an `out` that would replace something that someone made.
pub(super) fn check(out: &Path, dir: Option<&Path>, inputs: &[PathBuf]) -> io::Result<()> {
    let refuse = |why| Err(io::Error::other(format!("{out:?} {why}; choose another --out")));
    if !out.extension().is_some_and(|end| end.eq_ignore_ascii_case("png")) {
        return refuse("does not end in .png");
    }
    let Ok(real) = out.canonicalize() else { return Ok(()) };
    if !real.is_file() {
        return refuse("is not a plain file");
    }
    // The loader never opens a tileset's picture, so `inputs` would not protect that.
    let is_inside =
        dir.and_then(|dir| dir.canonicalize().ok()).is_some_and(|it| real.starts_with(it));
    if inputs.contains(&real) || is_inside && !is_ours(&real) {
        return refuse("is one of the game's own files");
    }
    Ok(())
}

fn is_ours(path: &Path) -> bool {
    let reader = File::open(path).ok().and_then(|file| png::Decoder::new(file).read_info().ok());
    reader.is_some_and(|reader| {
        reader.info().uncompressed_latin1_text.iter().any(|it| (&*it.keyword, &*it.text) == MAKER)
    })
}

pub(super) fn write(out: &Path, image: &Image) -> io::Result<()> {
    let write = || {
        let folder = Path::new(".").join(out.parent().unwrap_or(out));
        // `create_new` gives the usual permissions, where a temporary file's are private.
        let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        let mut file = BufWriter::new(draft.as_file());
        let mut encoder = png::Encoder::new(&mut file, image.size[0], image.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        encoder.add_text_chunk(MAKER.0.into(), MAKER.1.into())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(image.pixels.as_flattened())?;
        writer.finish()?;
        file.flush()?;
        drop(file);
        draft.persist(out).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| io::Error::other(format!("{out:?} cannot be written: {error}")))
}
