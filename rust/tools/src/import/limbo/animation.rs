//! LimboAI's animation tasks, as calls to their `AnimationPlayer`. Prowl's `PlayAnimation` would pick
//! the player itself, restart a clip that is playing, and stop it on an abort.

use super::{Converter, Task};
use crate::edit::values::quote;
use crate::import::draft::Node;
use crate::import::draft::shapes::{evaluate_alone, repeat, selector, sequence};
use crate::import::godot::Variant;
use crate::import::note::Outcome;

impl Converter<'_, '_> {
    pub(super) fn animation(&mut self, task: &mut Task) -> Outcome<Option<Node>> {
        let Some(verb @ ("Play" | "Await" | "Stop" | "Pause")) = task
            .class
            .strip_prefix("BT")
            .and_then(|rest| rest.strip_suffix("Animation"))
        else {
            return Ok(None);
        };
        let settings = &mut task.settings;
        let Some(player) = settings.take("animation_player") else {
            return Ok(Some(
                self.job
                    .failure(&task.place, "`animation_player` is not set"),
            ));
        };
        let clip = settings.text("animation_name")?;
        let is_playing = match clip.as_str() {
            "" if verb == "Stop" => "is_playing()".to_owned(),
            _ => format!(
                "is_playing() and assigned_animation == {}",
                Variant::String(clip.clone())
            ),
        };
        let is_silent = self.on_node(evaluate_alone(&format!("not ({is_playing})")), &player)?;
        let is_playing = self.on_node(evaluate_alone(&is_playing), &player)?;
        let wait = |seconds: f64| {
            let ends = [
                repeat(None, Some("Failure"), is_playing.clone()),
                Node::new("Wait").seconds("seconds", seconds),
            ];
            Node::new("Parallel")
                .with("policy", "Race")
                .children(ends)
                .named(&format!("Wait for {clip}"))
        };
        let mut call = |method: &str, arguments: &[String]| {
            let call = Node::new("Call").text("method", method);
            let call = call.with_if(
                !arguments.is_empty(),
                "arguments",
                format!("[{}]", arguments.join(", ")),
            );
            self.on_node(call, &player)
        };
        let title = format!("{verb} {clip}");
        Ok(Some(match verb {
            "Pause" => call("pause", &[])?,
            "Await" if clip.is_empty() => {
                self.job.failure(&task.place, "`animation_name` is not set")
            }
            "Await" => sequence([
                call("has_animation", &[quote(&clip)])?,
                wait(settings.number("max_time", 1.0)?),
            ]),
            "Stop" => {
                let stop = call("stop", &[settings.flag("keep_state", false)?.to_string()])?;
                selector([is_silent, stop]).named(title.trim_end())
            }
            _ => {
                let (blend, speed) = (
                    settings.number("blend", -1.0)?,
                    settings.number("speed", 1.0)?,
                );
                let from_end = settings.flag("from_end", false)?;
                let arguments = [
                    quote(&clip),
                    format!("{blend:?}"),
                    format!("{speed:?}"),
                    from_end.to_string(),
                ];
                let needed = [true, blend != -1.0, speed != 1.0, from_end]
                    .iter()
                    .rposition(|is_set| *is_set);
                let play =
                    call("play", &arguments[..=needed.unwrap_or(0)])?.named(title.trim_end());
                match settings.number("await_completion", 0.0)? {
                    seconds if seconds > 0.0 => sequence([play, wait(seconds)]),
                    _ => play,
                }
            }
        }))
    }
}
