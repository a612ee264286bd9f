//! An actor that only takes notes. It has a `swing` of 2 s, a `sway` that loops in 3 s, and a `roar`.

use prowl_tree::blackboard::Value;
use prowl_tree::declare::NodeInfo;
use prowl_tree::diagnostic::Severity;
use prowl_tree::host::Host;
use prowl_tree::offer;
use prowl_tree::parts::Request;

use crate::parts::{Playback, Presentation, Timing};

#[derive(Default)]
pub(super) struct TestHost {
    pub(super) log: Vec<String>,
    pub(super) time_left: Option<f64>,
}

impl Host for TestHost {
    fn report(&mut self, _: Severity, _: &NodeInfo, message: &str) {
        self.log.push(message.to_owned());
    }

    fn send_signal(&mut self, name: &str, value: &Value) -> Result<(), String> {
        self.log.push(format!("{name} {value}"));
        Ok(())
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Presentation);
    }
}

impl Presentation for TestHost {
    fn play_animation(&mut self, name: &str, playback: Playback) -> Result<Timing, String> {
        let (seconds, loops) = match name {
            "swing" => (2.0 / playback.speed.abs(), false),
            "sway" => (3.0 / playback.speed.abs(), true),
            _ => return Err(format!("no {name}")),
        };
        self.log.push(format!(
            "play {name} x{} +{}",
            playback.speed, playback.elapsed
        ));
        self.log
            .extend(playback.blend.map(|blend| format!("fade {blend}")));
        self.time_left = Some(seconds);
        Ok(Timing { seconds, loops })
    }

    fn stop_animation(&mut self, name: Option<&str>) {
        self.log.push(format!("stop {}", name.unwrap_or("all")));
    }

    fn animation_time_left(&self) -> Option<f64> {
        self.time_left
    }

    fn play_sound(&mut self, name: &str) -> Result<(), String> {
        if name != "roar" {
            return Err(format!("no {name}"));
        }
        self.log.push(name.to_owned());
        Ok(())
    }
}
