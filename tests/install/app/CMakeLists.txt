cmake_minimum_required(VERSION 3.16)
project(app C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FRAMELOOP REQUIRED IMPORTED_TARGET frameloop)

add_executable(app main.c)
target_link_libraries(app PkgConfig::FRAMELOOP)
