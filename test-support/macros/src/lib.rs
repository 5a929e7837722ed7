//! The attribute that `test-support` hands out as `test_needing`.

use proc_macro::TokenStream;

/// Stands in place of `#[test]`. The test is reported as ignored unless the named variable is set.
#[proc_macro_attribute]
pub fn test_needing(variable: TokenStream, function: TokenStream) -> TokenStream {
    assert_eq!(variable.to_string(), "RISC5_STOCK_IMAGES", "tests need no other variable");
    // Cargo notices a change to a variable that `option_env!` reads, and builds the tests again.
    let attributes = match option_env!("RISC5_STOCK_IMAGES") {
        None | Some("") => "#[test] #[ignore = \"RISC5_STOCK_IMAGES is not set\"]",
        Some(_) => "#[test]",
    };
    attributes.parse::<TokenStream>().expect("attributes").into_iter().chain(function).collect()
}
