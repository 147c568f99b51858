/* C cannot build an argument list at run time, so each conversion is handed to fprintf() on its own. Width
 * and precision always go as `*` arguments, which leaves one shape of call for each type of value. */
#include "runtime/format/kernel_printf.h"

#include <stdlib.h>
#include <string.h>

static const char all_flags[] = "-+ #0";

static int read_amount(const char **format)
{
    const char *digits = *format;
    *format += strspn(digits, "0123456789");
    return *format == digits ? 0 : (int)strtol(digits, NULL, 10);
}

static void print_value(FILE *stream, const char *shape, char letter, int width, int precision,
                        uint64_t value)
{
    union {
        uint64_t bits;
        double real;
        const char *string;
    } view = {value};
    if (letter == 's')
        fprintf(stream, shape, width, precision, view.string);
    else if (strchr("aAeEfFgG", letter))
        fprintf(stream, shape, width, precision, view.real);
    else if (strchr(shape, 'l'))
        fprintf(stream, shape, width, precision, (long long)value);
    else
        fprintf(stream, shape, width, precision, (int)value);
}

/* Takes what follows a `%`, and returns what follows the conversion. */
static const char *print_conversion(FILE *stream, const char *format, const uint64_t **values)
{
    char flags[sizeof all_flags] = {0};
    for (; *format && strchr(all_flags, *format); format++)
        if (!strchr(flags, *format))
            flags[strlen(flags)] = *format;
    int width = read_amount(&format), precision = -1;
    if (*format == '.') {
        format++;
        precision = read_amount(&format);
    }
    size_t modifier_length = strspn(format, "hlzjt");
    const char *modifier = modifier_length == 0   ? ""
                           : *format != 'h'       ? "ll"
                           : modifier_length == 1 ? "h"
                                                  : "hh";
    char letter = format[modifier_length];
    if (!letter || !strchr("diouxXcsaAeEfFgG", letter)) {
        fputc('%', stream);
        return format + (*format == '%');
    }
    char shape[sizeof all_flags + sizeof "%*.*lld"];
    snprintf(shape, sizeof shape, "%%%s*.*%s%c", flags, strchr("diouxX", letter) ? modifier : "", letter);
    print_value(stream, shape, letter, width, precision, *(*values)++);
    return format + modifier_length + 1;
}

void print_values(FILE *stream, const char *format, const uint64_t *values)
{
    flockfile(stream);
    while (*format) {
        size_t length = strcspn(format, "%");
        fwrite(format, 1, length, stream);
        format += length;
        if (*format)
            format = print_conversion(stream, format + 1, &values);
    }
    funlockfile(stream);
}
