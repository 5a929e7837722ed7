//! Connecting to the desktop, and the little in which desktops differ beyond what winit hides.

pub use host::*;

#[cfg(all(unix, not(target_os = "macos")))]
mod host {
    use anyhow::ensure;
    use winit::event_loop::EventLoop;
    use winit::window::Window;
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{ConnectionExt, EventMask, InputFocus};

    /// A remote desktop sends a notch of the wheel as a click of one of these, and winit reports a
    /// turn for the press and another for the release.
    pub const WHEEL_BUTTONS: &[u32] = &[4, 5];

    /// Connects to the display that the environment names.
    pub fn connect() -> anyhow::Result<EventLoop<()>> {
        // winit would tell of these faults less plainly, and of the second by a panic.
        // A server resets when its last client leaves, so this one stays until winit has connected.
        let _first_client = x11rb::connect(None)?;
        let keyboard_library = xkbcommon_dl::x11::xkbcommon_x11_option();
        ensure!(keyboard_library.is_some(), "the library libxkbcommon-x11 is not installed");
        Ok(EventLoop::new()?)
    }

    /// Tells whether there is a window manager. If there is none, this gives `window` the focus,
    /// without which winit drops its keys.
    pub fn find_manager(window: &Window) -> anyhow::Result<bool> {
        let (connection, screen) = x11rb::connect(None)?;
        let root = connection.setup().roots[screen].root;
        let listeners = connection.get_window_attributes(root)?.reply()?.all_event_masks;
        let is_managed = listeners.contains(EventMask::SUBSTRUCTURE_REDIRECT);
        if !is_managed {
            let (window, afterwards) = (u64::from(window.id()) as u32, InputFocus::POINTER_ROOT);
            connection.set_input_focus(afterwards, window, x11rb::CURRENT_TIME)?.check()?;
        }
        Ok(is_managed)
    }
}

#[cfg(any(windows, target_os = "macos"))]
mod host {
    use winit::event_loop::EventLoop;
    use winit::window::Window;

    /// No button stands for the wheel here.
    pub const WHEEL_BUTTONS: &[u32] = &[];

    /// Connects to the desktop.
    pub fn connect() -> anyhow::Result<EventLoop<()>> {
        let mut builder = EventLoop::builder();
        // The menu's Quit ends the process without a question. Without it, Cmd-Q comes as a key.
        #[cfg(target_os = "macos")]
        winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
        Ok(builder.build()?)
    }

    /// These desktops always manage their windows.
    pub fn find_manager(_: &Window) -> anyhow::Result<bool> {
        Ok(true)
    }
}
