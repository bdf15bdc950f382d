//! Telling the page's scripts something, and asking them something, from any thread but the audio thread.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Sender};

use wasm_bindgen::prelude::wasm_bindgen;

use super::{lock, threads};
use crate::Topic;

/// Where the answer to each open question goes, by the question's number.
static QUESTIONS: Mutex<BTreeMap<u32, Sender<Vec<u8>>>> = Mutex::new(BTreeMap::new());
static LAST_QUESTION: AtomicU32 = AtomicU32::new(0);

#[wasm_bindgen(raw_module = "./messages.js")]
extern "C" {
    /// `question` is 0 if no answer is wanted.
    fn send(topic: &str, name: &str, bytes: &[u8], question: u32);
}

pub(super) fn tell(topic: Topic, name: &str, bytes: &[u8]) {
    send(topic.into(), name, bytes, 0);
}

/// Waits for the scripts' answer. The scripts run on the window's thread, so that thread gets an empty one.
pub(super) fn ask(topic: Topic, name: &str) -> Vec<u8> {
    if !threads::is_worker() {
        return Vec::new();
    }
    let question = LAST_QUESTION.fetch_add(1, Relaxed) + 1;
    let (sender, answers) = mpsc::channel();
    lock(&QUESTIONS).insert(question, sender);
    send(topic.into(), name, &[], question);
    answers.recv().unwrap_or_default()
}

/// [`ask`], for an answer in words, which is `None` if it is empty.
pub(super) fn ask_text(topic: Topic, name: &str) -> Option<String> {
    String::from_utf8(ask(topic, name)).ok().filter(|text| !text.is_empty())
}

/// Answers a question.
#[wasm_bindgen]
pub fn answer(question: u32, bytes: Vec<u8>) {
    if let Some(sender) = lock(&QUESTIONS).remove(&question) {
        let _ = sender.send(bytes);
    }
}
