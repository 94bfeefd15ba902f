# Builds into a target the LLVM IR of the lane functions in these sources: see src/engine/native/ir_key.h.
function(embed_ir target)
  set(table ${CMAKE_CURRENT_BINARY_DIR}/ir_rows.cpp)
  target_sources(${target} PRIVATE ${table})
  if(WAVEGRIND_SANITIZE)
    # A sanitizer would not see into native code.
    file(CONFIGURE OUTPUT ${table} CONTENT [[
#include "engine/native/ir_table.h"
std::span<const wavegrind::engine::native::IrRow> wavegrind::engine::native::ir_rows() { return {}; }
]])
    return()
  endif()

  llvm_config(tools --bindir)
  llvm_config(archives --link-static --libfiles irreader analysis)
  add_executable(ir_table ${PROJECT_SOURCE_DIR}/cmake/ir_table.cpp)
  set_target_properties(ir_table PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(ir_table PRIVATE -O0)
  target_link_libraries(ir_table PRIVATE ${archives} llvm)

  set(library ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  list(FILTER library INCLUDE REGEX "/c\\+\\+")
  list(TRANSFORM library PREPEND -isystem)
  set(flags -std=c++${CMAKE_CXX_STANDARD} -nostdinc++ ${library} -I${PROJECT_SOURCE_DIR}/src -w
    -DWAVEGRIND_MAKING_IR -DNDEBUG -O2 -ffp-contract=off -fno-math-errno -fno-strict-aliasing
    -fclang-abi-compat=17       # Mangles `auto` parameters as GCC does.
    -fdenormal-fp-math=dynamic  # A kernel may flush denormals, and then a test for zero is no test of the bits.
    -march=x86-64-v4 -mprefer-vector-width=512)  # This only guides the vectoriser: the IR names no instructions.
  foreach(source ${ARGN})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER ${name} stem)
    # Optimising comes second, when all but the offered functions is gone.
    add_custom_command(OUTPUT ${stem}.bc DEPENDS ${source} DEPFILE ${stem}.d COMMENT "Making IR of ${name}"
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${tools}/clang++ ${flags} -Xclang -disable-llvm-passes
        -MD -MT ${stem}.bc -MF ${stem}.d -emit-llvm -c ${source} -o ${stem}.whole.bc
      COMMAND ${tools}/opt "-passes=internalize,globaldce,default<O2>" -internalize-public-api-list=*7offered*
        -passes-ep-vectorizer-start=lower-switch ${stem}.whole.bc -o ${stem}.bc
      BYPRODUCTS ${stem}.whole.bc VERBATIM)
    list(APPEND modules ${stem}.bc)
    list(APPEND arguments ${name} ${stem}.bc)
  endforeach()
  add_custom_command(OUTPUT ${table} COMMAND ir_table ${table} ${arguments} DEPENDS ir_table ${modules} VERBATIM)
endfunction()
