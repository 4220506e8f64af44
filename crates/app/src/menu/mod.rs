//! The menus, and what each choice in them does.

mod form;
mod in_game;
mod title;
mod widgets;

use bevy::{prelude::*, ui_widgets::Activate};
use oddshift_kit::content::Loaded;
use oddshift_kit_view::hud::{Action, Covered};

use self::form::Form;
use crate::{
    controls::Switches,
    options::Options,
    session::{self, Cause, Screen, Start},
};

/// What a button does.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
enum Choice {
    Solo,
    Host,
    Join,
    Paste,
    Quit,
    Resume,
    Copy,
    Leave,
}

pub fn plugin(app: &mut App) {
    app.add_plugins((widgets::plugin, form::plugin, title::plugin, in_game::plugin))
        .add_systems(Update, (escape, cover_hud))
        .add_observer(|used: On<Activate>, choices: Query<&Choice>, mut commands: Commands| {
            if let Ok(&choice) = choices.get(used.entity) {
                commands.queue(move |world: &mut World| choose(world, choice));
            }
        });
}

fn choose(world: &mut World, choice: Choice) {
    let show = |world: &mut World, screen| {
        world.resource_mut::<NextState<Screen>>().set(screen);
        Ok(())
    };
    let play = |world: &mut World, start: anyhow::Result<Start>| {
        let name = world.resource::<Form>().name()?;
        let opened = session::open(world.resource::<Loaded>(), world.resource(), start?, &name)?;
        session::begin(world, opened);
        show(world, Screen::Connecting)
    };
    let (form, bind) = (world.resource::<Form>().clone(), world.resource::<Options>().hosting.bind);
    let outcome: anyhow::Result<()> = match choice {
        Choice::Solo => play(world, Ok(Start::Solo { shift: None })),
        Choice::Host => play(world, form.host(bind)),
        Choice::Join => play(world, form.join()),
        Choice::Paste => form::paste_ticket(world),
        Choice::Copy => in_game::copy_ticket(world),
        Choice::Resume => show(world, Screen::Playing),
        Choice::Leave => show(world, Screen::Title),
        Choice::Quit => {
            world.write_message(AppExit::Success);
            Ok(())
        }
    };
    world.insert_resource(Cause(outcome.err().map(|cause| cause.to_string()).unwrap_or_default()));
}

fn escape(switches: Switches, screen: Res<State<Screen>>, mut next: ResMut<NextState<Screen>>) {
    if switches.just_pressed().any(|action| action == Action::Menu) {
        match screen.get() {
            Screen::Title => {}
            Screen::Connecting => next.set(Screen::Title),
            Screen::Playing => next.set(Screen::Menu),
            Screen::Menu => next.set(Screen::Playing),
        }
    }
}

fn cover_hud(screen: Res<State<Screen>>, mut covered: ResMut<Covered>) {
    covered.set_if_neq(Covered(*screen != Screen::Playing));
}
