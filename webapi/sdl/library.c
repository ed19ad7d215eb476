#include "webapi/sdl/library.h"

#include <string.h>

#include "webapi/sdl/compat/sdl.h"

void *library_load(const char *file, const struct symbol *symbols)
{
    void *library = SDL_LoadObject(file);
    for (; library && symbols->name; symbols++) {
        void *address = (void *)SDL_LoadFunction(library, symbols->name);
        if (!address) {
            SDL_UnloadObject(library);
            return NULL;
        }
        memcpy(symbols->pointer, (const void *)&address, sizeof address);
    }
    return library;
}
