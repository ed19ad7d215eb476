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
        tell(key, step) {
            const record = open.get(key);
            const fail = error => [3, new TextEncoder().encode(error.message)];
            new Promise(resolve => resolve(step(record))).catch(fail).then(([news, bytes]) => {
                if (open.get(key) != record || ABORT)
                    return;
                record.bytes = bytes;
                _floop_web_hear_fetch(key, news, record.status, record.redirected);
            });
        },
    };
})

EM_JS(enum url_verdict, browser_fetch_open, (struct browser_fetch *key, const char *text), {
    const fetches = floop_web_fetches();
    const record = {controller: new AbortController(), headers: []};
    fetches.open.set(key, record);
    const base = (globalThis.document || {}).baseURI || (globalThis.location || {}).href;
    let url;
    try {
        url = record.url = new URL(new TextDecoder().decode(fetches.bytesAt(text)), base);
    } catch (error) {
        return 1;
    }
    const hasLogin = url.username || url.password;
    url.password = url.hash = "";
    record.bytes = new TextEncoder().encode(url.href);
    return !["http:", "https:"].includes(url.protocol) ? 2 : hasLogin ? 3 : 0;
})

EM_JS(bool, browser_fetch_add_header, (struct browser_fetch *key, const char *line), {
    const fetches = floop_web_fetches();
    const record = fetches.open.get(key);
    const [name, ...rest] = fetches.headerText(fetches.bytesAt(line)).split(":");
    const header = [name, rest.join(":")];
    record.headers.push(header);
    return new Request(record.url, {headers: [header]}).headers.has(name);
})

EM_JS(void, browser_fetch_send,
      (struct browser_fetch *key, const char *method, const void *body, size_t size), {
    const fetches = floop_web_fetches();
    fetches.tell(key, record => fetch(record.url, {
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

EM_JS(void, browser_fetch_read, (struct browser_fetch *key), {
    floop_web_fetches().tell(key, record => !record.reader ? [2]
        : record.reader.read().then(chunk => [chunk.done ? 2 : 1, chunk.value]));
})

EM_JS(size_t, browser_fetch_size, (const struct browser_fetch *key), {
    return floop_web_fetches().open.get(key).bytes.length;
})

EM_JS(void, browser_fetch_copy, (const struct browser_fetch *key, char *bytes), {
    HEAPU8.set(floop_web_fetches().open.get(key).bytes, bytes >>> 0);
})

EM_JS(void, floop_web_close_fetch, (struct browser_fetch *key), {
    const open = floop_web_fetches().open;
    if (open.has(key))
        open.get(key).controller.abort();
    open.delete(key);
})

/* clang-format on */

void floop_web_hear_fetch(struct browser_fetch *fetch, enum browser_news news, int status,
                          bool was_redirected);

EMSCRIPTEN_KEEPALIVE void floop_web_hear_fetch(struct browser_fetch *fetch, enum browser_news news,
                                               int status, bool was_redirected)
{
    fetch->news = news;
    fetch->status = status;
    fetch->was_redirected = was_redirected;
    fetch->hear(fetch);
}

void browser_fetch_close(struct browser_fetch *fetch)
{
    floop_web_close_fetch(fetch);
}
