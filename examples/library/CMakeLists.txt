cmake_minimum_required(VERSION 4.4)
project(kernel_tests LANGUAGES CXX)

find_package(wavegrind 0.1 REQUIRED)
add_executable(test_histogram test_histogram.cpp)
target_link_libraries(test_histogram PRIVATE wavegrind::wavegrind)

enable_testing()
add_test(NAME counters COMMAND test_histogram WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_test(NAME findings COMMAND wavegrind::command profile histogram.cl --fail-on bank-conflict,spill,scratch
  --global 65536 --local 256 --arg in=uchar:65536:range bins=uint:256 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
