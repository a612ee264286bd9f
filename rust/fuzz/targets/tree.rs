//! Any bytes as a tree file: read, formatted, compiled and run.

#![no_main]

use prowl_fuzz::{Agent, compile};
use prowl_tools::format::format;
use prowl_tree::syntax;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let program = compile(bytes).program;
    if let Ok(text) = syntax::decode(bytes)
        && let Ok(formatted) = format(&text)
    {
        assert_eq!(format(&formatted).as_ref(), Ok(&formatted));
        let comments = |text: &str| syntax::parse(text).unwrap().comments.len();
        assert_eq!(comments(&formatted), comments(&text));
        if let Some(program) = &program {
            assert_eq!(
                compile(formatted.as_bytes()).program.unwrap().fingerprint(),
                program.fingerprint()
            );
        }
    }
    if let Some(mut agent) = program.map(Agent::new) {
        agent.tick(12);
        agent.stop();
    }
});
