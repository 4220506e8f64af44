//! A host and two clients on a bad link. Bo pings a rusty valve, and watches Ada, a bot, fetch a
//! crowbar and force it open while a guard does the rounds. All that is printed is what Bo sees.

use oddshift_kit::{Scene, prelude::*};

// The crowbar, the table and the valve's model come with the kit.
const YARD: &str = r#"
[thing.rusty_valve]
name = "Valve"
model = "valve"
use = [{ when = "not on", needs = "crowbar", hold = 3, then = "on", prompt = "Force the valve" }]

[npc.guard]
name = "Guard"
role = "minion"

[lobby.yard]
name = "Yard"
entrance = "yard"
items = [{ is = "crowbar", on = ["bench"] }]
npc = [{ id = "watch", is = "guard", rooms = ["yard"], rests = "true" }]

[[room.yard]]
id = "yard"
name = "Yard"
at = [0, 0]
size = [12, 8]
points = [[1, 1], [9, 1], [9, 7], [1, 7]]
things = [{ is = "rusty_valve", id = "valve", at = [6, 2.5] }, { is = "table", id = "bench", east = 4 }]
"#;

fn main() {
    let content = Content::load(&[Pack::of_one_file("yard.toml", YARD)], &[]);
    let mut host = Host::new(content.unwrap_or_else(|why| panic!("{why}")).into(), 0, ());
    let link = Conditions { round_trip_ms: 150.0, jitter_ms: 20.0, loss_percent: 5.0 };
    let mut ada = host.join(Introduction::bot("Ada"), link);
    let mut bo = host.join(Introduction::person("Bo"), link);
    let (mut bot, mut seen) = (Bot::default(), Vec::new());

    for tick in 0..ticks(40.0) {
        bot.play(&mut ada);
        ada.tick();
        host.tick();
        bo.tick();

        let Some((scene, me)) = bo.view() else { continue };
        let valve = scene.thing_called("valve").expect("the yard has a valve");
        for sight in sights(&scene, me, valve) {
            if !seen.contains(&sight) {
                println!("{:4.1} s  {sight}", scene.seconds());
                seen.push(sight);
            }
        }
        if tick == ticks(2.0) {
            bo.call(Call::Point(valve));
        }
    }

    for part in ["Needs: Crowbar", "Ada holds: Crowbar", "Ada is using", "half", "is open"] {
        assert!(seen.iter().any(|sight| sight.contains(part)), "Bo never saw `{part}`");
    }
    assert_eq!(seen.iter().filter(|sight| sight.starts_with("Guard")).count(), 4, "corners");
}

/// What the player `me` can tell from their own copy of the game.
fn sights(scene: &Scene, me: Id, valve: Id) -> Vec<String> {
    let mut sights = Vec::new();
    if scene.flags(valve).has(Flags::ON) {
        sights.push("The valve is open".into());
    } else if scene.turn(valve).progress(scene.now) >= 0.5 {
        sights.push("The valve is half turned".into());
    } else if let Err(why) = scene.offer(me, valve) {
        sights.push(format!("Bo cannot turn the valve. {}", scene.refusal_words(why)));
    }
    for (id, player) in scene.players() {
        let held = scene.hand(id).map(|item| scene.name(item));
        sights.extend(held.map(|item| format!("{} holds: {item}", player.name)));
    }
    for (id, _) in scene.npcs() {
        let feet = scene.body(id).feet;
        let mut corners = scene.level.rooms[0].points.iter();
        let corner = corners.find(|at| (at.x - feet.x).hypot(at.y - feet.z) < 0.5);
        sights.extend(corner.map(|at| format!("{} is at the corner {at}", scene.name(id))));
    }
    sights
}

#[test]
fn bo_sees_ada_force_the_valve() {
    main();
}
