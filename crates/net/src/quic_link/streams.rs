//! Writes and reads a stream of sized messages, whose last may be the reason for closing.

use iroh::endpoint::{Connection, RecvStream, SendStream};
use oddshift_kit::{
    link::{Bytes, Ending},
    vet::vet,
};
use tokio::{io::AsyncReadExt, time::timeout};

use super::{Fate, queue};
use crate::endpoint::SILENCE;

/// Set in a message's size to mark it as the reason for closing.
const GOODBYE: u32 = 1 << 31;
/// A peer that takes less than this within [`SILENCE`] has stopped reading.
const LEAST_TAKEN: usize = 16 * 1024;

pub(super) fn encode(why: &Ending) -> Bytes {
    postcard::to_stdvec(why).expect("an ending is plain data").into()
}

pub(super) fn decode(bytes: &[u8]) -> Option<Ending> {
    postcard::from_bytes(bytes).ok().filter(|why| vet(why).is_ok())
}

/// Writes every message, and then the reason for closing.
pub(super) async fn write(
    send: &mut SendStream,
    queue: &mut queue::Receiver,
    fate: &Fate,
) -> Option<()> {
    loop {
        let (mark, message) = tokio::select! {
            biased;
            Some(message) = queue.next() => (0, message),
            why = fate.ended() => match queue.take() {
                Some(message) => (0, message),
                None => (GOODBYE, encode(&why)),
            },
        };
        write_sized(send, mark, &message, fate).await?;
        if mark == GOODBYE {
            return Some(());
        }
    }
}

/// Writes every message until the link ends. The peer hears of the stream only with the first.
pub(super) async fn write_bulk(
    connection: &Connection,
    queue: &mut queue::Receiver,
    fate: &Fate,
) -> Option<()> {
    let carry = async {
        let mut send = connection.open_uni().await.ok()?;
        send.set_priority(-1).ok()?;
        loop {
            write_sized(&mut send, 0, &queue.next().await?, fate).await?;
        }
    };
    tokio::select! {
        carried = carry => carried,
        _ = fate.ended() => None,
    }
}

async fn write_sized(send: &mut SendStream, mark: u32, message: &[u8], fate: &Fate) -> Option<()> {
    let head = (mark | message.len() as u32).to_be_bytes();
    for part in [&head[..]].into_iter().chain(message.chunks(LEAST_TAKEN)) {
        let written = timeout(SILENCE, send.write_all(part)).await;
        written.inspect_err(|_| fate.end(Ending::Lost)).ok()?.ok()?;
    }
    Some(())
}

/// Passes on messages of at most `largest` bytes until the stream ends. Returns the reason, if there was one.
pub(super) async fn read(
    receive: &mut RecvStream,
    largest: usize,
    arrived: &queue::Sender,
) -> Option<Ending> {
    loop {
        let head = receive.read_u32().await.ok()?;
        let size = (head & !GOODBYE) as usize;
        if size > largest {
            return Some(Ending::TooMuch);
        }
        let mut message = vec![0; size];
        receive.read_exact(&mut message).await.ok()?;
        if head & GOODBYE != 0 {
            return Some(decode(&message).unwrap_or(Ending::Garbled));
        }
        // Once the game has dropped its end, this only waits for the peer to take our goodbye.
        arrived.put(message.into()).await;
    }
}
