//! The functions that web/src/worker.ts lends to this module.

use crate::Event;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn request_length() -> usize;
    fn copy_request(to: *mut u8);
    fn receive_event(json: *const u8, length: usize);
}

pub fn request() -> Vec<u8> {
    let mut bytes = vec![0; request_length()];
    // SAFETY: the host writes as many bytes as it has announced.
    unsafe { copy_request(bytes.as_mut_ptr()) };
    bytes
}

pub fn send(event: &Event) {
    let json = serde_json::to_vec(event).expect("events have only text keys");
    // SAFETY: the host reads these bytes, and only during the call.
    unsafe { receive_event(json.as_ptr(), json.len()) };
}
