/* The collected diagnostics as text for people, and as JSON or SARIF 2.1.0 for tools. */
#ifndef KCC_SUPPORT_RENDER_H
#define KCC_SUPPORT_RENDER_H

#include "support/diagnostics.h"
#include "support/text.h"

typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF } DiagnosticFormat;

/* Whether standard error is a terminal whose user has not turned colour off. */
bool standard_error_is_colored(void);

void render_diagnostics(Context *context, DiagnosticFormat format, bool colored, Text *output);
void render_diagnostics_text(Context *context, bool colored, Text *output);
void render_diagnostics_json(Context *context, Text *output);
void render_diagnostics_sarif(Context *context, Text *output);

#endif
