//! Passes each line of chat to the whole crew, and each voice to those who can hear it.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{
    connections::{Connection, Connections},
    noise, scene, uses,
};
use crate::{
    Id,
    chat::{self, Allowance, History, Line},
    clock::{TICKS_PER_SECOND, Tick, ticks},
    journal::{Event, log},
    link::{Bytes, Lane},
    player::Player,
    voice::{FRAMES_PER_SECOND, Frame, MAX_FRAME_BYTES},
    wire::{self, ToClient},
};

/// A client keeps to the rule by its own clock, and the link may bunch its lines up by this much.
const BUNCHING: Tick = ticks(1.0);
/// The frames that a speaker may save up, for the burst that follows a stall.
const BURST: f32 = 15.0;
/// No two clocks agree, so a speaker may be a little fast.
const FRAMES_PER_TICK: f32 = 1.02 * FRAMES_PER_SECOND as f32 / TICKS_PER_SECOND as f32;
/// Whoever has spoken within this long may well speak again.
const ENGAGED_FOR: Tick = ticks(60.0);
/// So many frames always fit one datagram.
const FRAMES_IN_A_MESSAGE: usize = 14;

/// It is not saved, and does not pass to another host.
#[derive(Resource, Default)]
pub(super) struct Chat {
    history: History,
    /// How many lines there have been.
    count: usize,
}

/// One connection's talking, and how much of the chat it has been sent.
#[derive(Default)]
pub(super) struct Talker {
    lines: Allowance,
    frames_allowed: f32,
    lines_sent: usize,
    /// For how many more ticks it counts as being in conversation.
    engaged: Tick,
}

impl Talker {
    /// `age` is the connection's, as the game's clock can stand still.
    pub fn say(&mut self, world: &mut World, player: Id, text: &str, age: Tick) {
        let text = match self.lines.spend(text, age, chat::WINDOW - BUNCHING) {
            Ok(text) => text,
            Err(why) => return uses::tell(world, player, why.into()),
        };
        let scene = scene(world);
        let Some(line) = scene.get(player).map(|by| Line::new(by, text, scene.now)) else { return };
        log(world, Event::Chat { by: line.by.clone(), text: line.text.clone() });
        noise::call(world, player);
        let mut chat = world.resource_mut::<Chat>();
        chat.history.add(line);
        chat.count += 1;
    }

    pub fn is_engaged(&self) -> bool {
        self.engaged > 0
    }

    /// The frames of one tick that are within the limits. The rest are as good as lost.
    fn admit(&mut self, messages: Vec<Bytes>) -> Vec<Frame> {
        self.frames_allowed = (self.frames_allowed + FRAMES_PER_TICK).min(BURST);
        let frames = messages.iter().filter_map(|message| postcard::from_bytes(message).ok());
        let frames = frames.filter(|frame: &Frame| frame.sound.len() <= MAX_FRAME_BYTES);
        let frames: Vec<_> = frames.take(self.frames_allowed as usize).collect();
        self.frames_allowed -= frames.len() as f32;
        self.engaged = if frames.is_empty() { self.engaged.saturating_sub(1) } else { ENGAGED_FOR };
        frames
    }
}

/// Runs on every tick. NPCs listen only while the game `is_running`.
pub(super) fn relay(world: &mut World, is_running: bool) {
    let mut connections = std::mem::take(&mut world.resource_mut::<Connections>().all);
    let mut spoken = BTreeMap::new();
    for connection in &mut connections {
        let frames = connection.talker.admit(connection.link.hotline().receive());
        let speaker = connection.member.filter(|_| !frames.is_empty());
        spoken.extend(speaker.map(|member| (member.player, frames)));
    }
    for connection in &mut connections {
        send_chat(world.resource(), connection);
        send_voices(world, &spoken, connection);
    }
    world.resource_mut::<Connections>().all = connections;
    for (speaker, frames) in spoken.into_iter().filter(|_| is_running) {
        frames.iter().for_each(|frame| noise::voice(world, speaker, frame.loudness));
    }
}

fn send_chat(chat: &Chat, connection: &mut Connection) {
    if connection.member.is_some() {
        let unsent = chat.count - std::mem::replace(&mut connection.talker.lines_sent, chat.count);
        for line in chat.history.0.iter().rev().take(unsent).rev() {
            connection.outbox.put(Lane::Reliable, &ToClient::Chat(line.clone()));
        }
    }
}

fn send_voices(world: &World, spoken: &BTreeMap<Id, Vec<Frame>>, connection: &Connection) {
    let Some(member) = connection.member.filter(|_| !spoken.is_empty()) else { return };
    let scene = scene(world);
    if scene.get::<Player>(member.player).is_none_or(|player| player.bot) {
        return;
    }
    let heard = spoken.iter().filter(|(speaker, _)| scene.hears(member.player, **speaker));
    let frames = heard.flat_map(|(speaker, frames)| frames.iter().map(move |it| (speaker, it)));
    for some in frames.collect::<Vec<_>>().chunks(FRAMES_IN_A_MESSAGE) {
        connection.link.hotline().send(some.iter().flat_map(wire::encode).collect());
    }
}
