# Writes OUTPUT from wavegrind.1.in and the commands that PROGRAM defines.
execute_process(COMMAND ${PROGRAM} --man-sections OUTPUT_VARIABLE SECTIONS OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
string(TIMESTAMP DATE %Y-%m-%d UTC)
configure_file(${CMAKE_CURRENT_LIST_DIR}/wavegrind.1.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
