# What is installed, and the Debian package of it. docs/install.md lists the files.
include(CMakePackageConfigHelpers)

set(man_page ${PROJECT_BINARY_DIR}/wavegrind.1)
add_custom_command(OUTPUT ${man_page} DEPENDS wavegrind man_page.cmake wavegrind.1.in VERBATIM
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:wavegrind> -DVERSION=${PROJECT_VERSION} -DOUTPUT=${man_page}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/man_page.cmake)
add_custom_target(wavegrind_product ALL DEPENDS wavegrind wavegrind_library ${man_page})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME wavegrind)
set_target_properties(wavegrind PROPERTIES EXPORT_NAME command)
install(TARGETS wavegrind wavegrind_library EXPORT wavegrind FILE_SET HEADERS)
# No .icd file names the driver: every OpenCL program on the machine would find a GPU that is not there.
install(TARGETS wavegrind-opencl DESTINATION ${CMAKE_INSTALL_LIBDIR}/wavegrind)

# Not a CPS file: CMake 4.4 cannot import the command from one.
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wavegrind)
install(EXPORT wavegrind NAMESPACE wavegrind:: FILE wavegrindConfig.cmake DESTINATION ${cmake_folder})
write_basic_package_version_file(wavegrindConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wavegrindConfigVersion.cmake DESTINATION ${cmake_folder})
file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(wavegrind.pc.in wavegrind.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wavegrind.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion/wavegrind.bash RENAME wavegrind DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES completion/wavegrind.zsh RENAME _wavegrind DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES completion/wavegrind.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The wavegrind authors" CACHE STRING "The package's maintainer, as NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "profiler for GPU kernels that needs no GPU")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
wavegrind compiles an OpenCL, HIP or CUDA kernel to a GPU's instructions, runs
them on the CPU, and passes every address through a model of that GPU's memory
system. It reports, line by line, what costs time and how to mend it.

This package holds the command, its OpenCL driver and the C++ library.
They need the libstdc++ of GCC 16 or newer.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian_layout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# CPack's own shlibs file would come with a warning, since the driver is a plugin and has no soname.
file(CONFIGURE OUTPUT shlibs CONTENT "libwavegrind ${PROJECT_VERSION_MAJOR} wavegrind (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/shlibs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What kernels are compiled and linked with, for AMD and for NVIDIA. dpkg-shlibdeps adds the shared libraries.
# Debian 12 has no package of GCC 16's libstdc++, so a dependency on that could not be met.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-19, lld-19, rocm-device-libs, libclc-19")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-pyopencl")
include(CPack)
