//! Finds what would spoil play in a level that loads: a key behind its own door, a tool that never
//! appears, a signal that nothing emits. Each is reported where it starts, and not where it leads.

use bevy::math::Vec3Swizzles;

use super::{Level, Placed, Source, layout::Site, prospects::Prospects};
use crate::{
    Content,
    condition::{Condition, Fact},
    content::{Defined, Notes, defs::LevelDef},
    stage::Flags,
};

pub(super) fn find(
    level: &Level,
    def: &Defined<LevelDef>,
    sites: &[Site],
    content: &Content,
    notes: &mut Notes,
) {
    for site in sites.iter().filter(|site| site.door.is_none() && is_buried(level, &site.placed)) {
        let cause =
            format!("the middle of `{}` is inside a wall, the floor or the ceiling", site.is);
        notes.spoil(site.file, site.span.clone(), cause);
    }
    if level.setters(content).next().is_some() {
        return;
    }
    let Some(prospects) = Prospects::of(level, content) else { return };
    let before = notes.spoiler_count();
    for (index, site) in
        sites.iter().enumerate().filter(|(index, _)| prospects.reaches(level, *index))
    {
        if let Some(cause) = missing_tool(level, index, &prospects, content)
            .or_else(|| barred_room(level, index, &prospects))
        {
            notes.spoil(site.file, site.span.clone(), cause);
        }
    }
    let conditions = def
        .signal
        .iter()
        .chain(def.objective.iter().map(|objective| (&objective.id, &objective.done)));
    for (name, text) in conditions.filter(|(_, text)| text.get_ref().trim() != "false") {
        let signal = level.script.signals.iter().find(|signal| signal.id == *name.get_ref());
        if let Some(Source::Wired(condition)) = signal.map(|signal| &signal.source)
            && !prospects.can(condition, true)
            && let Some(cause) =
                condition.facts().find_map(|fact| never_so(level, fact, &prospects, content))
        {
            notes.spoil(def.file, text.span(), format!("`{name}` can never be true: {cause}"));
        }
    }
    if let Some(win) = def.win.as_ref().filter(|win| win.get_ref().trim() != "false")
        && notes.spoiler_count() == before
        && !prospects.can(&level.script.win, true)
    {
        notes.spoil(
            def.file,
            win.span(),
            "nothing that the crew can do makes this true, so the shift cannot be won".into(),
        );
    }
}

/// Only things are asked this, as scenery may be sunk into a wall on purpose.
fn is_buried(level: &Level, placed: &Placed) -> bool {
    let (room, middle) = (&level.rooms[placed.room], placed.block().centre);
    !(room.inside().contains(middle.xz()) && (-0.1..=room.height).contains(&middle.y))
}

fn missing_tool(
    level: &Level,
    index: usize,
    prospects: &Prospects,
    content: &Content,
) -> Option<String> {
    let thing = &level.things[index];
    let needs = thing
        .actions
        .iter()
        .filter(|action| prospects.applies(action))
        .filter_map(|action| action.needs.as_ref());
    // A tag that no item has is already a mistake.
    let exists = |tag: &&String| content.items.iter().any(|item| item.has_tag(tag));
    let tag =
        needs.map(|need| &need.tag).filter(exists).find(|tag| !prospects.has(content, tag))?;
    let has_tag = |kind: u16| content.items[usize::from(kind)].has_tag(tag);
    let stocked =
        level.stock.iter().filter(|stock| has_tag(stock.kind)).flat_map(|stock| &stock.places);
    let droppers = level
        .things
        .iter()
        .filter(|thing| thing.actions.iter().any(|action| action.drops.is_some_and(has_tag)));
    let mut rooms = stocked
        .filter_map(|place| level.room_at(place.translation))
        .chain(droppers.map(|thing| thing.placed.room));
    match rooms.next() {
        None => Some(format!(
            "this needs a `{tag}`, which never appears: add one to the level's `items`"
        )),
        Some(room) if !prospects.rooms[room] && shuts_out(level, index, prospects).is_some() => {
            Some(format!(
                "this door's key, `{tag}`, is behind a door that cannot be opened first, in room `{}`",
                level.rooms[room].id
            ))
        }
        Some(_) => None,
    }
}

/// The room beyond door number `index`, if nobody can get there.
fn shuts_out(level: &Level, index: usize, prospects: &Prospects) -> Option<usize> {
    level.doors[level.things[index].door?].rooms.into_iter().find(|room| !prospects.rooms[*room])
}

fn barred_room(level: &Level, index: usize, prospects: &Prospects) -> Option<String> {
    let room = &level.rooms[shuts_out(level, index, prospects)?].id;
    Some(format!("nothing on this side ever opens this door, so nobody can reach room `{room}`"))
}

/// Why a fact is never true, if no definition so much as tries to make it so.
fn never_so(level: &Level, fact: Fact, prospects: &Prospects, content: &Content) -> Option<String> {
    if prospects.can(&Condition::Is(fact), true) {
        return None;
    }
    match fact {
        Fact::Flag { thing, flag } => {
            let thing = &level.things[thing];
            let is_tried = match flag {
                Flags::HELD => thing.plate || thing.can_be_kept(),
                _ => thing.actions.iter().any(|action| action.then.set.has(flag)),
            };
            (!is_tried).then(|| {
                format!(
                    "nothing ever makes `{}` `{}`",
                    thing.id,
                    thing.flags[flag.0.trailing_zeros() as usize]
                )
            })
        }
        Fact::Signal(signal) => {
            let post = level.posts.iter().find(|post| post.signal == signal)?;
            content.npcs[post.kind]
                .health
                .is_none()
                .then(|| format!("`{}` has no `health`, so it cannot fall", post.id))
        }
        Fact::Compare { .. } => None,
    }
}
