//! What can be done about one of the crew, such as hiding their photos or removing them.

use bevy::prelude::*;
use oddshift_game::Session;
use oddshift_kit::{Client, Id, link::Path};
use oddshift_kit_view::hud::{Member, style::*};

use super::{
    Aside, Choice, aside,
    crew::Order,
    focus::Foremost,
    pane::{self, Pane, Redraw},
    widgets::{beside, button, note},
};

/// A button on the page of each other player.
#[derive(Clone, Copy)]
pub struct PersonOption {
    /// What the button shows now. None leaves it out.
    pub label: fn(&World, &Member) -> Option<(Icon, Words)>,
    pub choose: fn(&mut World, &Member),
}

#[derive(Resource, Default)]
pub struct PersonOptions(pub Vec<PersonOption>);

pub fn plugin(app: &mut App) {
    app.add_plugins(pane::plugin::<Person>).add_systems(Update, close_if_gone.before(Redraw));
    app.world_mut().get_resource_or_init::<PersonOptions>().0.push(HIDE_PHOTOS);
}

const HIDE_PHOTOS: PersonOption = PersonOption {
    label: |world, Member { name, bot, .. }| {
        let (picture, words) = match world.resource::<Client>().hides_photos_of(name) {
            true => (Icon::Image, say("photo_show")),
            false => (Icon::ImageOff, say("photo_hide")),
        };
        (!bot).then(|| (picture, words.with("name", name)))
    },
    choose: |world, Member { name, .. }| {
        let mut client = world.resource_mut::<Client>();
        let hidden = client.hides_photos_of(name);
        client.hide_photos_of(name, !hidden);
    },
};

fn member(world: &World, player: Id) -> Option<Member> {
    let (scene, _) = world.get_resource::<Client>()?.view()?;
    Member::all(&scene).into_iter().find(|member| member.id == player)
}

fn open_on(world: &World) -> Option<Id> {
    let (Aside::Person(player) | Aside::Removing(player)) = aside(world) else { return None };
    Some(player)
}

pub(super) fn choose(world: &mut World, option: usize, player: Id) {
    if let Some(member) = member(world, player) {
        (world.resource::<PersonOptions>().0[option].choose)(world, &member);
    }
}

fn close_if_gone(world: &mut World) {
    if open_on(world).is_some_and(|player| member(world, player).is_none()) {
        world.insert_resource(Aside::Nothing);
    }
}

#[derive(Component, PartialEq)]
struct Person {
    member: Member,
    /// Each with its place among the options, and its icon's letter.
    options: Vec<(usize, char, Words)>,
    is_host: bool,
    is_asking: bool,
}

impl Pane for Person {
    fn read(world: &World) -> Option<Self> {
        let member = member(world, open_on(world)?)?;
        let options = world.resource::<PersonOptions>().0.iter().enumerate();
        let options = options.filter_map(|(index, option)| {
            (option.label)(world, &member).map(|(picture, words)| (index, picture.unicode(), words))
        });
        Some(Self {
            options: options.collect(),
            is_host: world.get_resource::<Session>()?.lobby().is_some(),
            is_asking: matches!(aside(world), Aside::Removing(_)),
            member,
        })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let Member { id, ref name, path, .. } = self.member;
        let remove = Choice::Order(Order::Remove(id));
        beside(ui, name.into(), |card| {
            if self.is_asking {
                card.spawn(note(say("crew_remove_note").with("name", name), PAPER));
                card.spawn(row(8.0)).with_children(|line| {
                    line.spawn((button(Choice::Back, Icon::X, say("crew_keep")), Foremost));
                    line.spawn(button(remove, Icon::UserX, say("crew_remove_for_good")));
                });
                return;
            }
            card.spawn((button(Choice::Back, Icon::ArrowLeft, say("menu_back")), Foremost));
            for (option, picture, words) in &self.options {
                let picture = Icon::try_from(*picture).unwrap_or(Icon::Dot);
                card.spawn(button(Choice::ForPerson(*option, id), picture, words.clone()));
            }
            if self.is_host {
                // The lobby's own bots can be added again, so they go with no question.
                let is_own_bot = self.member.bot && path == Some(Path::Local);
                let choice = if is_own_bot { remove } else { Choice::Toggle(Aside::Removing(id)) };
                card.spawn(button(choice, Icon::UserMinus, say("crew_remove")));
            }
        });
    }
}
