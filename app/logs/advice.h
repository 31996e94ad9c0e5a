#pragma once

#include "logs/causes.h"
#include "logs/scan.h"
#include "schema/loosen.h"

namespace mendbench::logs {

/// The cheapest thing that ends a cause.
enum class Cure : uint8_t { Mending, RaiseCap, StopEcho, FixPrompt, AllowInSchema, NeedsInput, NeedsModel };
std::string_view cureName(Cure cure);

struct Advice {
    Cause cause = Cause::Other;
    size_t records = 0;
    Cure cure = Cure::NeedsModel;
    /// What to do, in a sentence or two.
    std::string text;
    /// The commonest faults, each with the id of a record that has it.
    std::vector<std::pair<std::string, std::string>> examples;
    /// An edit of the recipe's schema that lets most of these records pass.
    std::optional<schema::Loosening> loosening;
};

/// Keeps the same few records of each cause in whatever order they come, since trying every one would be slow.
class CauseSamples {
public:
    /// Returns the record's cause, if it fails. `output` is what the judgement parsed.
    Cause add(const Record& record, const Location& location, const schema::Judgement& judgement,
              const json::Document& output);
    /// For a record that was judged before: one that fails, or else the length of one that was not cut off.
    void add(Cause cause, const Location& location);
    void noteWhole(int64_t outputTokens) { m_longestWhole = std::max(m_longestWhole, outputTokens); }
    void merge(const CauseSamples& other);

    /// Largest first. `read` gives the whole record at a location.
    std::vector<Advice> advise(const repair::CompiledRecipe& recipe,
                               const std::function<Record(const Location&)>& read) const;

private:
    struct Sample {
        size_t records = 0;
        /// By a hash of the location, lowest first.
        std::vector<std::pair<uint64_t, Location>> kept;

        void keep(uint64_t rank, const Location& location);
    };

    std::array<Sample, causeCount> m_samples;
    /// In tokens, of the outputs that were not cut off.
    int64_t m_longestWhole = 0;
};

} // namespace mendbench::logs
