//! All that the harness knows of a system: a few exports of its modules, found by their numbers.

use std::ops::Range;

use risc5_emulator::{Layout, Ram};

use crate::guest::modules::{self, named};

/// Offsets of exported fields.
pub(super) mod field {
    pub const TEXT_LENGTH: u32 = 0;
    pub const TEXT_NOTIFY: u32 = 8;
    pub const READER_AT_END: u32 = 0;
    pub const WRITER_BUFFER: u32 = 0;
    pub const FRAME_NEXT: u32 = 0;
    pub const FRAME_FIRST_CHILD: u32 = 4;
}

/// Declares a struct of addresses for each module, and `System`, which has them all.
macro_rules! exports {
    ($($field:ident: $module:ident { $($name:ident: $kind:ident $number:literal,)* })*) => {
        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(super) struct $module { $(pub $name: u32,)* }
        )*

        /// The addresses of the exports that the harness uses. Their modules are never freed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) struct System { $(pub $field: $module,)* }

        impl System {
            /// Looks the exports up, or names a module that is not loaded.
            pub fn find(ram: &Ram) -> Result<System, &'static str> {
                let loaded = modules::loaded(ram);
                Ok(System { $($field: {
                    let name = stringify!($module);
                    let module = named(&loaded, name).ok_or(name)?;
                    $module { $($name: module.$kind(ram, $number),)* }
                },)* })
            }
        }
    };
}

exports! {
    kernel: Kernel {
        allocated: variable 1,
        heap_start: variable 3,
        heap_end: variable 4,
        new: procedure 8,
        mark: procedure 9,
        scan: procedure 10,
        time: procedure 17,
        install: procedure 20,
    }
    files: Files {
        rider_type: variable 1,
        new: procedure 3,
        register: procedure 4,
        delete: procedure 7,
        set: procedure 11,
        write_bytes: procedure 23,
        restore_list: procedure 31,
    }
    modules: Modules {
        end: variable 4,
        load: procedure 8,
    }
    input: Input {
        read: procedure 2,
        mouse: procedure 3,
    }
    viewers: Viewers {
        width: variable 3,
        this: procedure 9,
    }
    texts: Texts {
        text_type: variable 1,
        reader_type: variable 2,
        writer_type: variable 5,
        open: procedure 7,
        append: procedure 14,
        open_reader: procedure 18,
        read: procedure 19,
        open_writer: procedure 23,
        write: procedure 27,
    }
    oberon: Oberon {
        log: variable 13,
        set_par: procedure 39,
        call: procedure 40,
        main_loop: procedure 49,
    }
}

impl System {
    /// Whether less than a thirty-second of the heap is free.
    pub fn heap_is_full(&self, ram: &Ram) -> bool {
        let size = ram.word(self.kernel.heap_end).wrapping_sub(ram.word(self.kernel.heap_start));
        ram.word(self.kernel.allocated) > size - size / 32
    }

    /// Whether the stack has grown into the modules. A coroutine may have its own in a variable.
    pub fn is_overrun(&self, ram: &Ram, stack_pointer: u32) -> bool {
        stack_pointer < ram.word(self.modules.end)
            && !modules::loaded(ram).iter().any(|module| module.data.contains(&stack_pointer))
    }
}

/// The code of module `Oberon`. A call of `Input.Mouse` from there is a round of the main loop.
pub(super) fn main_loop_code(ram: &Ram) -> Range<u32> {
    named(&modules::loaded(ram), "Oberon").map_or(0..0, |oberon| oberon.code.clone())
}

/// Whether `Display` has put the frame buffer somewhere else than the machine has it.
pub(super) fn ignores_layout(ram: &Ram, layout: Layout) -> bool {
    const BASE: u32 = 3;
    let loaded = modules::loaded(ram);
    let base = named(&loaded, "Display").map_or(0, |display| ram.word(display.variable(ram, BASE)));
    !layout.is_standard() && base != 0 && base != layout.screen().base
}
