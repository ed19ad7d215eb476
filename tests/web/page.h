/* What the tests in a browser share. */
#ifndef TESTS_WEB_PAGE_H
#define TESTS_WEB_PAGE_H

#include <emscripten.h>

#include "support.h"

/* Runs JavaScript in the page, and gives its value as an int. */
#define in_page emscripten_run_script_int

/* Has in_chromium.py act as the user: "press a", "click 10 20", "hide" or "show". */
#define ask_user(action) in_page("tell('" action "')")

#endif
