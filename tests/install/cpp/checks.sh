# shellcheck shell=bash disable=SC2154
# The checks of installed.sh on C++ programs. They use clang too, where it is installed.

compilers=(c++)
command -v clang++ >/dev/null && compilers+=(clang++)

cpp_header_works_with_each_compiler_and_standard() {
    local compiler standard
    for compiler in "${compilers[@]}"; do
        for standard in 17 20; do
            build_with frameloop "$compiler" "${strict[@]}" -Wshadow -Wconversion -Wold-style-cast \
                -pedantic -std=c++$standard "$here/app/main.cpp" -o cpp
            app_works installed ./cpp
        done
    done
}

plugin_keeps_the_exceptions_of_its_own_runtime_apart() {
    build_with frameloop cc "$here/cpp/plugin_host.c" -o host -ldl
    build_with frameloop c++ -std=c++17 -shared -fPIC -fvisibility=hidden -fno-gnu-unique -static-libstdc++ -Wl,--exclude-libs,ALL \
        "$here/cpp/plugin.cpp" -o plugin.so
    installed ./host ./plugin.so
}

# refused HEADER WORDS STATEMENT: each compiler refuses the statement, in words that match.
refused() {
    local compiler
    printf '#include <frameloop/%s>\nvoid f(floop *loop, const char *text) { %s }\n' "$1" "$3" >wrong.cpp
    for compiler in "${compilers[@]}"; do
        build_with frameloop "$compiler" -std=c++17 -fsyntax-only wrong.cpp 2>said && return 1
        grep -E "$2" said
    done
}

what_would_dangle_or_cannot_be_called_does_not_compile() {
    refused frameloop.h 'captured|constant' 'const char *const *list = FLOOP_STRINGS("a", text);'
    refused frameloop.hpp 'deleted' \
        'floop_task_options options{}; options.signal = frameloop::abort_signal::timeout(loop, 1);'
    refused frameloop.hpp 'must take the parameters' 'frameloop::loop_ref(loop).post_task([](int) {});'
}

checks+=(
    cpp_header_works_with_each_compiler_and_standard
    plugin_keeps_the_exceptions_of_its_own_runtime_apart
    what_would_dangle_or_cannot_be_called_does_not_compile
)
