//! The `prowl` command.

fn main() {}
