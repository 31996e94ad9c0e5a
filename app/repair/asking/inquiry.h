#pragma once

#include "repair/asking/input_words.h"
#include "schema/validator.h"
#include "json/tree.h"

/// Asks a model only about the values at fault, and splices its answers in, so that nothing else can change.
namespace mendbench::repair {

struct Question {
    /// The key that the reply gives its answer under.
    std::string name;
    /// Where the answer goes or, for a stray key, where that is.
    std::string pointer;
    /// What the answer must be, as schema::plainForm() gives it.
    json::Json form;
    std::string description;
    /// The rest are JSON, shortened, and empty where there is none.
    std::string defaultValue;
    std::string found;
    /// The values beside it that tell which one is meant.
    std::string neighbours;
    /// For a list of allowed texts, those that the input mentions, and the others. Both are empty if it mentions none.
    std::vector<std::string> mentioned;
    std::vector<std::string> unmentioned;
    /// The message of a rule that it breaks.
    std::string rule;
    /// With no answer, its key is dropped or stays out.
    bool optional = false;
    /// The answer is not a value, but the key that this stray value belongs under.
    bool placesStray = false;
    /// The output holds nothing that the answer could come from.
    bool needsInput = false;
    /// It is a list of choices, and the input names one, so "the input does not tell" is not offered.
    bool isTold = false;
    /// It is an absent optional text or number. An answer that the input does not have word for word is left out.
    bool mustQuoteInput = false;
};

struct Inquiry {
    std::vector<Question> questions;
    /// The pointers of the keys that the schema has no place for, which go without being asked about.
    std::vector<std::string> dropped;
    /// Values that need no question, by pointer: the output holds each nearby, and the input has it too.
    std::map<std::string, std::string> settled;
    InputWords input;

    /// The schema of the reply, in which null says "the input does not tell".
    std::string constraint() const;
    /// `{"category": …}`.
    std::string replyForm() const;
};

/// For an output that is JSON. Nothing if single values cannot cure its faults, or there are too many.
std::optional<Inquiry> inquireInto(std::string_view output, const schema::Judgement& judgement,
                                   const schema::Contract& contract, std::string_view input);

struct Answered {
    std::string output;
    /// The pointers of the required values that the model says the input does not tell.
    std::vector<std::string> untold;
};

/// A value that the reply lacks stays as it was. A reply that is `unfinished` counts only if its object is closed.
Answered applyAnswers(std::string_view output, const Inquiry& inquiry, std::string_view reply, bool unfinished);

} // namespace mendbench::repair
