# spirv_add_shaders(<target> SOURCES <file>... [BASE_DIR <dir>] [LINK <file>...] [OPTIONS <flag>...])
#
# Compiles each source of LLVM IR with spirv-llc. For BASE_DIR/post/blur.ll, the folder
# ${CMAKE_CURRENT_BINARY_DIR}/<target> gets
#
#   post/blur.spv     the module
#   post/blur.json    its interface
#   post/blur.spv.h   the module as `static const uint32_t post_blur_spv[]`
#
# <target> is an interface library: link it to have the shaders built first and that folder on the include path.
# BASE_DIR is the current source folder by default. LINK lists shared code, and OPTIONS go to spirv-llc.
# Set SPIRV_LLC if the program is not in PATH.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

find_program(SPIRV_LLC spirv-llc REQUIRED DOC "The compiler from LLVM IR to SPIR-V")

# CMake reads `;` as the end of a list's item, and passes the others on to Make, which reads them as syntax.
function(_spirv_check_path path)
  string(REGEX REPLACE "^[A-Za-z]:" "" without_drive "${path}")
  if(path MATCHES "[;\n]" OR (CMAKE_GENERATOR MATCHES "Make" AND without_drive MATCHES "[[|:*?%]|[)]$"))
    message(FATAL_ERROR "spirv_add_shaders: a build rule cannot hold the path \"${path}\"; rename it")
  endif()
endfunction()

function(spirv_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "BASE_DIR" "SOURCES;LINK;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_SOURCES)
    message(FATAL_ERROR "spirv_add_shaders takes a target, SOURCES, and optionally BASE_DIR, LINK and OPTIONS")
  endif()
  get_filename_component(base "${arg_BASE_DIR}" ABSOLUTE)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}")

  set(libraries "")
  foreach(library IN LISTS arg_LINK)
    cmake_path(ABSOLUTE_PATH library NORMALIZE)
    _spirv_check_path("${library}")
    list(APPEND libraries "${library}")
    list(APPEND arg_OPTIONS --link "${library}")
  endforeach()

  set(modules "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    _spirv_check_path("${source}")
    cmake_path(IS_PREFIX base "${source}" NORMALIZE is_inside)
    if(NOT is_inside)
      message(FATAL_ERROR "spirv_add_shaders: ${source} is outside BASE_DIR, ${base}")
    endif()
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${base}" OUTPUT_VARIABLE name)
    cmake_path(REMOVE_EXTENSION name LAST_ONLY)
    set(stem "${output}/${name}")
    cmake_path(GET stem PARENT_PATH folder)
    add_custom_command(
      OUTPUT "${stem}.spv" "${stem}.json" "${stem}.spv.h"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND "${SPIRV_LLC}" -filetype=obj ${arg_OPTIONS} "${source}" -o "${stem}.spv" --reflect "${stem}.json"
              --c-header "${stem}.spv.h" --c-name "${name}"
      DEPENDS "${source}" ${libraries} "${SPIRV_LLC}"
      COMMENT "Compiling shader ${name}"
      VERBATIM)
    list(APPEND modules "${stem}.spv")
  endforeach()

  add_custom_target(${target}_modules ALL DEPENDS ${modules})
  add_library(${target} INTERFACE)
  add_dependencies(${target} ${target}_modules)
  target_include_directories(${target} INTERFACE "${output}")
endfunction()
