//! What an upgrade or a restore tells the user.

use std::fmt;

/// What an upgrade or a restore has done with the user's files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Upgrade {
    /// Files that the user has made, and that are still there.
    pub made: Vec<String>,
    /// Files of the system that the user has edited, and that stay so. If the system has changed
    /// one too, this has the name under which its new form lies beside it.
    pub edited: Vec<(String, Option<String>)>,
    /// Files of the user's that have made way for the system's, each with its new name.
    pub set_aside: Vec<(String, String)>,
    /// Sources of the user's that were compiled against the new system.
    pub recompiled: Vec<String>,
    /// Those of them that had changed since the user last compiled them.
    pub changed_since: Vec<String>,
    /// The sources or modules that were not compiled, with the reason.
    pub not_compiled: Vec<(String, String)>,
}

/// A line for each file.
impl fmt::Display for Upgrade {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for name in &self.made {
            writeln!(formatter, "kept {name}")?;
        }
        for (name, beside) in &self.edited {
            let beside = beside.as_ref().map(|beside| format!("; the system's is {beside}"));
            writeln!(formatter, "kept {name} as you edited it{}", beside.unwrap_or_default())?;
        }
        for (name, new) in &self.set_aside {
            writeln!(formatter, "kept your {name} as {new}; {name} is now the system's")?;
        }
        for name in &self.recompiled {
            let remark = ", as its object file no longer fitted; it may hold edits made since";
            let remark = if self.changed_since.contains(name) { remark } else { "" };
            writeln!(formatter, "recompiled {name}{remark}")?;
        }
        for (name, why) in &self.not_compiled {
            writeln!(formatter, "did not compile {name}: {why}")?;
        }
        Ok(())
    }
}
