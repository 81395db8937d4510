/* An audit as CSV and JSON. */
#ifndef FRAGSIM_DEPLOY_AUDIT_TABLES_H
#define FRAGSIM_DEPLOY_AUDIT_TABLES_H

#include "deploy/audit/audit.h"

void audit_add_apps_csv(Text *out, const Audit *audit);
void audit_add_widths_csv(Text *out, const Audit *audit);
/* Why the script left jobs alone, and how many. */
void audit_add_left_csv(Text *out, const Audit *audit);
cJSON *audit_json(const Audit *audit);

#endif
