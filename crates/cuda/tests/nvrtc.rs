//! The real compiler on the real source.

use eigentone_cuda::{Gate, compile};

const KERNELS: [&str; 8] =
    ["spread", "gather", "leap", "sample", "total", "coast", "convolve", "push"];

#[test]
#[ignore = "needs NVRTC, as .ci/cuda provides"]
fn the_kernels_compile_to_machine_code_or_for_a_later_gpu_to_ptx() {
    let gate = Gate::default();
    for capability in [[7, 5], [8, 6], [9, 0]] {
        let image = compile(&gate, capability, 13).unwrap();
        let text = String::from_utf8_lossy(&image);
        assert!(image.starts_with(b"\x7fELF"));
        assert!(KERNELS.iter().all(|name| text.contains(&format!(".text.{name}\0"))));
    }
    let ptx = String::from_utf8(compile(&gate, [99, 0], 13).unwrap()).unwrap();
    assert!(KERNELS.iter().all(|name| ptx.contains(&format!(".entry {name}("))));
    assert!(ptx.ends_with('\0'));

    assert!(compile(&gate, [3, 0], 13).unwrap_err().contains("as old as"));
    assert!(compile(&gate, [9, 0], 11).unwrap_err().contains("the driver only for 11"));
}
