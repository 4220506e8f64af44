//! Oddshift itself: its content, its office, and the lobby that hosts a crew.

pub mod bench;
pub mod drive;
mod event_log;
mod findings;
mod home;
mod lobby;
mod network;
mod note;
mod office;
mod options;
mod pace;
pub mod saves;
mod session;
mod settings;
pub mod sim;
pub mod soak;
pub mod storm;
mod watch;

use std::{path::Path, sync::Arc};

use oddshift_kit::{
    Content,
    content::{Pack, Problems},
    pack,
};

pub use self::{
    event_log::EventLog,
    home::{Home, SavedGame},
    lobby::{BOT_NAMES, Hosting, Listening, Lobby, Reception, Setup},
    network::Network,
    office::Office,
    options::{HostOptions, OpenError, Opened, UnknownShift, find_shift},
    pace::{Pace, Rest},
    session::{Connection, Session, Temp},
    settings::Settings,
    watch::PackWatch,
};

/// The built-in content, with the pack in `folder` laid over it.
pub fn load_content(folder: Option<&Path>) -> Result<Arc<Content>, Problems> {
    load_with(folder.map(Pack::from_folder).transpose()?)
}

pub fn load_with(pack: Option<Pack>) -> Result<Arc<Content>, Problems> {
    let built_in = [
        pack!("game": "menu_words.toml", "office.toml", "office_decor.toml", "office_models.toml", "office_props.toml", "pack_words.toml", "talk_words.toml"),
        oddshift_reactor::content(),
        oddshift_school::content(),
        oddshift_mystery::content(),
    ];
    let packs: Vec<_> = built_in.into_iter().chain(pack).collect();
    let mechanics =
        [&oddshift_reactor::MECHANICS, oddshift_school::MECHANICS, oddshift_mystery::MECHANICS]
            .concat();
    Content::load(&packs, &mechanics).map(Arc::new)
}
