/* Self-signed certificates, made afresh for each test. */
#ifndef TESTS_FETCH_CERTIFICATE_H
#define TESTS_FETCH_CERTIFICATE_H

struct certificate {
    char key[512];
    char pem[1024];
    char path[256]; /* a temporary file that holds `pem` */
};

/* `subject` is such as "IP:127.0.0.1". If `days_left` is negative, it has expired. */
void certificate_make(struct certificate *certificate, const char *subject, int days_left);

#endif
