cmake_minimum_required(VERSION 3.25)

# Lane operations use clang's vector types and guaranteed tail calls. Kernels need clang in any case.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-19 clang++ REQUIRED)
endif()
if(NOT CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
  find_program(CMAKE_C_COMPILER NAMES clang-19 clang REQUIRED)
endif()
project(wavegrind VERSION 0.1.0 LANGUAGES C CXX)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 19)
  message(FATAL_ERROR "wavegrind builds with clang 19 or newer: unset CXX, or set it to clang++-19")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options(
  -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers
  -ffp-contract=off -fno-math-errno  # Results must not depend on the host's vector width.
  -fno-strict-aliasing               # Registers and buffers are bytes that instructions read as any type.
  -Wno-psabi -Wno-pass-failed        # Wide vectors stay in inlined code; a lane loop may remain scalar.
  -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=lld -Wl,--gc-sections)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/Sanitizers.cmake)
add_subdirectory(src)
add_subdirectory(packaging)

option(WAVEGRIND_TESTS "Build the tests and benchmarks" OFF)
if(WAVEGRIND_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
