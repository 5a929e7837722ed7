//! The attribute that `test-support` hands out as `needs`.

use proc_macro::TokenStream;

/// Cargo notices a change to a variable that `option_env!` reads, and builds the tests again.
const VARIABLES: [(&str, Option<&str>); 3] = [
    ("RISC5_STOCK_IMAGES", option_env!("RISC5_STOCK_IMAGES")),
    ("RISC5_PEER", option_env!("RISC5_PEER")),
    ("RISC5_NOREBO", option_env!("RISC5_NOREBO")),
];

/// `#[needs(RISC5_STOCK_IMAGES)]` has a test reported as ignored unless that variable is set.
#[proc_macro_attribute]
pub fn needs(variable: TokenStream, test: TokenStream) -> TokenStream {
    let variable = variable.to_string();
    let (_, value) = VARIABLES.iter().find(|row| row.0 == variable).expect("a known variable");
    if value.is_some_and(|value| !value.is_empty()) {
        return test;
    }
    let ignore = format!("#[ignore = \"{variable} is not set\"]");
    ignore.parse::<TokenStream>().expect("an attribute").into_iter().chain(test).collect()
}
