#include "toolchain/host_code.h"

#include <llvm/ExecutionEngine/RTDyldMemoryManager.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Memory.h>

#include "support/types.h"
#include "toolchain/clang.h"

namespace wavegrind::toolchain {
namespace {

using llvm::sys::Memory;

/// All sections lie in one mapping, within reach of each other. It is never writable and executable at once.
class Image final : public llvm::RTDyldMemoryManager {
 public:
  bool needsToReserveAllocationSpace() override { return true; }

  void reserveAllocationSpace(uintptr_t code, llvm::Align, uintptr_t constants, llvm::Align, uintptr_t data,
                              llvm::Align) override {
    std::error_code error;
    room_ = code + constants + data + 4096;
    block_ = llvm::sys::OwningMemoryBlock(
        Memory::allocateMappedMemory(room_, nullptr, Memory::MF_READ | Memory::MF_WRITE, error));
    if (error) throw InputError("cannot map native code: " + error.message());
    next_ = block_.base();
  }

  u8* allocateCodeSection(uintptr_t size, unsigned alignment, unsigned, llvm::StringRef) override {
    auto* section = static_cast<u8*>(std::align(alignment, size, next_, room_));
    next_ = section + size;
    room_ -= size;
    return section;
  }

  u8* allocateDataSection(uintptr_t size, unsigned alignment, unsigned id, llvm::StringRef name,
                          bool) override {
    return allocateCodeSection(size, alignment, id, name);
  }

  void registerEHFrames(u8*, u64, size_t) override {}

  /// True on failure.
  bool finalizeMemory(std::string*) override {
    return static_cast<bool>(
        Memory::protectMappedMemory(block_.getMemoryBlock(), Memory::MF_READ | Memory::MF_EXEC));
  }

 private:
  llvm::sys::OwningMemoryBlock block_;
  void* next_ = nullptr;
  size_t room_ = 0;
};

std::shared_ptr<const void> load(std::string_view bytes, std::string_view symbol) {
  auto object = llvm::object::ObjectFile::createObjectFile({bytes, "native code"});
  if (!object) throw InputError(llvm::toString(object.takeError()));
  for (const llvm::object::SymbolRef& entry : (*object)->symbols()) {
    if ((llvm::cantFail(entry.getFlags()) & llvm::object::SymbolRef::SF_Undefined) != 0)
      throw InputError("native code needs " + llvm::cantFail(entry.getName()).str());
  }
  const auto image = std::make_shared<Image>();
  llvm::RuntimeDyld linker(*image, *image);
  if (linker.loadObject(**object)) linker.resolveRelocations();
  const void* address = linker.getSymbolLocalAddress(symbol);
  if (linker.hasError() || address == nullptr || image->finalizeMemory(nullptr))
    throw InputError("cannot load native code");
  return {image, address};
}

}  // namespace

std::shared_ptr<const void> load_host_code(const HostJob& job) {
  const std::array<const char*, simd_levels> levels{"-march=x86-64", "-march=x86-64-v3", "-march=x86-64-v4"};
  const ClangJob clang{
      .arguments = {"-c", "--target=x86_64-linux-gnu", levels[static_cast<int>(job.simd)], "-O2", "-fPIC",
                    "-ffp-contract=off", "-fno-vectorize", "-fno-slp-vectorize", "-w"},
      .language = "ir",
      .source = {"native code", job.ir}};
  const std::optional<Output> output = job.only_if_cached ? earlier_output(clang) : run_clang(clang);
  return output ? load(output->bytes, job.symbol) : nullptr;
}

}  // namespace wavegrind::toolchain
