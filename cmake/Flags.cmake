add_compile_options(
  -Wall -Wextra -Wno-missing-field-initializers
  -ffp-contract=off     # Results must not depend on the host's vector width.
  -fno-strict-aliasing  # Registers and buffers are bytes that instructions read as any type.
  -fno-math-errno -fno-trapping-math  # Nothing reads either, and they keep loops from being vectorised.
  -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wshadow=local -Wno-psabi)
  # For layers with loops over lanes: make vectors of them, unroll what is left, and never call memcpy instead.
  set(lane_loop_options -fvect-cost-model=dynamic -fpeel-loops -fno-tree-loop-distribute-patterns)
  # A kernel chooses the rounding mode, and when that is down, a difference of zero is negative.
  set(lane_float_options -frounding-math)
else()
  add_compile_options(-Wno-unknown-pragmas -Wno-psabi)
endif()

# LLVM's archives take GNU ld seconds for each program. Kernels need this lld in any case.
llvm_config(llvm_programs --bindir)
set(CMAKE_LINKER_TYPE LLD)
add_link_options(-B${llvm_programs} LINKER:--gc-sections)
