//! The exit statuses that users' scripts rely on.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use risc5_harness::SessionError;
use risc5_harness::optimizer::Refusal;

use crate::output;

/// How a job ended. A job that could not start returns an error instead, which is status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The job was done and what it checks holds.
    Holds = 0,
    /// What was checked does not hold.
    Fails = 1,
    /// `--max-cycles` was reached.
    Limit = 3,
}

impl Status {
    /// The status of a job that was done, and whose check has come out as `condition`.
    pub fn holds_if(condition: bool) -> Status {
        if condition { Status::Holds } else { Status::Fails }
    }

    /// Says where the guest was when it ran out of cycles.
    pub fn at_limit(message: impl Display) -> Status {
        output::note(format_args!("error: {message}"));
        Status::Limit
    }
}

/// The status of a job that could not start.
pub const COULD_NOT_START: u8 = 2;

/// Reports a job's error, if any, and gives the exit status. A closed pipe ends the job quietly.
pub fn conclude(result: anyhow::Result<Status>) -> ExitCode {
    match result {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(if is_limit(&error) { Status::Limit as u8 } else { COULD_NOT_START })
        }
    }
}

/// The optimizing compiler has no report in which to say that it ran out of cycles.
fn is_limit(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(SessionError::is_limit)
        || error.downcast_ref().is_some_and(Refusal::is_limit)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
