#pragma once

#include "logs/index.h"

namespace mendbench::logs {

/// Fields that any log has, whatever it calls them. Any other field is named by its path.
constexpr std::string_view modelField = "model";
constexpr std::string_view toolField = "tool";
constexpr std::string_view stopField = "stop reason";
/// Records with the same system prompt are one version, numbered in order of appearance.
constexpr std::string_view promptField = "system prompt";

/// One field's value in every row.
struct Column {
    using Code = uint16_t;
    /// Stands for every value after the first 65,534.
    static constexpr Code overflow = UINT16_MAX;

    std::string field;
    /// The first is empty, and stands for "not logged". For system prompts, these are the texts.
    std::vector<std::string> values{1};
    std::vector<Code> codes;
    /// It was asked for, and so stays however many values it has.
    bool wanted = false;

    /// What a value is called in tables and filters, such as "version 2".
    std::string label(Code code) const;
    Code codeAt(size_t row) const { return row < codes.size() ? codes[row] : 0; }
};

/// What a log's records hold beyond their verdicts. It does not depend on the recipe, and takes a second reading, so
/// it is made after the log is on show.
struct Survey {
    size_t rows = 0;
    /// How far each file was read.
    std::vector<uint64_t> end;
    /// The fields that were asked for, and those that have few enough values to break the log down by.
    std::vector<Column> columns;
    /// From a row to the earlier one that it may be a retry of. It is one only if that row fails.
    std::map<uint32_t, uint32_t> follows;

    const Column* find(std::string_view field) const;
};

using SurveyPtr = std::shared_ptr<const Survey>;

/// With `earlier`, a survey of the same fields over the same log before it grew, only the new rows are read.
Survey surveyOf(const Index& index, const std::vector<std::string>& wanted, const std::stop_token& stop,
                const Survey* earlier = nullptr);
/// Every field that a user may choose.
std::vector<std::string> fieldsOf(const Log& log);
/// One record's value of a field, for a row whose code is Column::overflow.
std::string valueAt(const Index& index, size_t row, const std::string& field);

/// The rows of the retry chain that a row is in, first try first; just that row if it is in none.
std::vector<uint32_t> chainOf(const Index& index, const Survey* survey, uint32_t row);

} // namespace mendbench::logs
