//! A picture's bytes, and the one check that they pass wherever they come from.

use std::{collections::BTreeMap, fmt};

use zune_jpeg::{
    JpegDecoder,
    errors::DecodeErrors,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use super::Snag;
use crate::link::Bytes;

/// The largest picture that is accepted, as encoded.
pub const MAX_BYTES: usize = 64 * 1024;
/// In pixels. With [`MAX_HEIGHT`] it is also the shape of what is in frame.
pub const MAX_WIDTH: usize = 960;
/// In pixels.
pub const MAX_HEIGHT: usize = 720;
/// The marker that ends every whole JPEG.
const END: [u8; 2] = [0xff, 0xd9];

/// The BLAKE3 hash of a picture's bytes.
pub type Hash = [u8; 32];

/// The pictures that a host or a client holds. A copy shares their bytes.
pub type Album = BTreeMap<Hash, Jpeg>;

/// Bytes that are within the limits, and whose header is a JPEG's.
#[derive(Clone, PartialEq, Eq)]
pub struct Jpeg {
    hash: Hash,
    bytes: Bytes,
}

/// In sRGB, by rows from the top.
pub struct Pixels {
    /// From 1 to [`MAX_WIDTH`].
    pub width: u32,
    /// From 1 to [`MAX_HEIGHT`].
    pub height: u32,
    /// Four bytes a pixel, with no padding.
    pub rgba: Vec<u8>,
}

fn decoder(bytes: &[u8]) -> JpegDecoder<ZCursor<&[u8]>> {
    // Any size is let through, so that one too large is refused as that.
    let options = (DecoderOptions::default().set_strict_mode(true))
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGBA);
    JpegDecoder::new_with_options(ZCursor::new(bytes), options)
}

impl Jpeg {
    /// Reads only the header, so it takes microseconds whatever that claims.
    pub fn new(bytes: impl Into<Bytes>) -> Result<Self, Snag> {
        let bytes = bytes.into();
        if bytes.len() > MAX_BYTES {
            return Err(Snag::TooLarge);
        }
        let mut decoder = decoder(&bytes);
        let (width, height) = match decoder.decode_headers().map(|()| decoder.dimensions()) {
            Ok(Some(size)) => size,
            Err(DecodeErrors::ZeroError | DecodeErrors::LargeDimensions(_)) => (0, 0),
            _ => return Err(Snag::NotJpeg),
        };
        // However plain the picture, each block of 8 by 8 takes a bit.
        let least_bytes = width.div_ceil(8) * height.div_ceil(8) / 8;
        if !(1..=MAX_WIDTH).contains(&width)
            || !(1..=MAX_HEIGHT).contains(&height)
            || bytes.len() < least_bytes
        {
            return Err(Snag::Dimensions);
        }
        if !bytes.windows(END.len()).rev().any(|pair| pair == END) {
            return Err(Snag::NotJpeg);
        }
        Ok(Self { hash: blake3::hash(&bytes).into(), bytes })
    }

    /// What state and albums know it by. It was worked out once, so this costs nothing.
    pub fn hash(&self) -> Hash {
        self.hash
    }

    /// The whole file, as it can be written to disk.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// Takes milliseconds. None if what follows the header does not bear it out.
    pub fn decode(&self) -> Option<Pixels> {
        let mut decoder = decoder(&self.bytes);
        let (rgba, (width, height)) = (decoder.decode().ok()?, decoder.dimensions()?);
        let pixels = Pixels { width: width as u32, height: height as u32, rgba };
        (pixels.rgba.len() == width * height * 4).then_some(pixels)
    }
}

impl fmt::Debug for Jpeg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes, {}", self.bytes.len(), blake3::Hash::from(self.hash))
    }
}

#[cfg(test)]
pub(super) mod tests {
    use jpeg_encoder::{ColorType, Encoder};
    use proptest::prelude::*;

    use super::*;

    pub fn stripes(width: u16, height: u16) -> Vec<u8> {
        let pixels = (0..height).flat_map(|_| (0..width).flat_map(|x| [x as u8, 90, 200]));
        let mut bytes = Vec::new();
        (Encoder::new(&mut bytes, 70))
            .encode(&pixels.collect::<Vec<_>>(), width, height, ColorType::Rgb)
            .unwrap();
        bytes
    }

    fn claiming(mut bytes: Vec<u8>, width: u16, height: u16) -> Vec<u8> {
        let frame = bytes.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap();
        bytes.splice(frame + 5..frame + 9, [height, width].into_iter().flat_map(u16::to_be_bytes));
        bytes
    }

    #[test]
    fn the_largest_picture_is_taken_and_decodes_to_what_was_encoded() {
        let pixels = Jpeg::new(stripes(960, 720)).unwrap().decode().unwrap();
        assert_eq!((pixels.width, pixels.height), (960, 720));
        let pixel = &pixels.rgba[100 * 4..][..4];
        assert!(pixel.iter().zip([100, 90, 200, 255]).all(|(got, put)| got.abs_diff(put) < 6));
    }

    #[test]
    fn a_picture_in_grey_or_in_several_scans_decodes_too() {
        for progressive in [false, true] {
            let mut bytes = Vec::new();
            let mut encoder = Encoder::new(&mut bytes, 70);
            encoder.set_progressive(progressive);
            encoder.encode(&[128; 64 * 48], 64, 48, ColorType::Luma).unwrap();
            assert_eq!(Jpeg::new(bytes).unwrap().decode().unwrap().rgba[..4], [128, 128, 128, 255]);
        }
    }

    #[test]
    fn each_fault_is_refused_as_itself() {
        let small = || stripes(64, 48);
        let cases = [
            ([small(), vec![0; MAX_BYTES]].concat(), Snag::TooLarge),
            (Vec::new(), Snag::NotJpeg),
            (b"\x89PNG\r\n\x1a\n".into(), Snag::NotJpeg),
            (small()[..small().len() - 9].into(), Snag::NotJpeg),
            (stripes(961, 8), Snag::Dimensions),
            (stripes(8, 721), Snag::Dimensions),
            (claiming(small(), 65535, 65535), Snag::Dimensions),
            (claiming(small(), 0, 48), Snag::Dimensions),
            (claiming(small(), 64, 0), Snag::Dimensions),
            (claiming(small(), 960, 720), Snag::Dimensions),
        ];
        for (number, (bytes, snag)) in cases.into_iter().enumerate() {
            assert_eq!(Jpeg::new(bytes), Err(snag), "case {number}");
        }
    }

    #[test]
    fn a_header_that_claims_more_than_follows_does_not_decode() {
        assert!(Jpeg::new(claiming(stripes(320, 240), 640, 480)).unwrap().decode().is_none());
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn damaged_bytes_never_decode_beyond_the_limits(
            damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
        ) {
            let mut bytes = stripes(64, 48);
            for (place, byte) in damage {
                *place.get_mut(&mut bytes) = byte;
            }
            if let Some(pixels) = Jpeg::new(bytes).ok().and_then(|jpeg| jpeg.decode()) {
                prop_assert!(pixels.rgba.len() <= MAX_WIDTH * MAX_HEIGHT * 4);
            }
        }
    }
}
