//! The attribute that `test-support` hands out as `test_needing`.

use proc_macro::TokenStream;

/// Cargo notices a change to a variable that `option_env!` reads, and builds the tests again.
const VARIABLES: [(&str, Option<&str>); 3] = [
    ("RISC5_STOCK_IMAGES", option_env!("RISC5_STOCK_IMAGES")),
    ("RISC5_PEER", option_env!("RISC5_PEER")),
    ("RISC5_NOREBO", option_env!("RISC5_NOREBO")),
];

/// Stands in place of `#[test]`. The test is reported as ignored unless the named variable is set.
#[proc_macro_attribute]
pub fn test_needing(variable: TokenStream, function: TokenStream) -> TokenStream {
    let variable = variable.to_string();
    let (_, value) = VARIABLES.iter().find(|row| row.0 == variable).expect("a known variable");
    let attributes = match value {
        None | Some("") => format!("#[test] #[ignore = \"{variable} is not set\"]"),
        Some(_) => "#[test]".into(),
    };
    attributes.parse::<TokenStream>().expect("attributes").into_iter().chain(function).collect()
}
