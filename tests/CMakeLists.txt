find_package(GTest REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

# One program for a folder of tests. Test code is not optimised, which halves the time to build it.
function(add_suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${folder} ${sources})
  set_target_properties(test_${folder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(test_${folder} PRIVATE -O0)
  target_compile_definitions(test_${folder} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
  target_include_directories(test_${folder} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(test_${folder} PRIVATE ${ARGN} fmt::fmt GTest::gmock_main ${RAPIDCHECK_LIBRARY})
  add_test(NAME ${folder} COMMAND test_${folder} --gtest_brief=1)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

add_suite(support wavegrind_support)

add_suite(device wavegrind_device)

add_suite(loader wavegrind_api)

add_suite(engine wavegrind_engine)

add_suite(isa wavegrind_api)

add_suite(native wavegrind_api)

add_suite(profile wavegrind_profile nlohmann_json::nlohmann_json)
# Its check of the schema binds a pack to the members of a struct.
target_compile_options(test_profile PRIVATE -Wno-c++26-extensions)

add_suite(model wavegrind_model)

add_suite(hardware wavegrind_hardware)

add_suite(probe wavegrind_hardware)
add_dependencies(test_probe wavegrind)

add_suite(kernels wavegrind_hardware)

add_suite(report wavegrind_report)

add_suite(api wavegrind_api)

add_suite(views wavegrind_api wavegrind_report)

add_suite(advice wavegrind_api wavegrind_report nlohmann_json::nlohmann_json)

add_suite(published wavegrind_api)

add_suite(images wavegrind_api)

add_suite(matrix wavegrind_api)

add_suite(ptx wavegrind_api nlohmann_json::nlohmann_json ZLIB::ZLIB)

add_suite(cli wavegrind_toolchain wavegrind_profile)
add_dependencies(test_cli wavegrind)

add_suite(tune wavegrind_tuning)

add_suite(library wavegrind_library)

add_subdirectory(fuzz)

add_executable(opencl_host opencl/host.c)
set_target_properties(opencl_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(opencl_host PRIVATE ${OPENCL_LOADER})
add_suite(opencl wavegrind_toolchain wavegrind_profile ${OPENCL_LOADER})
add_dependencies(test_opencl wavegrind opencl_host)

find_package(Python3 3.11 REQUIRED)
add_test(NAME html COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/html/test_page.py)
set_tests_properties(html PROPERTIES ENVIRONMENT WAVEGRIND=$<TARGET_FILE:wavegrind> TIMEOUT 600)
add_test(NAME examples COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/examples/walkthroughs.py $<TARGET_FILE:wavegrind>)
add_test(NAME tune_command COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/tune/test_command.py)
set_tests_properties(tune_command PROPERTIES ENVIRONMENT WAVEGRIND=$<TARGET_FILE:wavegrind> TIMEOUT 600)
add_test(NAME install COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/install/test_install.py)
set_tests_properties(install PROPERTIES ENVIRONMENT WAVEGRIND_BUILD=${PROJECT_BINARY_DIR} TIMEOUT 600)
