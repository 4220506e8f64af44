//! Lists the microphones, without the other things that ALSA offers to record.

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
}
