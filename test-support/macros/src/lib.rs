//! The attribute that `test-support` hands out as `test_needing`.

use proc_macro::TokenStream;

/// Stands in place of `#[test]`. The test is reported as ignored unless the named variable is set.
#[proc_macro_attribute]
pub fn test_needing(variable: TokenStream, function: TokenStream) -> TokenStream {
    let variable = variable.to_string();
    // Cargo notices a change to a variable that `option_env!` reads, and builds the tests again.
    let value = match variable.as_str() {
        "RISC5_STOCK_IMAGES" => option_env!("RISC5_STOCK_IMAGES"),
        "RISC5_OTHER_IMAGES" => option_env!("RISC5_OTHER_IMAGES"),
        other => panic!("tests need no variable {other}"),
    };
    let attributes = match value {
        None | Some("") => format!("#[test] #[ignore = \"{variable} is not set\"]"),
        Some(_) => "#[test]".to_owned(),
    };
    attributes.parse::<TokenStream>().expect("attributes").into_iter().chain(function).collect()
}
