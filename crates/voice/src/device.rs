//! Opens the sound devices, notices when one goes, and opens it again when it is back.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::sleep,
    time::{Duration, Instant},
};

use cpal::{
    BufferSize, Device, FromSample, Sample, SampleFormat, SizedSample, Stream, StreamConfig,
    SupportedStreamConfig,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};

use crate::RATE;

/// The milliseconds of a voice that a device is asked to pass at a time. It holds twice as many.
pub const PERIOD_MS: u32 = 10;
pub const WATCH_EVERY: Duration = Duration::from_millis(50);
/// A device that passes nothing for this long has gone. Not every system says so, and
/// an idle PulseAudio device can take two seconds to wake.
const STALL: Duration = Duration::from_millis(2500);
const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Health {
    /// It is not wanted, or is being opened.
    #[default]
    Closed,
    Working,
    /// It could not be opened.
    Missing,
    /// It worked, and has gone.
    Lost,
}

/// Set by a stream each time that it passes sound.
#[derive(Clone, Default)]
pub struct Heartbeat(Arc<AtomicBool>);

impl Heartbeat {
    pub fn beat(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// An open stream of sound.
pub trait Flow {
    /// Lets it run for a moment. None if it is known to have ended.
    fn run(&mut self) -> Option<()>;
}

impl Flow for Stream {
    fn run(&mut self) -> Option<()> {
        sleep(WATCH_EVERY);
        Some(())
    }
}

fn started(stream: Stream) -> Option<Box<dyn Flow>> {
    stream.play().ok()?;
    Some(Box::new(stream))
}

/// ALSA prints a page on the terminal for each device that it cannot open. This is for one thread.
pub fn hush_the_system() {
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());
}

/// Keeps a stream open on whichever device is `wanted`, for as long as that gives `Some`.
pub fn keep<K: PartialEq>(
    wanted: impl Fn() -> Option<Option<K>>,
    open: impl Fn(&K, &Heartbeat) -> Option<Box<dyn Flow>>,
    mut tell: impl FnMut(Health),
) {
    while let Some(choice) = wanted() {
        tell(Health::Closed);
        let is_wanted = || wanted().is_some_and(|now| now == choice);
        let wait = || {
            sleep(WATCH_EVERY);
            is_wanted()
        };
        let Some(device) = &choice else {
            while wait() {}
            continue;
        };
        hush_the_system();
        // With the last host dropped, ALSA frees what another thread may be opening a device with.
        let _host = cpal::default_host();
        let mut trouble = Health::Missing;
        'chosen: loop {
            hush_the_system();
            let heartbeat = Heartbeat::default();
            let mut stream = open(device, &heartbeat);
            let (mut beat_at, mut has_worked) = (Instant::now(), false);
            while beat_at.elapsed() < STALL && stream.as_mut().and_then(|it| it.run()).is_some() {
                if !is_wanted() {
                    break 'chosen;
                }
                if heartbeat.0.swap(false, Ordering::Relaxed) {
                    (beat_at, has_worked, trouble) = (Instant::now(), true, Health::Lost);
                    tell(Health::Working);
                }
            }
            // Closing a device that has gone can take long, so the news comes first.
            tell(trouble);
            drop(stream);
            let failed_at = Instant::now();
            while !has_worked && failed_at.elapsed() < RETRY_AFTER {
                if !wait() {
                    break 'chosen;
                }
            }
        }
    }
}

/// The ways to try a device, from the one with the least delay and work to the one that it prefers.
fn ways(
    channels: u16,
    period_ms: u32,
    own: SupportedStreamConfig,
) -> [(StreamConfig, SampleFormat); 3] {
    let prompt = |channels, sample_rate| StreamConfig {
        channels,
        sample_rate,
        buffer_size: BufferSize::Fixed(sample_rate * period_ms / 1000),
    };
    [
        (prompt(channels, RATE), SampleFormat::F32),
        (prompt(own.channels(), own.sample_rate()), own.sample_format()),
        (own.config(), own.sample_format()),
    ]
}

/// A stream that fails is called back at once with the same error, until it is dropped.
fn on_error(error: cpal::StreamError) {
    hush_the_system();
    if error != cpal::StreamError::BufferUnderrun {
        sleep(WATCH_EVERY);
    }
}

/// An empty `id` is the system's choice. Given the device's rate, `listener` makes what is handed
/// its sound, in one channel.
pub fn record<L: FnMut(&[f32]) + Send + 'static>(
    id: &str,
    heartbeat: &Heartbeat,
    listener: impl Fn(u32) -> Option<L>,
) -> Option<Box<dyn Flow>> {
    let host = cpal::default_host();
    let device = if id.is_empty() {
        host.default_input_device()
    } else {
        host.device_by_id(&id.parse().ok()?)
    }?;
    ways(1, PERIOD_MS, device.default_input_config().ok()?).into_iter().find_map(
        |(config, format)| {
            let record = match format {
                SampleFormat::I16 => record_as::<i16, L>,
                SampleFormat::I32 => record_as::<i32, L>,
                _ => record_as::<f32, L>,
            };
            started(record(&device, &config, heartbeat.clone(), listener(config.sample_rate)?)?)
        },
    )
}

fn record_as<S: SizedSample, L: FnMut(&[f32]) + Send + 'static>(
    device: &Device,
    config: &StreamConfig,
    heartbeat: Heartbeat,
    mut listener: L,
) -> Option<Stream>
where
    f32: FromSample<S>,
{
    let (channels, mut mono) = (usize::from(config.channels), Vec::new());
    let take = move |samples: &[S], _: &_| {
        let sum = |all: &[S]| all.iter().map(|one| f32::from_sample(*one)).sum::<f32>();
        mono.clear();
        mono.extend(samples.chunks(channels).map(|all| sum(all) / channels as f32));
        listener(&mono);
        heartbeat.beat();
    };
    device.build_input_stream(config, take, on_error, None).ok()
}

/// On the system's choice of device. Given its rate, `source` makes what gives each sample for the two ears.
pub fn play<P: FnMut() -> [f32; 2] + Send + 'static>(
    period_ms: u32,
    heartbeat: &Heartbeat,
    source: impl Fn(u32) -> Option<P>,
) -> Option<Box<dyn Flow>> {
    let device = cpal::default_host().default_output_device()?;
    ways(2, period_ms, device.default_output_config().ok()?).into_iter().find_map(
        |(config, format)| {
            let play = match format {
                SampleFormat::I16 => play_as::<i16, P>,
                SampleFormat::I32 => play_as::<i32, P>,
                _ => play_as::<f32, P>,
            };
            started(play(&device, &config, heartbeat.clone(), source(config.sample_rate)?)?)
        },
    )
}

fn play_as<S: SizedSample + FromSample<f32>, P: FnMut() -> [f32; 2] + Send + 'static>(
    device: &Device,
    config: &StreamConfig,
    heartbeat: Heartbeat,
    mut source: P,
) -> Option<Stream> {
    let channels = usize::from(config.channels);
    let fill = move |samples: &mut [S], _: &_| {
        samples.fill(S::EQUILIBRIUM);
        for all in samples.chunks_mut(channels) {
            let [left, right] = source();
            let ears = if channels == 1 { [left.midpoint(right); 2] } else { [left, right] };
            all.iter_mut().zip(ears).for_each(|(out, ear)| *out = S::from_sample(ear));
        }
        heartbeat.beat();
    };
    device.build_output_stream(config, fill, on_error, None).ok()
}
