//! What the player has asked of the picture, the HUD and the sound.

use bevy::prelude::*;

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Preferences {
    /// Vertical, in degrees.
    pub field_of_view: f32,
    /// 1 is as the levels were lit.
    pub brightness: f32,
    /// 1 is the usual.
    pub text_size: f32,
    /// Whether sounds are put into words.
    pub captions: bool,
    pub head_bob: bool,
    /// Without it nothing strobes or flickers: alarms, lightning, blows and grain are steady.
    pub flashing: bool,
    /// From 0 to 1, as is each of `volumes`.
    pub master_volume: f32,
    /// By [`Bus`].
    pub volumes: [f32; 5],
}

/// A kind of sound, with a volume of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bus {
    Effects,
    Machines,
    Ambience,
    Alarms,
    Voices,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            field_of_view: 70.0,
            brightness: 1.0,
            text_size: 1.0,
            captions: true,
            head_bob: true,
            flashing: true,
            master_volume: 1.0,
            volumes: [1.0; 5],
        }
    }
}

impl Preferences {
    /// What to multiply a sound by. It is squared, as a slider then seems even to the ear.
    pub fn volume(&self, bus: Bus) -> f32 {
        (self.master_volume * self.volumes[bus as usize]).powi(2)
    }
}
