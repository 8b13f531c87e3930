//! wgpu's error scopes, read without waiting.
//!
//! A native device answers as soon as a scope is closed. In a browser the answer is a promise, which
//! is kept and asked again later.

use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll, Waker};
use wgpu::ErrorFilter;

/// Catches every error of the calls that this thread makes until `close`.
pub(crate) struct ErrorScope {
    // Fields drop in this order, and the innermost scope must go first.
    memory: wgpu::ErrorScopeGuard,
    internal: wgpu::ErrorScopeGuard,
    validation: wgpu::ErrorScopeGuard,
}

trait Answer: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend {}
impl<T: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend> Answer for T {}

/// What a closed scope caught. The mutex only makes it `Sync`.
pub(crate) struct Caught(Mutex<Pin<Box<dyn Answer>>>);

impl ErrorScope {
    pub fn open(device: &wgpu::Device) -> Self {
        let validation = device.push_error_scope(ErrorFilter::Validation);
        let internal = device.push_error_scope(ErrorFilter::Internal);
        let memory = device.push_error_scope(ErrorFilter::OutOfMemory);
        Self { memory, internal, validation }
    }

    /// A lack of memory is reported first, as other errors follow from it.
    pub fn close(self) -> Caught {
        let memory = self.memory.pop();
        let internal = self.internal.pop();
        let validation = self.validation.pop();
        let first = async { memory.await.or(internal.await).or(validation.await) };
        Caught(Mutex::new(Box::pin(first)))
    }

    /// Closes the scope, and gives its error if the device answers at once.
    pub fn error_if_known(self) -> Option<wgpu::Error> {
        match self.close().ask() {
            Poll::Ready(error) => error,
            Poll::Pending => None,
        }
    }
}

impl Caught {
    /// The answer, if it has come. It must not be asked for again after that.
    pub fn ask(&mut self) -> Poll<Option<wgpu::Error>> {
        let answer = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        answer.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }
}
