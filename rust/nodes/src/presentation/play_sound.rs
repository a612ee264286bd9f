use prowl_tree::prelude::*;

use crate::parts::Presentation;

node! {
    /// Starts a sound, and succeeds. With no such sound it warns, and still succeeds.
    PlaySound: Action, label "Sound {sound}", compiled by analyse {
        /// A name in the `sounds` of the agent's `CharacterAnimator`, or of an audio player under
        /// the agent.
        sound: Param<Text>,
    }
}

impl PlaySound {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(true, false)
    }
}

impl Behaviour for PlaySound {
    fn tick(&self, cx: &mut Tick) -> Status {
        let sound = cx.read(&self.sound).zip(cx.part::<dyn Presentation>());
        if let Some(Err(advice)) = sound.map(|(name, show)| show.play_sound(&name)) {
            cx.warn(&advice);
        }
        Status::Success
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::agent_on;

    #[test]
    fn plays_each_time_and_warns_once() {
        let root = r#"Sequence(name: "s", children: [PlaySound(sound: "purr"), PlaySound(sound: "roar")])"#;
        let mut agent = agent_on("", root, TestHost::default());
        assert_eq!(agent.seconds(2), "+s s!|+s s!");
        assert_eq!(agent.host.log, ["no purr", "roar", "roar"]);
    }
}
