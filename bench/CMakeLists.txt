file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(wavegrind_bench ${sources})
target_compile_definitions(wavegrind_bench PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
target_include_directories(wavegrind_bench PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(wavegrind_bench PRIVATE wavegrind_hardware wavegrind_library fmt::fmt CLI11::CLI11 TBB::tbb)
# As src/cli/command_line.cpp.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O1)
