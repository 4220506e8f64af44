//! The wall map: a diagram of the rooms with their faults, hazard and crew, and a panel of figures.

use bevy::prelude::*;
use oddshift_kit::{Scene, level::DOOR_WIDTH};

use super::{
    lettering::Stamp,
    model::seat_colour,
    screens::share,
    sketch::{Coat, Sketch, linear},
};

const GROUND: [u8; 3] = [6, 18, 26];
const ROOM: [u8; 3] = [16, 62, 76];
const LINE: [u8; 3] = [84, 206, 222];
const TEXT: [u8; 3] = [232, 246, 244];
const GOOD: [u8; 3] = [110, 220, 130];
const WARNING: [u8; 3] = [250, 190, 60];
const BAD: [u8; 3] = [255, 72, 56];
const HAZARD: [u8; 3] = [112, 140, 10];
const DARK: [u8; 3] = [22, 22, 28];
const MOST_FAULTS_LISTED: usize = 4;

fn lit(srgb: [u8; 3]) -> Coat {
    Coat::of(srgb).glowing()
}

/// Spreads one direction of the plan from 0 to 1. A stretch that is mostly empty, such as one that
/// holds only a corridor, is squeezed, which leaves more room for names.
struct Axis(Vec<Vec2>);

impl Axis {
    fn new(rooms: &[Rect], axis: usize) -> Self {
        let mut edges: Vec<_> =
            rooms.iter().flat_map(|room| [room.min[axis], room.max[axis]]).collect();
        edges.sort_by(f32::total_cmp);
        edges.dedup();
        let mut stops = vec![vec2(edges[0], 0.0)];
        let mut total = 0.0;
        for pair in edges.windows(2) {
            let across =
                rooms.iter().filter(|room| room.min[axis] < pair[1] && room.max[axis] > pair[0]);
            total +=
                (pair[1] - pair[0]) * across.map(|room| room.size()[1 - axis]).sum::<f32>().sqrt();
            stops.push(vec2(pair[1], total));
        }
        Self(stops.into_iter().map(|stop| stop / vec2(1.0, total)).collect())
    }

    fn share(&self, at: f32) -> f32 {
        let next = self.0.partition_point(|stop| stop.x < at).clamp(1, self.0.len() - 1);
        let (from, to) = (self.0[next - 1], self.0[next]);
        at.remap(from.x, to.x, from.y, to.y).clamp(0.0, 1.0)
    }
}

pub fn draw(sketch: &mut Sketch, area: Rect, scene: &Scene, seconds: f32) {
    // Every length is a share of the height, so that a map can be any size.
    let unit = area.height() / 100.0;
    sketch.stamp(Stamp::Block, area, lit(GROUND));
    sketch.frame(area.inflate(-unit), 0.3 * unit, lit(LINE).faded(0.4));
    plan(sketch, share(area, [0.022, 0.04, 0.715, 0.96]), unit, scene, seconds.fract() < 0.5);
    sketch.stamp(Stamp::Block, share(area, [0.73, 0.04, 0.732, 0.96]), lit(LINE).faded(0.4));
    panel(sketch, share(area, [0.747, 0.04, 0.978, 0.96]), unit, scene);
}

fn plan(sketch: &mut Sketch, area: Rect, unit: f32, scene: &Scene, flash: bool) {
    let (level, rooms) =
        (scene.level, Vec::from_iter(scene.level.rooms.iter().map(|room| room.area)));
    let (east, south) = (Axis::new(&rooms, 0), Axis::new(&rooms, 1));
    let point = |at: Vec2| area.min + area.size() * vec2(east.share(at.x), 1.0 - south.share(at.y));
    let rect = |on_plan: Rect| Rect::from_corners(point(on_plan.min), point(on_plan.max));
    let disc = |at: Vec2, radius: f32| Rect::from_center_half_size(at, Vec2::splat(radius * unit));

    for (index, room) in level.rooms.iter().enumerate() {
        let (shape, powered) = (rect(room.area).inflate(-0.4 * unit), scene.holds(&room.lit));
        let hazard = (f32::from(scene.hazard(index)) / 60.0).min(1.0);
        let fill = linear(if powered { ROOM } else { DARK }).lerp(linear(HAZARD), hazard);
        let faulty = scene.faults().any(|(_, thing)| thing.placed.room == index);
        sketch.stamp(Stamp::Block, shape, Coat::linear(fill).glowing());
        match faulty {
            true => sketch.frame(shape, 0.9 * unit, lit(BAD)),
            false => {
                sketch.frame(shape, 0.45 * unit, lit(LINE).shaded(if powered { 0.8 } else { 0.15 }))
            }
        }
    }
    for door in &level.doors {
        let gap = rect(Rect::from_center_size(door.at, door.facing.perp().abs() * DOOR_WIDTH));
        let (middle, through) = (gap.center(), door.facing.abs() * unit);
        let opening = Rect::from_center_size(middle, gap.size() + through * 2.8);
        sketch.stamp(Stamp::Block, opening, lit(ROOM));
        if scene.shut_by(door).is_some() {
            sketch.stamp(
                Stamp::Block,
                Rect::from_center_size(middle, gap.size() + through),
                lit(WARNING),
            );
        }
    }
    for room in &level.rooms {
        // A corridor's name may overhang it.
        let inside = rect(room.area).inflate(-1.4 * unit);
        let space =
            Rect::from_center_size(inside.center(), inside.size().max(vec2(12.0, 8.0) * unit));
        sketch.write_within(&room.name, space, 5.6 * unit, lit(TEXT));
    }
    for (_, thing) in scene.faults() {
        let at = point(thing.block.centre.xz());
        sketch.stamp(Stamp::Puff, disc(at, if flash { 6.5 } else { 4.0 }), lit(BAD).faded(0.6));
        sketch.stamp(Stamp::Disc, disc(at, 2.7), lit(BAD));
        sketch.write_centred(&["!"], at, 5.0 * unit, lit(TEXT));
    }
    for (id, player) in scene.players() {
        let at = point(scene.body(id).feet.xz());
        let mark = if scene.is_standing(id) { player.name.chars().next() } else { Some('✚') };
        sketch.stamp(Stamp::Disc, disc(at, 3.0), lit(GROUND));
        sketch.stamp(Stamp::Disc, disc(at, 2.5), Coat::linear(seat_colour(player)).glowing());
        sketch.write_centred(
            &[String::from_iter(mark).to_uppercase()],
            at,
            4.0 * unit,
            lit(GROUND),
        );
    }
}

fn panel(sketch: &mut Sketch, area: Rect, unit: f32, scene: &Scene) {
    let (say, mut top) = (|key| scene.content.say(key, &[]), area.max.y);
    let mut row = |height: f32| {
        top -= height * unit;
        Rect::new(area.min.x, top, area.max.x, top + height * unit)
    };
    let figure = |sketch: &mut Sketch, row: Rect, name: &str, value: String, colour| {
        sketch.write_line(&name.to_uppercase(), share(row, [0.0, 0.15, 0.6, 0.85]), 0.0, lit(TEXT));
        sketch.write_line(&value, share(row, [0.6, -0.1, 1.0, 1.1]), 1.0, lit(colour));
    };

    sketch.write_line(&scene.level.name.to_uppercase(), row(6.0), 0.0, lit(LINE));
    for (index, meter) in scene.level.script.meters.iter().enumerate() {
        let Some(name) = &meter.name else { continue };
        let value = scene.meter(index);
        let colour = [GOOD, WARNING, BAD][usize::from(value >= 55) + usize::from(value >= 80)];
        figure(sketch, row(11.0), name, value.to_string(), colour);
        let bar = row(5.0);
        for cell in 0..20 {
            let [left, right] = [0.0, 0.75].map(|edge| (cell as f32 + edge) / 19.75);
            let coat = if cell * 5 < value { lit(colour) } else { lit(ROOM) };
            sketch.stamp(Stamp::Block, share(bar, [left, 0.0, right, 1.0]), coat);
        }
        row(2.0);
    }

    let faults = scene.faults().count();
    figure(
        sketch,
        row(11.0),
        &say("map_faults"),
        faults.to_string(),
        if faults > 0 { BAD } else { GOOD },
    );
    for (id, thing) in scene.faults().take(MOST_FAULTS_LISTED) {
        sketch.write_line(scene.room_name(id), row(5.4), 0.0, lit(WARNING));
        sketch.write_line(&thing.name, row(4.4), 0.0, lit(TEXT).shaded(0.7));
        row(0.6);
    }
    if faults == 0 {
        sketch.write_line(&say("map_clear"), row(6.0), 0.0, lit(GOOD));
    } else if faults > MOST_FAULTS_LISTED {
        let count = (faults - MOST_FAULTS_LISTED).to_string();
        sketch.write_line(
            &scene.content.say("map_more", &[("count", &count)]),
            row(4.6),
            0.0,
            lit(BAD),
        );
    }

    for (left, right, colour, name) in
        [(0.0, 0.42, HAZARD, &scene.level.harm), (0.45, 1.0, DARK, &say("map_dark"))]
    {
        let key = share(area, [left, 0.0, right, 0.06]);
        sketch.stamp(Stamp::Block, key, lit(colour));
        sketch.frame(key, 0.3 * unit, lit(LINE).shaded(0.3));
        sketch.write_line(name, key.inflate(-0.6 * unit), 0.5, lit(TEXT));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corridor_is_squeezed_and_the_plan_keeps_its_order() {
        let axis =
            Axis::new(&[Rect::new(0.0, 0.0, 10.0, 18.0), Rect::new(10.0, 4.0, 20.0, 6.0)], 0);
        let shares = [-3.0, 0.0, 5.0, 10.0, 20.0, 99.0].map(|at| (axis.share(at) * 1000.0).round());
        assert_eq!(shares, [0.0, 0.0, 375.0, 750.0, 1000.0, 1000.0]);
    }
}
