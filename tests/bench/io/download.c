/* Large bodies from a server on loopback: a download against plain libcurl writing a file, and a
 * fetch that is held whole. frameloop runs frames meanwhile, and libcurl has nothing else to do. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <curl/curl.h>
#include <frameloop/fetch.h>

#include "http_server.h"
#include "loopback.h"

static const int64_t DOWNLOAD_SIZE = 1000000000;
static const int64_t WHOLE_SIZE = 200000000;

static const struct bench_row memory_row = {
    .table = IO_TABLE,
    .name = "Memory that such a download takes",
    .unit = "MiB",
};

static const struct bench_row speed_row = {
    .table = IO_TABLE,
    .name = "A download, until it is on disk",
    .unit = "MiB/s",
    .higher_is_better = true,
};

static const struct bench_row whole_row = {
    .table = IO_TABLE,
    .name = "Memory that a fetch of 200 MB takes, held whole",
    .unit = "MB",
};

static const struct bench_row missed_row = {
    .table = IO_TABLE,
    .name = "Frames missed during that download and fetch",
    .unit = "frames",
};

static char folder[] = "download-XXXXXX"; /* Not in /tmp, which may be held in memory. */
static char path[64];

static void remove_folder(void)
{
    unlink(path);
    rmdir(folder);
}

static void draw(floop *loop, const floop_frame *frame, void *missed)
{
    *(unsigned *)missed += frame->missed;
    floop_request_animation_frame(loop, draw, missed);
}

/* Fetches into `file`, or into memory if that is NULL. */
static void fetch_with_frames(int64_t size, const char *query, const char *file, unsigned *missed)
{
    const floop_fetch_options direct = {.proxy = ""};
    const char *url = url_for(size, query);
    floop *loop = create_loop();
    floop_request_animation_frame(loop, draw, missed);
    const floop_result result = floop_run_until(file ? floop_download(loop, url, file, &direct)
                                                     : floop_fetch(loop, url, &direct));
    bench_require(!result.error, "%s", result.message);
    bench_require(((const floop_response *)result.pointer)->size == (size_t)size,
                  "bytes were lost");
    floop_destroy(loop);
}

static void download_with_libcurl(void)
{
    FILE *file = fopen(path, "w");
    CURL *easy = curl_easy_init();
    bench_require(file && easy, "libcurl cannot start");
    curl_easy_setopt(easy, CURLOPT_URL, url_for(DOWNLOAD_SIZE, ""));
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, file);
    bench_require(curl_easy_perform(easy) == CURLE_OK && fflush(file) == 0 &&
                      fsync(fileno(file)) == 0 && fclose(file) == 0,
                  "libcurl's download failed");
    curl_easy_cleanup(easy);
}

static void report_download(const char *subject, int64_t start)
{
    const double seconds = (double)(bench_now_ns() - start) / 1e9;
    struct stat file;
    bench_require(stat(path, &file) == 0 && file.st_size == DOWNLOAD_SIZE, "the file is not whole");
    bench_report(&speed_row, subject, (double)DOWNLOAD_SIZE / (1 << 20) / seconds);
    unlink(path);
}

int main(void)
{
    bench_require(mkdtemp(folder), "cannot make a folder");
    snprintf(path, sizeof path, "%s/file", folder);
    atexit(remove_folder);
    start_server();
    unsigned missed = 0;

    /* The peak never falls, so what takes least memory goes first. */
    const int64_t peak_before = bench_peak_resident_bytes();
    int64_t start = bench_now_ns();
    fetch_with_frames(DOWNLOAD_SIZE, "", path, &missed);
    report_download(BENCH_FRAMELOOP, start);
    bench_report(&memory_row, BENCH_FRAMELOOP,
                 (double)(bench_peak_resident_bytes() - peak_before) / (1 << 20));

    start = bench_now_ns();
    download_with_libcurl();
    report_download("libcurl", start);

    fetch_with_frames(WHOLE_SIZE, "", NULL, &missed);
    fetch_with_frames(WHOLE_SIZE, "?unsized", NULL, &missed);
    bench_report(&whole_row, BENCH_FRAMELOOP,
                 (double)(bench_peak_resident_bytes() - peak_before) / 1e6);
    bench_report(&missed_row, BENCH_FRAMELOOP, missed);

    stop_server();
    return 0;
}
