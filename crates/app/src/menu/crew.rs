//! The crew beside the in-game menu, and the orders that its host can give.

use anyhow::Context;
use bevy::prelude::*;
use oddshift_game::Session;
use oddshift_kit::{Client, Id, link::Path, player::MAX_PLAYERS};
use oddshift_kit_view::hud::{Member, ready_mark, style::*};

use super::{
    Aside, Choice, is_on,
    pane::{self, Pane, Redraw},
    widgets::{beside, button},
};
use crate::session::{self, Screen};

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
        world.insert_resource(Aside::Nothing);
        let mut lobby =
            world.resource::<Session>().lobby().context("Only the host can do that.")?;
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
    aside: Aside,
    /// Only for the host.
    rules: Option<Rules>,
}

#[derive(PartialEq)]
struct Rules {
    difficulty: String,
    /// None in solo play, where there is no door to lock.
    locked: Option<bool>,
}

impl Pane for Crew {
    fn read(world: &World) -> Option<Self> {
        let aside = *world.resource::<Aside>();
        (is_on(world, Screen::Menu) && aside != Aside::Controls).then_some(())?;
        let (scene, me) = world.get_resource::<Client>()?.view()?;
        let rules = world.get_resource::<Session>()?.lobby().map(|lobby| Rules {
            difficulty: scene.content.say(lobby.office().difficulty.name(), &[]),
            locked: lobby.ticket().map(|_| lobby.is_locked()),
        });
        Some(Self { members: Member::all(&scene), me, aside, rules })
    }

    fn draw(&self, ui: &mut ChildSpawnerCommands) {
        beside(ui, |card| {
            if let Some(rules) = &self.rules {
                rules.draw(self.members.len() < MAX_PLAYERS, card);
            }
            card.spawn(bold(format!("CREW: {} OF {MAX_PLAYERS}", self.members.len()), 11.0, DIM));
            for member in &self.members {
                card.spawn(Node { width: px(476), height: px(32), ..row(8.0) })
                    .with_children(|line| self.draw_member(member, line));
            }
        });
    }
}

impl Rules {
    fn draw(&self, has_a_free_seat: bool, card: &mut ChildSpawnerCommands) {
        let Self { difficulty, locked } = self;
        let order = |order, picture, words: &str| button(Choice::Order(order), picture, words);
        card.spawn(bold("YOU ARE THE HOST", 11.0, DIM));
        card.spawn(row(8.0)).with_children(|line| {
            line.spawn(order(
                Order::NextDifficulty,
                Icon::Gauge,
                &format!("Next shift: {difficulty}"),
            ));
            match locked {
                Some(true) => _ = line.spawn(order(Order::ToggleLock, Icon::Lock, "Unlock")),
                Some(false) => _ = line.spawn(order(Order::ToggleLock, Icon::LockOpen, "Lock")),
                None => {}
            }
            if has_a_free_seat {
                line.spawn(order(Order::AddBot, Icon::Bot, "Add a bot"));
            }
        });
        if *locked == Some(true) {
            card.spawn(text("Locked: nobody new gets in.", 12.0, YELLOW));
        }
        card.spawn(Node { height: px(4), ..default() });
    }
}

impl Crew {
    fn draw_member(&self, member: &Member, line: &mut ChildSpawnerCommands) {
        let (remove, question) =
            (Choice::Order(Order::Remove(member.id)), Aside::Removing(member.id));
        let you = if member.id == self.me { " (you)" } else { "" };
        let name = (bold(format!("{}{you}", member.name), 14.0, PAPER), TextLayout::no_wrap());
        let room =
            Node { flex_grow: 1.0, min_width: px(0), overflow: Overflow::clip(), ..default() };
        line.spawn(member.badge());
        line.spawn((room, children![name]));
        if self.aside == question {
            line.spawn(button(remove, Icon::UserX, "Remove for good"));
            // It is where the first click landed, so a double click removes nobody.
            line.spawn(button(Choice::Toggle(question), Icon::X, "No, keep"));
            return;
        }
        if let Some(ready) = member.ready {
            line.spawn(ready_mark(ready));
        }
        let width = Node { width: px(100), flex_shrink: 0.0, ..default() };
        line.spawn((
            text("", 12.0, DIM),
            TextLayout::no_wrap(),
            width,
            ConnectionOf(member.clone()),
        ));
        if self.rules.is_some() {
            line.spawn(Node { width: px(108), flex_shrink: 0.0, ..column(0.0) }).with_children(
                |end| {
                    // The lobby's own bots can be added again, so they go with no question.
                    let is_own_bot = member.path == Some(Path::Local);
                    let choice = if is_own_bot { remove } else { Choice::Toggle(question) };
                    if member.id != self.me {
                        end.spawn(button(choice, Icon::UserMinus, "Remove"));
                    }
                },
            );
        }
    }
}

fn write_connections(
    client: Res<Client>,
    mut lines: Query<(&ConnectionOf, &mut Text, &mut TextColor)>,
) {
    let Some((scene, _)) = client.view() else { return };
    for (ConnectionOf(member), mut words, mut ink) in &mut lines {
        let (now, colour) = member.connection(&scene);
        words.set_if_neq(Text(now));
        ink.set_if_neq(TextColor(colour));
    }
}
