//! The ready-made trees as version 1 released them.
//!
//! A save holds a tree's state by position. Compiling a tree with these texts in place tells where
//! version 1 put everything.

use prowl_tree::compile::ReleasedTree;

macro_rules! released {
    ($($name:ident),*) => {[$((
        concat!("prowl/trees/", stringify!($name), ".bt.ron"),
        include_str!(concat!("version_1/", stringify!($name), ".ron")),
    )),*]};
}

pub const TREES: [ReleasedTree; 15] = released![
    attack,
    bang_on_door,
    errand,
    flee,
    go_through_door,
    guard,
    horde,
    investigate,
    leave_safe_room,
    pursue,
    retreat,
    stalker,
    stalker_honest,
    travel,
    wander
];

#[cfg(test)]
mod tests {
    use prowl_tree::Files;
    use prowl_tree::compile::compile;
    use prowl_tree::testing::without_a_place;

    use crate::standard_registry;

    const ADDON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../addons/prowl/trees");
    /// Of each ready-made tree with its subtrees, as version 1 compiled it.
    const FINGERPRINTS: [(&str, u64); 15] = [
        ("attack.bt.ron", 0xc3e1_7d27_0fc9_5e70),
        ("bang_on_door.bt.ron", 0x7508_0b29_e436_75eb),
        ("errand.bt.ron", 0x0d02_75d4_6a85_72fd),
        ("flee.bt.ron", 0x5509_94b4_e600_afb7),
        ("go_through_door.bt.ron", 0x151c_be50_1a14_1379),
        ("guard.bt.ron", 0xd33a_3b12_47c5_c17e),
        ("horde.bt.ron", 0xbb27_eee9_e4f8_aa25),
        ("investigate.bt.ron", 0xf1ec_3e56_4ebc_bf2f),
        ("leave_safe_room.bt.ron", 0x2762_4e1b_7470_7122),
        ("pursue.bt.ron", 0x97a6_5077_dc68_08bc),
        ("retreat.bt.ron", 0x7b3a_380a_4381_f083),
        ("stalker.bt.ron", 0x6e52_2c4b_4f3e_696c),
        ("stalker_honest.bt.ron", 0x68e5_cb6a_79b0_0cba),
        ("travel.bt.ron", 0x8250_6960_3406_0bc6),
        ("wander.bt.ron", 0x9ca1_f8ea_cb9c_4024),
    ];

    struct Disk;

    impl Files for Disk {
        fn read(&self, path: &str) -> Result<Vec<u8>, String> {
            std::fs::read(path).map_err(|error| error.to_string())
        }
    }

    /// When this fails for a tree that you have edited, add its released text to `TREES`.
    #[test]
    fn all_that_version_1_saved_of_a_ready_made_tree_has_a_place() {
        for (name, released) in FINGERPRINTS {
            let path = format!("{ADDON}/{name}");
            let text = std::fs::read_to_string(&path).unwrap();
            let compiled = compile(&path, &text, &standard_registry(), &Disk);
            let program = compiled.program.unwrap();
            let old = program.as_released().unwrap_or(&program);
            assert_eq!(old.fingerprint(), released, "{name}");
            assert_eq!(without_a_place(old, &program), [""; 0], "{name}");
        }
    }
}
