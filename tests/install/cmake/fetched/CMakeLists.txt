cmake_minimum_required(VERSION 3.16)
project(app C)

add_executable(app ../../app/main.c)

include(FetchContent)
FetchContent_Declare(frameloop GIT_REPOSITORY ${FRAMELOOP_URL} GIT_TAG ${FRAMELOOP_COMMIT})
FetchContent_MakeAvailable(frameloop)
target_link_libraries(app PRIVATE frameloop::frameloop)

include(../add-ons.cmake)
include(../overflow.cmake)
