/* A C program that loads and unloads plugin.cpp, as a game reloads its code. */
#include <dlfcn.h>

#include <frameloop/frameloop.h>

int main(int argc, char **argv)
{
    floop *loop = floop_create(&(floop_options){.virtual_time = true});
    void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    int (*check)(floop *) = NULL;
    if (plugin)
        *(void **)&check = dlsym(plugin, "exceptions_stay_apart");
    const bool passes = check && check(loop);
    if (plugin)
        dlclose(plugin);
    floop_destroy(loop);
    return passes ? 0 : 1;
}
