//! Decodes a layer's tiles, however Tiled saved them.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};

use super::Flaw;
use super::xml::Element;

/// The `count` tile numbers in `block`, which is `data` or one of its chunks.
pub(super) fn gids(data: &Element, block: &Element, count: usize) -> Result<Vec<u32>, Flaw> {
    let damaged = |why: String| Flaw::damage(&block.span, format!("this layer's data {why}"));
    // One more than is wanted is enough to tell that there are too many.
    let gids = match data.word("encoding") {
        "" => Vec::from_iter(block.gids.iter().copied().take(count + 1)),
        "csv" => {
            let numbers = block.text.split_terminator(',').take(count + 1);
            let gids = numbers.map(|number| number.trim_ascii().parse()).collect::<Result<_, _>>();
            gids.map_err(|_| damaged("holds something that is not a tile's number".into()))?
        }
        "base64" => {
            let text = Vec::from_iter(block.text.bytes().filter(|it| !it.is_ascii_whitespace()));
            let packed = BASE64_STANDARD.decode(text);
            let packed = packed.map_err(|error| damaged(format!("is not base64: {error}")))?;
            let bytes = unpack(data, &packed, (count + 1) * 4)?;
            let bytes = bytes.map_err(|error| damaged(format!("cannot be unpacked: {error}")))?;
            let (words, rest) = bytes.as_chunks();
            if !rest.is_empty() {
                return Err(damaged("ends in the middle of a tile".into()));
            }
            words.iter().copied().map(u32::from_le_bytes).collect()
        }
        _ => return Err(unknown(data, "encoding")),
    };
    match gids.len() {
        found if found < count => Err(damaged(format!("has {found} tiles, and needs {count}"))),
        found if found > count => Err(damaged(format!("has more than its {count} tiles"))),
        _ => Ok(gids),
    }
}

/// At most `most` bytes, whatever `packed` would grow to.
fn unpack(data: &Element, packed: &[u8], most: usize) -> Result<io::Result<Vec<u8>>, Flaw> {
    let read = |reader: &mut dyn Read| {
        let mut bytes = Vec::new();
        reader.take(most as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    Ok(match data.word("compression") {
        "" => read(&mut { packed }),
        "zlib" => read(&mut ZlibDecoder::new(packed)),
        "gzip" => read(&mut GzDecoder::new(packed)),
        // A stream would allocate whatever window its header asks for.
        "zstd" => zstd::bulk::decompress(packed, most),
        _ => return Err(unknown(data, "compression")),
    })
}

fn unknown(data: &Element, attribute: &str) -> Flaw {
    Flaw::new(&data.span, format!("the {attribute} `{}` is not read", data.word(attribute)))
        .help("in Tiled's Map Properties, set Tile Layer Format to CSV")
}
