//! Every test that needs a host and clients, as one test binary. Each reads as what players do.
#![cfg(test)]

mod playtest;

mod bots;
mod content;
mod director;
mod doors;
mod driving;
mod holds;
mod items;
mod leases;
mod lobby;
mod movement;
mod reactor;
mod vitals;
