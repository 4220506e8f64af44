//! A congestion window that does not shrink.
//!
//! A game sends too little to widen QUIC's usual window, and each stray loss narrows it, so on a
//! lossy link a picture takes several times as long, and datagrams wait behind it.
//! Nothing here needs that window: play has a fixed rate, and the kit paces the bulk lane by delay.

use std::{any::Any, sync::Arc, time::Instant};

use iroh::endpoint::{Controller, ControllerFactory};
use oddshift_kit::link::BULK_IN_FLIGHT;

/// All that the bulk lane can have in flight, and room for play beside it.
const BYTES: u64 = BULK_IN_FLIGHT as u64 + 24 * 1024;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SteadyWindow;

impl ControllerFactory for SteadyWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        self.clone_box()
    }
}

impl Controller for SteadyWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: bool, _: u64, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        BYTES
    }

    fn initial_window(&self) -> u64 {
        BYTES
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(*self)
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
