#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| tfsense_fuzz::invariants::lexer_is_lossless(text));
