//! A photo taken in a real window, as another player gets it.

use std::sync::Arc;

use oddshift_game::{Session, Temp};
use oddshift_kit::{
    Client,
    client::{Introduction, Print},
    clock::TICK,
    photo::{Jpeg, MAX_BYTES, MAX_HEIGHT, MAX_WIDTH, Pixels},
};
use oddshift_net::{Dialler, Identity};

use super::*;

const SCREEN: (usize, usize) = (320, 180);

fn brightness(colour: &[u8]) -> i32 {
    colour[..3].iter().map(|part| i32::from(*part)).sum::<i32>() / 3
}

/// How bright each pixel of the screen is, and the same point of the photo.
fn compare(screen: &[[u8; 3]], photo: &Pixels) -> Vec<(i32, i32)> {
    let (width, height) = (photo.width as usize, photo.height as usize);
    let pairs = screen.iter().enumerate().map(|(index, seen)| {
        let x = (2 * (index % SCREEN.0) + 1) * width / (2 * SCREEN.0);
        let y = (2 * (index / SCREEN.0) + 1) * height / (2 * SCREEN.1);
        (brightness(seen), brightness(&photo.rgba[(y * width + x) * 4..]))
    });
    pairs.collect()
}

fn first_picture(client: &Client) -> Option<Jpeg> {
    match client.print(client.view()?.0.photos().next()?.0) {
        Print::Picture(jpeg) => Some(jpeg.clone()),
        _ => None,
    }
}

#[test]
fn a_press_of_p_sends_a_teammate_the_view_without_the_hud_or_the_hand() {
    let (screen, folder) = (Screen::start(), tempfile::tempdir().unwrap());
    let (log, ticket) = (folder.path().join("log"), folder.path().join("ticket"));
    let mut command = screen.oddshift("--host --bind 127.0.0.1:0 --bots 0 --name ada");
    command.arg("--log").arg(&log).arg("--ticket-file").arg(&ticket);
    let game = &mut Process(command.spawn().unwrap());
    wait_until("it answers a key", game, || {
        screen.xdotool("search --onlyvisible --name Oddshift windowfocus key q")
            && has_logged(&log, &[("event", "call"), ("by", "ada")])
    });

    // The HUD's cards are all but black, and the crew's glove is a pale yellow.
    let is_card = |seen: i32| seen < 45;
    let is_glove = |colour: &[u8]| colour[1] > 150 && colour[1] - 50 > colour[2];
    let in_corner = |index: usize, (width, height): (usize, usize)| {
        index % width > width * 7 / 10 && index / width > height * 8 / 10
    };
    let mut seen = Vec::new();
    wait_until("the office, the HUD and the hand are drawn", game, || {
        seen = screen.pixels();
        let cards = seen.iter().filter(|it| is_card(brightness(*it))).count();
        let hand =
            seen.iter().enumerate().filter(|(at, it)| in_corner(*at, SCREEN) && is_glove(*it));
        (1000..seen.len() / 3).contains(&cards) && hand.count() > 100
    });
    assert!(screen.xdotool("key p"));
    wait_until("the photo is taken", game, || has_logged(&log, &[("event", "photo")]));

    let temp = Temp {
        content: load_content(None).unwrap(),
        who: Introduction::person("bo"),
        network: Arc::new(Dialler::new(Identity::throwaway())),
        home: None,
    };
    let ticket = fs::read_to_string(ticket).unwrap();
    let (mut session, mut bo) = Session::join(temp, ticket.trim()).unwrap();
    wait_until("the picture reaches a teammate", game, || {
        for _ in 0..30 {
            bo.tick();
            session.tick(&mut bo);
            thread::sleep(TICK);
        }
        first_picture(&bo).is_some()
    });
    let jpeg = first_picture(&bo).unwrap();
    let photo = jpeg.decode().unwrap();
    let size = (photo.width as usize, photo.height as usize);
    assert!(jpeg.bytes().len() <= MAX_BYTES && size.0 == MAX_WIDTH && size.1 <= MAX_HEIGHT);

    let pairs = compare(&seen, &photo);
    let alike = pairs.iter().filter(|(seen, taken)| (-12..30).contains(&(taken - seen))).count();
    assert!(alike > pairs.len() * 7 / 10, "only {alike} pixels are as on the screen");
    // The objectives' card lies over the ceiling at the top left, little of which is dark itself.
    let is_top_left = |at: usize| at % SCREEN.0 < SCREEN.0 / 3 && at / SCREEN.0 < SCREEN.1 / 3;
    let card =
        pairs.iter().enumerate().filter(|(at, (seen, _))| is_top_left(*at) && is_card(*seen));
    let (dark, bright): (Vec<_>, Vec<_>) = card.partition(|(_, (_, taken))| is_card(*taken));
    assert!(bright.len() > 500.max(2 * dark.len()), "{} of the HUD's pixels are in it", dark.len());
    let colours = photo.rgba.chunks(4).enumerate();
    let hand = colours.filter(|(at, colour)| in_corner(*at, size) && is_glove(colour)).count();
    assert!(hand < 1000, "{hand} of the hand's pixels are in it");
}
