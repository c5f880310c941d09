// Puts the two phases into Clang's pipelines, and names them for opt.
#include "buffer_flow.h"
#include "phases.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

namespace reqsan::pass {
namespace {

using namespace llvm;

struct EarlyPass : PassInfoMixin<EarlyPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    return run_early_phase(module) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct LatePass : PassInfoMixin<LatePass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    return run_late_phase(module) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct BufferFlowPrinter : PassInfoMixin<BufferFlowPrinter> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    BufferFlow(module).print(outs());
    return PreservedAnalyses::all();
  }
};

bool add_by_name(StringRef name, ModulePassManager &passes,
                 ArrayRef<PassBuilder::PipelineElement> /*inner*/) {
  if (name == "reqsan-early")
    passes.addPass(EarlyPass());
  else if (name == "reqsan-late")
    passes.addPass(LatePass());
  else if (name == "print<reqsan-buffer-flow>")
    passes.addPass(BufferFlowPrinter());
  else
    return false;
  return true;
}

void register_callbacks(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(EarlyPass()); });
  builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(LatePass()); });
  builder.registerPipelineParsingCallback(add_by_name);
}

} // namespace
} // namespace reqsan::pass

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "ReqSan", REQSAN_PLUGIN_VERSION,
          reqsan::pass::register_callbacks};
}
