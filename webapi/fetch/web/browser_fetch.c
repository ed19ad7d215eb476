#include "webapi/fetch/web/browser_fetch.h"

#include <emscripten.h>

/* clang-format off */

/* What the functions below share. Only they call this. */
EM_JS(void, floop_web_fetches, (void), {
    if (floop_web_fetches.made)
        return floop_web_fetches.made;
    const open = new Map();
    return floop_web_fetches.made = {
        open: open,
        bytesAt: at => HEAPU8.slice(at >>> 0, HEAPU8.indexOf(0, at >>> 0)),
        /* A header has one character for each byte. */
        headerText: bytes => Array.from(bytes, byte => String.fromCharCode(byte)).join(""),
        headerBytes: text => Uint8Array.from(text, character => character.charCodeAt(0)),
        /* `step` gives a promise of the news and its bytes. */
        tell(browser, step) {
            const record = open.get(browser);
            const fail = error => [3, new TextEncoder().encode(error.message)];
            new Promise(resolve => resolve(step(record))).catch(fail).then(([news, bytes]) => {
                if (open.get(browser) != record || ABORT)
                    return;
                record.bytes = bytes;
                _floop_web_hear_fetch(browser, news, record.status, record.redirected);
            });
        },
    };
})

EM_JS(enum url_verdict, browser_fetch_open, (struct browser_fetch *browser, const char *link), {
    const fetches = floop_web_fetches();
    const record = {controller: new AbortController(), headers: []};
    fetches.open.set(browser, record);
    const base = (globalThis.document || {}).baseURI || (globalThis.location || {}).href;
    let url;
    try {
        url = record.url = new URL(new TextDecoder().decode(fetches.bytesAt(link)), base);
    } catch (error) {
        return 1;
    }
    const hasLogin = url.username || url.password;
    url.password = url.hash = "";
    record.bytes = new TextEncoder().encode(url.href);
    return !["http:", "https:"].includes(url.protocol) ? 2 : hasLogin ? 3 : 0;
})

EM_JS(bool, browser_fetch_add_header, (struct browser_fetch *browser, const char *line), {
    const fetches = floop_web_fetches();
    const record = fetches.open.get(browser);
    const text = fetches.headerText(fetches.bytesAt(line));
    const name = text.slice(0, text.indexOf(":"));
    const header = [name, text.slice(name.length + 1)];
    record.headers.push(header);
    return new Request(record.url, {headers: [header]}).headers.has(name);
})

EM_JS(void, browser_fetch_send,
      (struct browser_fetch *browser, const char *method, const void *body, size_t size), {
    const fetches = floop_web_fetches();
    fetches.tell(browser, record => fetch(record.url, {
        method: fetches.headerText(fetches.bytesAt(method)),
        headers: record.headers,
        body: body ? HEAPU8.slice(body >>> 0, (body >>> 0) + size) : null,
        signal: record.controller.signal,
    }).then(response => {
        record.status = response.status;
        record.redirected = response.redirected;
        record.reader = response.body && response.body.getReader();
        const texts = [response.url || record.url.href, ...Array.from(response.headers).flat(), ""];
        return [0, fetches.headerBytes(texts.join(String.fromCharCode(0)))];
    }));
})

EM_JS(void, browser_fetch_read, (struct browser_fetch *browser), {
    floop_web_fetches().tell(browser, record => !record.reader ? [2]
        : record.reader.read().then(chunk => [chunk.done ? 2 : 1, chunk.value]));
})

EM_JS(size_t, browser_fetch_size, (const struct browser_fetch *browser), {
    return floop_web_fetches().open.get(browser).bytes.length;
})

EM_JS(void, browser_fetch_copy, (const struct browser_fetch *browser, char *bytes), {
    HEAPU8.set(floop_web_fetches().open.get(browser).bytes, bytes >>> 0);
})

EM_JS(void, floop_web_close_fetch, (struct browser_fetch *browser), {
    const open = floop_web_fetches().open;
    if (open.has(browser))
        open.get(browser).controller.abort();
    open.delete(browser);
})

/* clang-format on */

void floop_web_hear_fetch(struct browser_fetch *browser, enum browser_news news, int status,
                          bool was_redirected);

EMSCRIPTEN_KEEPALIVE void floop_web_hear_fetch(struct browser_fetch *browser,
                                               enum browser_news news, int status,
                                               bool was_redirected)
{
    browser->news = news;
    browser->status = status;
    browser->was_redirected = was_redirected;
    browser->hear(browser);
}

void browser_fetch_close(struct browser_fetch *browser)
{
    floop_web_close_fetch(browser);
}
