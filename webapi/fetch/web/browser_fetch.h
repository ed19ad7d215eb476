/* The browser's own fetch. Each step leaves some bytes in JavaScript, for the caller to take. */
#ifndef WEBAPI_FETCH_WEB_BROWSER_FETCH_H
#define WEBAPI_FETCH_WEB_BROWSER_FETCH_H

#include <stdbool.h>
#include <stddef.h>

/* The JavaScript has the numbers of both enums. */
enum url_verdict {
    URL_GOOD = 0,
    URL_MALFORMED = 1,
    URL_NOT_HTTP = 2,
    URL_HAS_LOGIN = 3,
};

enum browser_news {
    NEWS_HEAD = 0, /* The bytes are the URL, and each header's name and value, all ending in NUL. */
    NEWS_CHUNK = 1,
    NEWS_END = 2,
    NEWS_FAILURE = 3, /* The bytes are the browser's words for it. */
};

struct browser_fetch {
    /* Runs in a task of the browser's, once for each send or read. */
    void (*hear)(struct browser_fetch *browser);
    enum browser_news news;
    int status;
    bool was_redirected;
};

/* Reads the URL as a link in the page. Unless it is malformed, the bytes are the whole of it, with
 * no password or fragment. Close the fetch either way. */
enum url_verdict browser_fetch_open(struct browser_fetch *browser, const char *link);

/* Takes a checked "Name: value". Returns false if the browser would leave that header out. */
bool browser_fetch_add_header(struct browser_fetch *browser, const char *line);

void browser_fetch_send(struct browser_fetch *browser, const char *method, const void *body,
                        size_t size);

/* Asks for the next chunk. The browser holds the server back while nobody asks. */
void browser_fetch_read(struct browser_fetch *browser);

size_t browser_fetch_size(const struct browser_fetch *browser);
void browser_fetch_copy(const struct browser_fetch *browser, char *bytes);

/* Aborts what is left. A second call does nothing. */
void browser_fetch_close(struct browser_fetch *browser);

#endif
