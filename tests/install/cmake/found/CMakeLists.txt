cmake_minimum_required(VERSION 3.16)
project(app C)

add_executable(app ../../app/main.c)

find_package(frameloop 1.1 REQUIRED)
target_link_libraries(app PRIVATE frameloop::frameloop)
