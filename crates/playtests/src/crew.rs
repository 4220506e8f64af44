//! Players with whole sessions, on a network inside this process, so that they can drop out,
//! reconnect and take over as host at the speed of a simulation.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU32, Ordering},
        mpsc,
    },
};

use oddshift_game::{
    Connection, Home, Hosting, Listening, Lobby, Network, Reception, Session, Temp,
};
use oddshift_kit::{
    Bot, Client, Content, Id, Scene,
    bot::{Pilot, Step},
    client::Introduction,
    clock::ticks,
    level::Thing,
    link::{Conditions, Ending, Link, PeerKey, memory_link},
    photo::Jpeg,
};

use crate::{playtest::CONTENT, tap::lossy};

pub const LINK: Conditions = Conditions { round_trip_ms: 80.0, jitter_ms: 10.0, loss_percent: 1.0 };

/// Who is listening under each ticket.
type Exchange = Arc<Mutex<BTreeMap<String, mpsc::Sender<Box<dyn Link>>>>>;

pub struct Phone {
    name: String,
    exchange: Exchange,
    /// While above zero, nothing unreliable gets through to this player.
    deaf: Mutex<Arc<AtomicU32>>,
    can_listen: bool,
}

struct Desk {
    ticket: String,
    exchange: Exchange,
    arrivals: Mutex<mpsc::Receiver<Box<dyn Link>>>,
}

impl Phone {
    /// Someone whose name starts with "walled" cannot listen.
    pub fn new(name: &str, exchange: Exchange) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            exchange,
            deaf: Mutex::default(),
            can_listen: !name.starts_with("walled"),
        })
    }
}

impl Desk {
    fn open(exchange: &Exchange, ticket: &str) -> Box<dyn Reception> {
        let (sender, arrivals) = mpsc::channel();
        exchange.lock().unwrap().insert(ticket.into(), sender);
        Box::new(Self {
            ticket: ticket.into(),
            exchange: exchange.clone(),
            arrivals: arrivals.into(),
        })
    }
}

impl Reception for Desk {
    fn ticket(&self) -> String {
        self.ticket.clone()
    }
    fn accept(&mut self) -> Option<Box<dyn Link>> {
        self.arrivals.lock().unwrap().try_recv().ok()
    }
    fn renew(&mut self) {
        let mut exchange = self.exchange.lock().unwrap();
        let sender = exchange.remove(&self.ticket).unwrap();
        self.ticket += " renewed";
        exchange.insert(self.ticket.clone(), sender);
    }
    fn listening(&self) -> Option<Listening> {
        None
    }
}

impl Network for Phone {
    fn key(&self) -> PeerKey {
        PeerKey::named(&self.name)
    }
    fn dial(&self, ticket: &str) -> Result<Box<dyn Link>, Ending> {
        let [near, mut far] = memory_link(self.key(), LINK, 1);
        let deaf = Arc::<AtomicU32>::default();
        self.deaf.lock().unwrap().clone_from(&deaf);
        let desk = self.exchange.lock().unwrap().get(ticket).cloned().ok_or(Ending::WrongTicket)?;
        if let Err(unanswered) = desk.send(lossy(near, deaf)) {
            far.close(Ending::Unreachable);
            drop(unanswered);
        }
        Ok(far)
    }
    fn listen_like(&self, _: &str, name: &str) -> Option<Box<dyn Reception>> {
        self.can_listen.then(|| Desk::open(&self.exchange, name))
    }
    fn run(&self, lobby: Lobby) -> Hosting {
        Hosting::by_hand(lobby)
    }
}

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
        lobby.open(Desk::open(&self.exchange, "dedicated"));
        self.dedicated = Some(lobby);
    }

    /// `name` hosts `lobby`, under their name as its ticket.
    pub fn host(&mut self, name: &str, mut lobby: Lobby) {
        lobby.open(Desk::open(&self.exchange, name));
        self.add(name, |temp| Session::host(temp, lobby, None));
    }

    pub fn join(&mut self, name: &str, ticket: &str) -> Connection {
        self.add(name, |temp| Session::join(temp, ticket).unwrap());
        self.wait_until(10.0, |crew| {
            *crew.members[name].session.connection() != Connection::Joining
        });
        self.connection(name)
    }

    fn add(&mut self, name: &str, begin: impl FnOnce(Temp) -> (Session, Client)) {
        let phone = Phone::new(name, self.exchange.clone());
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

    /// The present link stops carrying anything to this player, and neither end is told.
    pub fn black_out(&mut self, name: &str) {
        self.members[name].phone.deaf.lock().unwrap().store(u32::MAX, Ordering::Relaxed);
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
