//! `cusolverDnDsygvd`, which is LAPACK's `dsygvd` on device memory.
//!
//! Matrices are column-major, as nalgebra's are. A is overwritten by the vectors and B by its
//! Cholesky factor. The workspace is counted in doubles, and `info` is an int on the device.

use std::mem::ManuallyDrop;
use std::sync::Arc;

use cudarc::cusolver::{DnHandle, sys};
use cudarc::driver::{CudaContext, CudaSlice, CudaStream, DevicePtrMut};
use nalgebra::DMatrix;

use crate::fault::CudaError;
use crate::libraries;

/// A x = μ B x, with vectors, from the lower triangles.
const PROBLEM: sys::cusolverEigType_t = sys::cusolverEigType_t::CUSOLVER_EIG_TYPE_1;
const WITH_VECTORS: sys::cusolverEigMode_t = sys::cusolverEigMode_t::CUSOLVER_EIG_MODE_VECTOR;
const LOWER: sys::cublasFillMode_t = sys::cublasFillMode_t::CUBLAS_FILL_MODE_LOWER;

/// A cuSOLVER handle, which serves one thread at a time.
pub(crate) struct Eigensolver(ManuallyDrop<DnHandle>);

impl Eigensolver {
    pub(crate) fn new(context: &Arc<CudaContext>, driver_major: i32) -> Result<Self, CudaError> {
        libraries::cusolver(driver_major)?;
        // A handle belongs to the thread's current context, which making a stream sets.
        Ok(Self(ManuallyDrop::new(DnHandle::new(context.new_stream()?)?)))
    }

    pub(crate) fn solve(
        &mut self,
        mut a: DMatrix<f64>,
        b: &DMatrix<f64>,
    ) -> Result<(Vec<f64>, DMatrix<f64>), CudaError> {
        let handle = self.0.cu();
        let stream = self.0.stream();
        let size = a.nrows();
        assert!(size > 0 && a.is_square() && b.shape() == a.shape(), "a square pair is given");
        let n = i32::try_from(size).expect("a dense matrix of that size would not fit in memory");
        let (mut on_a, mut on_b) =
            (stream.clone_htod(a.as_slice())?, stream.clone_htod(b.as_slice())?);
        let mut on_values = stream.alloc_zeros(size)?;
        let mut on_info = stream.alloc_zeros(1)?;
        let [at_a, at_b, at_values] =
            [&mut on_a, &mut on_b, &mut on_values].map(|buffer| address(buffer, stream));

        let mut doubles = 0;
        // SAFETY: A and B hold n × n doubles and the values n, and the context is current.
        unsafe {
            sys::cusolverDnDsygvd_bufferSize(
                handle,
                PROBLEM,
                WITH_VECTORS,
                LOWER,
                n,
                at_a,
                n,
                at_b,
                n,
                at_values,
                &raw mut doubles,
            )
        }
        .result()?;
        let mut on_work = stream.alloc_zeros(doubles.max(1) as usize)?;
        let at_work = address(&mut on_work, stream);
        let at_info = address(&mut on_info, stream);
        // SAFETY: as above, with the workspace that it asked for. Buffers are freed in stream order.
        unsafe {
            sys::cusolverDnDsygvd(
                handle,
                PROBLEM,
                WITH_VECTORS,
                LOWER,
                n,
                at_a,
                n,
                at_b,
                n,
                at_values,
                at_work,
                doubles,
                at_info,
            )
        }
        .result()?;

        let info = stream.clone_dtoh(&on_info)?;
        let values = stream.clone_dtoh(&on_values)?;
        stream.memcpy_dtoh(&on_a, a.as_mut_slice())?;
        stream.synchronize()?;
        let cause = match info[0] {
            0 => return Ok((values, a)),
            info if info < 0 => format!("refuses its argument {}", -info),
            info if info <= n => "did not converge".into(),
            info => {
                format!("finds that the stiffness is not positive definite at row {}", info - n)
            }
        };
        Err(CudaError(format!("cuSOLVER {cause} (info {})", info[0])))
    }
}

impl Drop for Eigensolver {
    /// The handle's own drop neither makes its context current nor survives a failed GPU.
    fn drop(&mut self) {
        if self.0.stream().synchronize().is_ok() {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) };
        }
    }
}

/// With event tracking off, cudarc's guard has nothing to record, and need not be kept.
fn address<T>(buffer: &mut CudaSlice<T>, stream: &CudaStream) -> *mut T {
    buffer.device_ptr_mut(stream).0 as *mut T
}
