#include <fmt/core.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/TargetParser.h>

#include "loader/decoder.h"
#include "loader/halves.h"
#include "support/error.h"
#include "support/gfx.h"

namespace wavegrind::loader {
namespace {

constexpr const char* triple = "amdgcn-amd-amdhsa";
constexpr u32 constant_zero = 128;

const llvm::Target& amdgpu() {
  static const llvm::Target* const target = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    std::string error;
    return llvm::TargetRegistry::lookupTarget(triple, error);
  }();
  return *target;
}

/// LLVM's printer crashes on the reserved values of SDWA's fields.
bool is_invalid_sdwa(std::span<const u8> code) {
  const u32 first = llvm::support::endian::read32le(code.data());
  if (code.size() < 8 || (first & 0x800001ff) != 0xf9) return false;
  const auto is_reserved = [](u8 byte) { return (byte & 7) == 7; };
  const bool has_vector_result = first >> 25 != 0x3e;
  return is_reserved(code[6]) || is_reserved(code[7]) ||
         (has_vector_result && (is_reserved(code[5]) || (code[5] >> 3 & 3) == 3));
}

class Disassembler : public Decoder {
 public:
  Disassembler(const std::string& target, const char* features)
      : gfx_(target),
        registers_(amdgpu().createMCRegInfo(triple)),
        syntax_(amdgpu().createMCAsmInfo(*registers_, triple, llvm::MCTargetOptions())),
        opcodes_(amdgpu().createMCInstrInfo()),
        subtarget_(amdgpu().createMCSubtargetInfo(triple, target, features)),
        context_(llvm::Triple(triple), syntax_.get(), registers_.get(), subtarget_.get()),
        reader_(amdgpu().createMCDisassembler(*subtarget_, context_)),
        printer_(amdgpu().createMCInstPrinter(llvm::Triple(triple), 0, *syntax_, *opcodes_, *registers_)) {}

  bool decode(std::span<const u8> code, Instruction& instruction) override {
    if (gfx_.major < 11 && is_invalid_sdwa(code)) return false;
    if (gfx_.major < 10) return decode_exactly(code, instruction);
    const bool is_vop3 = code[3] >> 2 == 0b110101;
    const auto decode_flipped = [&](u32 flips) {
      std::array<u8, 20> bytes{};
      const std::span copy(bytes.data(), std::min(code.size(), bytes.size()));
      std::copy_n(code.begin(), copy.size(), copy.begin());
      llvm::support::endian::write32le(copy.data(), llvm::support::endian::read32le(copy.data()) ^ flips);
      const bool has_three_sources = (is_vop3 || code[3] == 0xcc) && copy.size() >= 8;
      return has_three_sources ? decode_vop3(copy, instruction) : decode_exactly(copy, instruction);
    };
    if (gfx_.major >= 11 && is_vop3 && (code[3] & 3) == 1 && code[2] == 0x9c) {
      // LLVM 19 has no long form of `v_mov_b16`, so it is read as `v_trunc_f16`: VOP1 opcode 28 as 93.
      const u32 halves = code[1] >> 3 & 0xf;
      if (!decode_flipped((28 ^ 93) << 16 | halves << 11)) return false;
      instruction.text.replace(0, std::strlen("v_trunc_f16"), "v_mov_b16");
      return name_selected_halves(instruction.text, halves);
    }
    const bool decoded = decode_flipped(0);
    if (gfx_.major < 11) return decoded;

    const bool has_high_result = !decoded && (code[3] & 0x81) == 1;  // Of VOP1 or VOP2.
    const u32 op_sel = is_vop3 ? code[1] >> 3 & 0xf : has_high_result ? 8 : 0;
    if (op_sel == 0 || (decoded && !hides_halves(instruction.text))) return decoded;
    return decode_flipped(is_vop3 ? op_sel << 11 : 1 << 24) && has_16_bit_operands(instruction.text) &&
           name_selected_halves(instruction.text, op_sel);
  }

 private:
  /// Newer compilers fill unused sources with the constant 0, where LLVM 19 wants zero bits.
  bool decode_vop3(std::span<u8> code, Instruction& instruction) {
    for (const u32 shift : {18, 9}) {
      if (decode_exactly(code, instruction)) return true;
      const u32 sources = llvm::support::endian::read32le(&code[4]);
      if ((sources >> shift & 0x1ff) != constant_zero) return false;
      llvm::support::endian::write32le(&code[4], sources ^ constant_zero << shift);
    }
    return decode_exactly(code, instruction);
  }

  bool decode_exactly(std::span<const u8> code, Instruction& instruction) {
    llvm::MCInst machine;
    u64 size = 0;
    if (reader_->getInstruction(machine, size, {code.data(), code.size()}, instruction.address, ignored_) !=
        llvm::MCDisassembler::Success) {
      return false;
    }
    llvm::SmallString<128> text;
    llvm::raw_svector_ostream stream(text);
    printer_->printInst(&machine, instruction.address, "", *subtarget_, stream);
    instruction.size = size;
    instruction.text = text.str().trim();
    name_high_registers(instruction.text);
    // The printer marks an operand that the instruction cannot have with a comment.
    return !instruction.text.contains("/*");
  }

  Gfx gfx_;
  std::unique_ptr<llvm::MCRegisterInfo> registers_;
  std::unique_ptr<llvm::MCAsmInfo> syntax_;
  std::unique_ptr<llvm::MCInstrInfo> opcodes_;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCDisassembler> reader_;
  std::unique_ptr<llvm::MCInstPrinter> printer_;
  llvm::raw_null_ostream ignored_;  // llvm::nulls() is shared between threads.
};

}  // namespace

std::unique_ptr<Decoder> make_disassembler(const std::string& target, u32 wave_size) {
  if (llvm::AMDGPU::parseArchAMDGCN(target) == llvm::AMDGPU::GK_NONE) {
    throw InputError(fmt::format("code for {} cannot be decoded: it is newer than wavegrind's LLVM", target));
  }
  const char* wave = wave_size == 64 ? "+wavefrontsize64" : "+wavefrontsize32";
  return std::make_unique<Disassembler>(target, Gfx(target).has_wave32() ? wave : "");
}

}  // namespace wavegrind::loader
