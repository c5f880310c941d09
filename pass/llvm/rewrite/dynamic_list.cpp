#include "pass/llvm/analysis/escape.h"
#include "pass/llvm/rewrite/guards.h"
#include "pass/llvm/rewrite/rewriters.h"
#include "pass/llvm/rewrite/runtime_calls.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace reqsan::pass {

using namespace llvm;

namespace {

// A node is an abi::ListedObject.
enum NodeField : std::uint8_t { kOlder, kAddress, kSize, kInfo };

StructType *node_type(IRBuilderBase &builder) {
  Type *pointer = builder.getPtrTy();
  return StructType::get(pointer, pointer, builder.getInt64Ty(), pointer);
}

StoreInst *store_field(IRBuilderBase &builder, Value *node, NodeField field, Value *value) {
  return builder.CreateStore(value, builder.CreateStructGEP(node_type(builder), node, field));
}

Value *load_field(IRBuilderBase &builder, Value *node, NodeField field) {
  StructType *type = node_type(builder);
  return builder.CreateLoad(type->getElementType(field),
                            builder.CreateStructGEP(type, node, field));
}

AllocaInst *add_pointer_slot(Function &function, StringRef name) {
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  return builder.CreateAlloca(builder.getPtrTy(), nullptr, name);
}

/// One list holds objects with guards and without.
void check_guards_if_any(IRBuilderBase &builder, Value *address, Value *info, Value *size) {
  Value *flag = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), info,
                                                   offsetof(abi::ObjectInfo, has_guards));
  Value *has_guards = builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), flag));
  Instruction *next = &*builder.GetInsertPoint();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(has_guards, next, false));
  enter_if_guards_changed(builder, GuardedBytes{address, size});
  call_runtime_cold(builder, abi::kGuardChangedSymbol, {address, info, size});
  builder.SetInsertPoint(next);
}

} // namespace

DynamicList::DynamicList(const FrameAnalysis &frame, RuntimeCalls &runtime)
    : frame_(&frame), runtime_(&runtime), is_volatile_(!frame.setjmps.empty()) {
  if (frame.dynamic_objects.empty()) return;
  head_ = add_pointer_slot(*frame.function, "reqsan.newest");
  for (const StackObject &object : frame.dynamic_objects) push(object);

  // A longjmp leaves the newer nodes below the stack pointer, where they cannot be read. The
  // runtime checks that part of the stack itself.
  for (Instruction *setjmp : frame.setjmps) {
    AllocaInst *saved = save_head(*setjmp);
    IRBuilder<> builder(setjmp->getNextNode());
    builder.CreateStore(builder.CreateLoad(builder.getPtrTy(), saved, true), head_, true);
  }

  DenseMap<Instruction *, AllocaInst *> saved_heads;
  for (const DynamicRelease &site : frame.releases) {
    AllocaInst *&saved = saved_heads[site.save];
    if (saved == nullptr && site.save != nullptr) saved = save_head(*site.save);
    release(site, saved);
  }

  // The head is set up last, so that its code precedes all of the above and follows the function's
  // leading allocas.
  BasicBlock &entry = frame.function->getEntryBlock();
  IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  builder.CreateStore(ConstantPointerNull::get(builder.getPtrTy()), head_, is_volatile_);
}

void DynamicList::push(const StackObject &object) const {
  auto *alloca = cast<AllocaInst>(object.address);
  IRBuilder<> builder(alloca->getNextNode());
  builder.SetCurrentDebugLocation(alloca->getDebugLoc());
  Value *older = builder.CreateLoad(builder.getPtrTy(), head_, is_volatile_);
  AllocaInst *node = builder.CreateAlloca(node_type(builder), nullptr, "reqsan.node");
  mark_checked(*node);
  store_field(builder, node, kOlder, older);
  mark_checked(*store_field(builder, node, kAddress, alloca));
  store_field(builder, node, kSize, emit_size(builder, object));
  store_field(builder, node, kInfo, runtime_->info(object));
  builder.CreateStore(node, head_, is_volatile_);
}

AllocaInst *DynamicList::save_head(Instruction &before) const {
  AllocaInst *saved = add_pointer_slot(*frame_->function, "reqsan.saved");
  IRBuilder<> builder(&before);
  builder.CreateStore(builder.CreateLoad(builder.getPtrTy(), head_, is_volatile_), saved,
                      is_volatile_);
  return saved;
}

/// Returns the newest node that stays on the list.
Value *DynamicList::survivor(IRBuilderBase &builder, AllocaInst *saved_head) const {
  if (saved_head == nullptr) return ConstantPointerNull::get(builder.getPtrTy());
  return builder.CreateLoad(builder.getPtrTy(), saved_head, is_volatile_);
}

void DynamicList::release_by_call(const DynamicRelease &site, AllocaInst *saved_head,
                                  const DebugLoc &location) const {
  IRBuilder<> builder(site.before);
  builder.SetCurrentDebugLocation(location);
  Value *newest = builder.CreateLoad(builder.getPtrTy(), head_, is_volatile_);
  Value *last = survivor(builder, saved_head);
  builder.CreateStore(last, head_, is_volatile_);
  call_runtime(builder, abi::kDiedInListSymbol,
               {newest, last, builder.getInt32(static_cast<unsigned>(site.death))});
}

// while (head != saved_head) { node = head; head = node->older; check(node); }
void DynamicList::release(const DynamicRelease &site, AllocaInst *saved_head) const {
  const DebugLoc location = site.before->getDebugLoc() ? site.before->getDebugLoc()
                                                       : frame_->dynamic_objects.front().scope_end;
  if (frame_->dynamic_objects.size() >= kTooManyForInlineCode) {
    release_by_call(site, saved_head, location);
    return;
  }
  BasicBlock *test = site.before->getParent()->splitBasicBlock(site.before, "reqsan.release");
  BasicBlock *done = test->splitBasicBlock(site.before, "reqsan.released");
  BasicBlock *body = BasicBlock::Create(test->getContext(), "reqsan.pop", frame_->function, done);
  test->getTerminator()->eraseFromParent();

  IRBuilder<> builder(test);
  builder.SetCurrentDebugLocation(location);
  Value *node = builder.CreateLoad(builder.getPtrTy(), head_, is_volatile_);
  Value *last = survivor(builder, saved_head);
  builder.CreateCondBr(builder.CreateICmpEQ(node, last), done, body);

  builder.SetInsertPoint(body);
  builder.SetInsertPoint(builder.CreateBr(test));
  builder.CreateStore(load_field(builder, node, kOlder), head_, is_volatile_);
  Value *address = load_field(builder, node, kAddress);
  Value *size = load_field(builder, node, kSize);
  Value *info = load_field(builder, node, kInfo);
  if (any_of(frame_->dynamic_objects, std::mem_fn(&StackObject::has_guards)))
    check_guards_if_any(builder, address, info, size);
  if (site.death != abi::Death::Exception) {
    Value *last_byte = builder.CreateSub(size, builder.getInt64(1));
    runtime_->enter_slow_path(builder, builder.CreatePtrAdd(address, last_byte));
  }
  call_died_at(builder, address, info, site.death, size);
}

void DynamicList::release_all(Instruction &before) const {
  if (head_ != nullptr) release({&before, nullptr, abi::Death::Exception}, nullptr);
}

} // namespace reqsan::pass
