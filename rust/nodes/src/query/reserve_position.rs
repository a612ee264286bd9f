use prowl_tree::prelude::*;

use crate::parts::Scouting;

node! {
    /// Keeps other agents' `FindPosition` away from a position for as long as its child runs, so that
    /// two do not make for the same cover. It follows its key, and reserves nothing while that is unset.
    ReservePosition: Decorator, label "Reserve {position}", needs [Scouting], compiled by analyse {
        /// The position.
        position: Param<Vec3>,
        /// How far off the others must stay.
        radius: Param<f32> => default("1.2").min(0.0).unit("m"),
        /// What to do meanwhile.
        child: Child,
        reserved: Scratch,
    }
}

impl ReservePosition {
    fn analyse(&mut self, builder: &mut Builder<'_>, _: &Record) -> Traits {
        Traits {
            is_condition: false,
            ..builder.traits(self.child)
        }
    }

    fn reserve(&self, cx: &mut Tick, position: Option<Vec3>) {
        let (key, radius) = (cx.site(), cx.read(&self.radius));
        cx.keep(self.reserved, position.map(Value::from).unwrap_or_default());
        if let Some(level) = cx.part::<dyn Scouting>() {
            level.reserve_position(key, position.zip(radius));
        }
    }

    fn follow(&self, cx: &mut Tick) {
        let position = cx.read(&self.position);
        if position != cx.kept(self.reserved) {
            self.reserve(cx, position);
        }
    }
}

impl Behaviour for ReservePosition {
    fn look(&self, cx: &mut Look) -> Outlook {
        cx.look(self.child)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        self.follow(cx);
        cx.run(self.child)
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        self.reserve(cx, None);
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        let position = cx.kept(self.reserved);
        self.reserve(cx, position);
    }
}
