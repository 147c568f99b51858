/* Chooses among the renderers. */
#include "support/render.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool standard_error_is_colored(void)
{
    const char *terminal = getenv("TERM"), *no_color = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !(no_color && *no_color);
}

void render_diagnostics(Context *context, DiagnosticFormat format, bool colored, Text *output)
{
    if (format == FORMAT_JSON)
        render_diagnostics_json(context, output);
    else if (format == FORMAT_SARIF)
        render_diagnostics_sarif(context, output);
    else
        render_diagnostics_text(context, colored, output);
}
