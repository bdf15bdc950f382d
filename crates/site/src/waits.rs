//! Letting a page's window and its audio thread use locks.
//!
//! A browser throws if either runs `memory.atomic.wait32`, which every contended lock does. A wait may always return
//! early, so on those threads each one returns at once, and the lock spins.

use walrus::ir::{self, Call, Instr, InstrLocId, Value, VisitorMut};
use walrus::{ConstExpr, FunctionBuilder, FunctionId, Module, ValType};

/// The global that a worker sets to 1. Each thread has its own.
const MAY_WAIT: &str = "may_wait";

/// Replaces each wait with a call that waits only where [`MAY_WAIT`] is set.
pub(crate) fn spin_unless_allowed(module: &mut Module) {
    let may_wait =
        module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
    module.exports.add(MAY_WAIT, may_wait);
    let mut replacer = Replacer { functions: Vec::new(), waits: Vec::new() };
    // The first pass finds the waits, and the second has a function for each.
    replacer.visit_all(module);
    for wait in replacer.waits.clone() {
        let types = [ValType::I32, ValType::I32, ValType::I64];
        let parameters = types.map(|kind| module.locals.add(kind));
        let mut function = FunctionBuilder::new(&mut module.types, &types, &[ValType::I32]);
        function.func_body().global_get(may_wait).if_else(
            ValType::I32,
            |waiting| {
                parameters.iter().for_each(|&parameter| _ = waiting.local_get(parameter));
                waiting.instr(wait.clone());
            },
            // 0 says that the thread was woken.
            |spinning| _ = spinning.i32_const(0),
        );
        replacer.functions.push(function.finish(parameters.into(), &mut module.funcs));
    }
    replacer.visit_all(module);
}

struct Replacer {
    /// One wait for each offset that is added to an address.
    waits: Vec<ir::AtomicWait>,
    /// The function that stands for each of `waits`.
    functions: Vec<FunctionId>,
}

impl Replacer {
    fn visit_all(&mut self, module: &mut Module) {
        for (id, function) in module.funcs.iter_local_mut() {
            if !self.functions.contains(&id) {
                let entry = function.entry_block();
                ir::dfs_pre_order_mut(self, function, entry);
            }
        }
    }
}

impl VisitorMut for Replacer {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        let Instr::AtomicWait(wait @ ir::AtomicWait { sixty_four: false, .. }) = instruction else {
            return;
        };
        match self.waits.iter().position(|known| known.arg.offset == wait.arg.offset) {
            None => self.waits.push(wait.clone()),
            Some(index) => {
                if let Some(&func) = self.functions.get(index) {
                    *instruction = Call { func }.into();
                }
            }
        }
    }
}
