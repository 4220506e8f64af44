//! Events and reports in words, for a terminal.

use std::fmt::Write;

use oddshift_kit::{
    Content,
    clock::TICKS_PER_SECOND,
    journal::{Entry, Event},
    report::Report,
};

/// The events that someone following a shift would want to hear of.
pub fn headline(entry: &Entry) -> Option<String> {
    let words = match &entry.event {
        Event::Shift { state, shift } => format!("The {shift} shift is {state}."),
        Event::Player { by, state: state @ ("downed" | "revived") } => format!("{by} is {state}."),
        Event::Player { by, state } => format!("{by} {state}."),
        Event::Fault { kind, room, state: "broken", .. } => format!("Fault: {kind}, {room}."),
        Event::Fault { kind, room, by, state: "repaired", .. } => {
            format!("{by} repaired the {kind}, {room}.")
        }
        Event::Objective { text, state: "done", .. } => format!("Done: {text}."),
        Event::Call { by, text } | Event::Chat { by, text } => format!("{by}: \"{text}\""),
        Event::Meter { name, value } if value % 10 == 0 => format!("{name} is at {value}."),
        Event::Notice { text } => text.clone(),
        _ => return None,
    };
    let seconds = entry.tick / TICKS_PER_SECOND;
    Some(format!("{:3}:{:02}  {words}", seconds / 60, seconds % 60))
}

pub fn report(report: &Report, content: &Content) -> String {
    let outcome = if report.won { "won" } else { "lost" };
    let mut text = format!("\n{} shift: {outcome}\n{}\n\n", report.shift, report.verdict);
    for (label, value) in report.figures(content) {
        _ = writeln!(text, "  {label:<18}{value}");
    }
    _ = writeln!(
        text,
        "\n  {:<24} {:>7} {:>5} {:>6} {:>7}",
        "Temp", "Repairs", "Jobs", "Calls", "Downed"
    );
    for (name, own) in &report.crew {
        _ = writeln!(
            text,
            "  {name:<24} {:>7} {:>5} {:>6} {:>7}",
            own.repairs, own.jobs, own.calls, own.downed
        );
    }
    text
}
