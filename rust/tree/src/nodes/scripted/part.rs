use crate::blackboard::{Key, Text, Value};
use crate::declare::Role;
use crate::runtime::{Exit, Site, Status};

/// One use of a script in a tree.
#[derive(Clone, Copy, Debug)]
pub struct ScriptNode<'a> {
    /// The host keeps one instance of the script for each site.
    pub site: Site,
    /// Its path or `class_name`.
    pub script: &'a str,
    /// What it must be.
    pub role: Role,
    /// How many children the node has.
    pub child_count: usize,
    /// Whether a key's name may mean something else to it than to the blackboard.
    /// [`Instance::with_keys_at`](crate::runtime::Instance::with_keys_at) then has its keys.
    pub has_own_keys: bool,
}

/// What a composite's script asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// To run the child at this place, which exists.
    Child(usize),
    /// To end so, or with `Running` to be asked again on the next tick.
    Result(Status),
}

/// How far a script action has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptProgress {
    /// It returned this.
    Returned(Status),
    /// It is suspended in an `await`. The host wakes the agent when it goes on.
    Awaiting,
}

/// The user's script nodes. An error fails the node, and is reported once.
pub trait Scripts {
    /// Makes the instance if there is none. Gives whether it is new.
    fn instantiate(&mut self, node: ScriptNode<'_>) -> Result<bool, String>;

    /// Sets one of its properties. A literal is a default, which is not saved.
    fn configure(
        &mut self,
        site: Site,
        property: &Text,
        value: &Value,
        is_literal: bool,
    ) -> Result<(), String>;

    /// Calls `_setup`, once a new instance has its properties.
    fn set_up(&mut self, site: Site) -> Result<(), String>;

    /// Says that the node has been running since that time on the agent's clock, in seconds.
    fn run_since(&mut self, site: Site, time: f64);

    /// Calls `_enter`.
    fn enter(&mut self, site: Site) -> Result<(), String>;

    /// Calls `_tick`, or looks in on the call that is awaiting.
    fn tick(&mut self, site: Site, delta: f64) -> Result<ScriptProgress, String>;

    /// Calls `_exit`. A call that is still awaiting never resumes.
    fn exit(&mut self, site: Site, reason: Exit) -> Result<(), String>;

    /// Calls `_check`, or a condition's `_tick`.
    fn check(&mut self, site: Site, delta: f64) -> Result<bool, String>;

    /// The keys on which alone `_check` depends, if the script names them.
    fn watched_keys(&mut self, site: Site) -> Option<&[Key]>;

    /// Lets a decorator replace its child's result.
    fn decorate(&mut self, site: Site, result: Status) -> Result<Status, String>;

    /// Asks a composite what comes after the `last` child, which ended so. It is `None` at the start.
    fn next(&mut self, site: Site, last: Option<(usize, Status)>) -> Result<Next, String>;

    /// What `_save` returns. `None` if there is no instance, or if it is awaiting.
    fn save(&mut self, site: Site) -> Result<Option<Value>, String>;

    /// Calls `_load`.
    fn load(&mut self, site: Site, saved: &Value) -> Result<(), String>;

    /// Drops the instance.
    fn forget(&mut self, site: Site);
}

crate::part!(Scripts);
