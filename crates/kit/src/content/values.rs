//! Small values that check themselves as they are read.

use std::{fmt, str::FromStr};

use bevy::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Weapon;

/// Picks one figure of each [`Scaled`]. It has no other effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Difficulty {
    /// Takes each `easy` figure.
    Easy,
    /// Takes each `normal` figure. A new host starts with it.
    #[default]
    Normal,
    /// Takes each `hard` figure.
    Hard,
}

impl Difficulty {
    /// From the easiest to the hardest.
    pub const ALL: [Self; 3] = [Self::Easy, Self::Normal, Self::Hard];

    /// As content spells it, and as it is parsed.
    pub fn name(self) -> &'static str {
        ["easy", "normal", "hard"][self as usize]
    }

    /// After the hardest comes the easiest.
    #[must_use]
    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Difficulty {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = Self::ALL.into_iter().find(|difficulty| difficulty.name() == text);
        named.ok_or("expected easy, normal or hard")
    }
}

/// One number, or one for each difficulty.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a number, or { easy = …, normal = …, hard = … }")]
pub enum Scaled {
    /// `5`
    Same(f32),
    /// `{ easy = 3, normal = 5, hard = 8 }`
    Each {
        /// Its value in an easy shift
        easy: f32,
        /// Its value in a normal shift
        normal: f32,
        /// Its value in a hard shift
        hard: f32,
    },
}

impl Scaled {
    /// The figure that applies at this difficulty.
    pub fn on(self, difficulty: Difficulty) -> f32 {
        match self {
            Self::Same(value) => value,
            Self::Each { easy, normal, hard } => [easy, normal, hard][difficulty as usize],
        }
    }
}

/// A number above zero.
#[derive(Clone, Copy, Debug, Deref, Deserialize, JsonSchema)]
#[serde(try_from = "f32")]
pub struct Positive(pub(super) f32);

/// For a key's usual value.
pub(super) fn positive<const VALUE: u8>() -> Positive {
    Positive(VALUE.into())
}

impl TryFrom<f32> for Positive {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        if value > 0.0 { Ok(Self(value)) } else { Err(format!("must be above 0, not {value}")) }
    }
}

/// sRGB, written `"#rrggbb"`.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(crate) struct Colour(pub [u8; 3]);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
            Some([_, red, green, blue]) => Ok(Self([red, green, blue])),
            None => Err(format!("`{text}` is not a colour like \"#3fa7a0\"")),
        }
    }
}

/// The figures of the rules that every level shares.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Usually 3
    pub walk_speed: Positive,
    /// Usually 5.2
    pub sprint_speed: Positive,
    /// Usually 6
    pub sprint_seconds: Positive,
    /// Usually 1.5
    pub crouch_speed: Positive,
    /// Usually 0.7
    pub jump_height: Positive,
    /// Usually 8
    pub throw_speed: Positive,
    /// A use starts within this distance. Usually 2
    pub reach: Positive,
    /// A hold is cancelled beyond this distance. Usually 2.5
    pub leash: Positive,
    /// A hold is cancelled after this long with no input from its holder. Usually 0.25
    pub silence: Positive,
    /// A lease lasts at least this long. Usually 0.25
    pub minimum_ownership: Positive,
    /// Nobody can claim a thing for this long after a lease. Usually 0.5
    pub lockout: Positive,
    /// Until a downed player returns at the entrance. Usually 45
    pub downed_seconds: Positive,
    /// Usually 4
    pub revive_seconds: Positive,
    /// The harm that a revived player gets up with. Usually 50
    pub revived_harm: f32,
    /// Harm a second in a room whose hazard is 100. Usually 3
    pub hazard_harm: f32,
    /// Harm lost each second out of danger. Usually 0.3
    pub recovery: f32,
    /// A player is in danger for this long after a blow. Usually 5
    pub shaken: f32,
    /// What a player fights with who holds no weapon
    pub hands: Weapon,
    /// How far a sprint is heard. Usually 9
    pub sprint_noise: f32,
    /// How far a call is heard. Usually 7
    pub call_noise: f32,
    /// How far a voice carries to the crew. Usually 20
    pub voice_range: f32,
    /// How far NPCs hear the loudest voice. Usually 14
    pub voice_noise: f32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            walk_speed: Positive(3.0),
            sprint_speed: Positive(5.2),
            sprint_seconds: Positive(6.0),
            crouch_speed: Positive(1.5),
            jump_height: Positive(0.7),
            throw_speed: Positive(8.0),
            reach: Positive(2.0),
            leash: Positive(2.5),
            silence: Positive(0.25),
            minimum_ownership: Positive(0.25),
            lockout: Positive(0.5),
            downed_seconds: Positive(45.0),
            revive_seconds: Positive(4.0),
            revived_harm: 50.0,
            hazard_harm: 3.0,
            recovery: 0.3,
            shaken: 5.0,
            hands: default(),
            sprint_noise: 9.0,
            call_noise: 7.0,
            voice_range: 20.0,
            voice_noise: 14.0,
        }
    }
}
