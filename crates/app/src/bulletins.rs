//! Tells the HUD what only the session knows: drops, hand-overs, saves and the offer of a bot.

use std::time::Duration;

use bevy::{prelude::*, time::common_conditions::on_real_timer};
use oddshift_game::{Connection, Session};
use oddshift_kit::{Client, clock::seconds};
use oddshift_kit_view::hud::{
    Action, Bulletin, Bulletins, MenuTip,
    style::{Words, say},
};

use crate::{
    cause,
    options::Options,
    reloading::{self, Reloading},
    session,
};

/// Each look at the lobby waits for its tick to end, so it is not taken on every frame.
const EVERY: Duration = Duration::from_millis(250);
const NOTICE_LASTS: Duration = Duration::from_secs(3);
const NEWS_LASTS: Duration = Duration::from_secs(12);

/// What has happened in this stay that is told for a while, with the time that each has left.
#[derive(Resource)]
pub struct News {
    was_host: bool,
    fresh: Vec<(Bulletin, Duration)>,
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, post.run_if(resource_exists::<News>).run_if(on_real_timer(EVERY)));
}

impl News {
    pub fn of(session: &Session, warning: Option<String>) -> Self {
        let fresh = warning.map(|words| (trouble(words.into()), NEWS_LASTS)).into_iter().collect();
        Self { was_host: session.lobby().is_some(), fresh }
    }

    pub fn add_notice(&mut self, words: Words) {
        self.fresh.retain(|(line, _)| line.words != words);
        self.fresh.push((notice(words), NOTICE_LASTS));
    }

    pub fn add_trouble(&mut self, words: Words) {
        self.fresh.push((trouble(words), NEWS_LASTS));
    }
}

fn notice(words: Words) -> Bulletin {
    Bulletin { words, is_trouble: false, remedy: None }
}

fn trouble(words: Words) -> Bulletin {
    Bulletin { words, is_trouble: true, remedy: None }
}

fn offer(words: Words, action: Action, does: Words) -> Bulletin {
    Bulletin { words, is_trouble: false, remedy: Some((action, does)) }
}

/// What is going on, while the player is cut off.
pub fn interruption(connection: &Connection) -> Option<Words> {
    match connection {
        Connection::Reconnecting(_) => Some(say("news_reconnecting")),
        Connection::Moving(_) => Some(say("news_moving")),
        _ => None,
    }
}

fn post(
    session: Res<Session>,
    client: Res<Client>,
    options: Res<Options>,
    reloading: Option<Res<Reloading>>,
    mut news: ResMut<News>,
    mut bulletins: ResMut<Bulletins>,
    mut tip: ResMut<MenuTip>,
) {
    let (connection, lobby) = (session.connection(), session.lobby());
    if let Some(lobby) = lobby.as_ref().filter(|_| !news.was_host) {
        let hosting = offer(say("news_host"), Action::Menu, say("news_host_menu"));
        let unwritten =
            session::publish(&options, lobby).err().map(|why| trouble(cause::words(&why.into())));
        news.fresh.extend([hosting].into_iter().chain(unwritten).map(|line| (line, NEWS_LASTS)));
        news.was_host = true;
    }
    news.fresh.retain_mut(|(_, left)| left.checked_sub(EVERY).map(|less| *left = less).is_some());

    let cut_off =
        interruption(connection).zip(connection.patience()).map(|(words, left)| Bulletin {
            remedy: Some((Action::Menu, say("news_give_up"))),
            ..trouble(
                say("news_patience")
                    .with("what", words)
                    .with_number("seconds", seconds(left).ceil()),
            )
        });
    let unsaved =
        lobby.as_ref().and_then(|lobby| lobby.save_trouble()).map(|why| trouble(why.into()));
    let alone = (session.is_offered_a_bot(&client))
        .then(|| offer(say("news_alone"), Action::AskForBot, Action::AskForBot.label()));
    let fresh = news.fresh.iter().map(|(line, _)| line.clone());
    let fetching = session.fetched(&client).map(|fetched| notice(reloading::progress(fetched)));
    let mistakes = reloading.iter().flat_map(|pack| pack.troubles()).map(trouble);
    bulletins.0 = fetching
        .or(cut_off)
        .into_iter()
        .chain(unsaved)
        .chain(mistakes)
        .chain(fresh)
        .chain(alone)
        .collect();
    tip.0 = lobby.and_then(|lobby| lobby.ticket()).map(|_| "news_invite");
}
