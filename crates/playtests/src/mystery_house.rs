//! A house to test the mystery in, and a person's verbs for working a case.

use std::sync::{Arc, LazyLock};

use bevy::prelude::*;
use oddshift_game::{Lobby, Setup, load_with};
use oddshift_kit::{
    Content, Id, Scene,
    bot::{Pilot, Planner, Step},
    client::{Introduction, Status},
    clock::ticks,
    content::{Difficulty, Pack},
    dice::dice,
    report::Report,
    stage::{Flags, Sign},
};
use oddshift_mystery::{
    Inquiry,
    case::{Case, DICE},
};

use crate::{
    camera,
    playtest::{CONTENT, Playtest},
};

/// The house with a murderer who hears as ever, but sees nobody, so that a script need not run.
pub static BLINDFOLD: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let blind = "[npc.house_murderer]\nname = 'Blindfold'\nrole = 'murderer'\nsenses = {}\n\
                 walk_speed = 1.8\nchase_speed = 4.2\nnotice_range = 0.001\nmelee = { damage = 0 }";
    load_with(Some(Pack::of_one_file("blindfold", blind))).unwrap()
});

pub fn case_of(seed: u64) -> Case {
    let level = &CONTENT.levels[CONTENT.level("mystery").unwrap()];
    Case::draw(&CONTENT, level, Difficulty::Normal, &mut dice(seed, DICE)).unwrap()
}

/// The seeds whose case has a task at this place, with nothing to do before it but the plates.
pub fn seeds_with(place: &str) -> impl Iterator<Item = u64> {
    let first: &[usize] = if place == "safe" { &[0] } else { &[] };
    (0..).filter(move |seed| {
        case_of(*seed).tasks.iter().any(|task| task.site == place && task.after == first)
    })
}

pub fn house(content: &Arc<Content>, seed: u64, people: &[&str], bots: usize) -> Playtest {
    let (shift, players) = (content.level("mystery"), people.len());
    let setup = Setup { shift, seed, players, bots: Some(bots), ..default() };
    let mut game = Playtest::around(Lobby::new(content.clone(), setup));
    for name in people {
        assert_eq!(game.try_join(content.clone(), Introduction::person(name)), Status::Playing);
    }
    game.wait(2.0);
    assert_eq!((game.scene().level.id.as_str(), game.scene().crew()), ("mystery", players + bots));
    game
}

impl Playtest {
    pub fn case(&self) -> Case {
        Case::clone(self.lobby.host.world().resource::<Inquiry>())
    }

    pub fn has_found(&self, place: &str) -> bool {
        self.is(&format!("{place}_note"), Flags::ON)
    }

    pub fn case_sheet(&self, name: &str) -> &str {
        &self.seen_by(name).get::<Sign>(self.id("case_sheet")).unwrap().0
    }

    pub fn report(&self, name: &str) -> Option<&Report> {
        self.seen_by(name).get(self.scene().stage_id)
    }

    /// Ada does an objective as the HUD's guide would have her, and pings the other half to a bot.
    #[track_caller]
    pub fn ada_leads(&mut self, objective: &str) {
        let me = self.id("ada");
        // None once it is done.
        let plan = |scene: &Scene| {
            let script = &scene.level.script;
            let mut open = scene.open_objectives().map(|(_, open)| open);
            let open = open.find(|open| script.signals[open.signal].id == objective)?;
            Some(Planner::new(scene, me).to_finish(open).unwrap_or_default())
        };
        let step = |scene: &Scene| {
            plan(scene).map(|plan| plan.step.or(plan.help.get(1).copied().map(Step::Keep)))
        };
        if let Some(&help) = plan(&self.seen_by("ada")).expect("it is open").help.first() {
            let help = self.scene().thing(help).unwrap().id.clone();
            self.player("ada").go_to(&help).ping(&help).wait(0.5);
        }
        let began = self.scene().seconds();
        while let Some(now) = step(&self.seen_by("ada")) {
            assert!(self.scene().seconds() - began < 200.0, "{objective} is stuck at {now:?}");
            let since = self.scene().seconds();
            // What is kept is let go now and then, as one does when a countdown goes wrong.
            let is_over = |scene: &Scene| {
                let is_stale = objective == "do_books" && scene.seconds() - since > 6.0;
                is_stale || scene.stage.ended.is_some() || step(scene) != Some(now)
            };
            match now {
                Some(step) => self.steers("ada", step, is_over),
                None => self.tick(),
            }
            if self.scene().stage.ended.is_some() {
                break;
            }
        }
    }

    /// Carries out a step until it is over, or for a minute, and lets go.
    pub fn steers(&mut self, name: &str, step: Step, is_over: impl Fn(&Scene) -> bool) {
        let mut pilot = Pilot::default();
        let mut controls = self.player(name).controls().clone();
        for _ in 0..ticks(60.0) {
            let (scene, me) = self.client(name).view().unwrap();
            if is_over(&scene) {
                break;
            }
            pilot.follow(&scene, me, step, true, &mut controls);
            *self.player(name).controls() = controls;
            self.tick();
            controls = self.player(name).controls().clone();
        }
        pilot.rest(self.player(name).controls());
        self.tick();
    }

    /// Photographs a place's note, and gives the photo.
    pub fn photographs(&mut self, name: &str, place: &str) -> Id {
        let note = self.id(&format!("{place}_note"));
        let (thing, seed) = (self.scene().thing(note).unwrap(), note.0.into());
        let (stand, middle) = (thing.stand, thing.block.centre);
        self.player(name)
            .stand_at(stand.x, stand.y)
            .looks_at(middle)
            .takes(&camera::picture(seed, 2))
    }

    pub fn pins(&mut self, name: &str, photo: Id) {
        let on = self.id("board");
        self.player(name).carries_out(Step::Pin { photo, on }, |scene| scene.pin(photo).is_some());
    }

    pub fn accuses(&mut self, name: &str, suspect: usize) {
        let warrant = format!("warrant_{}", suspect + 1);
        self.player(name).go_to(&warrant).hold(&warrant, 3.5).wait(0.5);
    }
}
