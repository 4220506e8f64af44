//! The whole picture, following a real host, with no GPU behind it.

mod canvas;
mod photos;

use std::sync::Arc;

use bevy::{asset::AssetPlugin, time::TimeUpdateStrategy};
use oddshift_kit::{
    Content, Host,
    client::Introduction,
    clock::TICK,
    content::Pack,
    host::summon,
    id::ById,
    item::{Item, ItemState},
    link::{PeerKey, memory_link},
    movement::Body,
    npc::Npc,
    player::MAX_PLAYERS,
    stage::Flags,
    writing::Label,
};

use super::{
    figure::Figure,
    piece::{Home, Piece},
    *,
};
use crate::{Eye, Quality};

const LEVEL: &str = r#"
[lobby.test]
name = "Test"
entrance = "near"
doors = [{ between = ["near", "far"], is = "door", id = "door" }]
items = [{ is = "crowbar", on = ["table"] }, { is = "tile", on = ["table"] }]
npc = [{ id = "dummy", is = "dummy", rooms = ["near"], count = 0 }]

[npc.dummy]
name = "Dummy"
role = "minion"
health = 10
notice_range = 0.01

[item.tile]
name = "Tile"
model = "tile"

[model.tile]
parts = [{ box = [0.2, 0.2, 0.2] }, { text = "{label}", at = [0, 0, 0.1] }]

[[room.test]]
id = "near"
name = "Near"
at = [0, 0]
size = [8, 8]

[[room.test]]
id = "far"
name = "Far"
at = [0, -8]
size = [8, 8]
things = [
    { is = "table", id = "table", north = 4 },
    { is = "lever", id = "left", west = 4 },
    { is = "lever", id = "right", east = 4 },
]
"#;

struct Game {
    app: App,
    content: Arc<Content>,
    host: Host,
    others: Vec<Client>,
    joined: u8,
}

impl Game {
    fn new() -> Self {
        let content =
            Arc::new(Content::load(&[Pack::of_one_file("test.toml", LEVEL)], &[]).unwrap());
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, AssetPlugin::default()))
            .insert_resource(Quality::Low)
            .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
            .init_asset::<Mesh>()
            .init_asset::<Image>()
            .add_plugins(plugin);
        let host = Host::new(content.clone(), 0, |_: &mut App| {});
        let mut game = Self { app, content, host, others: Vec::new(), joined: 0 };
        let client = game.join("me");
        game.app.insert_resource(client);
        game.wait();
        game
    }

    fn join(&mut self, name: &str) -> Client {
        self.joined += 1;
        let [near, far] = memory_link(PeerKey([self.joined; 32]), default(), 0);
        self.host.admit(near);
        Client::new(self.content.clone(), far, Introduction::person(name))
    }

    fn tick(&mut self) {
        if let Some(mut client) = self.app.world_mut().get_resource_mut::<Client>() {
            client.tick();
        }
        self.others.iter_mut().for_each(Client::tick);
        self.host.tick();
        self.app.update();
    }

    fn wait(&mut self) {
        (0..60).for_each(|_| self.tick());
    }

    fn me(&self) -> Id {
        self.app.world().resource::<Client>().view().unwrap().1
    }

    fn thing(&self, id: &str) -> Id {
        self.host.scene().thing_called(id).unwrap()
    }

    fn meshes(&self) -> usize {
        self.app.world().resource::<Assets<Mesh>>().len()
    }

    /// Where each visible piece of something is.
    fn seen(&mut self, id: Id) -> Vec<Vec3> {
        let mut pieces = self.app.world_mut().query::<(&Piece, &Transform)>();
        (pieces.iter(self.app.world()))
            .filter(|(piece, _)| piece.of == Some(id) && piece.is_seen)
            .map(|(.., at)| at.translation)
            .collect()
    }

    fn count<C: Component>(&mut self) -> usize {
        self.app.world_mut().query::<&C>().iter(self.app.world()).count()
    }
}

#[test]
fn the_picture_and_its_meshes_go_with_the_client_and_the_eye_stays() {
    let mut game = Game::new();
    assert!(game.count::<Piece>() > 0 && game.meshes() > 10);
    game.app.world_mut().remove_resource::<Client>();
    game.wait();
    assert_eq!((game.count::<Piece>(), game.count::<Eye>()), (0, 1));
    assert!(game.meshes() <= 2, "only the speck and the particles may remain");
}

#[test]
fn a_room_is_drawn_only_while_its_door_is_open() {
    let mut game = Game::new();
    let (table, door) = (game.thing("table"), game.thing("door"));
    for open in [false, true, false] {
        game.host.world_mut().set(door, Flags::default().with(Flags::ON, open));
        game.wait();
        assert_eq!(!game.seen(table).is_empty(), open);
    }
}

#[test]
fn a_lever_thrown_out_of_sight_is_seen_thrown_from_the_first_frame_and_its_twin_is_not() {
    let mut game = Game::new();
    let levers = ["left", "right"].map(|id| game.thing(id));
    let arms_up = |game: &mut Game| {
        let mut pieces = game.app.world_mut().query::<(&Piece, &Transform)>();
        levers.map(|lever| {
            let mut pieces = pieces.iter(game.app.world());
            let arm = pieces.find(|(it, _)| it.of == Some(lever) && it.home == Home::Room(1));
            arm.filter(|(arm, _)| arm.shown).map(|(_, at)| at.up().y)
        })
    };
    let set = |game: &mut Game, id, flags| {
        let thing = game.thing(id);
        game.host.world_mut().set(thing, flags);
    };
    set(&mut game, "door", Flags::ON);
    game.wait();
    let [before, twin] = arms_up(&mut game);
    set(&mut game, "door", Flags::default());
    game.wait();
    set(&mut game, "left", Flags::ON);
    game.wait();
    assert_eq!(arms_up(&mut game), [None; 2]);

    set(&mut game, "door", Flags::ON);
    let frames = (0..60).map(|_| (game.tick(), arms_up(&mut game)).1);
    let seen = Vec::from_iter(frames.filter(|arms| arms[0].is_some()));
    assert!(seen[0][0] != before && seen.iter().all(|arms| *arms == [seen[0][0], twin]));
}

#[test]
fn a_crowd_of_one_kind_takes_no_more_meshes_than_one_of_them() {
    let [one, crowd] = [1, 30].map(|count| {
        let mut game = Game::new();
        (0..count).for_each(|_| _ = summon(game.host.world_mut(), 0));
        game.wait();
        assert_eq!(game.count::<Figure>(), count);
        game.meshes()
    });
    assert_eq!(crowd, one);
}

#[test]
fn an_item_shows_within_its_holders_body_and_not_in_a_pocket() {
    let mut game = Game::new();
    let (me, (id, &item)) = (game.me(), game.host.scene().items().next().unwrap());
    game.host.world_mut().set(id, Item { state: ItemState::Held { by: me }, ..item });
    game.wait();
    let eye = game.host.scene().body(me).eye();
    assert!(game.seen(id)[0].distance(eye) < oddshift_kit::movement::RADIUS);

    game.host
        .world_mut()
        .set(id, Item { state: ItemState::Inventory { by: me, pocket: 0 }, ..item });
    game.wait();
    assert!(game.seen(id).is_empty());
}

#[test]
fn every_seat_has_a_hat_and_a_teammate_who_leaves_is_gone() {
    let mut game = Game::new();
    for seat in 1..=MAX_PLAYERS {
        assert!(game.content.models.contains_key(&format!("crew_hat_{seat}")));
    }
    game.others = vec![game.join("other")];
    game.wait();
    let other = game.others[0].view().unwrap().1;
    assert_eq!(
        game.seen(other).len(),
        16,
        "a torso, a head, a hat, eyes and four limbs in three parts"
    );
    game.others.clear();
    game.wait();
    assert!(game.seen(other).is_empty());
}

#[test]
fn an_npc_stands_on_the_crews_rig_and_lies_down_when_beaten_and_then_is_gone() {
    let mut game = Game::new();
    let dummy = summon(game.host.world_mut(), 0).unwrap();
    game.host.world_mut().set(dummy, Body { feet: vec3(2.0, 0.0, 2.0), ..default() });
    let height = |game: &mut Game| game.seen(dummy).iter().map(|at| at.y).reduce(f32::max).unwrap();
    game.wait();
    assert!(height(&mut game) > 1.4);

    game.host.world_mut().of_mut::<Npc>(dummy).unwrap().health = 0.0;
    game.wait();
    assert!(height(&mut game) < 0.7);
    (0..3).for_each(|_| game.wait());
    assert_eq!(game.count::<Figure>(), 0);
}

#[test]
fn a_tile_shows_the_label_that_it_has_now() {
    let mut game = Game::new();
    let (tile, _) = game.host.scene().items().last().unwrap();
    for label in ["7", "1066", ""] {
        game.host.world_mut().put(tile, Some(Label(label.into())));
        game.wait();
        let world = game.app.world_mut();
        let mut pieces = world.query::<&Piece>();
        let ink = pieces
            .iter(world)
            .filter(|piece| piece.of == Some(tile))
            .flat_map(|piece| &piece.mould.ink);
        let corners =
            ink.map(|ink| world.resource::<Assets<Mesh>>().get(ink).unwrap().count_vertices());
        assert_eq!(corners.sum::<usize>(), 4 * label.len());
    }
}
