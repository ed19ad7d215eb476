/* The fake platform's build finds this in place of libuv's header. */
#error "this file is part of the portable core, so it must compile with no libuv"
