//! The WebAssembly binding of the browser page: the harness behind one kind of call.
//!
//! A request is a JSON object and some bytes, and so is its reply. `page/protocol.d.ts` describes
//! both for the scripts.
//!
//! | File | Its job |
//! |---|---|
//! | `exports` | Moving requests and replies through the module's memory |
//! | `desk` | The machine on the page: its time, its screen and its disk |
//! | `input` | The browser's events as those of the harness |
//! | `images` | Jobs on a disk image that no guest is using |

mod desk;
#[cfg(any(target_arch = "wasm32", clippy))]
mod exports;
mod images;
mod input;

use std::time::Duration;

use anyhow::Context;
use risc5_disk_image::Image;
use serde::Deserialize;
use serde_json::Value;

use crate::desk::Desk;
use crate::input::Input;

/// What the binding needs of the script that runs it.
pub trait Host {
    /// The wall clock.
    fn now(&self) -> Duration;
    /// Hears how far a long request has come.
    fn progress(&self, step: Value);
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Request {
    Boot,
    Run,
    Input {
        input: Input,
    },
    Snapshot,
    Unpack,
    Accept,
    List,
    Get {
        name: String,
    },
    /// The bytes are the image and then the file, which has `length` of them.
    Put {
        name: String,
        length: usize,
    },
    /// The bytes are the image and then the site's system, which has `length` of them.
    Age {
        length: usize,
    },
    /// The bytes are as for `Age`.
    Upgrade {
        length: usize,
    },
    Sabotages,
    Rebuild {
        all: bool,
        sabotage: Option<String>,
    },
}

/// The answer to a request.
#[derive(Default)]
pub struct Reply {
    /// Its facts.
    pub value: Value,
    /// A screen, an image or a file, if it has one.
    pub bytes: Vec<u8>,
}

impl From<Value> for Reply {
    fn from(value: Value) -> Reply {
        Reply { value, ..Reply::default() }
    }
}

impl From<Vec<u8>> for Reply {
    fn from(bytes: Vec<u8>) -> Reply {
        Reply { bytes, ..Reply::default() }
    }
}

/// All that lasts from one request to the next.
#[derive(Default)]
pub struct Lab {
    desk: Option<Desk>,
}

impl Lab {
    /// Answers a request. One that fails has changed nothing.
    pub fn serve(
        &mut self,
        json: &[u8],
        mut bytes: Vec<u8>,
        host: &dyn Host,
    ) -> anyhow::Result<Reply> {
        let mut take_last = |length| bytes.split_off(bytes.len().saturating_sub(length));
        match serde_json::from_slice(json)? {
            Request::Boot => {
                self.desk = Some(Desk::new(Image::from_bytes(bytes)?, host.now()));
                Ok(Reply::default())
            }
            Request::Run => Ok(self.desk()?.run(host)),
            Request::Input { input } => Ok(self.desk()?.take(input).into()),
            Request::Snapshot => Ok(self.desk()?.snapshot()?.into()),
            Request::Unpack => images::unpack(&bytes),
            Request::Accept => images::accept(bytes),
            Request::List => images::list(bytes),
            Request::Get { name } => images::get(bytes, &name),
            Request::Put { name, length } => {
                let contents = take_last(length);
                images::put(bytes, &name, contents)
            }
            Request::Age { length } => {
                let pristine = take_last(length);
                images::age(bytes, pristine)
            }
            Request::Upgrade { length } => {
                let pristine = take_last(length);
                images::upgrade(bytes, pristine)
            }
            Request::Sabotages => Ok(images::sabotages().into()),
            Request::Rebuild { all, sabotage } => {
                images::rebuild(bytes, all, sabotage.as_deref(), host)
            }
        }
    }

    fn desk(&mut self) -> anyhow::Result<&mut Desk> {
        self.desk.as_mut().context("no machine is running")
    }
}
