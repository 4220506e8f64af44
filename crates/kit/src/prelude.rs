//! What most games need, to import beside `bevy::prelude::*`.
//!
//! [`Scene`](crate::Scene) is left out because Bevy's prelude has one too: import it by name.

pub use crate::{
    Bot, Client, Content, Host, Id,
    call::Call,
    client::{Introduction, Status},
    clock::{TICK, ticks},
    content::{Difficulty, Mechanic, Pack},
    host::{HostTick, Phase, Shift, StageOpened},
    id::ById,
    input::{Controls, Look, Verb},
    link::Conditions,
    offer::Refusal,
    save::{RegisterState, Saved},
    stage::{Flags, Outcome},
};
