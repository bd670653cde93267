//! A PNG as a map's heights.

use png::{BitDepth, ColorType};
use waystone_core::Atlas;

use super::*;

pub(super) fn png(
    [width, height]: [u32; 2],
    colour: ColorType,
    depth: BitDepth,
    data: &[u8],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

pub(super) fn raised(picture: &[u8]) -> Result<Content, Report> {
    bake_with("heights = 'h.png'", &field(""), &[("h.png", picture)])
}

#[test]
fn white_is_eight_metres_above_black_in_every_kind_of_png() {
    use BitDepth::{Eight, One, Sixteen};
    let grey = raised(&png([2, 1], ColorType::Grayscale, Eight, &[0, 255])).unwrap();
    for (colour, depth, data) in [
        (ColorType::Grayscale, One, &[0b0100_0000][..]),
        (ColorType::Grayscale, Sixteen, &[0, 0, 255, 255]),
        (ColorType::GrayscaleAlpha, Eight, &[0, 255, 255, 9]),
        (ColorType::Indexed, One, &[0b1000_0000]),
        (ColorType::Rgb, Eight, &[0, 0, 0, 255, 255, 255]),
        (
            ColorType::Rgba,
            Sixteen,
            &[0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255, 255, 255, 0, 0],
        ),
    ] {
        assert_eq!(
            raised(&png([2, 1], colour, depth, data)).unwrap(),
            grey,
            "{colour:?} {depth:?}"
        );
    }
    let atlas = Atlas::new(1, grey).unwrap();
    let height = |east| atlas.islands().next().unwrap().terrain().height(at(east, 0.0));
    assert_eq!(height(10.0) - height(-10.0), Length::metres(8));
}

#[test]
fn a_large_picture_is_averaged_down() {
    let stripes =
        Vec::from_iter((0..514 * 2).map(|index| [0, 101, 200, 200][index % 2 + index / 514 * 2]));
    let game = raised(&png([514, 2], ColorType::Grayscale, BitDepth::Eight, &stripes)).unwrap();
    let heights = map_of(&game).heights.as_ref().unwrap();
    assert_eq!((heights.columns, &heights.greys), (257, &[[51; 257], [200; 257]].concat()));
}

#[test]
fn a_picture_that_cannot_be_used_is_a_fault_of_its_key() {
    let wide =
        |width| png([width, 1], ColorType::Grayscale, BitDepth::Eight, &vec![0; width as usize]);
    raised(&wide(4_097)).unwrap();
    assert_fault(raised(&wide(4_098)), "game.toml:10: `heights` is 4098 by 1 pixels*scale it down");
    for bytes in [&wide(9)[..45], b"GIF89a"] {
        assert_fault(raised(bytes), "game.toml:10: `heights` cannot be read as a PNG");
    }
    assert_fault(bake("heights = 'h.png'", &field("")), "game.toml:10: `h.png` is not among");
}
