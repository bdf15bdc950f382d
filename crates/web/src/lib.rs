//! The studio in a browser: one more host, whose machine is a web page.
//!
//! The page's scripts are in `site/`, and only they call the browser. This crate sends them messages by
//! [`Topic`], and they call the functions that `browser` exports. The rest compiles anywhere, and is tested natively.

#![cfg_attr(target_arch = "wasm32", feature(alloc_error_hook))]

#[cfg(target_arch = "wasm32")]
mod browser;
mod drafts;
mod files;
mod home;
pub mod link;
mod topic;

pub use files::PageFiles;
pub use home::PageHome;
pub use topic::{Tell, Topic};
