# Makes an imported target of a library that Meson builds. Its dependencies and flags are read from
# its .pc file, so that CMake's users get just what pkg-config's do.
include("${CMAKE_CURRENT_LIST_DIR}/frameloop-dependencies.cmake")

# Gives the words of one field. A requirement with a version becomes one word, as in libuv>=1.44.
function(_frameloop_read_field result pc_file field)
  file(STRINGS "${pc_file}" line REGEX "^${field}:")
  string(REGEX REPLACE "^${field}:" "" line "${line}")
  if(field MATCHES "^Requires")
    string(REGEX REPLACE " *([<>=]+) *" "\\1" line "${line}")
    string(REPLACE "," " " line "${line}")
  endif()
  separate_arguments(words UNIX_COMMAND "${line}")
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

# Gives the flags for stack probes in a .pc file, for just those compilers that know them. A target
# may also have sources in other languages, or a compiler other than the one that built frameloop.
function(_frameloop_read_probe_options result pc_file)
  _frameloop_read_field(flags "${pc_file}" Cflags)
  list(FILTER flags INCLUDE REGEX "^-(fstack-clash-protection|Wno-unused-command-line-argument)$")
  set(options "")
  foreach(language C CXX)
    set(is "$<COMPILE_LANG_AND_ID:${language}")
    set(from "$<VERSION_GREATER_EQUAL:$<${language}_COMPILER_VERSION>")
    set(knows "$<OR:$<AND:${is},GNU>,${from},8>>,$<AND:${is},Clang,IntelLLVM>,${from},11>>>")
    foreach(flag IN LISTS flags)
      list(APPEND options "$<${knows}:${flag}>")
    endforeach()
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

# Sets `component` to the name after frameloop::, and `problem` to what it lacks, if anything.
# A target that exists already is left as it is.
function(_frameloop_import library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GLOBAL" "KIND;SHARED_ENDING;LIB_DIR;DLL_DIR;PC_FILE"
    "INCLUDE_DIRS")
  string(REGEX REPLACE "^frameloop-" "" component ${library})
  set(component ${component} PARENT_SCOPE)
  set(target frameloop::${component})
  if(NOT EXISTS "${arg_PC_FILE}")
    set(problem "${target} is described by ${arg_PC_FILE}, which is missing." PARENT_SCOPE)
    return()
  endif()

  _frameloop_read_field(requirements "${arg_PC_FILE}" Requires)
  set(links "")
  if(arg_KIND STREQUAL "STATIC")
    _frameloop_read_field(private_requirements "${arg_PC_FILE}" Requires.private)
    list(APPEND requirements ${private_requirements})
    _frameloop_read_field(links "${arg_PC_FILE}" Libs.private)
    # Where only static libraries are built, Meson lists the private ones as public.
    _frameloop_read_field(public_links "${arg_PC_FILE}" Libs)
    list(FILTER public_links EXCLUDE REGEX "^-lframeloop|[$]")
    list(APPEND links ${public_links})
  endif()
  set(problem "")
  foreach(requirement IN LISTS requirements)
    if(requirement STREQUAL "frameloop")
      set(link frameloop::frameloop)
    else()
      _frameloop_dependency(link "${requirement}" ${target} ${arg_KIND})
    endif()
    list(PREPEND links "${link}")
  endforeach()
  set(problem "${problem}" PARENT_SCOPE)
  if(TARGET ${target})
    return()
  endif()

  _frameloop_read_field(definitions "${arg_PC_FILE}" Cflags)
  list(FILTER definitions INCLUDE REGEX "^-D")
  list(TRANSFORM definitions REPLACE "^-D" "")
  _frameloop_read_probe_options(options "${arg_PC_FILE}")

  if(arg_GLOBAL)
    add_library(${target} ${arg_KIND} IMPORTED GLOBAL)
  else()
    add_library(${target} ${arg_KIND} IMPORTED)
  endif()
  set_target_properties(${target} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${arg_INCLUDE_DIRS}"
    INTERFACE_COMPILE_DEFINITIONS "${definitions}"
    INTERFACE_COMPILE_OPTIONS "${options}"
    INTERFACE_LINK_LIBRARIES "${links}")

  set(shared_file "lib${library}${arg_SHARED_ENDING}")
  if(arg_KIND STREQUAL "STATIC")
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${arg_LIB_DIR}/lib${library}.a")
  elseif(shared_file MATCHES "[.]dll$")
    set(import_library "lib${library}.dll.a")
    if(CMAKE_IMPORT_LIBRARY_SUFFIX STREQUAL ".lib")
      set(import_library "${library}.lib")
    endif()
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${arg_DLL_DIR}/${shared_file}"
      IMPORTED_IMPLIB "${arg_LIB_DIR}/${import_library}")
  else()
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION "${arg_LIB_DIR}/${shared_file}")
    if(shared_file MATCHES "^.*[.]so[.][0-9]+")
      set_target_properties(${target} PROPERTIES IMPORTED_SONAME "${CMAKE_MATCH_0}")
    endif()
  endif()
endfunction()
