//! The Rust programs in the manual of version 1 build and run unchanged. `.ci/bindings` and `.ci/bevy` do
//! the same for the other files of `tests/fixtures/manual/v1`.

macro_rules! programs {
    ($($name:ident),*) => {$(
        mod $name {
            include!(concat!("../../fixtures/manual/v1/", stringify!($name), ".rs"));

            #[test]
            fn runs() {
                main().unwrap();
            }
        }
    )*};
}

programs!(frame_loop, counters, saves);

#[expect(dead_code, reason = "it reads files from the current folder, so it is only compiled")]
mod loading {
    include!("../../fixtures/manual/v1/loading.rs");
}
