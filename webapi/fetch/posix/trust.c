/* A system keeps its certificates in a bundle, in a folder with a file for each hash, or in both.
 * Parsing the bundle takes several frames, so we try the folder first. But the folder may lack what
 * the bundle has, so a certificate is refused only when both have failed. */
#include "webapi/fetch/libcurl/trust.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

/* The store to try first. It is the last one that succeeded where the other had failed. */
static _Thread_local enum {
    UNDECIDED,
    FOLDER,
    BUNDLE
} preferred;

static bool can_read(const char *path)
{
    return access(path, R_OK) == 0;
}

/* True if the folder has a certificate that is named by its hash, as OpenSSL looks for them. */
static bool has_hashed_certificates(const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(entries));)
        found =
            strspn(entry->d_name, "0123456789abcdef") == 8 && strcmp(entry->d_name + 8, ".0") == 0;
    closedir(entries);
    return found;
}

/* Only one store is set, because libcurl keeps a parsed bundle only if it has no folder. */
static CURLcode use_store(struct trust *trust, bool uses_bundle)
{
    trust->uses_bundle = uses_bundle;
    CURL *easy = trust->easy;
    const char *bundle = uses_bundle ? trust->bundle : NULL;
    const char *folder = uses_bundle ? NULL : trust->folder;
    CURLcode code = curl_easy_setopt(easy, CURLOPT_CAINFO, bundle);
    if (code == CURLE_OK)
        code = curl_easy_setopt(easy, CURLOPT_CAPATH, folder);
    if (code == CURLE_OK)
        code = curl_easy_setopt(easy, CURLOPT_PROXY_CAINFO, bundle);
    if (code == CURLE_OK)
        code = curl_easy_setopt(easy, CURLOPT_PROXY_CAPATH, folder);
    /* A libcurl that takes no folder, or has no TLS for proxies, does well with its defaults. */
    return code == CURLE_OUT_OF_MEMORY ? code : CURLE_OK;
}

CURLcode trust_init(struct trust *trust, CURL *easy, const char *ca_file)
{
    *trust = (struct trust){.easy = easy, .has_ca_file = ca_file != NULL};
    if (ca_file) {
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
        return curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file);
    }
    char *bundle = NULL;
    char *folder = NULL;
    curl_easy_getinfo(easy, CURLINFO_CAINFO, &bundle);
    curl_easy_getinfo(easy, CURLINFO_CAPATH, &folder);
    if (!bundle || !folder)
        return CURLE_OK;
    if (preferred == UNDECIDED)
        preferred = has_hashed_certificates(folder) ? FOLDER : BUNDLE;
    trust->bundle = bundle;
    trust->folder = folder;
    return use_store(trust, preferred == BUNDLE && can_read(bundle));
}

/* libcurl's own check is complete here. */
bool trust_check_server(const struct trust *trust, const char *host, struct failure *failure)
{
    (void)trust;
    (void)host;
    (void)failure;
    return true;
}

bool trust_try_other(struct trust *trust, CURLcode code)
{
    if (trust->is_second_try && code == CURLE_OK)
        preferred = trust->uses_bundle ? BUNDLE : FOLDER;
    if (code != CURLE_PEER_FAILED_VERIFICATION || trust->is_second_try || !trust->bundle)
        return false;
    trust->is_second_try = true;
    const bool has_other =
        trust->uses_bundle ? has_hashed_certificates(trust->folder) : can_read(trust->bundle);
    return has_other && use_store(trust, !trust->uses_bundle) == CURLE_OK;
}
