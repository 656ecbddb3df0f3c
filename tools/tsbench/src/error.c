#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(struct error *error, const char *format, ...)
{
    if (error_is_set(error)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);

    /* A server's message may hold anything; ours goes into JSON and onto one terminal line. */
    size_t length = strlen(error->text);
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)error->text[i];
        if (byte < ' ') {
            error->text[i] = ' ';
        } else if (byte > '~') {
            error->text[i] = '?';
        }
    }
    while (length > 0 && error->text[length - 1] == ' ') {
        error->text[--length] = '\0';
    }
    /* An empty text would mean that there is no error. */
    if (length == 0) {
        snprintf(error->text, sizeof error->text, "an error without a message");
    }
}
