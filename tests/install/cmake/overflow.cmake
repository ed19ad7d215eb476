# Makes a program overflow-NAME-LANGUAGE for the core and each name in ADD_ONS, in each of the
# project's languages.
set(source_in_C "${CMAKE_CURRENT_LIST_DIR}/../app/overflow.c")
set(source_in_CXX "${CMAKE_CURRENT_BINARY_DIR}/overflow.cpp")
configure_file("${source_in_C}" "${source_in_CXX}" COPYONLY)

foreach(name frameloop ${ADD_ONS})
  foreach(language C CXX)
    if(CMAKE_${language}_COMPILER_LOADED)
      add_executable(overflow-${name}-${language} "${source_in_${language}}")
      target_link_libraries(overflow-${name}-${language} PRIVATE frameloop::${name})
    endif()
  endforeach()
endforeach()
