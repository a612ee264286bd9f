//! The methods that a user's script may define, and those that it defines in vain.

/// The base class that a script must extend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Action,
    Condition,
    Decorator,
    Composite,
}

/// A method that the tree calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Hook {
    Setup,
    Enter,
    Tick,
    Exit,
    Check,
    Decorate,
    Next,
    WatchedKeys,
    Save,
    Load,
}

impl Hook {
    /// Each with its name, in the order of their numbers.
    pub const ALL: [(Self, &str); 10] = [
        (Self::Setup, "_setup"),
        (Self::Enter, "_enter"),
        (Self::Tick, "_tick"),
        (Self::Exit, "_exit"),
        (Self::Check, "_check"),
        (Self::Decorate, "_decorate"),
        (Self::Next, "_next"),
        (Self::WatchedKeys, "_get_watched_keys"),
        (Self::Save, "_save"),
        (Self::Load, "_load"),
    ];

    /// Its name in a script.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}

/// What nodes and other addons call a hook.
const FOREIGN_NAMES: [(Hook, &str); 13] = [
    (Hook::Setup, "_ready"),
    (Hook::Setup, "setup"),
    (Hook::Enter, "enter"),
    (Hook::Enter, "before_run"),
    (Hook::Enter, "_enter_tree"),
    (Hook::Tick, "tick"),
    (Hook::Tick, "_update"),
    (Hook::Tick, "_process"),
    (Hook::Tick, "_physics_process"),
    (Hook::Exit, "exit"),
    (Hook::Exit, "after_run"),
    (Hook::Exit, "interrupt"),
    (Hook::Exit, "_exit_tree"),
];

impl Role {
    /// Every role.
    pub const ALL: [Self; 4] = [
        Self::Action,
        Self::Condition,
        Self::Decorator,
        Self::Composite,
    ];

    /// Its base class.
    pub fn base(self) -> &'static str {
        match self {
            Self::Action => "BehaviourAction",
            Self::Condition => "BehaviourCondition",
            Self::Decorator => "BehaviourDecorator",
            Self::Composite => "BehaviourComposite",
        }
    }

    /// What is called on a script of this role.
    pub fn hooks(self) -> &'static [Hook] {
        use Hook::*;
        match self {
            Self::Action => &[Setup, Enter, Tick, Exit, Save, Load],
            Self::Condition => &[Setup, Check, Tick, WatchedKeys],
            Self::Decorator => &[Setup, Enter, Exit, Check, Decorate, WatchedKeys, Save, Load],
            Self::Composite => &[Setup, Enter, Next, Exit, Save, Load],
        }
    }

    /// What to do about a method that was meant as `hook`.
    fn advice(self, hook: Hook) -> String {
        let advice = match (self, hook) {
            (Self::Condition, Hook::Tick) => "a condition answers in `_check`",
            _ if self.hooks().contains(&hook) => return format!("rename it `{}`", hook.name()),
            (Self::Action, _) => "an action works in `_tick`, and fails by returning FAILURE",
            (Self::Condition, _) => "a condition only answers `_check`; make it an action",
            (Self::Decorator, _) => {
                "a decorator guards its child in `_check`, and changes its result in `_decorate`"
            }
            (Self::Composite, _) => "a composite picks its children in `_next`",
        };
        advice.to_owned()
    }
}

/// A message for each method in `source` that looks like a hook, but that nothing will call.
/// A script that extends another needs that one's source after its own.
pub fn uncalled_methods(source: &str) -> Vec<String> {
    let code = source.lines().filter_map(|line| line.split('#').next());
    fn words(line: &str) -> impl Iterator<Item = &str> {
        line.split(|next: char| !next.is_alphanumeric() && next != '_')
            .filter(|word| !word.is_empty())
    }
    // An inner class is indented, or starts with `class`.
    let after = |keyword: &'static str| {
        let outer = (code.clone()).filter(|line| !line.starts_with([' ', '\t']));
        let outer = outer.filter(|line| !line.starts_with("class "));
        outer.filter_map(move |line| words(line).skip_while(|word| *word != keyword).nth(1))
    };
    let role_of = |base: &str| Role::ALL.into_iter().find(|role| role.base() == base);
    let Some(role) = after("extends").find_map(role_of) else {
        return Vec::new();
    };
    let defined: Vec<_> = after("func").collect();
    let is_uncalled = |name: &str| {
        let definitions = defined.iter().filter(|method| **method == name).count();
        let uses = code.clone().flat_map(words).filter(|word| *word == name);
        definitions > 0 && uses.count() == definitions
    };
    let has = |hook: Hook| defined.contains(&hook.name());
    let complaint = |(hook, name): (Hook, &str)| {
        let advice = match hook {
            _ if name != hook.name() || !role.hooks().contains(&hook) => role.advice(hook),
            Hook::Tick if role == Role::Condition && has(Hook::Check) => role.advice(hook),
            Hook::Load if !has(Hook::Save) => "it needs a `_save`".to_owned(),
            _ => return None,
        };
        is_uncalled(name).then(|| format!("`{name}` is never called; {advice}"))
    };
    let names = Hook::ALL.into_iter().chain(FOREIGN_NAMES);
    names.filter_map(complaint).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_that_nothing_calls_is_named_with_what_to_do() {
        for (base, method, advice) in [
            ("Decorator", "_tick", "a decorator guards"),
            ("Composite", "_tick", "a composite picks"),
            ("Action", "_update", "rename it `_tick`"),
            ("Action", "before_run", "rename it `_enter`"),
            ("Action", "_ready", "rename it `_setup`"),
            ("Action", "_check", "an action works"),
            ("Action", "_load", "it needs a `_save`"),
            ("Condition", "tick", "a condition answers"),
            ("Condition", "_enter", "a condition only"),
        ] {
            let source = format!("class_name A extends Behaviour{base}\r\nfunc {method}(x):\r\n");
            let found = uncalled_methods(&format!("{source}\tpass # {method}"));
            let start = format!("`{method}` is never called; {advice}");
            assert!(
                found.len() == 1 && found[0].starts_with(&start),
                "{found:?}"
            );
        }
    }

    #[test]
    fn helpers_and_overrides_are_left_alone() {
        for source in [
            "extends BehaviourAction\nfunc _tick(d):\n\t_update()\nfunc _update(): pass",
            "extends BehaviourAction\nclass Inner extends Node:\n\tfunc _process(d): pass",
            "extends BehaviourCondition\nfunc _tick(d): return SUCCESS",
            "extends MyBase\nfunc _update(): pass",
            "extends MyBase\nfunc _update(): pass\nextends BehaviourAction\nfunc _tick(d): _update()",
        ] {
            assert_eq!(uncalled_methods(source), [""; 0], "{source}");
        }
    }
}
