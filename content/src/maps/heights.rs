//! Reads a PNG as heights.

use png::{Decoder, DecodingError, Limits, Transformations};
use waystone_core::content::Heightmap;

use super::Flaw;
use super::limits::Allowance;
use crate::report::Span;
use crate::tables::filled;

/// Terrain editors save a power of two, plus one.
const LONGEST_SIDE: u32 = 4_097;

/// The picture in `bytes`, which is named at `span`.
pub(super) fn read(bytes: &[u8], span: &Span, unpacked: &mut Allowance) -> Result<Heightmap, Flaw> {
    let unreadable = |error: DecodingError| {
        Flaw::new(span, format!("`heights` cannot be read as a PNG: {error}"))
            .help("export it again as a grey PNG")
    };
    let mut decoder = Decoder::new_with_limits(bytes, Limits { bytes: 4 << 20 });
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(unreadable)?.size();
    if width.max(height) > LONGEST_SIDE {
        let why =
            format!("`heights` is {width} by {height} pixels, and the most is {LONGEST_SIDE}");
        let help = format!("scale it down; only {} a side are kept", Heightmap::MOST_PIXELS);
        return Err(Flaw::new(span, why).help(help));
    }
    let mut reader = decoder.read_info().map_err(unreadable)?;
    unpacked.spend(reader.output_buffer_size(), span)?;
    let mut pixels = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut pixels).map_err(unreadable)?;

    let samples = frame.color_type.samples();
    // Alpha is last, and is left out.
    let channels = if samples < 3 { 1 } else { 3 };
    let [columns, rows] = [frame.width, frame.height].map(|side| shares(side as usize));
    let mut greys = Vec::new();
    for ys in &rows {
        for xs in &columns {
            let lines = ys.clone().map(|y| &pixels[y * frame.line_size..]);
            let block =
                lines.flat_map(|line| line[xs.start * samples..xs.end * samples].chunks(samples));
            let sum: usize =
                block.flat_map(|pixel| &pixel[..channels]).map(|&it| usize::from(it)).sum();
            let count = xs.len() * ys.len() * channels;
            greys.push(((sum + count / 2) / count) as u8);
        }
    }
    Ok(filled!(Heightmap { columns: columns.len() as u32, greys }))
}

/// The pixels along a side that are averaged into each that is kept.
fn shares(side: usize) -> Vec<std::ops::Range<usize>> {
    let kept = side.min(Heightmap::MOST_PIXELS as usize);
    (0..kept).map(|index| index * side / kept..(index + 1) * side / kept).collect()
}
