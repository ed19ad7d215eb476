# Sets up a Meson build with the compiler, flags and libraries of the CMake project around it.

# Gives the arguments as an array in the syntax of Meson's machine files.
function(_frameloop_meson_array result)
  list(TRANSFORM ARGN REPLACE "^(.+)$" "'\\1'")
  list(JOIN ARGN ", " items)
  set(${result} "[${items}]" PARENT_SCOPE)
endfunction()

function(_frameloop_find_tools)
  if(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC")
    message(FATAL_ERROR "Microsoft's compiler cannot build frameloop. Use find_package with "
      "frameloop's zip for Windows, or build with MinGW-w64.")
  endif()
  if(CMAKE_GENERATOR MATCHES "Ninja")
    set(FRAMELOOP_NINJA "${CMAKE_MAKE_PROGRAM}" CACHE FILEPATH "The Ninja that builds frameloop")
  endif()
  find_program(FRAMELOOP_MESON meson DOC "The Meson that builds frameloop")
  find_program(FRAMELOOP_NINJA NAMES ninja ninja-build DOC "The Ninja that builds frameloop")
  find_package(PkgConfig QUIET)
  foreach(tool FRAMELOOP_MESON FRAMELOOP_NINJA PKG_CONFIG_EXECUTABLE)
    if(NOT ${tool})
      message(FATAL_ERROR "frameloop is built with Meson, Ninja and pkg-config, and one of them "
        "was not found. Install it, or set ${tool} to its path.")
    endif()
  endforeach()
endfunction()

# Describes the project's own targets for SDL to pkg-config, in `folder`, and gives their names.
# Their flags are known only after CMake has configured, so the compiler reads them from files.
function(_frameloop_describe_own_targets result folder kind)
  set(targets "")
  file(REMOVE "${folder}/sdl2.pc" "${folder}/sdl3.pc")
  foreach(major 2 3)
    _frameloop_usual_target(target sdl${major})
    if(NOT TARGET ${target} OR "-Dsdl${major}=disabled" IN_LIST FRAMELOOP_MESON_OPTIONS)
      continue()
    endif()
    set(problem "")
    _frameloop_check_own_target(${target} ${kind})
    if(problem)
      message(FATAL_ERROR "${problem}")
    endif()
    list(APPEND targets ${target})

    set(includes "$<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>")
    set(stem "${folder}/sdl${major}")
    file(GENERATE OUTPUT "${stem}.cflags"
      CONTENT "$<$<BOOL:${includes}>:-isystem \"$<JOIN:${includes},\" -isystem \">\">\n"
      CONDITION "$<CONFIG:${build_type}>")
    set(libs "")
    if(kind STREQUAL "SHARED")
      file(GENERATE OUTPUT "${stem}.libs"
        CONTENT "\"$<TARGET_LINKER_FILE:${target}>\" \"-Wl,-rpath,$<TARGET_FILE_DIR:${target}>\"\n"
        CONDITION "$<CONFIG:${build_type}>")
      set(libs "\"@${stem}.libs\"")
    endif()
    # A target does not tell its version, so this one passes any check.
    file(WRITE "${stem}.pc" "Name: ${target}\nDescription: The project's own SDL\n"
      "Version: ${major}.999\nCflags: \"@${stem}.cflags\"\nLibs: ${libs}\n")
  endforeach()
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

# Gives the text of a machine file. pkg-config looks in `first_pc_dir` before anywhere else.
function(_frameloop_describe_machine result first_pc_dir)
  separate_arguments(compiler NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1}")
  list(PREPEND compiler "${CMAKE_C_COMPILER}")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
    list(APPEND compiler "${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET}")
  endif()
  if(CMAKE_SYSROOT)
    list(APPEND compiler "--sysroot=${CMAKE_SYSROOT}")
  endif()
  _frameloop_meson_array(compiler ${compiler})

  string(TOUPPER "${build_type}" type)
  set(flags "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${type}}")
  separate_arguments(c_args NATIVE_COMMAND "${flags}")
  separate_arguments(link_args NATIVE_COMMAND "${flags} ${CMAKE_SHARED_LINKER_FLAGS}")
  _frameloop_meson_array(c_args ${c_args})
  _frameloop_meson_array(link_args ${link_args})

  # The flags above set the level. Meson's own decides whether to optimise at link time.
  set(optimization 0)
  if(flags MATCHES "-O([1-3s])")
    set(optimization ${CMAKE_MATCH_1})
  endif()

  file(TO_CMAKE_PATH "$ENV{PKG_CONFIG_PATH}" pc_dirs)
  file(TO_CMAKE_PATH "$ENV{CMAKE_PREFIX_PATH}" prefixes)
  foreach(prefix IN LISTS CMAKE_PREFIX_PATH prefixes)
    foreach(folder "lib/${CMAKE_LIBRARY_ARCHITECTURE}" lib64 lib share)
      list(APPEND pc_dirs "${prefix}/${folder}/pkgconfig")
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES pc_dirs)
  _frameloop_meson_array(pc_dirs "${first_pc_dir}" ${pc_dirs})

  # Only pkg-config may find a library, since that is how the targets find it again.
  set(text "[binaries]
c = ${compiler}
ar = '${CMAKE_AR}'
objcopy = '${CMAKE_OBJCOPY}'
pkgconfig = '${PKG_CONFIG_EXECUTABLE}'
pkg-config = '${PKG_CONFIG_EXECUTABLE}'
cmake = 'false'
sdl2-config = 'false'

[built-in options]
c_args = ${c_args}
c_link_args = ${link_args}
optimization = '${optimization}'
debug = false
pkg_config_path = ${pc_dirs}
")
  if(CMAKE_CROSSCOMPILING)
    string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
    string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" cpu)
    string(REPLACE amd64 x86_64 cpu "${cpu}")
    string(REPLACE arm64 aarch64 cpu "${cpu}")
    set(endian little)
    if(CMAKE_C_BYTE_ORDER STREQUAL "BIG_ENDIAN")
      set(endian big)
    endif()
    string(APPEND text "
[host_machine]
system = '${system}'
cpu_family = '${cpu}'
cpu = '${cpu}'
endian = '${endian}'
")
  endif()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Sets up `build_dir` for libraries of `kind`, and gives the project's targets that it rests on.
function(_frameloop_set_up_meson result build_dir kind)
  _frameloop_find_tools()
  set(build_type "${CMAKE_BUILD_TYPE}")
  if(CMAKE_CONFIGURATION_TYPES)
    # One build of frameloop serves every configuration.
    list(GET CMAKE_CONFIGURATION_TYPES 0 build_type)
    if("Release" IN_LIST CMAKE_CONFIGURATION_TYPES)
      set(build_type Release)
    endif()
  endif()
  _frameloop_describe_own_targets(own_targets "${PROJECT_BINARY_DIR}/pkgconfig" ${kind})
  _frameloop_describe_machine(machine "${PROJECT_BINARY_DIR}/pkgconfig")

  set(machine_file "${PROJECT_BINARY_DIR}/machine.ini")
  string(TOLOWER ${kind} default_library)
  set(options "--native-file=${machine_file}")
  if(CMAKE_CROSSCOMPILING)
    set(options "--cross-file=${machine_file}")
  endif()
  list(APPEND options -Ddefault_library=${default_library} -Ddemos=disabled -Dtests=disabled
    ${FRAMELOOP_MESON_OPTIONS})

  # Meson keeps a build's compiler and libraries for good, so any change needs a new build.
  set(settings "${PROJECT_SOURCE_DIR} ${options} ${own_targets} ${machine}")
  set(stamp "${build_dir}/settings.txt")
  set(old_settings "")
  if(EXISTS "${stamp}")
    file(READ "${stamp}" old_settings)
  endif()
  if(settings STREQUAL old_settings)
    set(options --reconfigure)
  else()
    file(REMOVE_RECURSE "${build_dir}")
    file(WRITE "${machine_file}" "${machine}")
  endif()

  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env "NINJA=${FRAMELOOP_NINJA}"
      "${FRAMELOOP_MESON}" setup ${options} "${build_dir}" "${PROJECT_SOURCE_DIR}"
    RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    # Indented lines are printed as they are.
    string(REPLACE "\n" "\n  " log "\n${log}")
    message(FATAL_ERROR "Meson could not set up frameloop:${log}")
  endif()
  file(WRITE "${stamp}" "${settings}")
  set(${result} "${own_targets}" PARENT_SCOPE)
endfunction()
