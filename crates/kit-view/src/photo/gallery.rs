//! Decodes pictures away from the main thread, and keeps each for as long as it is wanted.
//!
//! A level's worth at full size would take 350 MB, so only those seen from close by are kept at it.

use std::{collections::BTreeMap, time::Duration};

use bevy::{
    asset::RenderAssetUsages,
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use oddshift_kit::photo::{Hash, Jpeg, Pixels};

/// The most pixels along either side of a small picture.
const SMALL: u32 = 240;
/// More would keep a photo that has just been taken waiting for its turn.
const MOST_AT_ONCE: usize = 2;
const KEPT_FOR: Duration = Duration::from_secs(3);

pub fn plugin(app: &mut App) {
    app.init_resource::<Gallery>().add_systems(PreUpdate, decode);
}

/// In the order in which they are decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    Full,
    Small,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decoded {
    pub image: Handle<Image>,
    pub pixels: Vec2,
}

#[derive(Resource, Default)]
pub struct Gallery {
    /// Each with how long it has gone unwanted.
    pictures: BTreeMap<(Size, Hash), (Progress, Duration)>,
}

enum Progress {
    Waiting(Jpeg),
    Decoding(Task<Option<Image>>),
    Done(Decoded),
    /// Only its header was a JPEG's.
    Spoilt,
}

impl Gallery {
    /// Say so on every frame.
    pub fn want(&mut self, jpeg: &Jpeg, size: Size) {
        let waiting = || (Progress::Waiting(jpeg.clone()), Duration::ZERO);
        self.pictures.entry((size, jpeg.hash())).or_insert_with(waiting).1 = Duration::ZERO;
    }

    /// The largest that there is.
    pub fn get(&self, jpeg: &Jpeg) -> Option<&Decoded> {
        self.of(jpeg).find_map(|progress| match progress {
            Progress::Done(decoded) => Some(decoded),
            _ => None,
        })
    }

    pub fn is_spoilt(&self, jpeg: &Jpeg) -> bool {
        self.of(jpeg).any(|progress| matches!(progress, Progress::Spoilt))
    }

    fn of(&self, jpeg: &Jpeg) -> impl Iterator<Item = &Progress> + use<'_> {
        let keys = [Size::Full, Size::Small].map(|size| (size, jpeg.hash()));
        keys.into_iter().filter_map(|key| Some(&self.pictures.get(&key)?.0))
    }
}

fn decode(mut gallery: ResMut<Gallery>, time: Res<Time<Real>>, mut images: ResMut<Assets<Image>>) {
    let mut busy = 0;
    gallery.pictures.retain(|_, (progress, unwanted)| {
        if let Progress::Decoding(task) = progress {
            match check_ready(task) {
                Some(Some(image)) => {
                    let pixels = image.size_f32();
                    *progress = Progress::Done(Decoded { image: images.add(image), pixels });
                }
                Some(None) => *progress = Progress::Spoilt,
                None => busy += 1,
            }
        }
        // Judged before this frame is counted, so that one long frame loses nothing.
        std::mem::replace(unwanted, *unwanted + time.delta()) < KEPT_FOR
    });
    for (&(size, _), (progress, _)) in &mut gallery.pictures {
        if let Progress::Waiting(jpeg) = progress
            && busy < MOST_AT_ONCE
        {
            let jpeg = jpeg.clone();
            let task = async move { Some(texture(jpeg.decode()?, size)) };
            *progress = Progress::Decoding(AsyncComputeTaskPool::get().spawn(task));
            busy += 1;
        }
    }
}

/// With mipmaps.
fn texture(pixels: Pixels, size: Size) -> Image {
    let is_too_large = |it: &Pixels| size == Size::Small && it.width.max(it.height) > SMALL;
    let levels =
        Vec::from_iter(std::iter::successors(Some(pixels), halved).skip_while(is_too_large));
    let mut image = Image::new_uninit(
        Extent3d { width: levels[0].width, height: levels[0].height, ..default() },
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.data = Some(Vec::from_iter(levels.into_iter().map(|level| level.rgba)).concat());
    image.sampler = ImageSampler::linear();
    image
}

pub(super) fn halved(larger: &Pixels) -> Option<Pixels> {
    let [wide, high] = [larger.width, larger.height].map(|side| side as usize);
    let [width, height] = [wide, high].map(|side| (side / 2).max(1));
    let mut rgba = Vec::with_capacity(width * height * 4);
    let row = |y: usize| larger.rgba[y.min(high - 1) * wide * 4..][..wide * 4].as_chunks::<4>().0;
    for y in 0..height {
        let (upper, lower) = (row(2 * y), row(2 * y + 1));
        for x in 0..width {
            let (left, right) = (2 * x, (2 * x + 1).min(wide - 1));
            let [a, b, c, d] = [upper[left], upper[right], lower[left], lower[right]];
            for part in 0..4 {
                let sum = a[part] as u16 + b[part] as u16 + c[part] as u16 + d[part] as u16;
                rgba.push(((sum + 2) / 4) as u8);
            }
        }
    }
    (wide * high > 1).then_some(Pixels { width: width as u32, height: height as u32, rgba })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_of_any_shape_has_the_mipmaps_that_a_gpu_expects() {
        for (width, height) in [(1, 1), (1, 720), (960, 1), (7, 5), (960, 541), (241, 3)] {
            for size in [Size::Full, Size::Small] {
                let rgba = [9, 99, 199, 255].repeat((width * height) as usize);
                let image = texture(Pixels { width, height, rgba }, size);
                let (layout, data) = (&image.texture_descriptor, image.data.as_ref().unwrap());
                assert_eq!(layout.mip_level_count, layout.size.max_mips(layout.dimension));
                let levels = (0..layout.mip_level_count).filter_map(|n| layout.mip_level_size(n));
                let texels: u32 = levels.map(|level| level.width * level.height).sum();
                assert!(*data == [9, 99, 199, 255].repeat(texels as usize), "{width}x{height}");
                match size {
                    Size::Full => assert_eq!(image.size(), uvec2(width, height)),
                    Size::Small => assert!(image.size().max_element() <= SMALL),
                }
            }
        }
    }
}
