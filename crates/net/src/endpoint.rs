//! An iroh endpoint that contacts only its peers and the relays that it is given.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use iroh::{
    Endpoint, NetReportConfig, RelayConfig, RelayMap, RelayMode, RelayUrl, SecretKey,
    endpoint::{
        AckFrequencyConfig, BindOpts, Builder, QuicTransportConfig, QuicTransportConfigBuilder,
        VarInt, presets,
    },
};

use crate::window::SteadyWindow;

/// The same for every version, so that two versions get far enough to say that they differ.
pub(crate) const ALPN: &[u8] = b"oddshift";
/// A peer that is silent for this long is gone.
pub(crate) const SILENCE: Duration = Duration::from_secs(10);
/// What a peer can make QUIC hold for us on each stream, and as datagrams. The usual is 1.25 MB.
const UNREAD_BYTES: u32 = 256 * 1024;
/// Datagrams that wait to be sent. The usual megabyte would be seconds of stale state.
const UNSENT_BYTES: usize = 128 * 1024;
/// With this variable set, whoever has a relay uses nothing else, and so shows peers no address.
const RELAY_ONLY: &str = "ODDSHIFT_RELAY_ONLY";

/// That relay alone, or none.
pub(crate) fn only(relay: Option<&RelayUrl>) -> RelayMode {
    let Some(relay) = relay else { return RelayMode::Disabled };
    let mut config = RelayConfig::from(relay.clone());
    // A relay without a certificate cannot tell us our address, and asking it wastes seconds.
    config.quic.take_if(|_| relay.scheme() == "http");
    RelayMode::Custom(RelayMap::from(config))
}

/// The first socket is required, and one of the other IP version may follow. With none, the
/// endpoint takes any free port on every interface.
pub(crate) fn builder(key: SecretKey, relays: RelayMode, sockets: &[SocketAddr]) -> Builder {
    let is_relay_only = relays != RelayMode::Disabled
        && std::env::var_os(RELAY_ONLY).is_some_and(|value| !value.is_empty() && value != "0");
    let mut probes = NetReportConfig::default();
    probes.captive_portal_check = false;
    // `Minimal` has no relay and no address lookup, and the port mapper is not compiled in.
    let builder = Endpoint::builder(presets::Minimal)
        .secret_key(key)
        .relay_mode(relays)
        .net_report_config(probes)
        .transport_config(steady_transport().build());
    match sockets {
        _ if is_relay_only => builder.clear_ip_transports(),
        [] => builder,
        [first, ..] => sockets.iter().fold(builder.clear_ip_transports(), |builder, socket| {
            let options = BindOpts::default().set_is_required(socket == first);
            builder.bind_addr_with_opts(*socket, options).expect("each IP version has one socket")
        }),
    }
}

pub(crate) fn steady_transport() -> QuicTransportConfigBuilder {
    transport().congestion_controller_factory(Arc::new(SteadyWindow))
}

pub(crate) fn transport() -> QuicTransportConfigBuilder {
    // In noq 1.6 an acknowledgement nearly always takes a packet of its own, so they are made few.
    // It cuts this delay to the round trip, or to 25 ms.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(VarInt::from_u32(4))
        .max_ack_delay(Some(Duration::from_millis(120)));
    QuicTransportConfig::builder()
        .max_idle_timeout(SILENCE.try_into().ok())
        .keep_alive_interval(Duration::from_secs(1))
        // QUIC's own guess of 333 ms would make a lost handshake packet cost a whole second.
        .initial_rtt(Duration::from_millis(100))
        .ack_frequency_config(Some(acks))
        // In a batch, noq 1.6 cuts each packet to the size of the first. After a loss that can be
        // too small for what it then writes, and it panics.
        .enable_segmentation_offload(false)
        .max_concurrent_bidi_streams(1u8.into())
        .max_concurrent_uni_streams(1u8.into())
        .stream_receive_window(UNREAD_BYTES.into())
        .datagram_receive_buffer_size(Some(UNREAD_BYTES as usize))
        .datagram_send_buffer_size(UNSENT_BYTES)
}
