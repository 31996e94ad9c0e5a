#pragma once

#include "repair/plan.h"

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

/// What a template's variables are made from.
struct TemplateValues {
    std::string_view input;
    /// The last is the one to repair, and those before it are the history.
    std::span<const Failure> failures;
    const schema::Schema& schema;
    /// The pointers that the reply is to give; empty if it is to be the whole output.
    const std::vector<std::string>& focus;
    const Plan& plan;
};

/// Whether the template has a `questions` section, and so leaves the choice of each call's approach to planFor().
bool asksQuestions(std::string_view templateText);
/// Whether it is `{{request}}`.
bool sendsRequestAgain(std::string_view templateText);
/// Whether the template has a `focus` section, and so can ask for single values.
bool asksForFocus(std::string_view templateText);
/// The user message, after a system message if the template has that section. Text from outputs stays text. Throws
/// std::invalid_argument if the template has a fault.
std::vector<Message> fillTemplate(const std::string& templateText, const TemplateValues& values);

/// A rough count for a text that no server has counted.
int64_t estimateTokens(std::string_view text);

} // namespace mendbench::repair
