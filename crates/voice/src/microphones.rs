//! Tells microphones from the other things that Linux offers to record.

use std::{cell::OnceCell, env, process::Command};

use cpal::{
    Device,
    traits::{DeviceTrait, HostTrait},
};

use crate::device::hush_the_system;

/// What ALSA lists as devices, and are only its filters, its bin, or bridges that print when they fail.
const NOT_DEVICES: [&str; 10] = [
    "null",
    "lavrate",
    "samplerate",
    "speexrate",
    "speex",
    "upmix",
    "vdownmix",
    "jack",
    "oss",
    "default",
];
/// The ids whose sound comes from whichever source the sound server chooses.
const BY_SERVER: [&str; 3] = ["", "alsa:pulse", "alsa:pipewire"];

#[derive(Clone, Debug, PartialEq)]
pub struct Microphone {
    /// The same from one run to the next.
    pub id: String,
    pub name: String,
}

/// It can take a second or two.
pub fn microphones() -> Vec<Microphone> {
    hush_the_system();
    let devices = cpal::default_host().input_devices().into_iter().flatten();
    let described = |device: Device| {
        let id = device.id().ok().filter(|id| is_worth_listing(&id.1))?;
        Some(Microphone { id: id.to_string(), name: device.description().ok()?.name().into() })
    };
    devices.filter_map(described).collect()
}

/// ALSA lists each card many times over. This way in is the one that can be shared.
fn is_worth_listing(id: &str) -> bool {
    if id.contains(":CARD=") { id.starts_with("sysdefault:") } else { !NOT_DEVICES.contains(&id) }
}

/// When the last microphone is unplugged, PulseAudio and PipeWire give whoever records a *monitor*
/// in its place, which is all that the computer plays. ALSA shows no sign of that, so this asks them.
#[derive(Default)]
pub struct Socket {
    first_source: OnceCell<String>,
}

impl Socket {
    /// With no server to ask, only the device itself can say otherwise.
    pub fn is_plugged(&self, id: &str) -> bool {
        let source = (cfg!(target_os = "linux") && BY_SERVER.contains(&id)).then(server_source);
        source.flatten().is_none_or(|source| self.is_microphone(&source))
    }

    /// A monitor that was there from the start, and is not of real speakers, is a virtual microphone.
    fn is_microphone(&self, source: &str) -> bool {
        let is_first = self.first_source.get_or_init(|| source.into()) == source;
        let is_of_speakers =
            ["alsa_", "bluez_", "auto_null"].iter().any(|it| source.starts_with(it));
        !source.ends_with(".monitor") || is_first && !is_of_speakers
    }
}

fn server_source() -> Option<String> {
    let ask = |words: &[&str]| {
        let answer = Command::new("pactl").args(words).output().ok()?;
        answer.status.success().then(|| String::from_utf8_lossy(&answer.stdout).trim().into())
    };
    let named = env::var("PULSE_SOURCE").ok();
    let named = named.filter(|name| ask(&["get-source-mute", name]).is_some());
    named.or_else(|| ask(&["get-default-source"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_card_is_listed_once_and_no_filter_is() {
        let mut ids =
            vec!["null", "speex", "pulse", "hw:CARD=1,DEV=0", "sysdefault:CARD=USB", "own"];
        ids.retain(|id| is_worth_listing(id));
        assert_eq!(ids, ["pulse", "sysdefault:CARD=USB", "own"]);
    }

    #[test]
    fn what_the_computer_plays_never_takes_a_microphones_place() {
        let taken = |sources: [&str; 3]| {
            let socket = Socket::default();
            sources.map(|source| socket.is_microphone(source))
        };
        let (headset, speakers) = ("alsa_input.usb", "alsa_output.pci.monitor");
        assert_eq!(taken([headset, speakers, "alsa_input.pci"]), [true, false, true]);
        assert_eq!(taken([speakers, headset, speakers]), [false, true, false]);
        assert_eq!(taken(["cable.monitor", "music.monitor", "cable.monitor"]), [true, false, true]);
    }
}
