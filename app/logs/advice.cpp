#include "logs/advice.h"

#include <map>
#include <utility>

namespace mendbench::logs {
namespace {

using namespace json;
using schema::Problem;

constexpr size_t sampledOfACause = 24;

bool isMost(size_t part, size_t whole)
{
    return part > 0 && 2 * part >= whole;
}

bool hasWord(std::string_view text, std::string_view word)
{
    for (size_t at = word.empty() ? text.size() : text.find(word); at < text.size(); at = text.find(word, at + 1)) {
        if (!isWordByte(byteAt(text, at - 1)) && !isWordByte(byteAt(text, at + word.size())))
            return true;
    }
    return false;
}

/// The key, value or fence at fault, if the prompt itself has it. A user's own message may have any word by chance,
/// so only a quoted one counts there.
std::string askedForBy(const Record& record, const Problem& problem, Cause cause)
{
    std::string word = cause == Cause::ExtraKey                                       ? problem.key
                       : cause == Cause::OptionalNull || cause == Cause::RequiredNull ? "null"
                       : cause == Cause::NotAllowed && problem.found.starts_with('"')
                           ? problem.found.substr(1, problem.found.size() - 2)
                       : problem.check == schema::Check::Syntax && problem.fault == Fault::Fence ? "```json"
                                                                                                 : "";
    std::vector<repair::Message> messages = repair::messagesOf(record.input);
    if (messages.empty())
        messages.push_back({"user", record.input});
    const bool asked = std::ranges::any_of(messages, [&](const repair::Message& message) {
        // A prompt that shows the schema has "null" as a type.
        if (message.role == "system" && !(word == "null" && message.content.contains("\"null\"")))
            return hasWord(message.content, word);
        return message.role == "user" && cause == Cause::ExtraKey && message.content.contains(quote(word) + ':');
    });
    return !asked ? "" : word == "null" ? word : word == "```json" ? "a Markdown fence" : quote(word);
}

/// What trying a cause's sample shows.
struct Trial {
    size_t tried = 0;
    size_t mended = 0;
    size_t withInput = 0;
    int64_t longestCut = 0;
    std::map<std::string, size_t> askedFor;
    /// Why outputs still fail once their syntax is mended.
    std::map<Cause, size_t> underneath;
    std::map<std::string, std::pair<size_t, std::string>> faults;
    /// Those that a looser schema is for: a respelling that mends is no new value to allow.
    std::vector<Record> records;

    void add(Record record, Cause cause, RecordJudge& judge)
    {
        const schema::Judgement judgement = judge.judge(record, schema::Detail::Groups);
        if (judgement.problems.empty())
            return; // the log has changed since it was counted
        const auto own = std::ranges::find(judgement.problems, cause, [](const Problem& one) { return causeOf(one); });
        Problem problem = own != judgement.problems.end() ? *own : judgement.problems[0];
        ++tried;
        const bool mends = judge.rescueOf(record) != RecordJudge::Rescue::None;
        mended += mends ? 1 : 0;
        withInput += record.input.empty() ? 0 : 1;
        // JSON takes about three bytes a token.
        longestCut = std::max(longestCut, record.outputTokens.value_or(std::ssize(record.output) / 3));
        if (const std::string word = askedForBy(record, problem, cause); !word.empty())
            ++askedFor[word];
        if (auto left =
                mends || judgement.verdict != schema::Verdict::Syntax ? std::nullopt : judge.leftByMending(record)) {
            problem = std::move(*left);
            ++underneath[causeOf(problem)];
        }
        const std::string what = isAboutKeys(problem.check) ? quote(shortened(problem.key, 40))
                                 : problem.found.empty()    ? problem.rule
                                                            : shortened(problem.found, 40);
        auto& [count, id] = faults[concat(problem.path, problem.path.empty() ? "" : ": ", what)];
        id = count++ == 0 ? record.id : id;
        if (!mends || cause == Cause::OptionalNull)
            records.push_back(std::move(record));
    }
};

/// Loosens the recipe's schema for one fault of a cause after another, while each is shared by several records.
std::optional<schema::Loosening> loosenFor(Cause cause, const std::vector<Record>& records,
                                           const repair::CompiledRecipe& recipe)
{
    const int mostEdits = cause == Cause::OptionalNull || cause == Cause::PastLimit ? 20 : 3;
    schema::SchemaPtr schema = recipe.contract().schema;
    std::vector<std::string> labels;
    for (int edit = 0; edit <= mostEdits; ++edit) {
        std::map<std::string, std::pair<size_t, std::string>> edits;
        size_t cured = 0;
        for (const Record& record : records) {
            const schema::Judgement judgement = schema::judge(record.output, {schema});
            const auto own =
                std::ranges::find(judgement.problems, cause, [](const Problem& one) { return causeOf(one); });
            cured += own == judgement.problems.end() ? 1 : 0;
            if (auto loosening =
                    own == judgement.problems.end() ? std::nullopt : loosen(*schema, *own, record.output)) {
                auto& [count, label] = edits[std::move(loosening->text)];
                label = concat(loosening->label, own->path.empty() ? "" : " at ", own->path);
                ++count;
            }
        }
        const auto best = std::ranges::max_element(edits, {}, [](const auto& entry) { return entry.second.first; });
        const size_t needed = mostEdits > 3 ? 1 : std::max<size_t>(2, records.size() / 5);
        if (edit == mostEdits || best == edits.end() || best->second.first < needed) {
            if (!isMost(cured, records.size()) || labels.empty())
                return std::nullopt;
            break;
        }
        labels.push_back(best->second.second);
        repair::Recipe changed = *recipe;
        changed.schema = best->first;
        changed.rules.clear();
        schema = recipe.changedTo(std::move(changed)).contract().schema;
    }
    const size_t more = labels.size() > 3 ? labels.size() - 2 : 0;
    labels.resize(labels.size() - more);
    return schema::Loosening{concat(joined(labels, "; "), more > 0 ? concat("; and ", counted(more, "more edit")) : ""),
                             schema->text()};
}

/// To two leading digits.
int64_t roundedUp(int64_t number)
{
    int64_t unit = 10;
    while (number / unit >= 100)
        unit *= 10;
    return (number + unit - 1) / unit * unit;
}

std::pair<Cure, std::string> cheapestCure(const Advice& advice, const Trial& trial, int64_t longestWhole)
{
    const Cause cause = advice.cause;
    const std::string share = concat(std::to_string(trial.mended), " of ",
                                     trial.tried == advice.records ? "" : "a sample of ", std::to_string(trial.tried));
    const auto asked = std::ranges::max_element(trial.askedFor, {}, [](const auto& entry) { return entry.second; });
    const std::string conflict =
        asked != trial.askedFor.end() && isMost(asked->second, trial.tried)
            ? concat("The prompt asks for ", asked->first, ", which ",
                     cause == Cause::Wrapping ? "is not JSON; take it out." : "the schema forbids; change one of them.")
            : "";
    if (trial.mended > 0 && 5 * trial.mended >= 4 * trial.tried)
        return {Cure::Mending, concat("Local mending already handles it, with no call (", share, ").",
                                      conflict.empty() ? "" : " ", conflict)};
    std::string rest = trial.mended > 0 ? concat(" Local mending handles ", share, ".") : "";
    if (const auto under =
            std::ranges::max_element(trial.underneath, {}, [](const auto& entry) { return entry.second; });
        under != trial.underneath.end())
        rest += concat(" With their syntax mended, ", std::to_string(under->second),
                       " still fail: ", causeName(under->first), ".");
    if (cause == Cause::CutOff)
        return {Cure::RaiseCap,
                concat("Raise the token cap to about ",
                       std::to_string(roundedUp(std::max(2 * trial.longestCut, longestWhole + longestWhole / 4))),
                       "; these stop at up to about ", std::to_string(trial.longestCut), ".")};
    if (cause == Cause::EchoedSchema)
        return {Cure::StopEcho,
                "Show a filled-in example in place of the schema, or constrain the reply to it." + rest};
    if (!conflict.empty())
        return {Cure::FixPrompt, conflict + rest};
    if (advice.loosening)
        return {Cure::AllowInSchema,
                concat("If these outputs are right, change the schema: ", advice.loosening->label, ".", rest)};
    if (2 * trial.mended > trial.tried)
        return {Cure::Mending,
                concat("Local mending handles most, with no call (", share, "); the rest need a model.")};
    const bool lacksContent = cause == Cause::Empty || cause == Cause::NoJson || cause == Cause::MissingKey ||
                              cause == Cause::RequiredNull || cause == Cause::UndeclaredTool;
    if (lacksContent && !isMost(trial.withInput, trial.tried))
        return {Cure::NeedsInput, "No retry can cure it without the input, so log the request too." + rest};
    return {Cure::NeedsModel, "It needs a model: repair these records, or constrain the reply to the schema." + rest};
}

} // namespace

std::string_view cureName(Cure cure)
{
    constexpr std::array<std::string_view, 7> names = {"mending", "token_cap", "example", "prompt",
                                                       "schema",  "input",     "model"};
    return names[static_cast<size_t>(cure)];
}

void CauseSamples::Sample::keep(uint64_t rank, const Location& location)
{
    if (kept.size() == sampledOfACause && rank >= kept.back().first)
        return;
    kept.emplace(std::ranges::upper_bound(kept, rank, {}, [](const auto& entry) { return entry.first; }), rank,
                 location);
    kept.resize(std::min(kept.size(), sampledOfACause));
}

Cause CauseSamples::add(const Record& record, const Location& location, const schema::Judgement& judgement,
                        const Document& output)
{
    if (!judgement.cutOff && judgement.verdict != schema::Verdict::Text)
        noteWhole(record.outputTokens.value_or(0));
    if (judgement.problems.empty())
        return Cause::Other;
    const Cause cause = causeOf(judgement, output);
    add(cause, location);
    return cause;
}

void CauseSamples::add(Cause cause, const Location& location)
{
    constexpr uint64_t scatter = 0x9E3779B97F4A7C15;
    uint64_t rank = (location.offset + location.part + (uint64_t{location.file} << 48)) * scatter;
    rank = (rank ^ (rank >> 32)) * scatter;
    Sample& sample = m_samples[std::to_underlying(cause)];
    ++sample.records;
    sample.keep(rank, location);
}

void CauseSamples::merge(const CauseSamples& other)
{
    m_longestWhole = std::max(m_longestWhole, other.m_longestWhole);
    for (size_t cause = 0; cause < causeCount; ++cause) {
        m_samples[cause].records += other.m_samples[cause].records;
        for (const auto& [rank, location] : other.m_samples[cause].kept)
            m_samples[cause].keep(rank, location);
    }
}

std::vector<Advice> CauseSamples::advise(const repair::CompiledRecipe& recipe,
                                         const std::function<Record(const Location&)>& read) const
{
    constexpr size_t mostExamples = 3;
    constexpr size_t mostBytesTried = size_t{2} << 20;
    const auto adviseOn = [&](size_t number) {
        Advice advice{static_cast<Cause>(number), m_samples[number].records};
        RecordJudge judge(recipe);
        Trial trial;
        size_t bytes = 0;
        for (const auto& [rank, location] : m_samples[number].kept) {
            if (std::exchange(bytes, bytes + location.size) < mostBytesTried)
                trial.add(read(location), advice.cause, judge);
        }
        const auto byRecipe = [&](const Record& record) {
            return record.output.size() < mostBytesTried &&
                   recipe.contractFor(record).schema == recipe.contract().schema;
        };
        const bool ofSchema = advice.cause >= Cause::OptionalNull && advice.cause <= Cause::MissingKey;
        if (ofSchema && std::ranges::all_of(trial.records, byRecipe))
            advice.loosening = loosenFor(advice.cause, trial.records, recipe);
        std::tie(advice.cure, advice.text) = cheapestCure(advice, trial, m_longestWhole);
        std::vector<std::pair<std::string, std::pair<size_t, std::string>>> faults(trial.faults.begin(),
                                                                                   trial.faults.end());
        std::ranges::stable_sort(faults, std::greater(), [](const auto& fault) { return fault.second.first; });
        for (const auto& [fault, seen] : std::span(faults).first(std::min(faults.size(), mostExamples)))
            advice.examples.emplace_back(fault, seen.second);
        return advice;
    };
    std::vector<Advice> all;
    runner::forEachInOrder(
        runner::coreCount(), causeCount, {}, runner::countTo(causeCount), [&] { return adviseOn; },
        [&](Advice advice) {
            if (advice.records > 0)
                all.push_back(std::move(advice));
        });
    std::ranges::stable_sort(all, std::greater(), &Advice::records);
    return all;
}

} // namespace mendbench::logs
