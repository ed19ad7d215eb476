# Describes the SDL2 that the Windows zip holds. Only the zip has this file.
if(NOT TARGET frameloop::bundled::sdl2)
  add_library(frameloop::bundled::sdl2 SHARED IMPORTED)
  set_target_properties(frameloop::bundled::sdl2 PROPERTIES
    IMPORTED_LOCATION "${bin_dir}/SDL2.dll"
    IMPORTED_IMPLIB "${lib_dir}/${CMAKE_IMPORT_LIBRARY_PREFIX}SDL2${CMAKE_IMPORT_LIBRARY_SUFFIX}"
    INTERFACE_INCLUDE_DIRECTORIES "${include_dir}/SDL2"
    # The zip has no SDL2main. The value is empty, to agree with a program's own #define.
    INTERFACE_COMPILE_DEFINITIONS "SDL_MAIN_HANDLED=")
endif()
