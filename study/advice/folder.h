/* The result folder of `advise`: the decision, the model, and what it takes to apply the setting.
 */
#ifndef FRAGSIM_STUDY_ADVICE_FOLDER_H
#define FRAGSIM_STUDY_ADVICE_FOLDER_H

#include "study/advice/advise.h"

#define ADVICE_FILE "advice.json"
#define ADVISED_APP_MAP "app_map.csv"
enum { ADVICE_VERSION = 1 };

/* Once the site is read. */
cJSON *advice_manifest(const Advising *advising, const SourceSettings *files);
/* What --json prints, and advice.json holds. */
cJSON *advice_json(const Advising *advising);

/* It recommends a rule, and is no what-if. */
bool advice_is_deployable(const Advising *advising);

/* The tables from which the report is made. */
int advice_add_tables(Folder *folder, const Advising *advising, Error *error);
/* The rest. `guarded` is as for fit_add_files. */
int advice_add_model(Folder *folder, const char *guarded, const Advising *advising,
                     const SourceSettings *files, Error *error);

#endif
