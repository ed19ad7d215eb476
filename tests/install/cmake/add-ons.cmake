# Makes a program with-NAME for each name in ADD_ONS. Each includes the add-on's header and uses one
# of its functions, so it needs all that the add-on's target has to bring.
set(function_of_sdl floop_sdl_attach)
set(function_of_glib floop_glib_attach)
set(function_of_fetch floop_fetch)

foreach(add_on IN LISTS ADD_ONS)
  string(REGEX REPLACE "[0-9]$" "" header ${add_on})
  set(use "${CMAKE_CURRENT_BINARY_DIR}/use-${add_on}.c")
  file(WRITE "${use}" "#include <frameloop/${header}.h>\n"
    "void (*used)(void) = (void (*)(void))${function_of_${header}};\n")
  if(header STREQUAL "sdl")
    string(REGEX REPLACE "^sdl" "" major ${add_on})
    file(APPEND "${use}" "_Static_assert(SDL_MAJOR_VERSION == ${major}, \"the wrong SDL\");\n"
      "void (*used_of_sdl)(void) = SDL_Quit;\n")
  endif()
  add_executable(with-${add_on} "${CMAKE_CURRENT_LIST_DIR}/../app/main.c" "${use}")
  target_link_libraries(with-${add_on} PRIVATE frameloop::${add_on})
endforeach()
