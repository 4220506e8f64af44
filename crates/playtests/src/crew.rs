//! Players with whole sessions, on a network inside this process, so that they can drop out,
//! reconnect and take over as host at the speed of a simulation.

use std::{collections::BTreeMap, sync::Arc};

use oddshift_game::{
    Connection, Home, Lobby, Session, Temp,
    storm::{Exchange, Phone},
};
use oddshift_kit::{
    Bot, Client, Content, Id, Scene,
    bot::{Pilot, Step},
    client::Introduction,
    clock::ticks,
    level::Thing,
    link::{Conditions, Weather},
    photo::Jpeg,
};

use crate::playtest::CONTENT;

pub const LINK: Conditions = Conditions { round_trip_ms: 80.0, jitter_ms: 10.0, loss_percent: 1.0 };

pub struct Member {
    pub session: Session,
    pub client: Client,
    bot: Bot,
    phone: Arc<Phone>,
}

/// Every member is played by a bot.
#[derive(Default)]
pub struct Crew {
    exchange: Exchange,
    pub members: BTreeMap<String, Member>,
    /// A host that no member plays on.
    pub dedicated: Option<Lobby>,
    /// What those who join from now on start with, in place of the tests' own content.
    pub content: Option<Arc<Content>>,
    /// Where those who join from now on save a game that they take over.
    pub home: Option<Home>,
}

impl Crew {
    /// Serves `lobby` under the ticket "dedicated", in place of any other.
    pub fn serve(&mut self, mut lobby: Lobby) {
        lobby.open(self.exchange.listen("dedicated"));
        self.dedicated = Some(lobby);
    }

    /// `name` hosts `lobby`, under their name as its ticket.
    pub fn host(&mut self, name: &str, mut lobby: Lobby) {
        lobby.open(self.exchange.listen(name));
        self.add(name, |temp| Session::host(temp, lobby, None));
    }

    pub fn join(&mut self, name: &str, ticket: &str) -> Connection {
        self.add(name, |temp| Session::join(temp, ticket).unwrap());
        self.wait_until(10.0, |crew| {
            *crew.members[name].session.connection() != Connection::Joining
        });
        self.connection(name)
    }

    /// Someone whose name starts with "walled" cannot listen.
    fn add(&mut self, name: &str, begin: impl FnOnce(Temp) -> (Session, Client)) {
        let mut phone = self.exchange.phone(name, LINK, 1);
        phone.can_listen = !name.starts_with("walled");
        let phone = Arc::new(phone);
        let (session, client) = begin(Temp {
            content: self.content.as_ref().unwrap_or(&CONTENT).clone(),
            who: Introduction::bot(name),
            network: phone.clone(),
            home: self.home.clone(),
        });
        self.members.insert(name.into(), Member { session, client, bot: Bot::default(), phone });
    }

    pub fn leave(&mut self, name: &str) {
        let member = self.members.get_mut(name).unwrap();
        member.session.leave(&mut member.client);
    }

    pub fn weather(&self, name: &str) -> &Weather {
        &self.members[name].phone.weather
    }

    pub fn connection(&self, name: &str) -> Connection {
        self.members[name].session.connection().clone()
    }

    pub fn seen_by(&self, name: &str) -> Scene<'_> {
        self.members[name].client.view().unwrap().0
    }

    /// In place of its bot, this player takes a photo and pins it on the nearest thing that will hold one.
    pub fn pins_a_photo(&mut self, name: &str, jpeg: &Jpeg) -> Id {
        let (mut pilot, mut shot) = (Pilot::default(), None);
        for _ in 0..ticks(30.0) {
            let client = &mut self.members.get_mut(name).unwrap().client;
            shot = shot.or_else(|| {
                client.shoot().ok().inspect(|shot| client.develop(*shot, jpeg.clone()))
            });
            let (mut controls, (scene, me)) = (client.controls.clone(), client.view().unwrap());
            let is_fixed = |thing: &Thing| {
                thing.door.is_none() && !thing.placed.model.groups[0].parts.is_empty()
            };
            let away = |id: &Id| scene.position(*id).unwrap().distance(scene.body(me).feet) as u32;
            let near = scene
                .things()
                .filter(|(id, thing)| is_fixed(thing) && scene.room_of(*id) == scene.room_of(me));
            match (
                shot.and_then(|shot| client.photo_of(shot)),
                near.map(|(id, _)| id).min_by_key(away),
            ) {
                (Some(photo), _) if scene.pin(photo).is_some() => return photo,
                (Some(photo), Some(on)) => {
                    _ = pilot.follow(&scene, me, Step::Pin { photo, on }, true, &mut controls)
                }
                _ => pilot.rest(&mut controls),
            }
            client.controls = controls;
            self.tick_but_for_the_bot_of(name);
        }
        panic!("{name} could not pin a photo");
    }

    pub fn tick(&mut self) {
        self.tick_but_for_the_bot_of("");
    }

    fn tick_but_for_the_bot_of(&mut self, steered: &str) {
        for (name, Member { session, client, bot, .. }) in &mut self.members {
            if name != steered {
                bot.play(client);
            }
            client.tick();
            session.tick(client);
        }
        self.dedicated.iter_mut().for_each(Lobby::tick);
        let hosted = self.members.values().filter_map(|member| member.session.lobby());
        let violations = hosted.flat_map(|lobby| lobby.host.violations());
        let violations: Vec<_> = violations
            .chain(self.dedicated.iter().flat_map(|lobby| lobby.host.violations()))
            .collect();
        assert_eq!(violations, Vec::<String>::new());
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..ticks(seconds)).for_each(|_| self.tick());
    }

    /// Gives the seconds that it took.
    #[track_caller]
    pub fn wait_until(&mut self, seconds: f32, done: impl Fn(&Self) -> bool) -> f32 {
        let took = (0..ticks(seconds)).find(|_| {
            done(self) || {
                self.tick();
                false
            }
        });
        let Some(took) = took else { panic!("it did not happen within {seconds} s") };
        oddshift_kit::clock::seconds(took)
    }
}
