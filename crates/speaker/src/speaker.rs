//! A live player that outlasts its devices.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use eigentone_synth::{Frame, Player, PlayerHandle};

use crate::live::{AcceleratorFactory, Connection, LiveOutput};
use crate::stream::{Device, Opened, PriorityOutcome, Stream};
use crate::{RenderAhead, device};

/// With no device, the player runs at this rate by the clock, so that its sound can still be seen.
const SILENT_RATE_HZ: f64 = 48_000.0;
const TICK: Duration = Duration::from_millis(10);
/// How often a missing device is looked for.
const RETRY: Duration = Duration::from_secs(2);

enum Request {
    Choose(Option<String>),
    Accelerate(Option<AcceleratorFactory>),
    List(Sender<Vec<Device>>),
    Notify(Box<dyn Fn() + Send>),
}

/// Keeps a player on the chosen device, or else on the default, or else on none. Devices can take
/// seconds to answer, so it has a thread of its own.
pub struct Speaker {
    requests: Sender<Request>,
    connections: Receiver<Connection>,
    priority: Arc<Mutex<Option<PriorityOutcome>>>,
}

impl Speaker {
    /// Starts on the device with an id, or on the default.
    pub fn new(chosen: Option<String>) -> Self {
        Self::with(chosen, RETRY, |id, factory| match factory {
            Some(factory) => device::open(id, |rate_hz| ahead(rate_hz, factory.clone())),
            None => device::open(id, Player::new),
        })
    }

    /// A speaker that never opens a device.
    pub fn silent() -> Self {
        Self::with(None, Duration::MAX, |_, _| Err("sound is switched off".into()))
    }

    fn with(
        chosen: Option<String>,
        retry: Duration,
        open: impl Fn(Option<&str>, Option<&AcceleratorFactory>) -> Result<Opened<PlayerHandle>, String>
        + Send
        + 'static,
    ) -> Self {
        let (requests, asked) = mpsc::channel();
        let (connected, connections) = mpsc::channel();
        let priority = Arc::<Mutex<_>>::default();
        let watched = priority.clone();
        // A stream cannot leave its thread, so the watcher is built there.
        std::thread::spawn(move || {
            DeviceWatcher {
                open,
                retry,
                chosen,
                factory: None,
                connected,
                notify: Box::new(|| {}),
                output: None,
                has_failed: false,
                priority: watched,
            }
            .run(&asked);
        });
        Self { requests, connections, priority }
    }
}

impl LiveOutput for Speaker {
    fn choose(&self, id: Option<String>) {
        let _ = self.requests.send(Request::Choose(id));
    }

    fn accelerate(&self, factory: Option<AcceleratorFactory>) {
        let _ = self.requests.send(Request::Accelerate(factory));
    }

    fn list(&self) -> Receiver<Vec<Device>> {
        let (answer, answered) = mpsc::channel();
        let _ = self.requests.send(Request::List(answer));
        answered
    }

    fn notify(&self, notify: Box<dyn Fn() + Send>) {
        let _ = self.requests.send(Request::Notify(notify));
    }

    fn priority(&self) -> Option<PriorityOutcome> {
        *self.priority.lock().ok()?
    }

    fn reconnected(&self) -> Option<Connection> {
        self.connections.try_iter().reduce(|earlier, later| Connection {
            follows_failure: earlier.follows_failure || later.follows_failure,
            ..later
        })
    }
}

/// A player that may wait for its accelerator, behind a source that never does.
fn ahead(rate_hz: f64, factory: AcceleratorFactory) -> (RenderAhead, PlayerHandle) {
    let (mut player, handle) = Player::new(rate_hz);
    let start = move || {
        player.accelerate(factory());
        move |block: &mut [Frame]| player.render(block)
    };
    (RenderAhead::new(rate_hz, start), handle)
}

enum Output {
    Chosen(Box<dyn Stream>),
    /// The default, while the chosen device is missing.
    Fallback(Box<dyn Stream>),
    Silent(Box<Player>),
}

/// Opens devices and watches them, on the speaker's thread.
struct DeviceWatcher<F> {
    open: F,
    retry: Duration,
    chosen: Option<String>,
    factory: Option<AcceleratorFactory>,
    connected: Sender<Connection>,
    notify: Box<dyn Fn() + Send>,
    output: Option<Output>,
    has_failed: bool,
    priority: Arc<Mutex<Option<PriorityOutcome>>>,
}

impl<F: Fn(Option<&str>, Option<&AcceleratorFactory>) -> Result<Opened<PlayerHandle>, String>>
    DeviceWatcher<F>
{
    fn run(mut self, requests: &Receiver<Request>) {
        let mut tried = Instant::now();
        let mut rendered = tried;
        loop {
            let is_settled = matches!(self.output, Some(Output::Chosen(_)));
            if self.output.is_none() || (!is_settled && tried.elapsed() >= self.retry) {
                self.connect();
                tried = Instant::now();
            }
            let elapsed = std::mem::replace(&mut rendered, Instant::now()).elapsed();
            match &mut self.output {
                Some(Output::Silent(player)) => {
                    let frames = (elapsed.as_secs_f64().min(1.0) * SILENT_RATE_HZ) as usize;
                    player.render(&mut vec![[0.0; 2]; frames]);
                }
                Some(Output::Chosen(stream) | Output::Fallback(stream)) if stream.is_alive() => {
                    if let Ok(mut priority) = self.priority.lock() {
                        *priority = stream.priority();
                    }
                }
                _ => (self.output, self.has_failed) = (None, true),
            }
            match requests.recv_timeout(TICK) {
                Ok(Request::Choose(id)) => (self.chosen, self.output) = (id, None),
                Ok(Request::Accelerate(new)) => (self.factory, self.output) = (new, None),
                Ok(Request::List(answer)) => {
                    let _ = answer.send(device::devices());
                    (self.notify)();
                }
                Ok(Request::Notify(notify)) => {
                    // The first player may have been made already.
                    notify();
                    self.notify = notify;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    /// Takes the best output that can be had, if it is better than the present one.
    fn connect(&mut self) {
        let has_fallback = matches!(self.output, Some(Output::Fallback(_)));
        let open = |id: Option<&str>| (self.open)(id, self.factory.as_ref());
        let opened = match open(self.chosen.as_deref()) {
            Err(_) if self.chosen.is_some() && !has_fallback => {
                open(None).map(|opened| (Output::Fallback as fn(_) -> _, opened))
            }
            opened => opened.map(|opened| (Output::Chosen as fn(_) -> _, opened)),
        };
        let (output, handle, device) = match opened {
            Ok((role, Opened { stream, device, control })) => (role(stream), control, Ok(device)),
            Err(_) if self.output.is_some() => return,
            Err(cause) => {
                let (player, handle) = Player::new(SILENT_RATE_HZ);
                (Output::Silent(player.into()), handle, Err(cause))
            }
        };
        self.output = Some(output);
        let follows_failure = std::mem::take(&mut self.has_failed);
        let _ = self.connected.send(Connection { handle, device, follows_failure });
        (self.notify)();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::Mutex;

    use eigentone_synth::{Partial, Pulse, Voice};

    use super::*;

    type Plugged = Arc<Mutex<Vec<&'static str>>>;

    struct Mock(Plugged, String);

    impl Stream for Mock {
        fn is_alive(&self) -> bool {
            self.0.lock().unwrap().contains(&&*self.1)
        }
    }

    #[test]
    fn it_follows_devices_as_they_go_and_come_back() {
        let plugged = Plugged::new(vec!["default", "usb"].into());
        let seen = plugged.clone();
        let speaker = Speaker::with(Some("usb".into()), Duration::ZERO, move |id, _| {
            let id = id.unwrap_or("default").to_owned();
            let stream = Mock(seen.clone(), id.clone());
            let device = Device { name: id.clone(), id };
            let control = Player::new(44_100.0).1;
            let is_there = stream.is_alive();
            is_there
                .then(|| Opened { stream: Box::new(stream), device, control })
                .ok_or("gone".into())
        });
        let next = || speaker.connections.recv().unwrap().device.map(|device| device.id).ok();

        assert_eq!(next().as_deref(), Some("usb"));
        for (devices, expected) in [
            (vec!["default"], Some("default")),
            (vec![], None),
            (vec!["default"], Some("default")),
            (vec!["default", "usb"], Some("usb")),
        ] {
            *plugged.lock().unwrap() = devices;
            assert_eq!(next().as_deref(), expected);
        }
        speaker.choose(None);
        assert_eq!(next().as_deref(), Some("default"));
    }

    #[test]
    fn a_device_that_fails_mid_note_and_returns_at_another_rate_plays_the_same_pitch() {
        let plugged = Plugged::new(vec!["44100"].into());
        let (opened, players) = mpsc::channel();
        let seen = plugged.clone();
        let speaker = Speaker::with(None, Duration::ZERO, move |_, _| {
            let rate = seen.lock().unwrap().first().ok_or("gone")?.to_string();
            let (player, control) = Player::new(rate.parse().unwrap());
            opened.send(player).unwrap();
            let stream = Mock(seen.clone(), rate);
            let device = Device { name: "card".into(), id: "card".into() };
            Ok(Opened { stream: Box::new(stream), device, control })
        });
        for rate in ["44100", "96000"] {
            *plugged.lock().unwrap() = vec![rate];
            let Connection { mut handle, follows_failure, .. } =
                speaker.connections.recv().unwrap();
            assert!(!follows_failure);
            let voice = Voice::rigid(vec![Partial::new(440.0, 20.0, 1.0, [1.0.into(); 2])]);
            handle.start_note(&voice, Pulse { impulse_n_s: 0.25, duration_s: 0.0 }).unwrap();
            let mut samples = vec![0.0; 2 * rate.parse::<usize>().unwrap()];
            crate::AudioCallback::new(players.recv().unwrap(), 1).fill(&mut samples, f64::from);
            let rises =
                samples[samples.len() / 2..].windows(2).filter(|two| two[0] < 0.0 && two[1] >= 0.0);
            assert_eq!(rises.count(), 440);

            plugged.lock().unwrap().clear();
            let Connection { device, follows_failure, .. } = speaker.connections.recv().unwrap();
            assert!(follows_failure && device == Err("gone".into()));
        }
    }
}
