//! What can be seen through open doors. It is worked out on the plan, all round the eye, and the
//! camera's own culling does the rest.

use bevy::prelude::*;
use oddshift_kit::{
    level::{DOOR_HEIGHT, DOOR_WIDTH, Door},
    stage::Flags,
    turn::Turn,
};

use super::{Step, Watching, canvas::Canvas, doorways::Doorway, scenery::Staged, sketch::Sketch};
use crate::Eye;

/// How long a door counts as open after it has shut, while its leaf eases home.
const SETTLING: f32 = 0.4;
const MOST_DOORS_DEEP: usize = 6;

pub fn plugin(app: &mut App) {
    app.init_resource::<Sight>().add_systems(Update, look_around.in_set(Step::Look));
}

#[derive(Resource, Default)]
pub struct Sight {
    pub eye: Vec3,
    /// The room that the eye is in, or was in last.
    pub room: usize,
    /// For each room, the ways in which it is seen. `None` is all round.
    views: Vec<Vec<Option<Wedge>>>,
}

/// The directions from the first round to the second, which is less than half a turn.
#[derive(Clone, Copy)]
struct Wedge(Vec2, Vec2);

impl Wedge {
    fn holds(self, offset: Vec2, margin: f32) -> bool {
        self.0.perp_dot(offset) >= -margin && offset.perp_dot(self.1) >= -margin
    }

    fn within(self, other: Self) -> Option<Self> {
        let inner = |own: Vec2, others: Vec2| {
            other.holds(own, 0.0).then_some(own).or(self.holds(others, 0.0).then_some(others))
        };
        Some(Self(inner(self.0, other.0)?, inner(self.1, other.1)?))
    }
}

impl Sight {
    fn new(eye: Vec3, room: usize, rooms: usize, open: &[&Door]) -> Self {
        let mut sight = Self { eye, room, views: vec![Vec::new(); rooms] };
        sight.enter(room, None, open, &mut Vec::new());
        sight
    }

    /// Whether any of `room` may be seen.
    pub fn sees(&self, room: usize) -> bool {
        self.views.get(room).is_some_and(|views| !views.is_empty())
    }

    /// Whether any of a ball in `room` may be seen.
    pub fn reaches(&self, room: usize, middle: Vec3, radius: f32) -> bool {
        let offset = (middle - self.eye).xz();
        let mut views = self.views.get(room).into_iter().flatten();
        views.any(|view| view.is_none_or(|wedge| wedge.holds(offset, radius)))
    }

    fn enter(&mut self, room: usize, view: Option<Wedge>, open: &[&Door], path: &mut Vec<usize>) {
        self.views[room].push(view);
        path.push(room);
        for door in open {
            let Some(beyond) = door.beyond(room) else { continue };
            if path.contains(&beyond) || path.len() > MOST_DOORS_DEEP {
                continue;
            }
            let offset = door.at - self.eye.xz();
            let onward = if beyond == door.rooms[0] { door.facing } else { -door.facing };
            let jamb = onward.perp() * DOOR_WIDTH / 2.0;
            let gap =
                Wedge((offset - jamb).normalize_or_zero(), (offset + jamb).normalize_or_zero());
            if offset.length() < DOOR_WIDTH * 0.6 {
                self.enter(beyond, view, open, path);
            } else if offset.dot(onward) > 0.0
                && let Some(narrowed) = view.map_or(Some(gap), |view| gap.within(view))
            {
                self.enter(beyond, Some(narrowed), open, path);
            }
        }
        path.pop();
    }
}

/// Whether one can see through a shut door of this form, as between the bars of a gate.
pub fn has_gaps(door: &Sketch) -> bool {
    const SAMPLES: u32 = 12;
    let flat = Vec::from_iter(
        door.triangles.iter().map(|each| each.map(|index| door.vertices[index as usize].at.xy())),
    );
    let covers = |point: Vec2, [a, b, c]: [Vec2; 3]| {
        (b - a).perp_dot(c - a) > 0.0
            && [(a, b), (b, c), (c, a)]
                .iter()
                .all(|(from, to)| (*to - *from).perp_dot(point - *from) >= -1e-6)
    };
    (0..SAMPLES * SAMPLES).any(|sample| {
        let share = (uvec2(sample % SAMPLES, sample / SAMPLES).as_vec2() + 0.5) / SAMPLES as f32;
        let point = (share - Vec2::X / 2.0) * vec2(DOOR_WIDTH, DOOR_HEIGHT);
        !flat.iter().any(|triangle| covers(point, *triangle))
    })
}

fn look_around(
    watching: Watching,
    eye: Single<&Transform, With<Eye>>,
    mut staged: ResMut<Staged>,
    (mut sight, mut canvas): (ResMut<Sight>, ResMut<Canvas>),
) {
    let Some((client, scene, _)) = watching.view() else { return };
    let (level, now) = (scene.level, watching.seconds());
    let mut open = Vec::new();
    for (door, until) in level.doors.iter().zip(&mut staged.open_until) {
        let is_open = |id| scene.flags(id).has(Flags::ON) || client.turn(id) != Turn::Resting;
        if door.thing.is_none_or(|thing| is_open(scene.thing_id(thing))) {
            *until = until.max(now + SETTLING);
        }
        open.extend((now < *until).then_some(door));
    }
    let room = level.room_at(eye.translation).unwrap_or(sight.room.min(level.rooms.len() - 1));
    *sight = Sight::new(eye.translation, room, level.rooms.len(), &open);
    let ways_out = open.into_iter().filter(|door| door.beyond(room).is_some());
    canvas.doorways = ways_out.map(Doorway::of).collect();
}

#[cfg(test)]
mod tests {
    use super::{super::sketch::Coat, *};

    /// Three rooms 10 m square, in a row from west to east, with doors at these `z`.
    fn sight(eye: Vec3, doors: &[f32]) -> Sight {
        let door = |(room, z): (usize, &f32)| Door {
            rooms: [room, room + 1],
            at: vec2(10.0 * (room + 1) as f32, *z),
            facing: Vec2::NEG_X,
            thing: None,
        };
        let doors: Vec<_> = doors.iter().enumerate().map(door).collect();
        Sight::new(eye, 0, 3, &Vec::from_iter(&doors))
    }

    #[test]
    fn only_what_lines_up_with_every_doorway_is_seen() {
        let (eye, far) = (vec3(5.0, 1.6, 5.0), vec3(25.0, 1.0, 5.0));
        assert!(sight(eye, &[5.0, 5.0]).reaches(2, far, 0.1));
        assert!(!sight(eye, &[5.0, 5.0]).reaches(1, vec3(12.0, 1.0, 9.0), 0.5));
        assert!(!sight(eye, &[5.0, 9.0]).reaches(2, far, 99.0));
        assert!(!sight(eye, &[5.0]).reaches(2, far, 99.0));
    }

    #[test]
    fn a_gate_has_gaps_and_a_pair_of_leaves_has_none() {
        let door = |width: f32| {
            let mut door = Sketch::default();
            for x in [-0.4, 0.4] {
                door.cuboid(
                    vec3(x, DOOR_HEIGHT / 2.0, 0.0),
                    vec3(width, DOOR_HEIGHT, 0.1),
                    Coat::of([0; 3]),
                );
            }
            door
        };
        assert!(has_gaps(&door(0.3)));
        assert!(!has_gaps(&door(0.79)));
    }

    #[test]
    fn from_a_doorway_all_of_both_rooms_is_seen() {
        let sight = sight(vec3(10.0, 1.6, 5.2), &[5.0]);
        assert!(sight.reaches(0, vec3(9.0, 1.0, 1.0), 0.1));
        assert!(sight.reaches(1, vec3(11.0, 1.0, 9.0), 0.1));
    }
}
