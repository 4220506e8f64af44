//! What the player has typed on the title screen, kept through a failed attempt to play.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::ensure;
use bevy::{
    prelude::*,
    text::{EditableText, TextEdit},
};
use oddshift_kit::{
    content::Loaded,
    phrase::phrase,
    player::{MAX_NAME_CHARS, valid_name},
};

use crate::{
    options::Options,
    start::{Start, Way},
};

#[derive(Component, Clone, Copy, PartialEq)]
pub enum Field {
    Name,
    Port,
    Ticket,
}

#[derive(Resource, Clone)]
pub struct Form([String; 3]);

pub fn plugin(app: &mut App) {
    app.init_resource::<Form>().add_systems(Update, read_fields);
}

impl FromWorld for Form {
    fn from_world(world: &mut World) -> Self {
        let options = world.resource::<Options>();
        let port = options.hosting.bind.map(|bind| bind.port()).filter(|port| *port != 0);
        Self([
            options.name(world.resource::<Loaded>()),
            port.map(|port| port.to_string()).unwrap_or_default(),
            default(),
        ])
    }
}

impl Form {
    pub fn get(&self, field: Field) -> &str {
        &self.0[field as usize]
    }

    pub fn name(&self) -> anyhow::Result<String> {
        let refusal = |_| phrase("lobby_bad_name").with("most", MAX_NAME_CHARS).into();
        valid_name(self.get(Field::Name)).map_err(refusal)
    }

    /// On the typed port, at the address that the command line gave, if it gave one.
    pub fn host(&self, way: Way, bind: Option<SocketAddr>) -> anyhow::Result<Start> {
        let port = match self.get(Field::Port) {
            "" => None,
            typed => Some(typed.parse().map_err(|_| phrase("listen_bad_port"))?),
        };
        let ip = bind.map(|bind| bind.ip()).or(port.map(|_| Ipv4Addr::UNSPECIFIED.into()));
        Ok(Start::Host {
            shift: None,
            way,
            bind: ip.map(|ip| SocketAddr::new(ip, port.unwrap_or(0))),
        })
    }

    pub fn join(&self) -> anyhow::Result<Start> {
        let ticket = self.get(Field::Ticket);
        ensure!(!ticket.is_empty(), phrase("ticket_missing"));
        Ok(Start::Join(ticket.parse()?))
    }
}

fn read_fields(mut fields: Query<(&Field, &mut EditableText)>, mut form: ResMut<Form>) {
    for (field, mut text) in &mut fields {
        let mut typed = text.value().to_string();
        // A pasted line break would push the rest out of a field that shows one line.
        if typed.contains(char::is_control) {
            typed.retain(|letter| !letter.is_control());
            replace(&mut text, &typed);
        }
        form.0[*field as usize] = typed;
    }
}

pub fn paste_ticket(world: &mut World) -> anyhow::Result<()> {
    let pasted = world.resource_mut::<Clipboard>().fetch_text().poll_result().and_then(Result::ok);
    let pasted = pasted.ok_or(phrase("ticket_not_copied"))?;
    let mut fields = world.query::<(&Field, &mut EditableText)>();
    if let Some((_, mut text)) = fields.iter_mut(world).find(|(field, _)| **field == Field::Ticket)
    {
        replace(&mut text, &pasted);
    }
    Ok(())
}

fn replace(text: &mut EditableText, words: &str) {
    text.queue_edit(TextEdit::SelectAll);
    text.queue_edit(TextEdit::Insert(words.into()));
}
