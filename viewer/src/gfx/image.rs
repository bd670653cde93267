//! Decodes PNG and JPEG files. They may be a stranger's, so a size is checked before it is used.

use png::{ColorType, Transformations};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// Each scan of a progressive JPEG goes over the whole image. Encoders write about ten.
const MOST_SCANS: usize = 32;
/// For all that a PNG holds beside its pixels.
const MOST_PNG_EXTRA_BYTES: usize = 16 << 20;

/// Rows of red, green, blue and alpha, from the top. It has at least one pixel.
pub(crate) struct Image {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) rgba: Vec<u8>,
}

impl Image {
    /// The image in `file`. `admit` may refuse its width and height, before any memory is taken.
    pub(crate) fn decode(
        file: &[u8],
        admit: impl FnOnce(usize, usize) -> Result<(), String>,
    ) -> Result<Self, String> {
        let image = match file {
            [0x89, b'P', b'N', b'G', ..] => Self::from_png(file, admit)?,
            [0xff, 0xd8, ..] => Self::from_jpeg(file, admit)?,
            _ => return Err("it is not a PNG or a JPEG".into()),
        };
        let is_whole = !image.rgba.is_empty() && image.rgba.len() == image.width * image.height * 4;
        is_whole.then_some(image).ok_or_else(|| "its pixels do not fill it".into())
    }

    pub(crate) fn white() -> Self {
        Self { width: 1, height: 1, rgba: vec![255; 4] }
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.rgba.chunks_exact(4).all(|pixel| pixel[3] == 255)
    }

    fn from_png(
        file: &[u8],
        admit: impl FnOnce(usize, usize) -> Result<(), String>,
    ) -> Result<Self, String> {
        let damaged = |error| format!("it is a damaged PNG: {error}");
        let limits = png::Limits { bytes: MOST_PNG_EXTRA_BYTES };
        let mut decoder = png::Decoder::new_with_limits(file, limits);
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        let (width, height) = (width as usize, height as usize);
        admit(width, height)?;
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut rgba = vec![0; reader.output_buffer_size()];
        if reader.next_frame(&mut rgba).map_err(damaged)?.color_type == ColorType::GrayscaleAlpha {
            rgba = rgba.chunks_exact(2).flat_map(|it| [it[0], it[0], it[0], it[1]]).collect();
        }
        Ok(Self { width, height, rgba })
    }

    fn from_jpeg(
        file: &[u8],
        admit: impl FnOnce(usize, usize) -> Result<(), String>,
    ) -> Result<Self, String> {
        let damaged = |error| format!("it is a damaged JPEG: {error}");
        let options = DecoderOptions::new_safe()
            .jpeg_set_out_colorspace(ColorSpace::RGBA)
            .jpeg_set_max_scans(MOST_SCANS);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
        decoder.decode_headers().map_err(damaged)?;
        let (width, height) = decoder.dimensions().unwrap_or_default();
        admit(width, height)?;
        Ok(Self { width, height, rgba: decoder.decode().map_err(damaged)? })
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use waystone_core::Rng;

    use super::*;

    pub(crate) fn png(width: u32, colour: ColorType, pixels: &[u8]) -> Vec<u8> {
        let (mut file, height) = (Vec::new(), (pixels.len() / colour.samples()) as u32 / width);
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(colour);
        encoder.write_header().unwrap().write_image_data(pixels).unwrap();
        file
    }

    /// One block of 8 by 8 pixels, in which each component is 128 less or more by 64.
    pub(crate) fn jpeg(is_high: &[bool]) -> Vec<u8> {
        let segment =
            |marker, body: &[u8]| [&[0xff, marker, 0, body.len() as u8 + 2], body].concat();
        // Each table has one code, of one bit: a difference of seven bits, or the end of a block.
        let table = |class, symbol| [&[class, 1][..], &[0; 15], &[symbol]].concat();
        let count = is_high.len() as u8;
        let mut frame = vec![8, 0, 8, 0, 8, count];
        frame.extend((1..=count).flat_map(|id| [id, 0x11, 0]));
        let mut scan = vec![count];
        scan.extend((1..=count).flat_map(|id| [id, 0]).chain([0, 63, 0]));
        let blocks = is_high.iter().map(|&is_high| if is_high { 0b1000000 } else { 0b0111111 });
        let bits = blocks.fold(0_u32, |bits, difference| bits << 9 | difference << 1);
        let bits = (bits << (32 - 9 * count)).to_be_bytes();
        [
            vec![0xff, 0xd8],
            segment(0xdb, &[&[0][..], &[8; 64]].concat()),
            segment(0xc0, &frame),
            segment(0xc4, &table(0x00, 7)),
            segment(0xc4, &table(0x10, 0)),
            segment(0xda, &scan),
            bits[..usize::from(count) + 1].to_vec(),
            vec![0xff, 0xd9],
        ]
        .concat()
    }

    fn small(file: &[u8]) -> Result<Image, String> {
        Image::decode(file, |x, y| if x.max(y) > 64 { Err(format!("{x}x{y}")) } else { Ok(()) })
    }

    #[test]
    fn every_kind_of_pixel_becomes_rgba() {
        for (file, pixel) in [
            (png(1, ColorType::Grayscale, &[9]), [9, 9, 9, 255]),
            (png(1, ColorType::GrayscaleAlpha, &[9, 4]), [9, 9, 9, 4]),
            (png(1, ColorType::Rgb, &[1, 2, 3]), [1, 2, 3, 255]),
            (png(1, ColorType::Rgba, &[1, 2, 3, 4]), [1, 2, 3, 4]),
            (jpeg(&[true]), [192, 192, 192, 255]),
            (jpeg(&[false, false, true]), [154, 40, 0, 255]),
        ] {
            assert_eq!(small(&file).unwrap().rgba[..4], pixel);
        }
    }

    #[test]
    fn a_size_is_refused_from_the_header_alone() {
        let wide = png(65, ColorType::Grayscale, &[0; 65]);
        assert_eq!(small(&wide[..33]).err().unwrap(), "65x1");
    }

    #[test]
    fn no_mutated_image_panics() {
        let files = [png(4, ColorType::Rgb, &[7; 48]), jpeg(&[true]), jpeg(&[true, false, true])];
        let (mut rng, mut decoded) = (Rng::new(1, 0), 0);
        for mut file in files.into_iter().cycle().take(6000) {
            for _ in 0..=rng.below(3) {
                let at = rng.below(file.len() as u32) as usize;
                file[at] =
                    [rng.bits() as u8, rng.below(4) as u8, 0x22, 0xc2][rng.below(4) as usize];
            }
            decoded += u32::from(small(&file).is_ok());
        }
        assert!((300..5000).contains(&decoded), "{decoded}");
    }
}
