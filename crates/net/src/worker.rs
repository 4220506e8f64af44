//! The thread that carries a listener's or a dialler's links, and lets them say goodbye.

use std::{sync::Arc, thread::JoinHandle, time::Duration};

use iroh::Endpoint;
use oddshift_kit::link::Ending;
use tokio::{
    runtime::Builder,
    sync::{Notify, watch},
    task::JoinSet,
    time::timeout,
};

use crate::{Dozer, doze::dozer, quic_link::Fate};

/// How long stopping waits for peers to take their goodbyes, and then for the last packets to go.
const GOODBYES: Duration = Duration::from_millis(800);
const LAST_PACKETS: Duration = Duration::from_millis(200);

/// A thread that runs one task. Dropping it waits for the task.
pub(crate) struct Worker {
    thread: Option<JoinHandle<()>>,
    pub dozer: Dozer,
}

impl Worker {
    pub fn spawn(task: impl Future<Output = ()> + Send + 'static) -> Self {
        let idle = Arc::new(Notify::new());
        let (dozer, naps) = dozer(idle.clone());
        let thread = std::thread::spawn(|| {
            let mut runtime = Builder::new_current_thread();
            runtime.enable_all().on_thread_park(move || idle.notify_waiters());
            let runtime = runtime.build().expect("the system refused a runtime");
            runtime.spawn(naps);
            runtime.block_on(task);
        });
        Self { thread: Some(thread), dozer }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// One task for each link.
#[derive(Default)]
pub(crate) struct Carriers {
    tasks: JoinSet<()>,
    stopping: watch::Sender<()>,
}

impl Carriers {
    pub fn carry(&mut self, fate: Fate, work: impl Future<Output = ()> + Send + 'static) {
        let mut stopping = self.stopping.subscribe();
        self.tasks.spawn(async move {
            let cut = async {
                _ = stopping.changed().await;
                fate.end(Ending::Lost);
                std::future::pending().await
            };
            tokio::select! { () = work => {}, () = cut => {} }
        });
    }

    /// Waits until one has finished. With none, it returns `None` at once.
    pub async fn reap(&mut self) -> Option<()> {
        self.tasks.join_next().await.map(drop)
    }

    /// Ends the links that are still open, and closes the endpoints once all have said goodbye.
    pub async fn stop(mut self, endpoints: impl IntoIterator<Item = Endpoint>) {
        self.stopping.send_replace(());
        _ = timeout(GOODBYES, async { while self.reap().await.is_some() {} }).await;
        self.tasks.shutdown().await;
        endpoints.into_iter().map(close).collect::<JoinSet<_>>().join_all().await;
    }
}

pub(crate) async fn close(endpoint: Endpoint) {
    _ = timeout(LAST_PACKETS, endpoint.close()).await;
}
