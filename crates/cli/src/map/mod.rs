//! `map`: draws a level's floor plan as SVG, in metres.

mod heat;

use std::path::PathBuf;

use anyhow::anyhow;
use bevy::math::{Rect, Vec2, Vec3Swizzles, vec2};
use oddshift_game::find_shift;
use oddshift_kit::{
    Content,
    condition::Condition,
    level::{Action, Block, DOOR_WIDTH, Door, Level, Manner, Thing},
    stage::Flags,
};
use svg::{
    Document,
    node::element::{Circle, Group, Line, Polygon, Rectangle, Style, Text, Title},
};

use self::heat::Heat;

const PIXELS_A_METRE: f32 = 28.0;
const STYLE: &str = "
    text { font: 0.34px sans-serif; fill: #1d232b; text-anchor: middle }
    .name { font: bold 0.6px sans-serif; fill: #56606b } .key text { font-size: 0.5px; text-anchor: start }
    .paper { fill: #fff } .room { fill: #f4f1ea; stroke: #2b3038; stroke-width: 0.3 }
    .furniture { fill: #cfcabf } .thing { fill: #2f7fc4 } .item { fill: #e8a617 }
    .point { fill: none; stroke: #8347b8; stroke-width: 0.07 } .entrance { fill: #2e9b4f }
    .heat { fill: #e5431f } .down { fill: #14181d }
    line { stroke-width: 0.34 } .arch { stroke: #f4f1ea } .door { stroke: #2e9b4f }
    .lock { stroke: #c92f25; stroke-dasharray: 0.2 0.08 }";

#[derive(clap::Args)]
pub struct Options {
    /// A shift, or `office`
    shift: String,
    /// Where to write the picture
    #[arg(short, long, value_name = "FILE.svg")]
    output: PathBuf,
    /// Lay over it where players spent their time, from an event log or a folder of them
    #[arg(long, value_name = "LOGS")]
    heat: Option<PathBuf>,
}

pub fn run(content: &Content, options: &Options) -> anyhow::Result<()> {
    let level = &content.levels
        [content.level(&options.shift).map_or_else(|| find_shift(content, &options.shift), Ok)?];
    let heat = options.heat.as_ref().map(|path| Heat::read(path, &level.id)).transpose()?;
    let plan = level.rooms.iter().fold(Rect::EMPTY, |all, room| all.union(room.area));
    let page =
        Rect { max: plan.max.max(plan.min + Vec2::X * 26.0) + Vec2::Y * 2.5, ..plan }.inflate(1.0);
    let mut picture = Document::new()
        .set("viewBox", (page.min.x, page.min.y, page.width(), page.height()))
        .set("width", page.width() * PIXELS_A_METRE)
        .set("height", page.height() * PIXELS_A_METRE)
        .add(Title::new(&level.name))
        .add(Style::new(STYLE))
        .add(rectangle("paper", page))
        .add(rooms(level));
    if let Some(heat) = &heat {
        picture = picture.add(overlay(heat));
    }
    let picture = picture
        .add(marks(level, content))
        .add(key(vec2(plan.min.x, plan.max.y + 1.2), heat.is_some()));
    svg::save(&options.output, &picture)
        .map_err(|error| anyhow!("Cannot write {}: {}.", options.output.display(), error.kind()))
}

fn rectangle(class: &str, area: Rect) -> Rectangle {
    Rectangle::new()
        .set("class", class)
        .set("x", area.min.x)
        .set("y", area.min.y)
        .set("width", area.width())
        .set("height", area.height())
}

fn dot(class: &str, at: Vec2, radius: f32) -> Circle {
    Circle::new().set("class", class).set("cx", at.x).set("cy", at.y).set("r", radius)
}

fn line(class: &str, from: Vec2, to: Vec2) -> Line {
    Line::new()
        .set("class", class)
        .set("x1", from.x)
        .set("y1", from.y)
        .set("x2", to.x)
        .set("y2", to.y)
}

fn text(words: &str, at: Vec2) -> Text {
    Text::new(words.replace(char::is_control, " ")).set("x", at.x).set("y", at.y)
}

fn footprint(class: &str, block: Block) -> Polygon {
    Polygon::new().set("class", class).set(
        "points",
        block.footprint().map(|corner| format!("{:.2},{:.2}", corner.x, corner.y)).join(" "),
    )
}

fn rooms(level: &Level) -> Group {
    let floors = level
        .rooms
        .iter()
        .fold(Group::new(), |group, room| group.add(rectangle("room", room.area)));
    let solid = level.props.iter().filter(|prop| prop.model.solid);
    solid.fold(floors, |group, prop| group.add(footprint("furniture", prop.block())))
}

/// What keeps a door from being opened by anyone who walks up to it.
fn lock(thing: &Thing) -> Option<String> {
    let opens = || {
        thing
            .actions
            .iter()
            .filter(|action| action.manner != Manner::Rule && action.then.set.has(Flags::ON))
    };
    let is_own = |when: &Condition| when.facts().count() <= 1;
    let is_free = |action: &Action| {
        action.needs.is_none() && action.requires.is_none() && is_own(&action.when)
    };
    let needs = opens().find_map(|action| Some(format!("needs {}", action.needs.as_ref()?.tag)));
    (!opens().any(is_free)).then(|| needs.unwrap_or("wired".into()))
}

fn doorway(level: &Level, door: &Door) -> Group {
    let (thing, half) =
        (door.thing.map(|thing| &level.things[thing]), door.facing.perp() * DOOR_WIDTH / 2.0);
    let (lock, bar) = (thing.and_then(lock), |class| line(class, door.at - half, door.at + half));
    match (thing, lock) {
        (None, _) => Group::new().add(bar("arch")),
        (Some(_), None) => Group::new().add(bar("door")),
        (Some(_), Some(lock)) => Group::new()
            .add(bar("arch"))
            .add(bar("lock"))
            .add(text(&lock, door.at + door.facing * 0.9)),
    }
}

fn marks(level: &Level, content: &Content) -> Group {
    let mut group =
        level.doors.iter().fold(Group::new(), |group, door| group.add(doorway(level, door)));
    for room in &level.rooms {
        group =
            group.add(text(&room.name, room.area.center() - Vec2::Y * 0.6).set("class", "name"));
    }
    for thing in level.things.iter().filter(|thing| thing.door.is_none()) {
        let (middle, inward) =
            (thing.block.centre.xz(), level.rooms[thing.placed.room].area.center());
        let label = if thing.id.is_empty() { &thing.name } else { &thing.id };
        group = group
            .add(footprint("thing", thing.block.grown(0.05)).add(Title::new(&thing.name)))
            .add(text(label, middle.move_towards(inward, 0.8) + Vec2::Y * 0.12));
    }
    for (stock, place) in
        level.stock.iter().flat_map(|stock| stock.places.iter().map(move |place| (stock, place)))
    {
        group = group.add(
            dot("item", place.translation.xz(), 0.17)
                .add(Title::new(&content.items[usize::from(stock.kind)].name)),
        );
    }
    for (post, point) in
        level.posts.iter().flat_map(|post| post.points.iter().map(move |point| (post, point)))
    {
        group = group.add(dot("point", *point, 0.16).add(Title::new(&post.id)));
    }
    group.add(dot("entrance", level.arrival(0).xz(), 0.3))
}

fn overlay(heat: &Heat) -> Group {
    let most = heat.cells.values().copied().max().unwrap_or(1) as f32;
    let cells = heat.cells.iter().fold(Group::new(), |group, (&[x, z], count)| {
        let corner = vec2(x as f32, z as f32);
        // A root, or one spot where bots wait would drown all the ways that they walk.
        group.add(
            rectangle("heat", Rect::from_corners(corner, corner + 1.0))
                .set("opacity", format!("{:.2}", 0.85 * (*count as f32 / most).cbrt())),
        )
    });
    heat.downs.iter().fold(cells, |group, at| group.add(dot("down", Vec2::from(*at), 0.2)))
}

fn key(corner: Vec2, has_heat: bool) -> Group {
    let dots = [
        ("entrance", "Entrance"),
        ("thing", "Thing"),
        ("item", "Item"),
        ("point", "NPC point"),
        ("heat", "Time spent"),
        ("down", "Downed"),
    ];
    let place = |index: usize| corner + vec2((index % 6) as f32 * 4.2, (index / 6) as f32);
    let (mut group, shown) = (Group::new().set("class", "key"), if has_heat { 6 } else { 4 });
    for (index, (class, words)) in
        dots.into_iter().take(shown).chain([("door", "Door"), ("lock", "Locked door")]).enumerate()
    {
        group = match index < shown {
            true => group.add(dot(class, place(index), 0.2)),
            false => {
                group.add(line(class, place(index) - Vec2::X * 0.3, place(index) + Vec2::X * 0.3))
            }
        };
        group = group.add(text(words, place(index) + vec2(0.5, 0.18)));
    }
    group
}
