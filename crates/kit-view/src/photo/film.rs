//! Turns a captured frame into a JPEG that fits, away from the main thread, and hands it to the client.

use bevy::{
    prelude::*,
    render::{render_resource::TextureFormat, view::screenshot::ScreenshotCaptured},
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use jpeg_encoder::{ColorType, Encoder, SamplingFactor};
use oddshift_kit::{
    Client,
    photo::{Jpeg, Pixels, Shot},
};

use super::gallery::halved;

/// Tried in turn. A frame that fits at none is halved.
const QUALITIES: [u8; 8] = [89, 82, 74, 64, 50, 35, 20, 10];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, deliver);
}

#[derive(Component)]
struct Encoding(Shot, Task<Option<Jpeg>>);

/// What to do with the screenshot of this shot.
pub fn develop(shot: Shot) -> impl Fn(On<ScreenshotCaptured>, Commands) {
    move |mut captured, mut commands| {
        let (size, rgba) = (captured.image.size(), captured.image.data.take());
        let frame = rgba.map(|rgba| Pixels { width: size.x, height: size.y, rgba });
        let is_bgra = captured.image.texture_descriptor.format == TextureFormat::Bgra8UnormSrgb;
        let task = AsyncComputeTaskPool::get().spawn(async move {
            let mut frame = frame?;
            if is_bgra {
                frame.rgba.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel.swap(0, 2));
            }
            fit(frame)
        });
        commands.spawn(Encoding(shot, task));
    }
}

fn fit(frame: Pixels) -> Option<Jpeg> {
    std::iter::successors(Some(frame), halved)
        .find_map(|pixels| QUALITIES.into_iter().find_map(|quality| encode(&pixels, quality)))
}

fn encode(Pixels { width, height, rgba }: &Pixels, quality: u8) -> Option<Jpeg> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, quality);
    // Writing is read by its brightness, so colour gets a quarter of the detail.
    encoder.set_sampling_factor(SamplingFactor::R_4_2_0);
    encoder.encode(rgba, *width as u16, *height as u16, ColorType::Rgba).ok()?;
    Jpeg::new(bytes).ok()
}

fn deliver(
    mut encodings: Query<(Entity, &mut Encoding)>,
    mut client: Option<ResMut<Client>>,
    mut commands: Commands,
) {
    for (entity, mut encoding) in &mut encodings {
        let Some(jpeg) = check_ready(&mut encoding.1) else { continue };
        if let Some((client, jpeg)) = client.as_mut().zip(jpeg) {
            client.develop(encoding.0, jpeg);
        }
        commands.entity(entity).despawn();
    }
}

#[cfg(test)]
mod tests {
    use oddshift_kit::photo::{MAX_HEIGHT, MAX_WIDTH};
    use rand::prelude::*;

    use super::*;

    const SIZE: UVec2 = uvec2(MAX_WIDTH as u32, MAX_HEIGHT as u32);

    fn developed(rgba: Vec<u8>) -> Pixels {
        fit(Pixels { width: SIZE.x, height: SIZE.y, rgba }).unwrap().decode().unwrap()
    }

    #[test]
    fn a_frame_of_pure_noise_fits_at_half_its_size() {
        let mut dice = StdRng::seed_from_u64(0);
        let speck = |_| [if dice.random() { 255 } else { 0 }; 4];
        let rgba = Vec::from_iter((0..SIZE.element_product()).flat_map(speck));
        let pixels = developed(rgba);
        assert_eq!(uvec2(pixels.width, pixels.height), SIZE / 2);
    }

    #[test]
    fn strokes_one_pixel_wide_survive_in_a_plain_frame() {
        let is_ink =
            |at: u32| (at % SIZE.x).is_multiple_of(3) && (300..360).contains(&(at / SIZE.x));
        let grey = |at| if is_ink(at) { 20 } else { 230 };
        let rgba = Vec::from_iter((0..SIZE.element_product()).flat_map(|at| [grey(at); 4]));
        let pixels = developed(rgba);
        let errors = (0..).zip(pixels.rgba.chunks(4)).map(|(at, rgba)| rgba[1].abs_diff(grey(at)));
        assert!(errors.max().unwrap() < 40);
    }
}
