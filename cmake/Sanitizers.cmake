# Builds of their own for `make fuzz` and `make races`. docs/development.md describes them.
set(WAVEGRIND_SANITIZE "" CACHE STRING "fuzz: libFuzzer, ASan and UBSan. thread: ThreadSanitizer.")

# Only the layers whose state threads share, so that a compiler cache has the others.
function(instrument_shared_layers)
  foreach(target wavegrind_engine wavegrind_model wavegrind_api wavegrind_recording wavegrind-opencl)
    target_compile_options(${target} PRIVATE -fsanitize=thread -O1 -g1)
  endforeach()
  set_source_files_properties(src/engine/team.cpp DIRECTORY src PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS WAVEGRIND_RACES)
endfunction()

if(WAVEGRIND_SANITIZE STREQUAL "fuzz")
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -DNDEBUG -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
    -fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/unguided.txt)
  add_link_options(-fsanitize=address,undefined)
elseif(WAVEGRIND_SANITIZE STREQUAL "thread")
  add_link_options(-fsanitize=thread)
  cmake_language(DEFER CALL instrument_shared_layers)
elseif(WAVEGRIND_SANITIZE)
  message(FATAL_ERROR "WAVEGRIND_SANITIZE is fuzz or thread")
endif()
