#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    tfsense_fuzz::invariants::formatting_keeps_meaning(text);
});
