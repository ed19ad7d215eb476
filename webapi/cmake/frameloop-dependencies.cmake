# Chooses what stands for each library that frameloop needs, given its name in pkg-config.

# Gives the name of the target that a project would have for the package, or nothing.
function(_frameloop_usual_target result package)
  set(usual_sdl2 SDL2::SDL2)
  set(usual_sdl3 SDL3::SDL3)
  set(${result} "${usual_${package}}" PARENT_SCOPE)
endfunction()

# Sets `problem` if the project's own target cannot serve a library of this kind.
function(_frameloop_check_own_target target kind)
  get_target_property(type ${target} TYPE)
  if(kind STREQUAL "SHARED" AND type STREQUAL "STATIC_LIBRARY")
    string(CONCAT problem "${target} is static and frameloop is shared, so the program would hold "
      "two copies of SDL. Use a static frameloop or a shared SDL.")
    set(problem "${problem}" PARENT_SCOPE)
  endif()
endfunction()

# Gives what to link for a requirement such as sdl2>=2.0.22, and sets `problem` if nothing is found.
#
# The project's own target wins, even if it is made later. So this never calls find_package for
# SDL, which would take that target's name.
function(_frameloop_dependency result requirement user kind)
  string(REGEX REPLACE "[<>=].*" "" package "${requirement}")
  _frameloop_usual_target(usual ${package})
  set(problem "")
  if(TARGET "${usual}")
    _frameloop_check_own_target(${usual} ${kind})
    set(link ${usual})
  elseif(TARGET frameloop::bundled::${package})
    set(link frameloop::bundled::${package})
  else()
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(_frameloop_${package} QUIET IMPORTED_TARGET "${requirement}")
    endif()
    set(link PkgConfig::_frameloop_${package})
    if(NOT TARGET ${link})
      # CMake names this target in an error, but only to a project that links the add-on.
      set(link frameloop::missing-dependency::${package})
      set(problem "${user} needs ${requirement}, which pkg-config did not find.")
      if(NOT PKG_CONFIG_FOUND)
        set(problem "${user} needs ${requirement}, and there is no pkg-config to find it with.")
      endif()
      if(usual)
        string(APPEND problem " A target ${usual} would also do, if you make or find it first.")
      endif()
    endif()
  endif()

  if(usual)
    set(link "$<IF:$<TARGET_EXISTS:${usual}>,${usual},${link}>")
  endif()
  set(${result} "${link}" PARENT_SCOPE)
  if(problem)
    set(problem "${problem}" PARENT_SCOPE)
  endif()
endfunction()
