/* A launch holds the engine's lock while it asks for this folder's. So a finding is not logged where it is
 * made, but when its thread lets go of the lock. */
#include "hosts/cuda/runtime/checking/findings.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_REMARKS = 4 };

typedef struct {
    const char *name;
    const Place *place, *other;
    size_t is_warning;
} FindingKey;

struct Finding {
    FindingKey key;
    Finding *next;
    kcc_remark remarks[MOST_REMARKS];
    size_t remark_count;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *findings, *strings; /* trees of tsearch() */
static _Thread_local Finding *unlogged;
static _Thread_local bool is_locked_here;

void checker_lock(void)
{
    pthread_mutex_lock(&lock);
    is_locked_here = true;
}

bool checker_is_locked_here(void)
{
    return is_locked_here;
}

void checker_unlock(void)
{
    is_locked_here = false;
    pthread_mutex_unlock(&lock);
    for (; unlogged; unlogged = unlogged->next)
        kcc_log_finding(&(kcc_host_finding){unlogged->key.name, unlogged->key.is_warning, unlogged->remarks,
                                            unlogged->remark_count,
                                            unlogged->remark_count - (unlogged->key.other ? 2 : 1)});
}

void *checker_require(void *memory)
{
    if (!memory) {
        fputs("kcc: error: the sanitizer is out of memory [limit]\n", stderr);
        _Exit(EXIT_FAILURE);
    }
    return memory;
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(left, right);
}

const char *checker_intern(const char *string)
{
    if (!string)
        return NULL;
    void *known = tfind(string, &strings, compare_strings);
    if (!known)
        known = checker_require(tsearch(checker_require(strdup(string)), &strings, compare_strings));
    return *(const char **)known;
}

static int compare_keys(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(FindingKey));
}

static void add_remark(Finding *finding, Place *place, const char *format, va_list arguments)
{
    char *message = NULL;
    if (vasprintf(&message, format, arguments) < 0)
        message = NULL;
    const SourceLine line = place_line(place);
    finding->remarks[finding->remark_count++] =
        (kcc_remark){line.file, line.number, checker_require(message)};
}

Finding *finding_make(const char *name, bool is_warning, Place *place, const Place *other, const char *format,
                      ...)
{
    const FindingKey key = {checker_intern(name), place, other, is_warning};
    /* A loop shows a race in both orders. */
    const FindingKey reverse = {key.name, other, place, is_warning};
    if (tfind(&key, &findings, compare_keys) || (other && tfind(&reverse, &findings, compare_keys)))
        return NULL;
    Finding *finding = checker_require(calloc(1, sizeof *finding));
    finding->key = key;
    checker_require(tsearch(finding, &findings, compare_keys));
    va_list arguments;
    va_start(arguments, format);
    add_remark(finding, place, format, arguments);
    va_end(arguments);
    Finding **last = &unlogged;
    while (*last)
        last = &(*last)->next;
    return *last = finding;
}

void finding_note(Finding *finding, Place *place, const char *format, ...)
{
    if (!finding || finding->remark_count == MOST_REMARKS)
        return;
    va_list arguments;
    va_start(arguments, format);
    add_remark(finding, place, format, arguments);
    va_end(arguments);
}
