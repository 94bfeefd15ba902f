# CPack runs this on the staged files, to put them where Debian's policy wants them.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(doc ${share}/doc/wavegrind)

file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${doc}/CHANGELOG.md ${doc}/changelog)
execute_process(COMMAND gzip -9n ${doc}/changelog ${share}/man/man1/wavegrind.1 COMMAND_ERROR_IS_FATAL ANY)

# Code of these packages is inside the binaries, so their notices go with them.
file(COPY_FILE ${doc}/LICENSE ${doc}/copyright)
foreach(package llvm-19-dev libcli11-dev libfmt-dev libtbb-dev libtomlplusplus-dev nlohmann-json3-dev)
  if(NOT EXISTS /usr/share/doc/${package}/copyright)
    message(FATAL_ERROR "The package must carry /usr/share/doc/${package}/copyright: reinstall ${package}")
  endif()
  file(READ /usr/share/doc/${package}/copyright notice)
  file(APPEND ${doc}/copyright "\n\n==== The binaries hold code from Debian's ${package}, under these terms ====\n\n${notice}")
endforeach()
