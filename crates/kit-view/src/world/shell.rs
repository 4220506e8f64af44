//! The fabric of a room, derived from its plan: floor, walls, ceiling, frames, signs and fittings.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy::prelude::*;
use oddshift_kit::{
    content::Pattern,
    level::{DOOR_HEIGHT, DOOR_WIDTH, Level, Room, WALL},
};

use super::{
    lettering,
    model::LIFT,
    patterns::scatter,
    sketch::{Coat, Detail, Form, Shine, cuts, linear},
};

/// Metres between vertices, which is the finest detail that baked light has.
const FLOOR_GRID: f32 = 0.45;
const WALL_GRID: f32 = 0.6;
/// A floor, wall or ceiling is cut into tiles of at most this side. One that is out of view is left
/// out, and one that is far off has a coarser grid.
const TILE: f32 = 3.6;
/// How many times coarser, by [`Detail::COARSE`].
const COARSER: [f32; 2] = [2.1, 3.0];
/// How far a coarse tile laps its neighbours, whose vertices it does not share, so that no crack shows.
const LAP: f32 = 0.004;

/// The heights between which the painted band runs.
const BAND: [f32; 2] = [1.02, 1.16];
const FRAME: f32 = 0.15;
/// The usual distance between lamps, and the greatest height at which one hangs.
const LAMP_SPACING: f32 = 4.4;
const LAMP_HEIGHT: f32 = 4.4;
const IRON: [u8; 3] = [44, 51, 58];
const STEEL: [u8; 3] = [120, 130, 138];
const WOOD: [u8; 3] = [66, 42, 28];
const BRASS: [u8; 3] = [222, 182, 104];

/// Where a room's lamps shine from. None hangs inside tall furniture, or in the sky, and a level
/// with torches has only the lights of its own models.
pub fn lamps(level: &Level, index: usize) -> Vec<Vec3> {
    let room = &level.rooms[index];
    if level.torches || room.outdoors || !room.has_lamps {
        return Vec::new();
    }
    let (inside, bays) = (room.inside(), bays(room));
    let furniture = level.things.iter().map(|thing| &thing.placed).chain(&level.props);
    let blocks: Vec<_> = furniture
        .filter(|placed| placed.room == index && placed.model.solid)
        .map(|placed| placed.block())
        .collect();
    (0..bays.element_product())
        .map(|bay| (uvec2(bay % bays.x, bay / bays.x).as_vec2() + 0.5) / bays.as_vec2())
        .map(|share| inside.min + inside.size() * share)
        .map(|at| vec3(at.x, (room.height - 0.2).min(LAMP_HEIGHT), at.y))
        .filter(|at| !blocks.iter().any(|block| block.contains(*at)))
        .collect()
}

/// In many small forms, so that those out of sight can be left out.
pub fn forms(level: &Level, index: usize, lamps: &[Vec3]) -> Vec<Form> {
    let room = &level.rooms[index];
    let (Rect { min, max }, size) = (room.inside(), room.inside().size());
    let walls = [
        (min, 0.0, size.x),
        (max, PI, size.x),
        (min.with_y(max.y), FRAC_PI_2, size.y),
        (min.with_x(max.x), -FRAC_PI_2, size.y),
    ];
    let walls = walls.map(|(start, yaw, length)| {
        let place = Transform::from_xyz(start.x, 0.0, start.y);
        wall(level, index, place.with_rotation(Quat::from_rotation_y(yaw)), length)
    });
    let above = if room.outdoors { vec![sky(level, room)] } else { ceiling(level, room, lamps) };
    [floor(room), above].into_iter().chain(walls).flatten().collect()
}

/// How many lamps there are each way.
fn bays(room: &Room) -> UVec2 {
    (room.area.size() / LAMP_SPACING).round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(6))
}

/// The grid overhead, which is coarser the further off it is.
fn high_grid(room: &Room) -> f32 {
    room.height * 0.22
}

fn is_plant(level: &Level) -> bool {
    !level.torches && !level.daylight
}

/// Papered and panelled rooms are spared the works of a plant.
fn is_industrial(level: &Level, room: &Room) -> bool {
    is_plant(level) && !matches!(room.walls.pattern, Pattern::Wallpaper | Pattern::Boards)
}

/// The two ends of each tile between `stops`.
fn spans(stops: &[f32]) -> Vec<[f32; 2]> {
    cuts(stops, TILE).windows(2).map(|ends| [ends[0], ends[1]]).collect()
}

/// Where the vertices of a tile are, along one side.
fn grid([from, to]: [f32; 2], step: f32, detail: Detail) -> Vec<f32> {
    match detail {
        Detail::Distant => cuts(&[from - 2.0 * LAP, to + 2.0 * LAP], COARSER[1] * step),
        Detail::Far => cuts(&[from - LAP, to + LAP], COARSER[0] * step),
        _ => cuts(&[from, to], step),
    }
}

/// A flat `area`, which faces +Z from `place`.
fn tiles(place: Transform, area: Rect, step: f32, coat: Coat) -> Vec<Form> {
    let rows = spans(&[area.min.y, area.max.y]);
    let tile = |across, along| {
        Form::graded(|form| {
            let [xs, ys] = [across, along].map(|span| grid(span, step, form.solid.detail));
            form.at(place).solid.sheet(&xs, &ys, coat);
        })
    };
    let columns = spans(&[area.min.x, area.max.x]).into_iter();
    columns.flat_map(|across| rows.iter().map(move |along| tile(across, *along))).collect()
}

fn floor(room: &Room) -> Vec<Form> {
    let (Rect { min, max }, upward) = (room.inside(), Quat::from_rotation_x(-FRAC_PI_2));
    let area = Rect::new(min.x, -max.y, max.x, -min.y);
    tiles(Transform::from_rotation(upward), area, FLOOR_GRID, room.floor.into())
}

/// `place` is its left end as seen from within, with +Z into the room.
fn wall(level: &Level, index: usize, place: Transform, length: f32) -> Vec<Form> {
    let room = &level.rooms[index];
    let to_wall = place.compute_affine().inverse();
    let mut doorways: Vec<_> = (level.doors.iter())
        .filter_map(|door| {
            let at = to_wall.transform_point3(door.transform().translation);
            Some((at.x, door.beyond(index)?)).filter(|_| (at.z + WALL).abs() < 0.01)
        })
        .collect();
    doorways.sort_by(|a, b| a.0.total_cmp(&b.0));
    let jambs = doorways.iter().flat_map(|(x, _)| [x - DOOR_WIDTH / 2.0, x + DOOR_WIDTH / 2.0]);
    let stops: Vec<_> = [0.0].into_iter().chain(jambs).chain([length]).collect();

    let (walls, trim) = (Coat::from(room.walls), Coat::of(room.trim));
    let (dado, band) = if room.outdoors { (walls, walls) } else { (walls.shaded(0.55), trim) };
    let courses = [
        ([0.0, BAND[0]], WALL_GRID, dado),
        (BAND, WALL_GRID, band),
        ([BAND[1], DOOR_HEIGHT], WALL_GRID, walls),
        ([DOOR_HEIGHT, room.height], high_grid(room), walls),
    ];
    let tile = |span: [f32; 2], form: &mut Form| {
        let (middle, width) = (span[0].midpoint(span[1]), span[1] - span[0]);
        let is_doorway = doorways.iter().any(|(x, _)| (middle - x).abs() < DOOR_WIDTH / 2.0);
        let solid = &mut form.at(place).solid;
        let xs = grid(span, WALL_GRID, solid.detail);
        for &(heights, step, coat) in &courses[if is_doorway { 3 } else { 0 }..] {
            let mut ys = grid(heights, step, solid.detail);
            ys.iter_mut().for_each(|y| *y = y.clamp(heights[0], heights[1]));
            solid.sheet(&xs, &ys, coat);
        }
        let moulding = trim.shaded(0.4);
        if !is_doorway && !room.outdoors {
            solid.cuboid(vec3(middle, 0.07, 0.0), vec3(width, 0.15, 0.04), moulding);
        }
        solid.cuboid(vec3(middle, room.height - 0.05, 0.0), vec3(width, 0.12, 0.04), moulding);
    };
    let tiles = spans(&stops).into_iter().filter(|[from, to]| to > from);
    let frames = doorways.iter().map(|&(x, beyond)| {
        let place = place * Transform::from_xyz(x, 0.0, 0.0);
        Form::graded(|form| doorway(form.at(place), level, room, &level.rooms[beyond]))
    });
    tiles.map(|span| Form::graded(|form| tile(span, form))).chain(frames).collect()
}

/// This room's half of a frame, and the sign that names the room beyond.
fn doorway(form: &mut Form, level: &Level, room: &Room, beyond: &Room) {
    let (Form { solid, ink, .. }, frame) = (form, Coat::of(room.trim).shaded(0.7));
    let (depth, z) = (WALL + 0.06, (0.06 - WALL) / 2.0);
    let (half, top) = (DOOR_WIDTH / 2.0 + FRAME / 2.0 - 0.02, DOOR_HEIGHT - 0.02);
    for x in [-half, half] {
        solid.cuboid(vec3(x, top / 2.0, z), vec3(FRAME, top + 0.06, depth), frame);
    }
    let head = vec3(2.0 * half + FRAME + 0.04, FRAME, depth + 0.02);
    solid.cuboid(vec3(0.0, top + FRAME / 2.0, z), head, frame);
    // It closes the gap between the two halves, which a door's leaf slides through.
    let lining = vec3(0.02, top, 0.1);
    for x in [-1.0, 1.0].map(|side| side * (DOOR_WIDTH / 2.0 + 0.01)) {
        solid.cuboid(vec3(x, top / 2.0, -WALL), lining, Coat::of(IRON));
    }
    solid.cuboid(vec3(0.0, top + 0.03, -WALL), vec3(DOOR_WIDTH, 0.02, 0.1), Coat::of(IRON));
    let sill = if is_plant(level) {
        Coat { pattern: Pattern::Tread, ..Coat::of(STEEL) }
    } else {
        Coat::of(WOOD)
    };
    solid.cuboid(vec3(0.0, 0.0, z), vec3(DOOR_WIDTH, 0.02, depth), sill);

    let name = beyond.name.to_uppercase();
    let size = vec2((lettering::width(&name) * 0.2 + 0.3).clamp(1.0, 1.9), 0.28);
    let middle = vec2(0.0, (top + FRAME + 0.19).min(room.height - size.y / 2.0));
    // In the dark, a sign is read by torch.
    let [board, line, letters] = match level.torches {
        true => [Coat::of(WOOD).shaded(0.4), Coat::of(BRASS), Coat::of(BRASS)],
        false => [
            Coat::of([20, 25, 30]),
            Coat::of(beyond.trim).glowing(),
            Coat::of([236, 240, 226]).glowing(),
        ],
    };
    solid.cuboid(middle.extend(0.05), size.extend(0.1), board);
    let stripe = (middle - Vec2::Y * 0.105).extend(0.1);
    solid.cuboid(stripe, vec3(size.x - 0.1, 0.018, 0.006), line);
    ink.place.translation += ink.place.back() * (0.1 + LIFT);
    let area = Rect::from_center_size(middle + Vec2::Y * 0.018, size - vec2(0.16, 0.06));
    ink.write_within(&name, area, 0.2, letters);
}

/// Where the sheet is that closes a room from above.
fn overhead(room: &Room) -> Transform {
    Transform::from_xyz(0.0, room.height, 0.0).with_rotation(Quat::from_rotation_x(FRAC_PI_2))
}

/// Cloud, as bright as the room's light is.
fn sky(level: &Level, room: &Room) -> Form {
    let colour = if level.torches { Vec3::splat(0.1) } else { vec3(0.22, 0.32, 0.45) };
    let (mut form, Rect { min, max }) = (Form::default(), room.inside());
    let [xs, ys] = [[min.x, max.x], [min.y, max.y]].map(|span| cuts(&span, high_grid(room)));
    let coat = Coat { shine: Shine::Lamp, ..Coat::linear(colour) };
    form.at(overhead(room)).solid.sheet(&xs, &ys, coat);
    for (index, vertex) in (0..).zip(&mut form.solid.vertices) {
        vertex.coat = vertex.coat.shaded(0.7 + 0.5 * scatter(index, 0));
    }
    form
}

fn ceiling(level: &Level, room: &Room, lamps: &[Vec3]) -> Vec<Form> {
    let is_panelled = is_plant(level) && !is_industrial(level, room);
    let pattern = if is_panelled { Pattern::Panel } else { Pattern::Concrete };
    let plaster = Vec3::splat(if level.daylight { 0.95 } else { 0.3 });
    let usual = Coat { pattern, ..Coat::linear(linear(room.walls.colour).lerp(plaster, 0.6)) };
    let coat = room.ceiling.map_or(usual, Coat::from);
    let mut forms = tiles(overhead(room), room.inside(), high_grid(room), coat);

    // From here on, X runs the long way of the room.
    let (middle, size, bays) = (room.inside().center(), room.inside().size(), bays(room));
    let (turn, size, bays) = if size.x >= size.y {
        (Quat::IDENTITY, size, bays.x)
    } else {
        (Quat::from_rotation_y(FRAC_PI_2), size.yx(), bays.y)
    };
    let place = Transform::from_xyz(middle.x, room.height, middle.y).with_rotation(turn);
    let beam =
        if is_industrial(level, room) { Coat::of(STEEL).shaded(0.6) } else { Coat::of(room.trim) };
    let depth = (room.height * 0.07).min(room.height - DOOR_HEIGHT - 0.3).max(0.1);
    for x in (1..bays).map(|bay| size.x * (bay as f32 / bays as f32 - 0.5)) {
        forms.push(Form::graded(|form| {
            let solid = &mut form.at(place).solid;
            solid.cuboid(vec3(x, -depth / 2.0, 0.0), vec3(0.16, depth, size.y), beam);
            solid.cuboid(vec3(x, -depth, 0.0), vec3(0.32, 0.04, size.y), beam);
        }));
    }
    if is_industrial(level, room) {
        forms.push(Form::graded(|form| cable_tray(form.at(place), room, size, depth)));
    }
    for lamp in lamps {
        let place = Transform::from_translation(*lamp).with_rotation(turn);
        forms.push(Form::graded(|form| fixture(form.at(place), room.height - lamp.y)));
    }
    forms
}

/// It runs the length of the room, under beams that are `depth` deep.
fn cable_tray(form: &mut Form, room: &Room, size: Vec2, depth: f32) {
    let (y, z) = (-depth - 0.1, size.y / 2.0 - 0.5);
    let (solid, steel) = (&mut form.solid, Coat::of(STEEL));
    for side in [-0.17, 0.17] {
        solid.cuboid(vec3(0.0, y + 0.02, z + side), vec3(size.x, 0.07, 0.015), steel);
    }
    for x in cuts(&[0.4 - size.x / 2.0, size.x / 2.0 - 0.4], 1.3) {
        solid.cuboid(vec3(x, y - 0.02, z), vec3(0.06, 0.02, 0.4), steel);
        solid.cuboid(vec3(x, y / 2.0, z - 0.19), vec3(0.02, -y, 0.02), steel);
    }
    for (side, colour) in [(-0.09, IRON), (0.0, room.trim), (0.09, [150, 50, 40])] {
        let ends = [-0.5, 0.5].map(|end| vec3(end * size.x, y + 0.02, z + side));
        solid.pipe(&ends, 0.028, Coat::of(colour));
    }
}

/// A pair of tubes under a hood that hangs `drop` below the ceiling.
fn fixture(form: &mut Form, drop: f32) {
    let (solid, iron) = (&mut form.solid, Coat::of(IRON));
    solid.cuboid(vec3(0.0, 0.07, 0.0), vec3(1.4, 0.08, 0.38), Coat::of(STEEL));
    for side in [-1.0, 1.0] {
        let tube = Coat { shine: Shine::Lamp, ..Coat::of([255; 3]) };
        solid.cuboid(vec3(0.0, 0.01, side * 0.085), vec3(1.24, 0.044, 0.1), tube);
        solid.cuboid(vec3(side * 0.65, 0.01, 0.0), vec3(0.04, 0.07, 0.32), iron);
        solid.cuboid(vec3(side * 0.5, 0.05 + drop / 2.0, 0.0), vec3(0.02, drop, 0.02), iron);
    }
}
