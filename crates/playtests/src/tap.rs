//! Links that watch, change or lose what passes through them.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicU32, Ordering},
};

use oddshift_kit::link::{Bytes, Ending, Hotline, Lane, Link, PeerKey, Route};

/// `sending` gives what is sent in a message's place, and `received` is shown each that arrives.
pub fn tapped(
    link: Box<dyn Link>,
    sending: impl FnMut(Lane, Bytes) -> Option<Bytes> + Send + Sync + 'static,
    received: impl FnMut(&Bytes) + Send + Sync + 'static,
) -> Box<dyn Link> {
    Box::new(Tap { link, sending, received })
}

/// One that loses as many of its next unreliable messages as it is told to.
pub fn lossy(link: Box<dyn Link>, to_lose: Arc<AtomicU32>) -> Box<dyn Link> {
    let lose = move || {
        to_lose
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1))
            .is_ok()
    };
    tapped(
        link,
        move |lane, message| (lane != Lane::Unreliable || !lose()).then_some(message),
        |_| {},
    )
}

/// One that adds all that it receives to `bytes`.
pub fn recorded(link: Box<dyn Link>, bytes: Arc<Mutex<Vec<u8>>>) -> Box<dyn Link> {
    tapped(link, |_, message| Some(message), move |message| bytes.lock().unwrap().extend(message))
}

struct Tap<S, R> {
    link: Box<dyn Link>,
    sending: S,
    received: R,
}

impl<S, R> Link for Tap<S, R>
where
    S: FnMut(Lane, Bytes) -> Option<Bytes> + Send + Sync,
    R: FnMut(&Bytes) + Send + Sync,
{
    fn send(&mut self, lane: Lane, message: Bytes) {
        if let Some(message) = (self.sending)(lane, message) {
            self.link.send(lane, message);
        }
    }
    fn receive(&mut self) -> Vec<Bytes> {
        let messages = self.link.receive();
        messages.iter().for_each(&mut self.received);
        messages
    }
    fn close(&mut self, why: Ending) {
        self.link.close(why);
    }
    fn peer(&self) -> PeerKey {
        self.link.peer()
    }
    fn route(&self) -> Route {
        self.link.route()
    }
    fn hotline(&self) -> Arc<dyn Hotline> {
        self.link.hotline()
    }
    fn ended(&self) -> Option<Ending> {
        self.link.ended()
    }
}
