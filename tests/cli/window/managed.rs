//! The window under a window manager, as on a user's desktop.

use std::process::Stdio;

use x11rb::protocol::xproto::{ConnectionExt, EventMask};

use super::input::{Echo, keys};
use super::{Desktop, eventually, terminate};

#[test]
fn the_window_gets_the_keys_and_f11_has_it_fill_the_desktop_and_return() {
    let desktop = Desktop::new(2400, 1800);
    let mut openbox = desktop.command("openbox");
    let mut manager =
        openbox.arg("--sm-disable").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the manager is in charge", || {
        let root = desktop.connection.get_window_attributes(desktop.root()).unwrap();
        root.reply().unwrap().all_event_masks.contains(EventMask::SUBSTRUCTURE_REDIRECT)
    });
    let echo = Echo::on(desktop, "");
    let desktop = &echo.bench.desktop;
    let focus = || desktop.connection.get_input_focus().unwrap().reply().unwrap().focus;
    for size in [(2048, 1536), (2400, 1800), (2048, 1536)] {
        eventually("the window has its size and the focus", || {
            // What reaches Openbox while it starts may lie there until its next event.
            desktop.act("set_desktop 0");
            desktop.window_size() == size && focus() == desktop.window()
        });
        echo.check("key a F11", &keys("a"));
    }
    terminate(&mut manager);
}
