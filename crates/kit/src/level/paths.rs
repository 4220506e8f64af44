//! Finding the way: from room to room through doors, and round the furniture within each room.

use std::f32::consts::TAU;

use bevy::prelude::*;
use pathfinding::prelude::{bfs_reach, dijkstra};
use polyanya::Triangulation;

use super::{Block, Door, Level, Room};
use crate::movement::{HEIGHT, RADIUS};

/// How far a path keeps from anything solid.
const CLEARANCE: f32 = RADIUS + 0.1;

/// A navigation mesh for each room.
#[derive(Debug)]
pub struct Paths {
    meshes: Vec<polyanya::Mesh>,
    /// For each room, a point from which all that can be reached is reached.
    anchors: Vec<Vec2>,
    /// For each room, which of its mesh's polygons those are.
    reached: Vec<Vec<bool>>,
}

/// A way through a level.
#[derive(Clone, Debug)]
pub struct Route {
    /// Each door to go through, with the room that one comes from.
    pub doors: Vec<(usize, usize)>,
    /// In straight lines from door to door.
    pub metres: f32,
}

/// The floor that one solid thing takes from walkers.
pub(super) type Footprint = [Vec2; 4];

/// None if one can walk under it.
pub(super) fn footprint(block: &Block) -> Option<Footprint> {
    (block.centre.y - block.half_size.y < HEIGHT).then(|| block.grown(CLEARANCE).footprint())
}

/// How many pairs lie so close that their edges may cross. Each crossing adds to a room's mesh.
pub(super) fn crowded_pairs(footprints: &[Footprint]) -> usize {
    let bounds =
        |corners: &Footprint| corners.iter().fold(Rect::EMPTY, |all, at| all.union_point(*at));
    let mut all: Vec<_> = footprints.iter().map(bounds).collect();
    all.sort_by(|a, b| a.min.x.total_cmp(&b.min.x));
    let after = |(index, one): (usize, &Rect)| {
        let level_with = all[index + 1..].iter().take_while(|other| other.min.x < one.max.x);
        level_with.filter(|other| other.min.y < one.max.y && one.min.y < other.max.y).count()
    };
    all.iter().enumerate().map(after).sum()
}

/// Which polygons are joined, edge to edge, to the one nearest to `anchor`.
fn reached_from(mesh: &polyanya::Mesh, anchor: Vec2) -> Vec<bool> {
    let polyanya::Layer { polygons, vertices, .. } = &mesh.layers[0];
    let beside = |polygon: &u32| {
        let corners = &polygons[*polygon as usize].vertices;
        corners.iter().zip(corners.iter().cycle().skip(1)).flat_map(|(from, to)| {
            vertices[*from as usize].polygons.iter().copied().filter(move |other| {
                polygons.get(*other as usize).is_some_and(|other| other.vertices.contains(to))
            })
        })
    };
    let mut reached = vec![false; polygons.len()];
    if let Some(start) = mesh.get_closest_point(anchor) {
        bfs_reach(start.polygon(), beside).for_each(|polygon| reached[polygon as usize] = true);
    }
    reached
}

impl Paths {
    /// `footprints` has a list for each room.
    pub(super) fn new(rooms: &[Room], doors: &[Door], footprints: &[Vec<Footprint>]) -> Self {
        let mesh = |(room, footprints): (&Room, &Vec<Footprint>)| {
            let Rect { min, max } = room.inside().inflate(-CLEARANCE);
            let mut plan =
                Triangulation::from_outer_edges(&[min, min.with_x(max.x), max, min.with_y(max.y)]);
            plan.add_obstacles(footprints.iter().copied());
            let mut mesh = plan.as_navmesh();
            mesh.set_search_delta(0.1).set_search_steps(25);
            mesh.layers[0].bake_polygon_finder();
            mesh
        };
        let anchor = |(index, room): (usize, &Room)| {
            let door = doors.iter().find(|door| door.rooms.contains(&index));
            door.map_or(room.area.center(), |door| door.approach(index))
        };
        let meshes: Vec<_> = rooms.iter().zip(footprints).map(mesh).collect();
        let anchors: Vec<_> = rooms.iter().enumerate().map(anchor).collect();
        let reached =
            meshes.iter().zip(&anchors).map(|(mesh, at)| reached_from(mesh, *at)).collect();
        Self { meshes, anchors, reached }
    }

    /// A point of `room` from which all of it that can be reached is reached.
    pub fn anchor(&self, room: usize) -> Vec2 {
        self.anchors[room]
    }

    /// Whether `point` is clear of the walls and furniture of `room`.
    pub(crate) fn is_open(&self, room: usize, point: Vec2) -> bool {
        self.meshes[room].point_in_mesh(point)
    }

    /// The walkable point nearest to `point`, if there is one close by.
    pub fn nearest(&self, room: usize, point: Vec2) -> Option<Vec2> {
        self.meshes[room].get_closest_point(point).map(|found| found.position())
    }

    /// The corners to walk to, in order, without leaving `room`.
    pub fn within(&self, room: usize, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let (from, to) = (self.nearest(room, from)?, self.nearest(room, to)?);
        self.meshes[room].path(from, to).map(|found| found.path)
    }

    /// Whether a player who has got into `room` can stand on `point`.
    pub fn is_walkable(&self, room: usize, point: Vec2) -> bool {
        let under = self.meshes[room].get_point_layer(point);
        under.iter().any(|found| self.reached[room][found.polygon() as usize])
    }

    /// Somewhere to stand with `block` in easy `reach`, as much in front of it as can be.
    pub fn stand_by(&self, room: usize, block: &Block, reach: f32) -> Option<Vec2> {
        const ANGLES: i32 = 16;
        let sides = (0..ANGLES).map(|n| if n % 2 == 0 { -n / 2 } else { n / 2 + 1 });
        // What stands on its end, as a photo on a wall does, has its top for a front.
        let front = [Vec3::Z, Vec3::Y].map(|axis| block.rotation * axis);
        let front = if front[0].y.abs() < 0.9 { front[0] } else { front[1] };
        let spot = |side: i32, gap: f32| {
            let away = Quat::from_rotation_y(side as f32 * TAU / ANGLES as f32) * front;
            let away = away.xz().try_normalize()?;
            let edge = block
                .nearest(block.centre + Vec3::new(away.x, 0.0, away.y) * block.half_size.length());
            Some(edge.xz() + away * gap)
        };
        [0.45, 0.8]
            .into_iter()
            .flat_map(|share| sides.clone().filter_map(move |side| spot(side, reach * share)))
            .find(|at| {
                block.reach_from(Vec3::new(at.x, 0.0, at.y)) < reach * 0.9
                    && self.is_walkable(room, *at)
            })
    }
}

impl Level {
    /// The shortest way from a point to a room. `toll` gives the extra metres that a door is worth,
    /// or nothing for a door that cannot be passed.
    pub fn route(
        &self,
        from: Vec3,
        to: (usize, Vec2),
        toll: impl Fn(&Door) -> Option<f32>,
    ) -> Option<Route> {
        /// A room, and the door by which it was entered. The end of the way has no room.
        type Node = (Option<usize>, Option<usize>);
        let centimetres = |metres: f32| (metres * 100.0) as u32;
        let onward = |&(room, by): &Node| {
            let here = by.map_or(from.xz(), |door| self.doors[door].at);
            let mut next: Vec<(Node, u32)> = Vec::new();
            if room == Some(to.0) {
                next.push(((None, None), centimetres(here.distance(to.1))));
            }
            for (index, door) in self.doors.iter().enumerate() {
                if let Some(beyond) = room.and_then(|room| door.beyond(room))
                    && let Some(toll) = toll(door)
                {
                    next.push((
                        (Some(beyond), Some(index)),
                        centimetres(here.distance(door.at) + toll),
                    ));
                }
            }
            next
        };
        let start = (Some(self.room_at(from)?), None);
        let (nodes, cost) = dijkstra(&start, onward, |(room, _)| room.is_none())?;
        let doors = nodes.windows(2).filter_map(|pair| pair[1].1.zip(pair[0].0)).collect();
        Some(Route { doors, metres: cost as f32 / 100.0 })
    }
}
