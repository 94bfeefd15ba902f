# Data flows one way: a layer uses only the layers listed before it.
add_layer(support PRIVATE ${XXHASH_LIBRARY})

add_layer(device USES support PRIVATE tomlplusplus::tomlplusplus)
file(GLOB devices CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/devices/*.toml)
file(GLOB families CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/devices/families/*.toml)
embed_files(wavegrind_device device_files ${devices})
embed_files(wavegrind_device family_files ${families})

add_layer(toolchain USES support PRIVATE llvm)
file(GLOB gpu_headers CONFIGURE_DEPENDS toolchain/headers/*.h)
embed_files(wavegrind_toolchain gpu_headers ${gpu_headers})
file(GLOB ptx_library CONFIGURE_DEPENDS toolchain/ptx/library/*)
embed_files(wavegrind_toolchain ptx_library ${ptx_library})

add_layer(loader USES support PRIVATE llvm)

add_layer(engine USES support PRIVATE TBB::tbb)

add_layer(isa USES device loader engine)
file(GLOB operation_sources CONFIGURE_DEPENDS engine/builder.cpp engine/control.cpp
  isa/amdgcn/rows/*.cpp isa/amdgcn/buffer.cpp isa/amdgcn/emitter.cpp isa/amdgcn/indexing.cpp isa/amdgcn/launch.cpp
  isa/amdgcn/matrix_form.cpp isa/amdgcn/modifiers.cpp isa/ptx/lower/*.cpp isa/ptx/emit.cpp)
embed_ir(wavegrind_engine ${operation_sources})

add_layer(profile USES support PRIVATE nlohmann_json::nlohmann_json)

add_layer(model USES device engine profile)

foreach(layer engine isa model)
  target_compile_options(wavegrind_${layer} PRIVATE ${lane_loop_options})
endforeach()
target_compile_options(wavegrind_isa PRIVATE ${lane_float_options})
target_compile_options(wavegrind_engine PRIVATE ${lane_float_options})

add_layer(advice USES model)

add_layer(report USES device profile PRIVATE nlohmann_json::nlohmann_json)
file(GLOB page_scripts CONFIGURE_DEPENDS report/html/script/*.js)
file(GLOB page_styles CONFIGURE_DEPENDS report/html/style/*.css)
embed_files(wavegrind_report page_scripts ${page_scripts})
embed_files(wavegrind_report page_styles ${page_styles})

add_layer(api USES toolchain isa model advice)

add_layer(hardware USES api PRIVATE nlohmann_json::nlohmann_json ${OPENCL_LOADER})
file(GLOB probe_kernels CONFIGURE_DEPENDS hardware/probe/kernels/*.cl)
embed_files(wavegrind_hardware probe_kernels ${probe_kernels})

add_layer(tuning USES hardware PRIVATE nlohmann_json::nlohmann_json llvm)
set_source_files_properties(tuning/plan.cpp PROPERTIES COMPILE_DEFINITIONS WAVEGRIND_VERSION="${PROJECT_VERSION}")

add_layer(recording USES api)

# The OpenCL driver. It is never unloaded, because it has work to do when the program exits.
file(GLOB opencl_sources CONFIGURE_DEPENDS opencl/*.cpp)
add_library(wavegrind-opencl MODULE ${opencl_sources})
target_link_libraries(wavegrind-opencl PRIVATE wavegrind_recording wavegrind_report fmt::fmt)
target_compile_definitions(wavegrind-opencl PRIVATE WAVEGRIND_VERSION="${PROJECT_VERSION}")
target_link_options(wavegrind-opencl PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/opencl/exports.map LINKER:-z,nodelete LINKER:-z,defs)

# The public library. It exports its own classes and nothing else, so that its user may have another LLVM.
file(GLOB library_sources CONFIGURE_DEPENDS library/*.cpp)
add_library(wavegrind_library SHARED ${library_sources})
set_target_properties(wavegrind_library PROPERTIES
  OUTPUT_NAME wavegrind EXPORT_NAME wavegrind VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_sources(wavegrind_library PUBLIC
  FILE_SET HEADERS BASE_DIRS library/include FILES library/include/wavegrind/wavegrind.h)
target_compile_features(wavegrind_library INTERFACE cxx_std_17)
target_compile_definitions(wavegrind_library PRIVATE WAVEGRIND_VERSION="${PROJECT_VERSION}")
target_link_libraries(wavegrind_library PRIVATE wavegrind_api wavegrind_report fmt::fmt)
target_link_options(wavegrind_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/exports.map LINKER:-z,nodelete LINKER:-z,defs)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(wavegrind ${cli_sources})
target_link_libraries(wavegrind PRIVATE wavegrind_api wavegrind_hardware wavegrind_tuning wavegrind_recording wavegrind_report CLI11::CLI11 fmt::fmt)
add_dependencies(wavegrind wavegrind-opencl)
target_compile_definitions(wavegrind PRIVATE WAVEGRIND_VERSION="${PROJECT_VERSION}")
# Optimising CLI11 fully takes long. With -O0, this file's copies of std::string's functions would serve the whole program.
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
# A relative path lets the installed tree be moved.
file(RELATIVE_PATH driver_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/wavegrind)
set_source_files_properties(cli/commands/run.cpp PROPERTIES COMPILE_DEFINITIONS WAVEGRIND_DRIVER_FOLDER="${driver_folder}")
