//! Nodes that change how one child runs.

crate::kinds!(
    always_fail::AlwaysFail,
    always_succeed::AlwaysSucceed,
    chance::Chance,
    cooldown::Cooldown,
    delay::Delay,
    for_each::ForEach,
    guard::Guard,
    hold::Hold,
    invert::Invert,
    repeat::Repeat,
    run_limit::RunLimit,
    scored::Scored,
    service::Service,
    subtree::Subtree,
    timeout::Timeout,
    uninterruptible::Uninterruptible,
);
