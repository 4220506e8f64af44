//! State holds indices into content, because they are small and quick. A checkpoint's legend names
//! what each stood for, so that they can be renumbered for other content.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Id, Scene, stage::Flags};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Legend {
    pub digest: [u8; 8],
    levels: Vec<String>,
    items: Vec<String>,
    pub things: Vec<String>,
    /// For each thing, its flags' names with a space between.
    flags: Vec<String>,
    rooms: Vec<String>,
    signals: Vec<String>,
    meters: Vec<String>,
    readouts: Vec<String>,
    triggers: Vec<String>,
    stock: Vec<String>,
    #[serde(default)]
    posts: Vec<String>,
}

/// For each index in a saved list, the index that the same thing has now.
pub struct Renumbering(Vec<Option<usize>>);

/// From the content that a checkpoint was made with to the content that is loaded.
pub struct Remap {
    /// Whether the two are the same in every way.
    pub is_same: bool,
    /// For indices into [`Content::levels`](crate::Content::levels).
    pub levels: Renumbering,
    /// For indices into [`Content::items`](crate::Content::items).
    pub items: Renumbering,
    /// For indices into [`Level::rooms`](crate::level::Level::rooms).
    pub rooms: Renumbering,
    /// For indices into [`Script::signals`](crate::level::Script::signals).
    pub signals: Renumbering,
    /// For indices into [`Script::meters`](crate::level::Script::meters).
    pub meters: Renumbering,
    /// For indices into [`Script::readouts`](crate::level::Script::readouts).
    pub readouts: Renumbering,
    /// For indices into [`Script::triggers`](crate::level::Script::triggers).
    pub triggers: Renumbering,
    /// For indices into [`Level::stock`](crate::level::Level::stock).
    pub stock: Renumbering,
    /// For indices into [`Level::posts`](crate::level::Level::posts).
    pub posts: Renumbering,
    things: Renumbering,
    flags: Vec<Renumbering>,
    /// The stage's id then and now.
    stage: (Id, Id),
    /// The saved id of the entity being restored.
    pub(crate) owner: Id,
}

/// Those that have the same name are told apart by their order.
fn numbered<'a>(names: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, u32)> {
    let mut seen = BTreeMap::new();
    names
        .into_iter()
        .map(move |name| (name, *seen.entry(name).and_modify(|count| *count += 1).or_insert(0)))
}

impl Renumbering {
    fn new<'a>(
        then: impl IntoIterator<Item = &'a str>,
        now: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let now: BTreeMap<_, _> = numbered(now).zip(0..).collect();
        Self(numbered(then).map(|name| now.get(&name).copied()).collect())
    }

    /// None for what the content no longer has.
    pub fn get(&self, then: usize) -> Option<usize> {
        *self.0.get(then)?
    }

    /// `fresh`, with each saved value in the place that it has now.
    pub fn carry<T: Clone>(&self, saved: Vec<T>, fresh: &[T]) -> Vec<T> {
        let mut values = fresh.to_vec();
        for (now, value) in self.0.iter().zip(saved) {
            if let Some(place) = now.and_then(|now| values.get_mut(now)) {
                *place = value;
            }
        }
        values
    }
}

impl Legend {
    pub fn of(scene: &Scene) -> Self {
        fn names<T>(list: &[T], name: impl Fn(&T) -> &String) -> Vec<String> {
            list.iter().map(name).cloned().collect()
        }
        let (content, level, script) = (scene.content, scene.level, &scene.level.script);
        Self {
            digest: content.digest,
            levels: names(&content.levels, |level| &level.id),
            items: names(&content.items, |item| &item.id),
            things: names(&level.things, |thing| &thing.key),
            flags: level.things.iter().map(|thing| thing.flags.join(" ")).collect(),
            rooms: names(&level.rooms, |room| &room.id),
            signals: names(&script.signals, |signal| &signal.id),
            meters: names(&script.meters, |meter| &meter.id),
            readouts: script
                .readouts
                .iter()
                .map(|readout| script.signals[readout.signal].id.clone())
                .collect(),
            posts: names(&level.posts, |post| &post.id),
            triggers: names(&script.triggers, |trigger| &trigger.key),
            stock: level
                .stock
                .iter()
                .map(|stock| content.items[usize::from(stock.kind)].id.clone())
                .collect(),
        }
    }

    /// From this legend, of a stage that had the id `stage`, to `scene`.
    pub fn remap(&self, stage: Id, scene: &Scene) -> Remap {
        let now = Self::of(scene);
        let list = |of: fn(&Self) -> &Vec<String>| {
            Renumbering::new(
                of(self).iter().map(String::as_str),
                of(&now).iter().map(String::as_str),
            )
        };
        let things = list(|legend| &legend.things);
        let flags = self.flags.iter().enumerate().map(|(then, names)| {
            Renumbering::new(
                names.split(' '),
                things.get(then).map_or("", |thing| &now.flags[thing]).split(' '),
            )
        });
        Remap {
            is_same: *self == now,
            levels: list(|legend| &legend.levels),
            items: list(|legend| &legend.items),
            rooms: list(|legend| &legend.rooms),
            signals: list(|legend| &legend.signals),
            meters: list(|legend| &legend.meters),
            readouts: list(|legend| &legend.readouts),
            triggers: list(|legend| &legend.triggers),
            stock: list(|legend| &legend.stock),
            posts: list(|legend| &legend.posts),
            flags: flags.collect(),
            things,
            stage: (stage, scene.stage_id),
            owner: stage,
        }
    }
}

impl Remap {
    fn thing_index(&self, then: Id) -> Option<usize> {
        Some(then.0.checked_sub(self.stage.0.0)?.checked_sub(1)? as usize)
            .filter(|index| *index < self.things.0.len())
    }

    /// None for a thing that the level no longer has. Players and items keep their ids.
    pub fn id(&self, then: Id) -> Option<Id> {
        match self.thing_index(then) {
            Some(index) => Some(Id(self.stage.1.0 + 1 + self.things.get(index)? as u32)),
            None => Some(if then == self.stage.0 { self.stage.1 } else { then }),
        }
    }

    /// The saved flags of the thing being restored, laid over its `fresh` ones.
    pub(crate) fn flags(&self, saved: Flags, fresh: Flags) -> Flags {
        let bits = self.thing_index(self.owner).and_then(|thing| self.flags.get(thing));
        let pairs = (0..u16::BITS as usize).filter_map(|then| Some((then, bits?.get(then)?)));
        pairs.fold(fresh, |flags, (then, now)| {
            flags.with(Flags(1 << now), saved.has(Flags(1 << then)))
        })
    }
}
