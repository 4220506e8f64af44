//! An iroh endpoint that talks only to its peers, on a thread of its own.

use std::{net::SocketAddr, thread::JoinHandle, time::Duration};

use iroh::{
    Endpoint,
    endpoint::{AckFrequencyConfig, BindError, QuicTransportConfig, VarInt, presets},
};

/// The same for every version, so that two versions get far enough to say that they differ.
pub(crate) const ALPN: &[u8] = b"oddshift";
/// A peer that is silent for this long is gone.
pub(crate) const SILENCE: Duration = Duration::from_secs(10);
/// How long a goodbye may take to get through.
const GOODBYE: Duration = Duration::from_secs(1);

/// With no address, it takes any free port on every interface.
pub(crate) async fn bind(address: Option<SocketAddr>) -> Result<Endpoint, BindError> {
    // Both sides send 20 packets a second, so acknowledgements can wait to ride on those.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(VarInt::from_u32(4))
        .max_ack_delay(Some(Duration::from_millis(70)));
    let transport = QuicTransportConfig::builder()
        .max_idle_timeout(SILENCE.try_into().ok())
        .keep_alive_interval(Duration::from_secs(1))
        .ack_frequency_config(Some(acks))
        .max_concurrent_bidi_streams(1u8.into())
        .max_concurrent_uni_streams(0u8.into());
    // `Minimal` has no relay and no address lookup, and the port mapper is not compiled in.
    let mut builder = Endpoint::builder(presets::Minimal)
        .alpns(vec![ALPN.into()])
        .transport_config(transport.build());
    if let Some(address) = address {
        builder = builder.clear_ip_transports().bind_addr(address).expect("it is the only address");
    }
    builder.bind().await
}

pub(crate) async fn close(endpoint: Endpoint) {
    _ = tokio::time::timeout(GOODBYE, endpoint.close()).await;
}

/// A thread that runs one task. Dropping it waits for the task, so a goodbye is sent before the
/// program ends.
pub(crate) struct Worker(Option<JoinHandle<()>>);

impl Worker {
    pub fn spawn(task: impl Future<Output = ()> + Send + 'static) -> Self {
        Self(Some(std::thread::spawn(|| {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.expect("the system refused a runtime").block_on(task);
        })))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}
