//! Prints and the board, as a player handles them.

use jpeg_encoder::{ColorType, Encoder};
use oddshift_kit::{
    input::{Look, Verb},
    photo::{Jpeg, Snag},
};

use super::{
    super::{canvas::Canvas, paint::Kind},
    *,
};
use crate::photo::{Photography, face::Face, gallery::Gallery};

fn grey(shade: u8) -> Jpeg {
    let mut bytes = Vec::new();
    Encoder::new(&mut bytes, 80).encode(&[shade; 64 * 48], 64, 48, ColorType::Luma).unwrap();
    Jpeg::new(bytes).unwrap()
}

impl Game {
    /// With the player a step from a bare wall.
    fn at_a_wall() -> Self {
        let mut game = Self::new();
        game.client().controls.look = Look::along(Vec3::X);
        game.client().controls.walk = Vec2::Y;
        (0..3).for_each(|_| game.wait());
        game.client().controls.walk = Vec2::ZERO;
        game
    }

    fn client(&mut self) -> Mut<'_, Client> {
        self.app.world_mut().resource_mut()
    }

    fn handle<T>(&mut self, deed: impl FnOnce(&mut Photography, &mut Client) -> T) -> T {
        let outcome = self.app.world_mut().resource_scope(|world, mut own: Mut<Photography>| {
            deed(&mut own, &mut world.resource_mut())
        });
        self.wait();
        outcome
    }

    fn face(&mut self, across: f32) {
        self.client().controls.look = Look::along(vec3(1.0, 0.0, across));
        self.wait();
    }

    fn pin(&mut self, jpeg: Jpeg, across: f32) -> Id {
        let shot = self.client().shoot().unwrap();
        self.client().develop(shot, jpeg);
        self.face(across);
        self.client().controls.verbs.push_back(Verb::Pin(None));
        (0..2).for_each(|_| self.wait());
        self.client().photo_of(shot).unwrap()
    }

    /// Waits for its picture to be decoded, which is done on another thread.
    fn shown_on(&mut self, photo: Id) -> Face {
        loop {
            self.wait();
            let world = self.app.world();
            match Face::of(photo, world.resource(), world.resource::<Gallery>()) {
                Face::Coming => std::thread::yield_now(),
                face => return face,
            }
        }
    }

    fn prints(&mut self) -> usize {
        self.wait();
        let strokes = self.app.world().resource::<Canvas>().strokes.iter();
        strokes.filter(|stroke| stroke.kind == Kind::Print).count()
    }
}

#[test]
fn a_picture_is_drawn_until_its_taker_is_hidden_and_leaves_nothing_behind() {
    let mut game = Game::at_a_wall();
    let bare = game.prints();
    let photo = game.pin(grey(90), 0.0);
    assert!(matches!(game.shown_on(photo), Face::Picture(it) if it.pixels == vec2(64.0, 48.0)));
    assert_eq!(game.prints(), bare + 1);

    game.client().hide_photos_of("me", true);
    assert_eq!((game.shown_on(photo), game.prints()), (Face::Hidden, bare));
}

#[test]
fn the_same_two_presses_tie_a_string_and_take_it_off() {
    let mut game = Game::at_a_wall();
    let pair = (game.pin(grey(1), -0.6), game.pin(grey(2), 0.6));
    let pieces = game.count::<Piece>();
    for strings in [vec![pair], vec![]] {
        for across in [-0.6, 0.6] {
            game.face(across);
            game.handle(Photography::work_string);
        }
        assert_eq!(Vec::from_iter(game.host.scene().strings()), strings);
        assert_eq!(game.count::<Piece>(), pieces + strings.len());
    }
}

#[test]
fn only_an_unbroken_hold_on_one_photo_tears_it_up() {
    let mut game = Game::at_a_wall();
    let (left, _) = (game.pin(grey(1), -0.6), game.pin(grey(2), 0.6));
    let hold = |game: &mut Game| {
        game.handle(|own, client| own.advance(client, 0.6));
        Vec::from_iter(game.host.scene().photos().map(|(id, _)| id))
    };
    game.handle(|own, client| own.begin_tearing(client));
    assert_eq!(hold(&mut game).len(), 2);
    game.face(-0.6);
    assert_eq!([hold(&mut game).len(), hold(&mut game).len()], [2, 2], "the aim has moved");

    game.face(0.6);
    game.handle(|own, client| own.begin_tearing(client));
    hold(&mut game);
    assert_eq!(hold(&mut game), [left]);
}

#[test]
fn a_close_look_magnifies_within_the_picture_and_then_ends() {
    let mut game = Game::at_a_wall();
    game.pin(grey(1), 0.0);
    let mut zoom = || {
        game.handle(|own, client| {
            own.zoom(client);
            own.close_look.as_mut().map(|close| (close.pan(vec2(9.0, -9.0)), close.part()).1)
        })
    };
    assert_eq!(zoom(), Some(Rect::new(0.0, 0.0, 1.0, 1.0)));
    let corner = zoom().unwrap();
    assert!(corner.width() < 0.5 && vec2(corner.max.x, corner.min.y).abs_diff_eq(Vec2::X, 1e-6));
    assert_eq!(zoom(), None);
}

#[test]
fn a_second_shot_too_soon_is_refused_in_words_that_pass() {
    let mut game = Game::new();
    game.handle(Photography::shoot);
    let refusal = game.handle(|own, client| (own.shoot(client), own.refusal()).1);
    assert_eq!(refusal, Some(Snag::TooSoon.into()));
    assert_eq!(game.handle(|own, client| (own.advance(client, 3.0), own.refusal()).1), None);
    assert_eq!((game.host.scene().photos().count(), game.count::<Camera>()), (1, 1));
}
