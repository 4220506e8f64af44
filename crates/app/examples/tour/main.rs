//! Saves a picture of every room of a level, and prints what each costs to draw.
//!
//! `cargo run --example tour -- reactor shots --rooms core,control --broken --crew 3`

mod cast;
mod screen;

use std::{fs::File, path::PathBuf, sync::Arc, time::Instant};

use anyhow::{Context, anyhow};
use bevy::{
    camera::RenderTarget,
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use clap::Parser;
use oddshift_game::{BOT_NAMES, Lobby, Setup, load_content};
use oddshift_kit::{
    Client, Content, Id,
    call::Call,
    client::Introduction,
    clock::ticks,
    host::{Shift, hurt},
    id::ById,
    input::Look,
    item::{Item, ItemState},
    level::Level,
    movement::Body,
    stage::Flags,
};
use oddshift_kit_view::{Eye, Quality, world::Drawn};

use crate::cast::Cast;

/// Ticks for the host to move everyone and for the client to hear of it.
const SETTLE_TICKS: usize = 40;
/// Frames before the first picture, in which shaders compile.
const WARM_UP: usize = 4;

/// Saves a picture of every room of a level, and prints what each costs to draw.
#[derive(Parser)]
struct Options {
    /// The level's id, such as office or reactor
    level: String,
    /// The folder for the pictures
    folder: PathBuf,
    /// Lay the content in this folder over the built-in content
    #[arg(long, value_name = "DIR")]
    content: Option<PathBuf>,
    /// The ids of the rooms to visit [default: all]
    #[arg(long, value_delimiter = ',')]
    rooms: Vec<String>,
    #[arg(long, default_value = "low", value_parser = ["low", "medium", "high"])]
    quality: String,
    /// The size of the pictures
    #[arg(long, value_names = ["WIDTH", "HEIGHT"], num_args = 2, default_values_t = [960, 540], value_parser = clap::value_parser!(u32).range(16..=8192))]
    size: Vec<u32>,
    /// Open no window, so that no display is needed
    #[arg(long, conflicts_with = "hud")]
    off_screen: bool,
    /// Look from here instead, in metres on the plan and degrees; may be repeated
    #[arg(long, value_name = "X,Z,YAW,PITCH", allow_hyphen_values = true, value_parser = viewpoint)]
    from: Vec<Vec4>,
    /// Pictures of each room, from different corners
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=4))]
    views: u8,
    /// Frames to time at each stop
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u16).range(4..))]
    frames: u16,
    /// Break all that can break, or only the things with these tags
    #[arg(long, value_name = "TAGS", num_args = 0.., value_delimiter = ',')]
    broken: Option<Vec<String>>,
    /// Let this many seconds pass first, for hazard to spread and alarms to start
    #[arg(long, value_name = "SECONDS", default_value_t = 0)]
    wait: u16,
    /// Open every door
    #[arg(long)]
    open: bool,
    /// Teammates to stand in view: the second crouches, the third is down and the fourth walks
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u8).range(..8))]
    crew: u8,
    /// NPCs to stand in view, by manned post. A pose is idle, angry, swipe, swing, throw, struck or fallen
    #[arg(long, value_name = "POST[:POSE]", value_delimiter = ',')]
    npcs: Vec<String>,
    /// Draw the HUD too
    #[arg(long)]
    hud: bool,
    /// Items to hand out, by id: the first to the viewer and the rest to teammates
    #[arg(long, value_name = "ITEMS", value_delimiter = ',')]
    hold: Vec<String>,
    /// Hold *use* on whatever is looked at; a teammate does it, if there is one
    #[arg(long)]
    using: bool,
}

struct Stop {
    name: String,
    feet: Vec3,
    look: Look,
}

struct Tour {
    options: Options,
    lobby: Lobby,
    crew: Vec<Client>,
    cast: Cast,
    /// The next is last.
    stops: Vec<Stop>,
    /// The milliseconds that each frame at this stop has taken.
    frames: Vec<f32>,
    last_frame: Instant,
    warm_up: usize,
}

fn main() -> anyhow::Result<AppExit> {
    let options = Options::parse();
    let content = load_content(options.content.as_deref()).map_err(|error| anyhow!("{error}"))?;
    std::fs::create_dir_all(&options.folder)?;
    let quality = match &*options.quality {
        "low" => Quality::Low,
        "medium" => Quality::Medium,
        _ => Quality::High,
    };
    let view =
        if options.hud { oddshift_kit_view::plugin } else { oddshift_kit_view::world::plugin };
    let (tour, client) = Tour::new(options, &content)?;

    let plugins = oddshift_kit_view::engine()
        .set(bevy::render::RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(bevy::log::LogPlugin { level: bevy::log::Level::WARN, ..default() });
    let (size, mut app) = (uvec2(tour.options.size[0], tour.options.size[1]), App::new());
    let plugins = if tour.options.off_screen {
        screen::none(plugins, size)
    } else {
        screen::window(plugins, size)
    };
    Ok(app
        .insert_resource(quality)
        .insert_resource(client)
        .insert_resource(oddshift_kit::content::Loaded(content))
        .insert_resource(bevy::winit::WinitSettings::continuous())
        .insert_non_send(tour)
        .add_plugins((plugins, view))
        .add_systems(PreUpdate, advance)
        .run())
}

fn viewpoint(text: &str) -> anyhow::Result<Vec4> {
    let numbers = text.split(',').map(str::parse).collect::<Result<Vec<f32>, _>>()?;
    Ok(Vec4::from_array(numbers.try_into().ok().context("expected four numbers")?))
}

fn stops(options: &Options, level: &Level) -> anyhow::Result<Vec<Stop>> {
    if !options.from.is_empty() {
        let stop = |(index, from): (usize, &Vec4)| Stop {
            name: format!("from-{}", index + 1),
            feet: vec3(from.x, 0.0, from.y),
            look: Look { yaw: from.z.to_radians(), pitch: from.w.to_radians() },
        };
        return Ok(options.from.iter().enumerate().map(stop).collect());
    }
    if let Some(id) = options.rooms.iter().find(|id| level.rooms.iter().all(|room| room.id != **id))
    {
        return Err(anyhow!("There is no room `{id}`."));
    }
    let corners = [vec2(1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0)];
    let mut stops = Vec::new();
    for (index, room) in level.rooms.iter().enumerate() {
        if !options.rooms.is_empty() && !options.rooms.contains(&room.id) {
            continue;
        }
        for (view, corner) in (1..=options.views).zip(corners) {
            let middle = room.area.center();
            let wanted = middle + corner * (room.area.half_size() - 1.5).max(Vec2::splat(0.3));
            let at = level.paths.nearest(index, wanted).unwrap_or(wanted);
            let toward = (middle - at).extend(room.height * 0.3 - 1.3).xzy();
            let (name, feet) = (format!("{}-{view}", room.id), vec3(at.x, 0.0, at.y));
            stops.push(Stop { name, feet, look: Look::along(toward) });
        }
    }
    Ok(stops)
}

fn id_of(client: &Client) -> Id {
    client.view().expect("it has joined").1
}

impl Tour {
    fn new(options: Options, content: &Arc<Content>) -> anyhow::Result<(Self, Client)> {
        let level = content.level(&options.level).context("There is no such level.")?;
        let mut stops = stops(&options, &content.levels[level])?;
        stops.reverse();
        let mut lobby = Lobby::new(content.clone(), Setup { bots: Some(0), ..default() });
        let mut join = |who| Client::new(content.clone(), lobby.connect(default(), default()), who);
        let mut client = join(Introduction::person("Visitor"));
        let names = &BOT_NAMES[..options.crew.into()];
        let crew = names.iter().map(|name| join(Introduction::bot(name))).collect();
        let (frames, last_frame) = (Vec::new(), Instant::now());
        let mut tour = Self {
            options,
            lobby,
            crew,
            cast: default(),
            stops,
            frames,
            last_frame,
            warm_up: WARM_UP,
        };
        tour.tick(&mut client, SETTLE_TICKS);
        if !content.levels[level].is_lobby {
            tour.lobby.host.start(Shift { level, difficulty: default(), seed: 1 });
            tour.tick(&mut client, SETTLE_TICKS);
        }
        tour.set_things();
        tour.cast = Cast::summon(tour.lobby.host.world_mut(), &tour.options.npcs)?;
        tour.hand_out(&client)?;
        tour.tick(&mut client, SETTLE_TICKS + ticks(tour.options.wait.into()) as usize);
        Ok((tour, client))
    }

    fn tick(&mut self, client: &mut Client, ticks: usize) {
        for _ in 0..ticks {
            client.tick();
            self.crew.iter_mut().for_each(Client::tick);
            if let Some((_, viewer)) = client.view() {
                self.cast.hold(self.lobby.host.world_mut(), viewer);
            }
            self.lobby.tick();
        }
    }

    fn set_things(&mut self) {
        let scene = self.lobby.host.scene();
        let changes = Vec::from_iter(scene.things().map(|(id, thing)| {
            let mut flags = scene.flags(id);
            let chosen =
                |tags: &Vec<String>| tags.is_empty() || tags.iter().any(|tag| thing.has_tag(tag));
            if let Some(fault) =
                thing.fault.filter(|_| self.options.broken.as_ref().is_some_and(chosen))
            {
                flags = fault.then.apply(flags);
            }
            (
                id,
                if self.options.open && thing.door.is_some() {
                    flags.with(Flags::ON, true)
                } else {
                    flags
                },
            )
        }));
        changes.into_iter().for_each(|(id, flags)| self.lobby.host.world_mut().set(id, flags));
    }

    fn hand_out(&mut self, client: &Client) -> anyhow::Result<()> {
        for (name, holder) in self.options.hold.iter().zip([client].into_iter().chain(&self.crew)) {
            let scene = self.lobby.host.scene();
            let is_wanted = |id| scene.item_kind(id).is_some_and(|kind| kind.id == *name);
            let (id, &item) = (scene.items())
                .find(|(id, item)| item.state.owner().is_none() && is_wanted(*id))
                .with_context(|| format!("The level has no spare `{name}`."))?;
            let state = ItemState::Held { by: id_of(holder) };
            self.lobby.host.world_mut().set(id, Item { state, ..item });
        }
        Ok(())
    }

    fn arrive(&mut self, client: &mut Client) {
        let Some(&Stop { feet, look, .. }) = self.stops.last() else { return };
        let world = self.lobby.host.world_mut();
        world.set(id_of(client), Body { feet, look, ..default() });
        (client.controls.look, client.controls.using) = (look, false);
        for (index, mate) in self.crew.iter_mut().enumerate() {
            let across = [-0.2, 0.9, -1.3, 2.0, -2.6, -1.2, 0.9][index];
            let offset =
                Quat::from_rotation_y(look.yaw) * vec3(across, 0.0, -2.2 - 0.35 * index as f32);
            // One who is to work starts behind the viewer, clear of what is looked at.
            let offset = if self.options.using && index == 0 { -offset * 0.3 } else { offset };
            world.set(id_of(mate), Body { feet: feet + offset, ..default() });
            mate.controls.look = Look::along(-offset);
            mate.controls.using = false;
            mate.controls.crouch = index == 1;
            mate.controls.walk = Vec2::Y * if index == 3 { 0.25 } else { 0.0 };
            if index == 2 {
                hurt(world, id_of(mate), 100.0);
            }
        }
        self.tick(client, SETTLE_TICKS);
        if self.options.using {
            self.work(client);
        }
    }

    fn work(&mut self, client: &mut Client) {
        let Some((scene, me)) = client.view() else { return };
        let Call::Point(target) = scene.pinged(me, client.controls.look) else { return };
        let Some(thing) = scene.thing(target) else { return };
        let (feet, middle) = (thing.stand.extend(0.0).xzy(), thing.block.centre);
        if let Some(mate) = self.crew.first_mut() {
            let body = Body { feet, ..default() };
            self.lobby.host.world_mut().set(id_of(mate), body);
            mate.controls.look = Look::along(middle - body.eye());
        }
        let worker = &mut self.crew.first_mut().unwrap_or(client).controls;
        (worker.target, worker.using) = (Some(target), true);
        self.tick(client, 2 * SETTLE_TICKS);
    }
}

fn advance(
    mut commands: Commands,
    mut tour: NonSendMut<Tour>,
    mut client: ResMut<Client>,
    mut exit: MessageWriter<AppExit>,
    drawn: Res<Drawn>,
    target: Single<&RenderTarget, With<Eye>>,
    unsaved: Query<(), With<Screenshot>>,
) {
    let took = std::mem::replace(&mut tour.last_frame, Instant::now()).elapsed();
    if !unsaved.is_empty() {
        return;
    }
    if tour.frames.is_empty() {
        tour.arrive(&mut client);
    }
    tour.tick(&mut client, 1);
    tour.frames.push(took.as_secs_f32() * 1000.0);
    if tour.frames.len() < usize::from(tour.options.frames) + tour.warm_up {
        return;
    }
    let Some(stop) = tour.stops.pop() else {
        exit.write(AppExit::Success);
        return;
    };
    let mut frames = std::mem::take(&mut tour.frames).split_off(std::mem::take(&mut tour.warm_up));
    frames.sort_by(f32::total_cmp);
    let (median, Drawn { triangles, strokes }) = (frames[frames.len() / 2], &*drawn);
    println!("{:<16}{median:>6.1} ms{triangles:>8} triangles{strokes:>5} meshes", stop.name);

    let path = tour.options.folder.join(stop.name + ".png");
    commands.spawn(Screenshot(target.clone())).observe(
        move |shot: On<ScreenshotCaptured>| -> Result {
            let picture = shot.image.clone().try_into_dynamic()?.to_rgb8();
            let mut encoder =
                png::Encoder::new(File::create(&path)?, picture.width(), picture.height());
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fast);
            Ok(encoder.write_header()?.write_image_data(&picture)?)
        },
    );
}
