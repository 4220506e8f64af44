//! What the eye and the lamps take from the canvas.

use oddshift_kit::input::Look;

use super::{
    super::canvas::{Canvas, Layer, Picture, Stroke},
    *,
};

impl Game {
    /// In the order in which the eye draws them.
    fn strokes(&mut self) -> Vec<Stroke> {
        self.wait();
        let world = self.app.world_mut();
        let order = world.query::<&Picture>().single(world).unwrap().order.clone();
        let strokes = &world.resource::<Canvas>().strokes;
        order.iter().map(|(place, _)| strokes[*place as usize].clone()).collect()
    }
}

#[test]
fn the_next_room_is_drawn_after_this_one_and_only_when_its_doorway_is_in_view() {
    let mut game = Game::new();
    let (me, door) = (game.me(), game.thing("door"));
    game.host.world_mut().set(me, Body { feet: vec3(4.0, 0.0, 4.0), ..default() });
    game.host.world_mut().set(door, Flags::default().with(Flags::ON, true));
    for (way, is_in_view) in [(Vec3::NEG_Z, true), (Vec3::Z, false)] {
        game.app.world_mut().resource_mut::<Client>().controls.look = Look::along(way);
        let solids = game.strokes().into_iter().filter(|stroke| stroke.layer < Layer::Ink);
        let beyond = Vec::from_iter(solids.map(|stroke| stroke.is_beyond));
        assert!(beyond.is_sorted());
        assert_eq!(beyond.last(), Some(&is_in_view));
    }
}

#[test]
fn only_on_high_does_each_lamp_have_a_shadow_and_the_players_hand_is_in_none() {
    let mut game = Game::new();
    for (quality, lamps) in [(Quality::Medium, 0), (Quality::High, 4)] {
        game.app.insert_resource(quality);
        game.wait();
        let canvas = game.app.world().resource::<Canvas>();
        assert_eq!([canvas.lamps.all.len(), canvas.shadows.len()], [lamps; 2]);
        let mut casters = canvas.shadows.iter().flat_map(|shadow| &shadow.casters);
        assert!(casters.all(|place| !canvas.strokes[*place as usize].is_own));
    }
}
