//! The crew beside the in-game menu, and the orders that its host can give.

use bevy::prelude::*;
use oddshift_game::Session;
use oddshift_kit::{Client, Id, phrase::phrase, player::MAX_PLAYERS};
use oddshift_kit_view::hud::{Member, ready_mark, style::*};

use super::{
    Aside, Choice, aside, is_on,
    pane::{self, Pane, Redraw},
    widgets::{Look, beside, button, button_node, note, stop},
};
use crate::{
    pause::Owed,
    session::{self, Screen},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Remove(Id),
    AddBot,
    NextDifficulty,
    ToggleLock,
    RenewTicket,
}

/// A ping changes too often to redraw the buttons for, so it is written in place.
#[derive(Component)]
struct ConnectionOf(Member);

pub fn plugin(app: &mut App) {
    app.add_plugins(pane::plugin::<Crew>)
        .add_systems(Update, write_connections.after(Redraw).run_if(in_state(Screen::Menu)));
}

impl Order {
    pub fn give(self, world: &mut World) -> anyhow::Result<()> {
        if matches!(self, Self::Remove(_) | Self::AddBot) {
            world.insert_resource(Aside::Nothing);
            world.insert_resource(Owed::AN_ORDER);
        }
        let mut lobby = world.resource::<Session>().lobby().ok_or(phrase("lobby_not_host"))?;
        let (difficulty, locked) = (lobby.office().difficulty, lobby.is_locked());
        match self {
            Self::Remove(player) => lobby.remove(player),
            Self::AddBot => lobby.add_bot(),
            Self::NextDifficulty => lobby.set_difficulty(difficulty.next()),
            Self::ToggleLock => lobby.set_locked(!locked),
            Self::RenewTicket => {
                lobby.renew_ticket();
                session::publish(world.resource(), &lobby)?;
            }
        }
        Ok(())
    }
}

#[derive(Component, PartialEq)]
struct Crew {
    members: Vec<Member>,
    me: Id,
    /// Only for the host.
    rules: Option<Rules>,
}

#[derive(PartialEq)]
struct Rules {
    difficulty: Words,
    /// None in solo play, where there is no door to lock.
    locked: Option<bool>,
}

impl Pane for Crew {
    fn read(world: &World) -> Option<Self> {
        (is_on(world, Screen::Menu) && aside(world) == Aside::Nothing).then_some(())?;
        let (scene, me) = world.get_resource::<Client>()?.view()?;
        let rules = world.get_resource::<Session>()?.lobby().map(|lobby| Rules {
            difficulty: say(lobby.office().difficulty.name()),
            locked: lobby.ticket().map(|_| lobby.is_locked()),
        });
        Some(Self { members: Member::all(&scene), me, rules })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        let count = say("crew_count").with_number("count", self.members.len());
        beside(ui, count.with_number("most", MAX_PLAYERS), |card| {
            if let Some(rules) = &self.rules {
                rules.draw(self.members.len() < MAX_PLAYERS, card);
            }
            card.spawn(column(2.0)).with_children(|list| {
                self.members.iter().for_each(|member| self.draw_member(member, list));
            });
        });
    }
}

impl Rules {
    fn draw(&self, has_a_free_seat: bool, card: &mut ChildSpawnerCommands) {
        let order = |order, picture, words| button(Choice::Order(order), picture, words);
        let lines = Node { flex_wrap: FlexWrap::Wrap, row_gap: px(6), ..row(8.0) };
        card.spawn(lines).with_children(|line| {
            let next = say("crew_next_shift").with("difficulty", &self.difficulty);
            line.spawn(order(Order::NextDifficulty, Icon::Gauge, next));
            match self.locked {
                Some(true) => {
                    _ = line.spawn(order(Order::ToggleLock, Icon::Lock, say("crew_unlock")))
                }
                Some(false) => {
                    _ = line.spawn(order(Order::ToggleLock, Icon::LockOpen, say("crew_lock")))
                }
                None => {}
            }
            if has_a_free_seat {
                line.spawn(order(Order::AddBot, Icon::Bot, say("crew_add_bot")));
            }
        });
        if self.locked == Some(true) {
            card.spawn(note(say("crew_locked"), YELLOW));
        }
    }
}

impl Crew {
    fn draw_member(&self, member: &Member, list: &mut ChildSpawnerCommands) {
        let is_me = member.id == self.me;
        let name =
            if is_me { say("crew_you").with("name", &member.name) } else { (&member.name).into() };
        let mut line = list.spawn(Node { border: UiRect::left(px(3)), ..button_node() });
        if !is_me {
            line.insert(stop(Choice::Toggle(Aside::Person(member.id)), Look::Row));
        }
        line.with_children(|line| {
            let room =
                Node { flex_grow: 1.0, min_width: px(0), overflow: Overflow::clip(), ..default() };
            line.spawn(member.badge());
            line.spawn((room, children![(bold(name, 14.0, PAPER), TextLayout::no_wrap())]));
            line.spawn((text("", 12.0, DIM), TextLayout::no_wrap(), ConnectionOf(member.clone())));
            if let Some(ready) = member.ready {
                line.spawn(ready_mark(ready));
            }
            line.spawn(icon(Icon::ChevronRight, 15.0, if is_me { Color::NONE } else { DIM }));
        });
    }
}

fn write_connections(
    client: Res<Client>,
    mut lines: Query<(&ConnectionOf, &mut Words, &mut TextColor)>,
) {
    let Some((scene, _)) = client.view() else { return };
    for (ConnectionOf(member), mut words, mut ink) in &mut lines {
        let (now, colour) = member.connection(&scene);
        words.set_if_neq(now);
        ink.set_if_neq(TextColor(colour));
    }
}
