// ir_table OUTPUT.cpp [SOURCE BITCODE]...
// Writes the functions that each source has `offered` as the rows of src/engine/native/ir_table.h.
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include <map>

namespace {

using namespace llvm;

bool stands_alone(const Function& function) {
  const auto is_outside = [](const Value* operand) {
    const auto* callee = dyn_cast<Function>(operand);
    return isa<GlobalValue, ConstantExpr, MetadataAsValue>(operand) && !(callee && callee->isIntrinsic());
  };
  return none_of(instructions(function),
                 [&](const Instruction& step) { return any_of(step.operand_values(), is_outside); });
}

/// Takes out all that the text would have to name in its module: attributes, metadata and types.
void detach(Function& function) {
  function.clearMetadata();
  function.setAttributes({});
  function.setComdat(nullptr);
  function.setPersonalityFn(nullptr);
  function.setLinkage(GlobalValue::InternalLinkage);
  for (Instruction& step : make_early_inc_range(instructions(function))) {
    step.dropUnknownNonDebugMetadata();
    if (auto* call = dyn_cast<CallBase>(&step))
      call->setAttributes(call->getAttributes().removeFnAttributes(function.getContext()));
    if (auto* element = dyn_cast<GetElementPtrInst>(&step)) {
      IRBuilder<> builder(element);
      element->replaceAllUsesWith(builder.CreateInBoundsPtrAdd(
          element->getPointerOperand(), emitGEPOffset(&builder, function.getDataLayout(), element)));
      element->eraseFromParent();
    }
  }
}

/// The fields of an Ir: all its parts, or none.
std::string fields_of(const ConstantArray& offer, ModuleSlotTracker& slots) {
  std::string fields;
  raw_string_ostream out(fields);
  for (Value* part : drop_begin(offer.operands())) {
    auto* function = dyn_cast<Function>(part);
    if (function == nullptr) {
      out << "nullptr, ";
      continue;
    }
    if (!stands_alone(*function)) return "";
    detach(*function);
    function->setName("NAME");
    out << "R\"ir(";
    part->print(out, slots);
    out << ")ir\", ";
    function->setName("done");
  }
  return fields;
}

}  // namespace

int main(int count, char** arguments) {
  const ExitOnError check("ir_table: ");
  std::map<std::pair<std::string, std::string>, std::string> rows;
  for (int index = 2; index + 1 < count; index += 2) {
    LLVMContext context;
    SMDiagnostic error;
    const std::unique_ptr<Module> module = parseIRFile(arguments[index + 1], error, context);
    if (!module) check(createStringError(error.getMessage()));
    ModuleSlotTracker slots(module.get());
    for (const GlobalVariable& variable : module->globals()) {
      if (!variable.getName().contains("6native7offered")) continue;
      const auto& offer = cast<ConstantArray>(*variable.getInitializer());
      const StringRef name = offer.getOperand(0)->getName().drop_front(std::size("_ZTI") - 1);
      if (name.contains('$') || demangle(offer.getOperand(0)->getName()).contains("'lambda"))
        check(createStringError(Twine(arguments[index]) + ": a lane function cannot be a lambda: " + name));
      rows.try_emplace({name.str(), variable.hasLocalLinkage() ? arguments[index] : ""},
                       fields_of(offer, slots));
    }
  }
  check(writeToOutput(arguments[1], [&](raw_ostream& out) {
    out << "#include \"engine/native/ir_table.h\"\n"
           "std::span<const wavegrind::engine::native::IrRow> wavegrind::engine::native::ir_rows() {\n"
           "static constexpr IrRow rows[]{\n";
    for (const auto& [key, fields] : rows)
      out << "{\"" << key.first << "\", \"" << key.second << "\", {" << fields << "}},\n";
    out << "};\nreturn rows;\n}\n";
    return Error::success();
  }));
}
