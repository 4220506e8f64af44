//! Records through PulseAudio, or PipeWire in its place, from a microphone and nothing else.
//!
//! When the last microphone is unplugged, these servers move whoever records to a *monitor*, which is
//! all that the computer plays. ALSA shows no sign of that. So the recording is made here, is checked
//! before its first sample is read, and may not be moved.

use std::{
    cell::OnceCell,
    sync::mpsc,
    time::{Duration, Instant},
};

use libpulse_binding::{
    context::{self, Context},
    def::BufferAttr,
    mainloop::standard::Mainloop,
    sample::{Format, Spec},
    stream::{self, PeekResult, Stream},
    time::MicroSeconds,
};

use crate::{
    RATE,
    device::{Flow, Heartbeat, PERIOD_MS, WATCH_EVERY},
};

/// The ids whose sound comes from whichever source the server chooses.
pub const IDS: [&str; 3] = ["", "alsa:pulse", "alsa:pipewire"];
const PATIENCE: Duration = Duration::from_secs(3);
const ASK_EVERY: Duration = Duration::from_secs(1);

pub struct Server {
    /// Dropped before the loop that it runs on.
    context: Context,
    events: Mainloop,
}

/// The names of the devices that are chosen in the system's sound settings.
#[derive(PartialEq)]
struct Choices {
    source: String,
    sink: String,
}

/// Remembers which source was the first to be offered.
#[derive(Default)]
pub struct Socket(OnceCell<String>);

impl Socket {
    /// A monitor is a virtual microphone if it was there from the start, and is not of what plays.
    fn is_microphone(&self, source: &str, sink: &str) -> bool {
        let is_first = self.0.get_or_init(|| source.into()) == source;
        let Some(watched) = source.strip_suffix(".monitor") else { return true };
        let is_speakers = ["alsa_", "bluez_", "auto_null"].iter().any(|it| watched.starts_with(it));
        is_first && !is_speakers && watched != sink
    }
}

impl Server {
    /// None if the machine runs none.
    pub fn connect() -> Option<Self> {
        let events = Mainloop::new()?;
        let mut server = Self { context: Context::new(&events, "Oddshift")?, events };
        server.context.connect(None, context::FlagSet::NOFLAGS, None).ok()?;
        server.wait_for(|context| (context.get_state() == context::State::Ready).then_some(()))?;
        Some(server)
    }

    /// Waits a moment for news, and takes it in. None once the server has gone.
    fn turn(&mut self) -> Option<()> {
        self.events.prepare(MicroSeconds::try_from(WATCH_EVERY).ok()).ok()?;
        self.events.poll().and_then(|_| self.events.dispatch()).ok()?;
        let is_over = [context::State::Failed, context::State::Terminated];
        (!is_over.contains(&self.context.get_state())).then_some(())
    }

    fn wait_for<T>(&mut self, mut answer: impl FnMut(&Context) -> Option<T>) -> Option<T> {
        let began = Instant::now();
        while began.elapsed() < PATIENCE {
            self.turn()?;
            if let Some(answer) = answer(&self.context) {
                return Some(answer);
            }
        }
        None
    }

    fn ask(&self, answer: mpsc::Sender<Choices>) {
        self.context.introspect().get_server_info(move |info| {
            let [source, sink] = [&info.default_source_name, &info.default_sink_name]
                .map(|name| name.as_deref().unwrap_or_default().into());
            _ = answer.send(Choices { source, sink });
        });
    }

    /// `listener` is handed the sound in one channel, at [`RATE`]. None if there is no microphone.
    pub fn record(
        mut self,
        socket: &Socket,
        heartbeat: Heartbeat,
        listener: impl FnMut(&[f32]) + 'static,
    ) -> Option<Box<dyn Flow>> {
        let (asking, answers) = mpsc::channel();
        self.ask(asking.clone());
        let choices = self.wait_for(|_| answers.try_recv().ok())?;
        let spec = Spec { format: Format::F32le, channels: 1, rate: RATE };
        let mut stream = Stream::new(&mut self.context, "Microphone", &spec, None)?;
        let any = u32::MAX;
        let fragsize = spec.frame_size() as u32 * RATE * PERIOD_MS / 1000;
        let buffer =
            BufferAttr { fragsize, maxlength: any, tlength: any, prebuf: any, minreq: any };
        let flags = stream::FlagSet::DONT_MOVE | stream::FlagSet::ADJUST_LATENCY;
        stream.connect_record(None, Some(&buffer), flags).ok()?;
        self.wait_for(|_| (stream.get_state() != stream::State::Creating).then_some(()))?;
        socket.is_microphone(&stream.get_device_name()?, &choices.sink).then_some(())?;
        Some(Box::new(Recording {
            stream,
            server: self,
            choices,
            asking,
            answers,
            asked_at: Instant::now(),
            heartbeat,
            listener,
        }))
    }
}

struct Recording<L> {
    stream: Stream,
    server: Server,
    choices: Choices,
    asking: mpsc::Sender<Choices>,
    answers: mpsc::Receiver<Choices>,
    asked_at: Instant,
    heartbeat: Heartbeat,
    listener: L,
}

impl<L: FnMut(&[f32])> Flow for Recording<L> {
    /// It ends with its microphone, and when another is chosen.
    fn run(&mut self) -> Option<()> {
        self.server.turn()?;
        loop {
            match self.stream.peek().ok()? {
                PeekResult::Empty => break,
                PeekResult::Hole(_) => {}
                PeekResult::Data(bytes) => {
                    let samples = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes);
                    (self.listener)(&Vec::from_iter(samples));
                    self.heartbeat.beat();
                }
            }
            self.stream.discard().ok()?;
        }
        if self.asked_at.elapsed() > ASK_EVERY {
            self.asked_at = Instant::now();
            self.server.ask(self.asking.clone());
        }
        self.answers.try_iter().all(|choices| choices == self.choices).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_computer_plays_never_takes_a_microphones_place() {
        let taken = |sources: [&str; 3]| {
            let socket = Socket::default();
            sources.map(|source| socket.is_microphone(source, "effects"))
        };
        let (headset, speakers) = ("alsa_input.usb", "alsa_output.pci.monitor");
        assert_eq!(taken([headset, speakers, "alsa_input.pci"]), [true, false, true]);
        assert_eq!(taken([speakers, headset, speakers]), [false, true, false]);
        assert_eq!(taken(["cable.monitor", "music.monitor", "cable.monitor"]), [true, false, true]);
        assert_eq!(taken(["effects.monitor", headset, "effects.monitor"]), [false, true, false]);
    }
}
