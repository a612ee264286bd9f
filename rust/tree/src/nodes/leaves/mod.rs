//! Leaves that need only the blackboard and the clock.

crate::kinds!(
    check::Check,
    consume_trigger::ConsumeTrigger,
    erase::Erase,
    fail::Fail,
    idle::Idle,
    is_cooled_down::IsCooledDown,
    log::Log,
    random_wait::RandomWait,
    send_signal::SendSignal,
    set::Set,
    succeed::Succeed,
    wait::Wait,
);
