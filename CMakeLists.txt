# For FetchContent and add_subdirectory. Meson builds the libraries, and they are imported here under
# the names that find_package gives them.
cmake_minimum_required(VERSION 3.16...3.25)
project(frameloop C)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  message(FATAL_ERROR "This file serves only as part of another project. To build or install "
    "frameloop by itself, use Meson: see docs/install.md.")
endif()

set(FRAMELOOP_MESON_OPTIONS "" CACHE STRING "A list of options for Meson, such as -Dglib=disabled")
include(webapi/cmake/frameloop-targets.cmake)
include(webapi/cmake/set-up-meson.cmake)

set(kind STATIC)
if(BUILD_SHARED_LIBS)
  set(kind SHARED)
endif()
set(build_dir "${PROJECT_BINARY_DIR}/meson")
_frameloop_set_up_meson(own_targets "${build_dir}" ${kind})
include("${build_dir}/webapi/cmake/frameloop-libraries.cmake")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS meson.build)

set(targets "")
set(files "")
foreach(library IN LISTS libraries)
  list(TRANSFORM folders_of_${library} REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1/include"
    OUTPUT_VARIABLE include_dirs)
  _frameloop_import(${library} GLOBAL KIND ${kind} SHARED_ENDING "${shared_ending}"
    LIB_DIR "${build_dir}" DLL_DIR "${build_dir}" INCLUDE_DIRS ${include_dirs}
    PC_FILE "${build_dir}/meson-uninstalled/${library}-uninstalled.pc")
  list(APPEND targets frameloop::${component})
  add_dependencies(frameloop::${component} frameloop-libraries)
  foreach(property IMPORTED_LOCATION IMPORTED_IMPLIB)
    get_property(file TARGET frameloop::${component} PROPERTY ${property})
    list(APPEND files ${file})
  endforeach()
endforeach()

add_custom_target(frameloop-libraries
  COMMAND "${FRAMELOOP_NINJA}" -C "${build_dir}"
  BYPRODUCTS ${files}
  USES_TERMINAL VERBATIM)
if(own_targets)
  add_dependencies(frameloop-libraries ${own_targets})
endif()

list(JOIN targets ", " targets)
message(STATUS "frameloop gives these targets: ${targets}")
