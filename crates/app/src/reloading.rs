//! Applies a designer's pack whenever it is saved, or shows its mistakes and plays on without it.

use std::{path::Path, sync::Arc};

use bevy::prelude::*;
use oddshift_game::{PackWatch, Session};
use oddshift_kit::{
    Content,
    client::Fetched,
    content::{Loaded, Problem, Problems},
    save::ResumeError,
};
use oddshift_kit_view::hud::style::{Words, say};

use crate::{
    backdrop::{self, Backdrop},
    bulletins::News,
    cause::Causes,
    options::Options,
    pause::Owed,
    session::Screen,
};

/// As many as leave the game in view.
const MOST_SHOWN: usize = 3;

#[derive(Resource)]
pub struct Reloading {
    watch: PackWatch,
    /// Content that has loaded, and that the lobby has not taken yet.
    waiting: Option<Arc<Content>>,
    /// What is wrong with the pack as it was last saved.
    mistakes: Vec<Words>,
    /// Why the lobby has not taken it.
    refusal: Option<Words>,
}

impl Reloading {
    pub fn by(watch: PackWatch) -> Self {
        Self { watch, waiting: None, mistakes: Vec::new(), refusal: None }
    }

    pub fn troubles(&self) -> impl Iterator<Item = Words> {
        self.mistakes.iter().chain(&self.refusal).cloned()
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, reload.run_if(resource_exists::<Reloading>));
}

/// For a joiner who is being sent the host's pack.
pub fn progress(Fetched { arrived, size }: Fetched) -> Words {
    say("pack_arriving")
        .with_number("percent", arrived as u64 * 100 / size.max(1) as u64)
        .with_number("kilobytes", size.div_ceil(1000))
}

fn reload(world: &mut World) {
    world.resource_scope(|world, mut pack: Mut<Reloading>| {
        if let Some(loading) = pack.watch.take() {
            let folder = world.resource::<Options>().content.clone().unwrap_or_default();
            let problems = match &loading {
                Ok(content) => Problems(content.spoilers.clone()),
                Err(problems) => problems.clone(),
            };
            if !problems.0.is_empty() {
                eprintln!("{problems}");
            }
            pack.mistakes = told(&problems.0, &folder);
            pack.mistakes.extend(loading.is_err().then(|| say("pack_kept")));
            (pack.waiting, pack.refusal) = (loading.ok(), None);
            // A menu covers the HUD.
            if *world.resource::<State<Screen>>() != Screen::Playing {
                world.insert_resource(Causes(pack.mistakes.clone()));
            }
        }
        let Some(content) = pack.waiting.take() else { return };
        pack.refusal = apply(world, &content).err().map(|why| match why {
            ResumeError::MissingLevel(level) => {
                pack.waiting = Some(content);
                say("pack_without_level").with("level", level)
            }
            why => say("pack_not_taken").with("why", why.to_string()),
        });
    });
}

fn apply(world: &mut World, content: &Arc<Content>) -> Result<(), ResumeError> {
    if world.resource::<Loaded>().digest == content.digest {
        return Ok(());
    }
    let is_title = world.contains_resource::<Backdrop>();
    if let Some(session) = world.get_resource::<Session>().filter(|_| !is_title) {
        session.reload(content)?;
    }
    world.insert_resource(Loaded(content.clone()));
    world.insert_resource(Owed::A_RELOAD);
    if is_title {
        backdrop::open(world);
    } else if let Some(mut news) = world.get_resource_mut::<News>() {
        news.add_notice(say("pack_reloaded"));
    }
    Ok(())
}

fn told(problems: &[Problem], folder: &Path) -> Vec<Words> {
    let words = |Problem { file, position, cause, .. }: &Problem| {
        let within =
            Path::new(file).strip_prefix(folder).ok().filter(|at| at.file_name().is_some());
        let file = within.map_or(file.clone(), |within| within.display().to_string());
        let what = position.map_or(say("pack_file_mistake"), |(line, _)| {
            say("pack_mistake").with_number("line", line)
        });
        what.with("file", file).with("cause", cause)
    };
    let unshown = problems.len().saturating_sub(MOST_SHOWN);
    let more = (unshown > 0).then(|| say("pack_more_mistakes").with_number("count", unshown));
    problems.iter().take(MOST_SHOWN).map(words).chain(more).collect()
}
