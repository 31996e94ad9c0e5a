#pragma once

#include "repair/model.h"
#include "schema/validator.h"

#include <span>

namespace mendbench::repair {

/// A Mustache template for a repair prompt.
struct Prompt {
    std::string name;
    std::string text;

    bool operator==(const Prompt&) const = default;
};

/// The first is the default.
const std::vector<Prompt>& builtInPrompts();
const Prompt* findBuiltInPrompt(std::string_view name);

struct Variable {
    std::string_view name;
    std::string_view meaning;
};
std::span<const Variable> promptVariables();

/// Unknown variables, unclosed tags and the like, each with its place in the template.
std::vector<schema::Diagnostic> checkTemplate(const std::string& text);

/// An output that failed, as a prompt sees it.
struct Failure {
    std::string_view output;
    const schema::Judgement* judgement;
};

/// Fills in a template for the last of `failures`; those before it are the history. Text from outputs stays text.
/// Throws std::invalid_argument if the template has a fault.
Request buildRequest(const std::string& templateText, std::span<const Failure> failures, const schema::Schema& schema);

/// A rough count for a text that no server has counted.
int64_t estimateTokens(std::string_view text);

} // namespace mendbench::repair
