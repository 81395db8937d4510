#include "workloads/formats/table/reader.h"

/* What R, pandas and databases write where they have no value. */
bool table_means_nothing(Span text)
{
    static const char *const words[] = {"NA",   "N/A", "#N/A", "NaN",    "null",
                                        "None", "NaT", "<NA>", "Unknown"};
    for (size_t i = 0; text.size && !is_digit(*text.at) && i < COUNT_OF(words); i++)
        if (span_is(text, words[i]))
            return true;
    return false;
}

Span row_number(TableReader *reader, size_t column)
{
    if (!has_column(reader, column))
        return (Span){"", 0};
    Span text = csv_number(&reader->numbers, reader->at[column], reader->headings[column].text);
    return table_columns[column].need != CSV_REQUIRED && table_means_nothing(text) ? span_of("")
                                                                                   : text;
}
