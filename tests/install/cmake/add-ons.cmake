# Makes a program with-NAME for each name in ADD_ONS. Each includes the add-on's header and takes the
# addresses of functions, so it needs all that the add-on's target has to bring.
set(use_of_sdl2 sdl.h floop_sdl_attach SDL_RWFromFile)
set(use_of_sdl3 sdl3.h floop_sdl_attach SDL_IOFromFile)
set(use_of_glib glib.h floop_glib_attach g_main_loop_new)
set(use_of_fetch fetch.h floop_fetch)

foreach(add_on IN LISTS ADD_ONS)
  set(functions ${use_of_${add_on}})
  list(POP_FRONT functions header)
  list(JOIN functions ", (function *)" addresses)
  set(use "${CMAKE_CURRENT_BINARY_DIR}/use-${add_on}.c")
  file(WRITE "${use}" "#include <frameloop/${header}>\n"
    "typedef void function(void);\nfunction *used[] = {(function *)${addresses}};\n")
  add_executable(with-${add_on} "${CMAKE_CURRENT_LIST_DIR}/../app/main.c" "${use}")
  target_link_libraries(with-${add_on} PRIVATE frameloop::${add_on})
endforeach()
