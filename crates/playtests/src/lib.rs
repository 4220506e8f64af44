//! Every test that needs a host and clients, as one test binary. Each reads as what players do.
#![cfg(test)]

mod camera;
mod crew;
mod forgery;
mod mystery_house;
mod npcs;
mod playtest;
mod tap;

mod bots;
mod changed_client;
mod changed_host;
mod content;
mod director;
mod doors;
mod driving;
mod every_shift;
mod fights;
mod fuzz;
mod holds;
mod imports;
mod items;
mod leases;
mod limits;
mod lobby;
mod movement;
mod mystery;
mod mystery_tasks;
mod packs;
mod photos;
mod pictures;
mod reactor;
mod rejoining;
mod saves;
mod school;
mod school_year;
mod sessions;
mod spoilers;
mod stealth;
mod talking;
mod vitals;
mod writings;
mod yard;
